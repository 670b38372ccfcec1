//! Tells a release build which commit it is of, for the ledgers that it writes.
//!
//! Other builds go without, since each change to the program would make them compile the library again.

use std::{env, path::Path, process::Command};

/// What the program is built from.
const SOURCES: [&str; 4] = ["src", "build.rs", "Cargo.toml", "Cargo.lock"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let commit = if env::var("PROFILE").is_ok_and(|profile| profile == "release") { commit() } else { None };
    // It is set in any case, so that a variable of this name outside is never taken for it.
    println!("cargo::rustc-env=NQUEENS_COMMIT={}", commit.unwrap_or_default());
}

/// `None` unless this folder is the top of a repository. A copy inside another project is not of that one's commit.
fn commit() -> Option<String> {
    if !Path::new(".git").exists() || !git(&["rev-parse", "--show-prefix"])?.is_empty() {
        return None;
    }
    // The repository is not watched: while the sources are the same, so is the program, and the earlier commit is true.
    SOURCES.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    let changes = git(&[&["--no-optional-locks", "status", "--porcelain", "--"][..], &SOURCES].concat())?;
    Some(git(&["rev-parse", "--verify", "HEAD"])? + if changes.is_empty() { "" } else { "-modified" })
}

fn git(arguments: &[&str]) -> Option<String> {
    // In a hook, these would point git at another repository.
    let mut command = Command::new("git");
    let output = command
        .args(arguments)
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE")
        .output()
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
