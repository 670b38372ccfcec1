//! The reader's files import each other in no ring.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// Each file's code without comments, by the name of its module. No two modules share a name.
fn add_modules(folder: &Path, modules: &mut BTreeMap<String, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            add_modules(&path, modules);
        } else if !path.ends_with("mod.rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            assert!(modules.insert(path.file_stem().unwrap().display().to_string(), code).is_none(), "{path:?}");
        }
    }
}

/// The words of the `use` items that reach into this crate.
fn imported(code: &str) -> BTreeSet<&str> {
    let items = ["use super::", "use crate::"].into_iter().flat_map(|start| code.split(start).skip(1));
    let paths = items.map(|item| item.split(';').next().unwrap());
    paths.flat_map(|path| path.split(|next: char| !next.is_alphanumeric() && next != '_')).collect()
}

#[test]
fn no_files_import_each_other_in_a_ring() {
    let mut modules = BTreeMap::new();
    add_modules("src/read".as_ref(), &mut modules);
    let mut left: BTreeMap<&str, _> = modules.iter().map(|(name, code)| (&name[..], imported(code))).collect();
    assert!(left["reader"].contains("boards"));
    while let Some(&leaf) = left.keys().find(|name| !left[*name].iter().any(|other| left.contains_key(other))) {
        left.remove(leaf);
    }
    assert!(left.is_empty(), "a ring runs through some of {:?}", left.keys());
}
