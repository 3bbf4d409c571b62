//! Whether each host that reads a file gets as far as its `tools:` entry.

use super::subject::{Reader, Subject};
use crate::frontmatter::{ParseError, Parser};
use crate::model::codes::header;
use crate::model::{Finding, Severity};
use crate::syntax::Encoding;

pub fn check(subject: &Subject<'_>, least: Severity) -> Vec<Finding> {
    // One reason a host is enough: the first hides the others from it.
    let first_fault =
        |reader| [utf16, syntax, missing_keys, bom].iter().find_map(|check| check(subject, reader));
    let matters =
        |reader: &&Reader| least == Severity::Info || reader.is_owner || reader.fails_open();
    subject.readers().filter(matters).filter_map(first_fault).chain(blank_tools(subject)).collect()
}

/// Whether `reader` makes an agent of the file.
pub fn is_loaded(subject: &Subject<'_>, reader: &Reader) -> bool {
    reader.fails_open()
        || [utf16, syntax, missing_keys].iter().all(|check| check(subject, reader).is_none())
}

fn utf16(subject: &Subject<'_>, reader: &Reader) -> Option<Finding> {
    let Encoding::Utf16 { .. } = subject.encoding else { return None };
    if reader.quirks.parser == Parser::Lenient {
        return None;
    }
    let parse_error = ParseError { span: 0..0, cause: "the file is UTF-16".to_owned() };
    Some(unread(subject, reader, parse_error)?.with_remedy("save the file as UTF-8 without a BOM"))
}

fn syntax(subject: &Subject<'_>, reader: &Reader) -> Option<Finding> {
    let parse_error = subject.header.parse_error(reader.quirks.parser)?;
    let remedy = "put the value in double quotes, with `\\` before each `\"` or `\\` in it, \
                  and indent the lines that continue it";
    Some(unread(subject, reader, parse_error)?.with_remedy(remedy))
}

fn unread(subject: &Subject<'_>, reader: &Reader, parse_error: ParseError) -> Option<Finding> {
    let (ParseError { span, cause }, host) = (parse_error, reader.title());
    if !reader.fails_open() {
        let message = format!("{host} does not load the agent: {cause}");
        return Some(reader.weigh(subject.finding(header::UNREADABLE, Some(span), message)));
    }
    let denies = reader.quirks.has_disallowed_tools && !subject.header.disallowed().is_empty();
    let message = format!("{host} gives the agent every tool: {cause}");
    (subject.is_restricted() || denies)
        .then(|| subject.finding(header::TOOLS_LOST, Some(span), message))
}

fn missing_keys(subject: &Subject<'_>, reader: &Reader) -> Option<Finding> {
    let is_missing = |key: &&&str| subject.header.field(key).is_none_or(|field| field.is_blank());
    let missing = reader.quirks.required.iter().filter(is_missing);
    let keys = missing.map(|key| format!("`{key}:`")).collect::<Vec<_>>().join(" and ");
    (!keys.is_empty() && !reader.fails_open()).then(|| {
        let message = format!("{} skips an agent without {keys}", reader.title());
        let finding = subject.finding(header::MISSING_KEY, None, message);
        reader.weigh(finding.with_remedy(format!("add {keys} to the header")))
    })
}

fn bom(subject: &Subject<'_>, reader: &Reader) -> Option<Finding> {
    (subject.encoding == Encoding::Utf8Bom && reader.quirks.minds_bom).then(|| {
        let message =
            format!("a BOM hides the header from older releases of {}", reader.host.title());
        reader.weigh(subject.finding(header::BOM, None, message))
    })
}

fn blank_tools(subject: &Subject<'_>) -> Option<Finding> {
    if !subject.header.is_blank() {
        return None;
    }
    let owner = subject.owner;
    let (severity, effect) = if owner.quirks.rejects_blank_tools {
        (Severity::Error, "does not load the agent")
    } else {
        (Severity::Warning, "gives the agent no tools")
    };
    let message = format!("`tools:` has no value, so {} {effect}", owner.title());
    let finding = subject.finding(header::BLANK_TOOLS, subject.header.tools_span(), message);
    Some(finding.with_severity(severity))
}
