//! Parses a file of the store, and suggests a remedy for common syntax errors.

use crate::model::codes::store::{CONFLICT, SYNTAX};
use crate::model::{Finding, Source};
use crate::syntax::{Node, SyntaxError, jsonc, yaml};

pub fn yaml(source: &Source) -> Result<Node, Finding> {
    parse(source, yaml::parse, yaml_remedy)
}

/// Loosely, because the Python tool read its toolsets as JSON5.
pub fn jsonc(source: &Source) -> Result<Node, Finding> {
    parse(source, jsonc::parse_loose, jsonc_remedy)
}

fn parse(
    source: &Source,
    parser: fn(&str) -> Result<Node, SyntaxError>,
    remedy: fn(&str, &str) -> Option<&'static str>,
) -> Result<Node, Finding> {
    // First, because YAML can take the markers for part of a name.
    if let Some(at) = conflict_marker(source.text()) {
        let (_, line) = source.line_at(at);
        return Err(Finding::new(CONFLICT, "a merge conflict is not resolved").at(source, &line));
    }
    parser(source.text()).map_err(|SyntaxError { message, span }| {
        let (_, line) = source.line_at(span.start);
        let remedy = no_break_space_remedy(&source.text()[..line.end])
            .or_else(|| remedy(&source.text()[line], &message))
            .unwrap_or(SYNTAX.remedy);
        Finding::new(SYNTAX, message).at(source, &span).with_remedy(remedy)
    })
}

/// Text copied from a web page can have a no-break space, at which a parser fails a line late.
fn no_break_space_remedy(through_fault: &str) -> Option<&'static str> {
    let has_one = through_fault.lines().rev().take(2).any(|line| line.contains(":\u{a0}"));
    has_one
        .then_some("retype the space after `:` here or on the line above: it is a no-break space")
}

fn conflict_marker(text: &str) -> Option<usize> {
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        if line.starts_with("<<<<<<<")
            || line.starts_with(">>>>>>>")
            || line.trim_end() == "======="
        {
            return Some(at);
        }
        at += line.len();
    }
    None
}

fn yaml_remedy(line: &str, message: &str) -> Option<&'static str> {
    let starts_a_value = |text: &str| {
        line.match_indices(text)
            .any(|(at, _)| line[..at].trim_end().ends_with([':', '-', '[', ',']))
    };
    Some(if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces: YAML does not allow tabs"
    } else if starts_a_value("{root}") {
        "put the path in single quotes, as in '{root}/.github/agents/eng.agent.md'"
    } else if message.contains("backslash") {
        r"use single quotes, as in 'C:\Users\me', or forward slashes"
    } else if message.contains("anchor") && starts_a_value("*") {
        "put a name that starts with `*` in single quotes; define an anchor above its aliases"
    } else if starts_a_value("@") {
        "put a name that starts with `@` in single quotes"
    } else if message.contains("second document") {
        "remove the `---` line"
    } else if message.contains("`:`") {
        "check the indentation and the space after each `:`; put a value that holds `: ` in quotes"
    } else {
        return None;
    })
}

fn jsonc_remedy(line: &str, message: &str) -> Option<&'static str> {
    Some(if line.trim_start().starts_with('#') {
        "start a comment with `//`"
    } else if message == "expected comma" {
        "add a comma between the two entries"
    } else if message.contains("escape") || message.contains("hex digits") {
        r"write each backslash twice: `\\`"
    } else if message.starts_with("unterminated") {
        "add the closing bracket, quote or `*/` for what starts here"
    } else {
        return None;
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::shape::assert_findings;

    #[test]
    fn common_yaml_errors_get_their_own_remedy() {
        assert_findings(
            |text| Vec::from_iter(yaml(&Source::new("a", text)).err()),
            &[
                ("agents:\n\t- filepath: a", &["2 store.syntax … indent with spaces"]),
                (
                    "agents:\n  - filepath: a\n\tgroups: []",
                    &["3 store.syntax … indent with spaces"],
                ),
                ("agents:\n  - filepath: {root}/a.md\n", &["2 store.syntax … '{root}/"]),
                ("discover_dirs: [{root}/a]", &["1 store.syntax … '{root}/"]),
                ("discover_dirs:\n  - {root}/a\n", &["2 store.syntax … '{root}/"]),
                ("a: [*]", &["1 store.syntax … starts with `*`"]),
                ("a: [b, */c]", &["1 store.syntax … starts with `*`"]),
                ("a: [@b/c]", &["1 store.syntax … starts with `@`"]),
                ("a: b\nc: \"C:\\Users\\me\"", &["2 store.syntax … single quotes"]),
                ("- a:\u{a0}b\n  c: d", &["2 store.syntax … no-break space"]),
                ("a: b: c", &["1 store.syntax … in quotes"]),
                ("a: [b\nc: [d]\n", &["store.syntax"]),
                ("a: [\n<<<<<<< HEAD\n b,\n=======\n c,\n>>>>>>> x\n]", &["2 store.conflict"]),
                ("# =======\na: [jira/*]", &[]),
            ],
        );
    }

    #[test]
    fn common_jsonc_errors_get_their_own_remedy() {
        assert_findings(
            |text| Vec::from_iter(jsonc(&Source::new("a", text)).err()),
            &[
                ("{\n\"a\": {}\n\"b\": {}}", &["2 store.syntax … add a comma"]),
                ("{\n# note\n}", &["2 store.syntax … `//`"]),
                ("{\"a\": {}\n", &["store.syntax … closing"]),
                (r#"{"a": "C:\users"}"#, &["1 store.syntax … backslash twice"]),
                ("{\r\n=======\r\n}", &["2 store.conflict"]),
            ],
        );
    }
}
