//! What a file's name says of its format. It never chooses the format.

use std::path::Path;

use nqueens::Format;

use crate::terminal::say;

/// Extensions that promise a format. Of any other, nothing is known.
const FORMATS: &[&str] = &[
    "txt", "csv", "tsv", "json", "jsonl", "ndjson", "bin", "bytes", "npy", "npz", "parquet", "arrow", "feather", "h5",
    "hdf5", "mat", "pkl", "svg", "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "pdf", "eps", "ps", "html",
    "xlsx", "tar", "zip", "7z",
];

/// The extensions of compressed files, and the programs that make them.
const COMPRESSORS: &[(&str, &str)] = &[
    ("gz", "gzip"),
    ("tgz", "gzip"),
    ("zst", "zstd"),
    ("zstd", "zstd"),
    ("xz", "xz"),
    ("lzma", "lzma"),
    ("bz2", "bzip2"),
    ("lz4", "lz4"),
    ("lz", "lzip"),
    ("br", "brotli"),
];

/// Warns if a file's name promises another format than it gets. `written` is that format's usual extension.
pub fn warn_of_extension(path: &Path, written: &str) {
    let named = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let advice = match COMPRESSORS.iter().find(|(extension, _)| *extension == named) {
        Some((_, program)) => format!("; to compress it, pipe it through {program} instead"),
        None if FORMATS.contains(&named.as_str()) && format_name(&named) != format_name(written) => String::new(),
        None => return,
    };
    let (path, written, named) = (path.display(), format_name(written), format_name(&named));
    say(format_args!("warning: {path} gets {written}, though its name says {named}{advice}"));
}

fn format_name(extension: &str) -> String {
    match extension {
        "txt" => "text".into(),
        "bin" | "bytes" => "bytes".into(),
        "ndjson" => "JSONL".into(),
        _ => extension.to_uppercase(),
    }
}

/// The usual extension of boards in a format, or without one, of their picture.
pub fn board_extension(format: Option<Format>) -> &'static str {
    match format {
        Some(Format::Json) => "json",
        Some(Format::JsonLines) => "jsonl",
        Some(Format::Bytes) => "bin",
        Some(Format::Npy) => "npy",
        Some(Format::Csv | Format::CsvFromOne) => "csv",
        Some(_) => "txt",
        None => "svg",
    }
}
