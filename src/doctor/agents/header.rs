//! Checks that each host that reads a file parses its header as far as the `tools:` entry.

use super::linted::{LintedFile, Reader};
use crate::hosts::access::{Flaw, Loading, Reading};
use crate::model::codes::header;
use crate::model::{Finding, Severity};
use crate::syntax::Encoding;

pub fn check(linted: &LintedFile<'_>) -> Vec<Finding> {
    linted.readers().flat_map(|reader| of_reader(linted, reader)).collect()
}

fn of_reader(linted: &LintedFile<'_>, reader: &Reader) -> Vec<Finding> {
    let Reading { keys, loading } = linted.agent.reading(reader.host, linted.header.text());
    let at = |flaw: &Flaw, message| {
        let line = linted.header.source().line(flaw.line);
        linted.finding(flaw.code, Some(line), message).with_remedy(&flaw.remedy)
    };
    let Some((flaw, message)) = loading.explain(&reader.title()) else {
        let place = reader.is_owner.then(|| linted.agent.judged_place(reader.host));
        let pitfalls = place.iter().flat_map(|it| reader.host.pitfalls(it, &keys, linted.speller));
        let pitfalls = pitfalls.map(|flaw| at(&flaw, flaw.cause.clone()));
        return pitfalls
            .chain(bom(linted, reader).or_else(|| blank_tools(linted, reader)))
            .collect();
    };
    let finding = at(flaw, message);
    match loading {
        Loading::Unrestricted(_) => vec![finding],
        _ if flaw.code == header::BLANK_TOOLS => {
            Vec::from_iter(reader.is_owner.then(|| finding.with_severity(Severity::Error)))
        }
        _ => vec![reader.weigh(finding)],
    }
}

fn bom(linted: &LintedFile<'_>, reader: &Reader) -> Option<Finding> {
    (linted.header.encoding() == Encoding::Utf8Bom && reader.quirks.may_skip_bom_files).then(|| {
        let message =
            format!("a BOM hides the header from older releases of {}", reader.host.title());
        reader.weigh(linted.finding(header::BOM, None, message))
    })
}

fn blank_tools(linted: &LintedFile<'_>, reader: &Reader) -> Option<Finding> {
    (reader.is_owner && linted.header.is_blank()).then(|| {
        let message =
            format!("`tools:` has no value, so {} gives the agent no tools", reader.title());
        linted.finding(header::BLANK_TOOLS, linted.header.tools_span(), message)
    })
}
