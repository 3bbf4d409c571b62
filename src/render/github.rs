//! Findings as the workflow commands that GitHub Actions turns into annotations.

use super::doctor::{outcome_of, tally};
use super::page::clean;
use super::{Report, View};
use crate::model::{Finding, Severity, State};

pub fn to_github(report: &dyn Report, view: &View<'_>) -> String {
    let issues: Vec<_> = view.redaction.issues().collect();
    let annotations = issues.iter().map(|issue| annotation(issue, view));
    let skipped = report.stages().into_iter().filter(|it| it.state != State::Available);
    let skipped = skipped.map(|it| format!("{}: {}", it.stage, outcome_of(it.state)));
    annotations.chain([tally(&issues)]).chain(skipped).map(|line| line + "\n").collect()
}

fn annotation(issue: &Finding, View { context, redaction, .. }: &View<'_>) -> String {
    let level = match issue.severity {
        _ if issue.fails(context.strict) => "error",
        Severity::Info => "notice",
        _ => "warning",
    };
    let (mut properties, mut message) = (Vec::new(), issue.message.clone());
    if let Some(source) = issue.path.as_ref().map(|path| redaction.source(path)) {
        // An annotation can only point into the repository.
        if let Some(file) = source.strip_prefix("<workspace>/") {
            properties.push(format!("file={}", property(file)));
            properties.extend(issue.line.map(|line| format!("line={line}")));
        } else {
            let line = issue.line.map(|line| format!(":{line}")).unwrap_or_default();
            message = format!("{source}{line}: {message}");
        }
    }
    properties.push(format!("title={}", property(issue.code.id)));
    let body = data(&format!("{message}\nhelp: {}", issue.remedy));
    format!("::{level} {}::{body}", properties.join(","))
}

fn data(text: &str) -> String {
    clean(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
