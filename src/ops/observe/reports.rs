//! Reads the errors and warnings of saved reports: ours, dsh-doctor's, and the envelope of both.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use super::regex;
use crate::machine::read::{self, Limit};
use crate::machine::{Machine, Redactor};
use crate::model::Finding;
use crate::model::codes::catalog::NOT_A_REPORT;
use crate::syntax::{Node, jsonc};

/// An error or a warning, redacted once more, since a report can come from anywhere.
pub struct SavedIssue {
    pub code: String,
    pub detail: String,
    /// The file that it is about, or nothing.
    pub source: String,
    pub fix: String,
}

/// The issues of each report, and a finding for each file that is not a report.
pub fn read(machine: &Machine, paths: &[PathBuf]) -> (Vec<Vec<SavedIssue>>, Vec<Finding>) {
    let redactor = Redactor::new(machine, []);
    let files: BTreeSet<PathBuf> = paths.iter().flat_map(|path| files(path)).collect();
    let (mut reports, mut skipped) = (Vec::new(), Vec::new());
    for file in files {
        match report(&file, &redactor) {
            Ok(issues) => reports.push(issues),
            Err(finding) => skipped.push(finding),
        }
    }
    (reports, skipped)
}

/// The JSON files under `path`, or else `path` itself. What cannot be listed is kept, to be reported.
fn files(path: &Path) -> Vec<PathBuf> {
    let is_json =
        |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let found = WalkDir::new(path).min_depth(1).into_iter().filter_map(|entry| match entry {
        Ok(entry) => Some(entry.into_path()).filter(is_json),
        Err(error) => error.path().map(Path::to_owned),
    });
    let found: Vec<PathBuf> = found.collect();
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

fn report(path: &Path, redactor: &Redactor) -> Result<Vec<SavedIssue>, Finding> {
    let refusal = |cause: &str| Finding::new(NOT_A_REPORT, cause).in_file(path);
    if path.is_dir() {
        return Err(refusal("no JSON file can be found in the folder"));
    }
    let (source, _) = read::text(path, Limit::DOCUMENT).map_err(|error| error.finding(path))?;
    let root = jsonc::parse(source.text()).map_err(|error| {
        refusal("the file is not valid JSON").on_line(source.line_at(error.span.start).0)
    })?;
    let list = |key| root.get(key).and_then(Node::as_list);
    let entries = (list("issues").or(list("checks").filter(|_| root.get("ok").is_some())))
        .ok_or_else(|| refusal("the file has neither `issues` nor `ok` and `checks`"))?;
    let remedies = list("remediation").unwrap_or_default();
    let is_our_envelope = root.text("tool") == Some(env!("CARGO_PKG_NAME"));
    let mut issues = Vec::new();
    for entry in entries.iter().filter(|entry| is_problem(entry)) {
        let first = |keys: &[&str]| keys.iter().find_map(|key| entry.text(key));
        let code = first(&["code", "id", "name"]).unwrap_or("unnamed");
        let detail = first(&["message", "detail"]).unwrap_or_default();
        let mut fix = first(&["remediation", "fix"]).or_else(|| remedy(remedies, code));
        let mut told = if is_our_envelope { placed(detail) } else { Vec::new() };
        if told.is_empty() {
            told.push((detail, entry.text("source").unwrap_or_default()));
        }
        for (detail, source) in told {
            // A check's fix is that of its first finding.
            let [code, detail, source, fix] =
                [code, detail, source, fix.take().unwrap_or_default()].map(|it| redactor.text(it));
            issues.push(SavedIssue { code, detail, source, fix });
        }
    }
    Ok(issues)
}

/// The findings that our envelope joins into one detail, each as `message (source:line)`.
fn placed(detail: &str) -> Vec<(&str, &str)> {
    static PLACED: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(.+?) \(((?:<workspace>|<external>|~)/.*?)(?::[0-9]+)?\)(?:, | and |$)")
    });
    PLACED.captures_iter(detail).map(|found| found.extract().1.into()).collect()
}

fn is_problem(entry: &Node) -> bool {
    let level = entry.text("status").or(entry.text("severity"));
    match entry.get("ok").and_then(Node::as_bool) {
        Some(ok) if entry.get("status").is_none() => !ok,
        _ => matches!(level, Some("error" | "warning" | "fail" | "warn")),
    }
}

/// The fix for `name` among an envelope's `[name] fix` lines. `None` if several disagree.
fn remedy<'a>(lines: &'a [Node], name: &str) -> Option<&'a str> {
    let prefix = format!("[{name}] ");
    let mut fixes = lines.iter().filter_map(|line| line.as_str()?.strip_prefix(&prefix));
    let first = fixes.next()?;
    fixes.all(|other| other == first).then_some(first)
}
