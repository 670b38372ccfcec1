//! The source tree shows the design: a module imports only from those above it.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// Those in one row know nothing of each other.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["simd"],
    &["board"],
    &["read"],
    &["plan"],
    &["backtrack", "search", "split"],
    &["run"],
    &["ledger"],
    &["solve"],
    &["campaign"],
    &["scaling"],
];

fn names_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Tests may use whatever they like, so the files that only they compile are left out.
fn sources(path: PathBuf) -> Vec<PathBuf> {
    let declaration = format!("#[cfg(test)]\nmod {};", path.file_stem().unwrap().display());
    if fs::read_to_string(path.with_file_name("mod.rs")).is_ok_and(|parent| parent.contains(&declaration)) {
        Vec::new()
    } else if path.is_dir() {
        names_in(&path).flat_map(sources).collect()
    } else {
        vec![path]
    }
}

/// Without comments, and without the items that only tests compile. It relies on rustfmt's indentation.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let mut lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut code = String::new();
    while let Some(line) = lines.next() {
        if line == "#[cfg(test)]" {
            lines.find(|line| !line.starts_with(' ') && line.ends_with([';', '}']));
        } else {
            code += line;
        }
    }
    code
}

/// The first name of every path that starts with `root`, such as `a` and `b` in `crate::{a::X, b::{Y, Z}}`.
fn imports(code: &str, root: &str) -> BTreeSet<String> {
    let first_name = |path: &str| path.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let mut names: BTreeSet<String> = BTreeSet::new();
    for path in code.split(root).skip(1) {
        names.insert(first_name(path));
        let mut depth = 0;
        for (at, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (..=0, _) => break,
                (1, '{' | ',') => _ = names.insert(first_name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names.remove("");
    names
}

#[test]
fn every_module_has_its_layer() {
    let found: BTreeSet<String> = names_in("src".as_ref()).map(|path| path.display().to_string()).collect();
    let expected = LAYERS.concat().into_iter().chain(["bin", "lib.rs", "reference.rs"]);
    assert_eq!(found, expected.map(|name| Path::new("src").join(name).display().to_string()).collect());
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        let above = LAYERS[..depth].concat();
        for module in *layer {
            let folder = Path::new("src").join(module);
            for file in sources(folder.clone()) {
                let code = code(&file);
                let mut names = imports(&code, "crate::");
                if file == folder.join("mod.rs") {
                    names.extend(imports(&code, "super::"));
                }
                names.retain(|name| name != module && !above.contains(&name.as_str()));
                assert!(names.is_empty(), "{} imports {names:?}", file.display());
            }
        }
    }
}
