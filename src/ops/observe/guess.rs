//! Guesses the probe that would have caught a finding. What the finding does not give stays blank.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::regex;
use super::reports::SavedIssue;
use crate::model::codes;

/// What findings say, in English and in dsh-doctor's Chinese. The first that fits counts.
const WORDINGS: &[(&str, &[&str])] = &[
    ("command-exists", &["on path", "in path", "command not found", "the command `", "不在 path"]),
    ("json-valid", &["valid json", "合法 json", "非法 json", "json 损坏"]),
    ("file-writable", &["read-only", "not writable", "不可写"]),
    ("path-is-file", &["is a directory", "not a regular file", "是目录"]),
    ("path-is-dir", &["no folder", "not a folder", "not a directory"]),
    ("file-size-above", &["larger than", "too large", "过大"]),
    ("path-exists", &["not exist", "no such file", "not found", "is missing", "不存在", "缺失"]),
];

static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"command `([^`\s]+)`|command not found: ([A-Za-z0-9_.+-]+)|",
        r"(?:^|: |`)([A-Za-z0-9_.+-]+)[`:]? (?:is |was )?(?:command not|not|不在)",
    ))
});
/// A redacted path. Only the names of its folders may hold spaces.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"[^\s/`'",;:()<>~（），：]+"#;
    regex(&format!("(?:<workspace>|~)/(?:{word}(?: {word}){{0,2}}/)*{word}"))
});
static MEBIBYTES: LazyLock<Regex> = LazyLock::new(|| regex(r"limit of ([0-9]{1,6}) MiB"));

pub fn probe(issue: &SavedIssue) -> Value {
    let SavedIssue { code, detail, source, .. } = issue;
    let mentioned = PATH.find(detail).map_or("", |path| path.as_str().trim_end_matches('.'));
    let path = portable(if source.is_empty() { mentioned } else { source });
    let kind = kind(issue);
    match kind {
        "" => json!({"type": ""}),
        "command-exists" => json!({"type": kind, "cmd": command(detail)}),
        "json-valid" => {
            // A `.jsonc` file may have comments, which this probe would reject.
            let path = if path.ends_with(".jsonc") { "" } else { &path };
            json!({"type": kind, "path": path, "required": false})
        }
        "file-writable" => json!({"type": kind, "path": path, "required": false}),
        "file-size-above" => {
            let limit = MEBIBYTES.captures(detail).and_then(|it| it[1].parse::<u64>().ok());
            json!({"type": kind, "path": path, "minBytes": limit.map(|limit| limit << 20)})
        }
        _ if code == codes::file::UNREADABLE.id => json!({"type": kind, "path": path}),
        // Otherwise the source is the file that names the absent one.
        _ => json!({"type": kind, "path": portable(mentioned)}),
    }
}

fn kind(SavedIssue { code, detail, source, .. }: &SavedIssue) -> &'static str {
    if code == codes::store::SYNTAX.id && source.ends_with(".json") {
        return "json-valid";
    }
    // A rule for the findings of a rule would only repeat it.
    if code.starts_with("catalog.") {
        return "";
    }
    let detail = detail.to_lowercase();
    let fitting = WORDINGS.iter().find(|(_, words)| words.iter().any(|it| detail.contains(it)));
    fitting.map_or("", |(kind, _)| kind)
}

fn command(detail: &str) -> String {
    let found = COMMAND.captures(detail).and_then(|it| it.iter().skip(1).flatten().next());
    let name = found.map_or("", |name| name.as_str());
    if name.contains(['/', '\\', '<']) { portable(name) } else { name.to_owned() }
}

/// A redacted path as a rule spells it, or nothing if it would not mean the same elsewhere.
fn portable(path: &str) -> String {
    let anchors = [("<workspace>/", "{root}"), ("~/", "{home}")];
    let spelled = anchors.into_iter().find_map(|(label, placeholder)| {
        let rest = path.strip_prefix(label).filter(|rest| !rest.contains(['…', '<']))?;
        Some(format!("{placeholder}/{rest}"))
    });
    spelled.unwrap_or_default()
}
