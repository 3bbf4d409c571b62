//! How OpenCode reads a header: as YAML, and after a fault once more with some values quoted.

use std::borrow::Cow;

use super::schema::{self, Form};
use super::{Version, config, locations};
use crate::frontmatter::{AgentText, Dialect, Keys};
use crate::hosts::Place;
use crate::hosts::access::{Flaw, Loading, Reading};
use crate::model::Source;
use crate::model::codes::header::REJECTED;
use crate::syntax::yaml;

pub fn read<'a>(text: AgentText<'a>, place: &Place<'_>) -> Reading<'a> {
    let version = config::assumed(place.settings);
    let as_prompt =
        |flaw| Reading::partial(text, Keys::none(text.source), Some(flaw), Dialect::Rules.keys());
    if let Some(flaw) = Flaw::utf16(text) {
        return as_prompt(flaw);
    }
    if header_end(text.source.text()).is_none() {
        return as_prompt(Flaw::no_header());
    }
    let keys = match parse(Cow::Borrowed(text.source)) {
        Ok(keys) => keys,
        Err(flaw) => match repaired(text.source.text()) {
            Some(repaired) => match parse(Cow::Owned(Source::new(&text.source.path, repaired))) {
                Ok(keys) => keys,
                Err(flaw) => return Reading::skipped(text, flaw),
            },
            // After a failure, its parser has cached the text as a file without a header.
            None if version == Version::One => return as_prompt(flaw),
            None => return Reading::skipped(text, flaw),
        },
    };
    let fault = schema::agent_fault(keys.root(), Form::of_header(keys.root(), version), version);
    let loading = fault.map_or(Loading::AsWritten, |(span, cause)| {
        let is_fatal = version == Version::One && !locations::is_mode(place);
        let flaw = Flaw::new(keys.line(&span), cause, "correct or delete that value");
        Loading::Skipped(Flaw { code: REJECTED, is_fatal, ..flaw })
    });
    Reading { keys, loading }
}

/// Without a closing fence, the whole file is the header.
fn header_end(text: &str) -> Option<usize> {
    text.strip_prefix("---").filter(|rest| !rest.starts_with('-'))?;
    Some(text.find("\n---").map_or(text.len(), |at| at + 1))
}

fn parse(source: Cow<'_, Source>) -> Result<Keys<'_>, Flaw> {
    let (end, path) = (header_end(source.text()).unwrap_or_default(), source.path.clone());
    let keys = Keys::parse(source, end, |text| {
        yaml::parse(text).map_err(|error| Flaw::yaml(&Source::new(&path, text), &error))
    })?;
    Flaw::repeated_key(&keys).map_or(Ok(keys), Err)
}

/// With each top-level value that has a colon made a string, on the same lines. `None` if the host's
/// own repair, which also drops carriage returns, would change nothing.
fn repaired(text: &str) -> Option<String> {
    let (start, end) = AgentText::fenced(text)?;
    let inner = &text[start..end?];
    let (mut lines, mut is_changed, mut is_in_string) =
        (Vec::new(), inner.trim_end().contains('\r'), false);
    for line in inner.lines() {
        is_in_string &= line.starts_with("  ") || line.trim().is_empty();
        lines.push(match key_with_colon(line) {
            Some(key) => {
                (is_changed, is_in_string) = (true, true);
                format!(
                    "{key}: '{}'",
                    line[key.len()..].trim_start()[1..].trim().replace('\'', "''")
                )
            }
            None if is_in_string => String::new(),
            None => line.to_owned(),
        });
    }
    is_changed.then(|| format!("---\n{}\n---\n", lines.join("\n")))
}

fn key_with_colon(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let (key, value) = (key.trim_end(), value.trim());
    let is_word = key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_word && value.contains(':') && !value.starts_with(['"', '\''])).then_some(key)
}
