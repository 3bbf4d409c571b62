//! Each folder of `src/` imports only from those that `docs/architecture.md` lists before it.

use std::fs;
use std::path::{Path, PathBuf};

const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");

#[test]
fn folders_import_only_from_earlier_layers() {
    let layers = layers();
    let mut faults = Vec::new();
    for (depth, layer) in layers.iter().enumerate() {
        for file in product_files(&src().join(layer)) {
            let text = fs::read_to_string(&file).unwrap();
            let later = imports(&text).into_iter().filter(|it| !layers[..=depth].contains(it));
            faults.extend(later.map(|it| format!("{} uses crate::{it}", file.display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_folder_is_a_layer() {
    let folders = entries(&src()).filter(|path| path.is_dir());
    let mut folders: Vec<_> =
        folders.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect();
    let mut layers = layers();
    folders.sort();
    layers.sort();
    assert_eq!(folders, layers);
}

#[test]
fn only_its_own_folder_has_a_hosts_id() {
    let ids = ["\"vscode\"", "\"copilot\"", "\"claude\""];
    // Baselines record a dialect under these names, so they are part of the store's format.
    let exempt = [src().join("hosts"), src().join("frontmatter/dialect.rs")];
    for file in product_files(&src()) {
        let text = fs::read_to_string(&file).unwrap();
        let has_id = ids.iter().any(|id| product(&text).contains(id));
        assert!(!has_id || exempt.iter().any(|it| file.starts_with(it)), "{}", file.display());
    }
}

fn layers() -> Vec<&'static str> {
    ARCHITECTURE
        .lines()
        .filter_map(|row| Some(row.strip_prefix("| `")?.split_once("/` |")?.0))
        .collect()
}

/// What follows each `crate::` above the unit tests. A `{` list there matches no layer.
fn imports(text: &str) -> Vec<&str> {
    let paths = product(text).split("crate::").skip(1);
    paths.map(|path| path.split([':', ';', ')']).next().unwrap()).collect()
}

fn product(text: &str) -> &str {
    text.split("\nmod tests {").next().unwrap()
}

fn product_files(folder: &Path) -> Vec<PathBuf> {
    let is_tests = |path: &Path| path.file_stem().unwrap().to_str().unwrap().ends_with("tests");
    let mut files = Vec::new();
    for path in entries(folder).filter(|path| !is_tests(path)) {
        if path.is_dir() {
            files.extend(product_files(&path));
        } else if path.extension().is_some_and(|it| it == "rs") {
            files.push(path);
        }
    }
    files
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}
