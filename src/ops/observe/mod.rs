//! `doctor observe`: draft rules for `checks.json` from the findings of saved reports.

mod guess;
mod reports;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::{Value, json};

use crate::doctor::Inputs;
use crate::fleet::Fleet;
use crate::model::{Failure, Finding, words};
use crate::plan::{Edit, FileChange};
use crate::store::checks::{Checks, Probe};
use reports::SavedIssue;

pub struct Observed {
    pub reports: usize,
    /// The most frequent first.
    pub clusters: Vec<Cluster>,
}

/// Findings that say the same, and the rule drafted for them.
#[derive(Serialize)]
pub struct Cluster {
    pub code: String,
    /// The message of the first finding.
    pub detail: String,
    pub count: usize,
    pub status: Status,
    pub rule: Value,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    New,
    /// Another rule has the same probe.
    Present,
    /// The findings do not say what to probe.
    Incomplete,
}

pub fn edit<'a>(fleet: &'a Fleet, paths: &[PathBuf]) -> Result<Edit<'a, Observed>, Failure> {
    let context = fleet.context();
    let (reports, skipped) = reports::read(&context.machine, paths);
    if reports.is_empty() {
        return Err(skipped.into());
    }
    let checks = Checks::load(&context.layout)?;
    let clusters = cluster(&checks, reports.iter().flatten());
    let new: Vec<&Value> =
        clusters.iter().filter(|it| it.status == Status::New).map(|it| &it.rule).collect();

    let title = format!("add {}", words::count(new.len(), "rule"));
    let mut edit = Edit::new(fleet, "observe", Inputs::Nothing).titled(title);
    edit.report(skipped.into_iter().map(Finding::demoted));
    if !new.is_empty() {
        let bytes = checks.encoding.encode(&checks.text_with(&new)?);
        let before =
            checks.source.path.exists().then(|| checks.encoding.encode(checks.source.text()));
        edit = edit.with_files(vec![FileChange {
            path: context.layout.checks(),
            before,
            after: Some(bytes),
        }]);
    }
    Ok(edit.with_detail(Observed { reports: reports.len(), clusters }))
}

fn cluster<'a>(checks: &Checks, issues: impl Iterator<Item = &'a SavedIssue>) -> Vec<Cluster> {
    let mut alike = BTreeMap::new();
    for issue in issues {
        // Findings that need different probes stay apart, however alike they read.
        let probe = guess::probe(issue);
        let key = (&issue.code, normalised(&issue.detail), probe.to_string());
        alike.entry(key).or_insert((issue, probe, 0)).2 += 1;
    }
    let mut alike: Vec<(&SavedIssue, Value, usize)> = alike.into_values().collect();
    alike.sort_by_key(|(.., count)| Reverse(*count));

    let mut ids: HashSet<String> = checks.rules.iter().map(|rule| rule.id.clone()).collect();
    let mut probes: Vec<Probe> = checks.rules.iter().filter_map(|it| it.probe.clone()).collect();
    let draft = |(issue, probe, count): (&SavedIssue, Value, usize)| {
        let status = match Probe::of_json(&probe) {
            None => Status::Incomplete,
            Some(valid) if probes.contains(&valid) => Status::Present,
            Some(valid) => {
                probes.push(valid);
                Status::New
            }
        };
        let SavedIssue { code, detail, fix, .. } = issue;
        let rule = json!({
            "id": unique_id(code, &probe, &mut ids),
            "section": "catalog",
            "severity": "warn",
            "title": format!("Seen as {code}"),
            "probe": probe,
            "fix": fix,
        });
        Cluster { code: code.clone(), detail: detail.clone(), count, status, rule }
    };
    alike.into_iter().map(draft).collect()
}

/// `detail` without the names, paths and numbers that differ from one report to the next.
fn normalised(detail: &str) -> String {
    static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| regex(r"`[^`]*`|\S*[/\\]\S*|[0-9]+"));
    PARTICULARS.replace_all(detail, "#").to_lowercase()
}

fn unique_id(code: &str, probe: &Value, taken: &mut HashSet<String>) -> String {
    let subject = probe["cmd"].as_str().or(probe["path"].as_str()).unwrap_or_default();
    let name = format!("{code} {}", subject.rsplit('/').next().unwrap_or_default()).to_lowercase();
    let parts = name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    let stem = Vec::from_iter(parts).join("-");
    let (mut id, mut number) = (stem.clone(), 1);
    while !taken.insert(id.clone()) {
        number += 1;
        id = format!("{stem}-{number}");
    }
    id
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid regex")
}
