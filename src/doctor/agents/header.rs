//! Whether each host that reads a file gets as far as its `tools:` entry.

use super::Loading;
use super::linted::{LintedFile, Reader};
use crate::frontmatter::{ParseError, Parser};
use crate::model::codes::header;
use crate::model::{Finding, Severity};
use crate::syntax::Encoding;

pub fn check(linted: &LintedFile<'_>, least: Severity) -> Vec<Finding> {
    // One reason a host is enough: the first hides the others from it.
    let first_fault =
        |reader| [utf16, syntax, missing_keys, bom].iter().find_map(|check| check(linted, reader));
    let matters =
        |reader: &&Reader| least == Severity::Info || reader.is_owner || reader.fails_open();
    linted.readers().filter(matters).filter_map(first_fault).chain(blank_tools(linted)).collect()
}

/// What the file's own host makes of the header.
pub fn loading(linted: &LintedFile<'_>) -> Loading {
    let owner = &linted.owner;
    if let Some(fault) = utf16(linted, owner).or_else(|| syntax(linted, owner)) {
        return if owner.fails_open() {
            Loading::Unrestricted(fault)
        } else {
            Loading::Failed(fault)
        };
    }
    let fault =
        missing_keys(linted, owner).or_else(|| blank_tools(linted).filter(Finding::is_error));
    fault.map_or(Loading::AsWritten, Loading::Failed)
}

/// Whether `reader` makes an agent of the file.
pub fn is_loaded(linted: &LintedFile<'_>, reader: &Reader) -> bool {
    reader.fails_open()
        || [utf16, syntax, missing_keys].iter().all(|check| check(linted, reader).is_none())
}

fn utf16(linted: &LintedFile<'_>, reader: &Reader) -> Option<Finding> {
    let Encoding::Utf16 { .. } = linted.encoding else { return None };
    if reader.quirks.parser == Parser::Lenient {
        return None;
    }
    let parse_error = ParseError { span: 0..0, cause: "the file is UTF-16".to_owned() };
    Some(unread(linted, reader, parse_error)?.with_remedy("save the file as UTF-8 without a BOM"))
}

fn syntax(linted: &LintedFile<'_>, reader: &Reader) -> Option<Finding> {
    let parse_error = linted.header.parse_error(reader.quirks.parser)?;
    let remedy = "put the value in double quotes, with `\\` before each `\"` or `\\` in it, \
                  and indent the lines that continue it";
    Some(unread(linted, reader, parse_error)?.with_remedy(remedy))
}

fn unread(linted: &LintedFile<'_>, reader: &Reader, parse_error: ParseError) -> Option<Finding> {
    let (ParseError { span, cause }, host) = (parse_error, reader.title());
    if !reader.fails_open() {
        let message = format!("{host} does not load the agent: {cause}");
        return Some(reader.weigh(linted.finding(header::UNREADABLE, Some(span), message)));
    }
    let denies = reader.quirks.has_disallowed_tools && !linted.header.disallowed().is_empty();
    let message = format!("{host} gives the agent every tool: {cause}");
    (linted.is_restricted() || denies)
        .then(|| linted.finding(header::TOOLS_LOST, Some(span), message))
}

fn missing_keys(linted: &LintedFile<'_>, reader: &Reader) -> Option<Finding> {
    let is_missing = |key: &&&str| linted.header.field(key).is_none_or(|field| field.is_blank());
    let missing = reader.quirks.required.iter().filter(is_missing);
    let keys = missing.map(|key| format!("`{key}:`")).collect::<Vec<_>>().join(" and ");
    (!keys.is_empty() && !reader.fails_open()).then(|| {
        let message = format!("{} skips an agent without {keys}", reader.title());
        let finding = linted.finding(header::MISSING_KEY, None, message);
        reader.weigh(finding.with_remedy(format!("add {keys} to the header")))
    })
}

fn bom(linted: &LintedFile<'_>, reader: &Reader) -> Option<Finding> {
    (linted.encoding == Encoding::Utf8Bom && reader.quirks.minds_bom).then(|| {
        let message =
            format!("a BOM hides the header from older releases of {}", reader.host.title());
        reader.weigh(linted.finding(header::BOM, None, message))
    })
}

fn blank_tools(linted: &LintedFile<'_>) -> Option<Finding> {
    if !linted.header.is_blank() {
        return None;
    }
    let owner = linted.owner;
    let (severity, effect) = if owner.quirks.rejects_blank_tools {
        (Severity::Error, "does not load the agent")
    } else {
        (Severity::Warning, "gives the agent no tools")
    };
    let message = format!("`tools:` has no value, so {} {effect}", owner.title());
    let finding = linted.finding(header::BLANK_TOOLS, linted.header.tools_span(), message);
    Some(finding.with_severity(severity))
}
