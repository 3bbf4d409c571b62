//! Whether each host that reads a file gets as far as its `tools:` entry.

use super::linted::{LintedFile, Reader};
use crate::hosts::access::Loading;
use crate::model::codes::header;
use crate::model::{Finding, Severity};
use crate::syntax::Encoding;

pub fn check(linted: &LintedFile<'_>) -> Vec<Finding> {
    linted.readers().filter_map(|reader| of_reader(linted, reader)).collect()
}

fn of_reader(linted: &LintedFile<'_>, reader: &Reader) -> Option<Finding> {
    let loading = linted.agent.reading(reader.host, linted.header.text()).loading;
    let Some((flaw, message)) = loading.told(&reader.title()) else {
        return bom(linted, reader).or_else(|| blank_tools(linted, reader));
    };
    let finding = linted.finding(flaw.code, Some(linted.header.source().line(flaw.line)), message);
    let finding = finding.with_remedy(&flaw.remedy);
    match loading {
        Loading::Unrestricted(_) => Some(finding),
        _ if flaw.code == header::BLANK_TOOLS => {
            reader.is_owner.then(|| finding.with_severity(Severity::Error))
        }
        _ => Some(reader.weigh(finding)),
    }
}

fn bom(linted: &LintedFile<'_>, reader: &Reader) -> Option<Finding> {
    (linted.header.encoding() == Encoding::Utf8Bom && reader.quirks.minds_bom).then(|| {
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
