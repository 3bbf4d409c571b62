//! Every code is expected by some test.
//!
//! This reads the tests' source, so that it holds on every platform and under any filter. A code
//! counts where a string names it, unless that statement denies it or only has it explained.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::world::World;

/// A comment, a character, a string, or the end of a statement.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let strings = r###"\bb?r##".*?"##|\bb?r#".*?"#|\bb?r"[^"]*"|"(?:\\.|[^"\\])*""###;
    let others = r"//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])'|;";
    Regex::new(&format!("(?s)(?P<string>{strings})|{others}")).unwrap()
});
static PROVES_NOTHING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"assert!\(\s*!|assert_ne!|\.is_none\(\)\s*[,)]|"explain\b"#).unwrap()
});
static CODE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[a-z_]+\.[a-z0-9_]+").unwrap());

#[test]
fn every_code_is_expected_by_a_test() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut expected = expected_of_dsh();
    for (_, text) in rust_files(&root.join("tests/cli")) {
        expected.extend(expected_in(&text));
    }
    for (path, text) in rust_files(&root.join("src")) {
        let is_all_tests = path.ends_with("tests.rs") || path.contains("/tests/");
        let inline = text.split_once("\nmod tests {").map_or("", |(_, tests)| tests);
        expected.extend(expected_in(if is_all_tests { &text[..] } else { inline }));
    }

    let registry = World::new().run("explain --json").ok().json();
    let all = registry["codes"].as_array().unwrap();
    assert!(!all.is_empty());
    let codes = all.iter().map(|it| it["code"].as_str().unwrap());
    let untested: Vec<&str> = codes.filter(|code| !expected.contains(*code)).collect();
    assert!(untested.is_empty(), "no test expects {untested:?}; add cases in tests/cli/codes/");
}

#[test]
fn a_mention_is_not_an_expectation() {
    let source = r##"
        // run.says("a.comment");
        /* run.says("a.block"); */
        run.lacks("a.lacked").says("a.said; ").says(a.field);
        assert!(!reports(&run, "a.denied"));
        assert!(issue(&run, "a.absent").is_none());
        assert_ne!(code, "a.other");
        codes.retain(|code| code != "a.ignored");
        world.run("explain a.explained").says("a.explained");
        let rows = [('"', "error a.listed"), (';', r#"{"code": "a.raw"}"#)];
    "##;
    assert_eq!(expected_in(source), ["a.said", "a.listed", "a.raw"]);
}

fn expected_in(source: &str) -> Vec<String> {
    let (mut expected, mut pending, mut start) = (Vec::new(), Vec::new(), 0);
    // The last statement of a file may have no semicolon.
    let source = format!("{source}\n;");
    for token in TOKEN.captures_iter(&source) {
        let whole = token.get(0).unwrap();
        let before = source[start..whole.start()].trim_end();
        if whole.as_str() == ";" {
            if PROVES_NOTHING.is_match(before) {
                pending.clear();
            }
            expected.append(&mut pending);
            start = whole.end();
        } else if token.name("string").is_some()
            && !before.ends_with("lacks(")
            && !before.ends_with("!=")
        {
            pending.extend(codes_in(whole.as_str()));
        }
    }
    expected
}

/// The cases of DeepSeek Harness are data, with their codes under the key `ours`.
fn expected_of_dsh() -> BTreeSet<String> {
    let lines = include_str!("../../support/dsh_cases.toml").lines();
    lines.filter_map(|line| line.strip_prefix("ours = ")).flat_map(codes_in).collect()
}

fn codes_in(text: &str) -> Vec<String> {
    CODE.find_iter(text).map(|code| code.as_str().to_owned()).collect()
}

/// The path within `folder` and the text of each.
fn rust_files(folder: &Path) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry.unwrap();
        let path = entry.path().strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
        if path.ends_with(".rs") {
            files.push((path, fs::read_to_string(entry.path()).unwrap()));
        }
    }
    files
}
