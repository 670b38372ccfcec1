//! What a file's name says of its format.

use std::path::Path;

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::terminal::say;

/// Extensions that promise a format. Of any other, nothing is known.
const FORMATS: &[&str] = &[
    "txt", "csv", "tsv", "json", "jsonl", "ndjson", "bin", "bytes", "npy", "npz", "parquet", "arrow", "feather", "h5",
    "hdf5", "mat", "pkl", "svg", "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "pdf", "eps", "ps", "html",
    "xlsx", "tar",
];
const COMPRESSED: &[&str] = &["gz", "tgz", "zst", "zstd", "xz", "lzma", "bz2", "lz4", "lz", "br", "zip", "7z"];

/// That of the flag, or else the one that the extension names, or else the `default`, which must be text.
pub fn choose_format<F: ValueEnum>(path: &Path, flag: Option<F>, default: F) -> Result<F> {
    match flag.or_else(|| F::from_str(&extension(path), true).ok()) {
        Some(format) => Ok(format),
        None => check_extension(path, "txt").map(|()| default),
    }
}

/// For a file that gets the format of the extension `usual`, whatever it is called.
pub fn check_extension(path: &Path, usual: &str) -> Result<()> {
    let (named, path) = (extension(path), path.display());
    if COMPRESSED.contains(&named.as_str()) {
        bail!("{path} would not be compressed, though its name says so; pipe the output through a compressor");
    }
    if named != usual && FORMATS.contains(&named.as_str()) {
        say(format_args!("warning: {path} gets the format of a .{usual} file, though its name says .{named}"));
    }
    Ok(())
}

/// As `--format` takes it.
pub fn format_name(format: impl ValueEnum) -> String {
    format.to_possible_value().expect("every format has a name").get_name().into()
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
