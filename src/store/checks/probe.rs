//! The probes that a rule can use.

use globset::{Glob, GlobBuilder};

use super::fields::Fields;
use crate::model::codes::catalog::UNKNOWN_PROBE;
use crate::model::{Severity, Source, words};
use crate::store::shape::Shape;
use crate::syntax::jsonc;

pub const PLACEHOLDERS: [&str; 3] = ["{home}", "{root}", "{store}"];
pub const PROBE_TYPES: &[&str] = &[
    "command-exists",
    "path-exists",
    "path-is-dir",
    "path-is-file",
    "json-valid",
    "text-contains",
    "text-not-contains",
    "file-writable",
    "file-size-above",
    "glob-count",
];
/// In bytes. Patterns are compiled by recursion.
const LONGEST_PATTERN: usize = 1000;

/// Paths still have their placeholders.
#[derive(Clone, PartialEq)]
pub enum Probe {
    Command(String),
    File { path: String, test: FileTest, required: bool },
    Count { base: String, glob: Glob, min: u64, max: Option<u64> },
}

#[derive(Clone, PartialEq)]
pub enum FileTest {
    Exists,
    IsDir,
    IsFile,
    Json,
    Contains(Pattern),
    Lacks(Pattern),
    Writable,
    AtMost(u64),
}

/// A JavaScript regex.
#[derive(Clone)]
pub struct Pattern {
    regex: regress::Regex,
    text: String,
    flags: String,
}

impl Probe {
    /// The probe that `value` describes, if it is a valid one.
    pub fn of_json(value: &serde_json::Value) -> Option<Self> {
        let source = Source::new("", value.to_string());
        let (node, mut shape) = (jsonc::parse(source.text()).ok()?, Shape::new(&source));
        let probe = Self::read(Fields::of(&mut shape, &node, "a probe")?);
        probe.filter(|_| shape.findings.is_empty())
    }

    pub(super) fn read(mut fields: Fields<'_, '_, '_>) -> Option<Self> {
        let kind = fields.required("type", |it, key| it.choice(key, PROBE_TYPES, UNKNOWN_PROBE))?;
        let probe = match kind {
            "command-exists" => path(&mut fields, "cmd").map(Self::Command),
            "glob-count" => Self::count(&mut fields),
            _ => Self::file(&mut fields, kind),
        };
        fields.finish(Severity::Error);
        probe
    }

    fn file(fields: &mut Fields<'_, '_, '_>, kind: &str) -> Option<Self> {
        let (path, required) = (path(fields, "path"), fields.flag("required"));
        let test = match kind {
            "path-exists" => FileTest::Exists,
            "path-is-dir" => FileTest::IsDir,
            "path-is-file" => FileTest::IsFile,
            "json-valid" => FileTest::Json,
            "text-contains" => FileTest::Contains(Pattern::read(fields)?),
            "text-not-contains" => FileTest::Lacks(Pattern::read(fields)?),
            "file-writable" => FileTest::Writable,
            _ => FileTest::AtMost(fields.required("minBytes", Fields::number)?),
        };
        let required = match test {
            FileTest::Exists | FileTest::IsDir | FileTest::IsFile => true,
            FileTest::AtMost(_) => required.unwrap_or(false),
            _ => required.unwrap_or(true),
        };
        Some(Self::File { path: path?, test, required })
    }

    fn count(fields: &mut Fields<'_, '_, '_>) -> Option<Self> {
        let base = path(fields, "base");
        let (min, max) = (fields.number("min").unwrap_or(1), fields.number("max"));
        if max.is_some_and(|max| max < min) {
            let message = format!("`max` is below `min`, which is {min}");
            fields.reject("max", message, "lower `min`; it is 1 unless it is given");
        }
        let text = pattern_text(fields)?;
        if text.starts_with(['/', '\\']) || text.contains("../") || placeholders(text).count() > 0 {
            fields.reject("pattern", "`pattern` must be relative", "put the folder in `base`");
        }
        let glob = GlobBuilder::new(text.trim_start_matches("./")).literal_separator(true).build();
        let glob = glob.inspect_err(|error| {
            let message = format!("`pattern` is not a glob: {}", error.kind());
            fields.reject("pattern", message, "write it with `*`, `?` and `**`");
        });
        Some(Self::Count { base: base?, glob: glob.ok()?, min, max })
    }
}

impl Pattern {
    /// The offset of the first match.
    pub fn find(&self, text: &str) -> Option<usize> {
        let start = self.regex.find(text)?.start();
        (start == 0 || !self.flags.contains('y')).then_some(start)
    }

    fn read(fields: &mut Fields<'_, '_, '_>) -> Option<Self> {
        let flags = fields.text("flags").unwrap_or_default();
        if "dgimsuvy".chars().filter(|flag| flags.contains(*flag)).count() != flags.len() {
            let remedy = "use each of d, g, i, m, s, u, v and y at most once";
            fields.reject("flags", "`flags` are not those of a JavaScript regex", remedy);
        }
        let text = pattern_text(fields)?;
        let regex = regress::Regex::with_flags(text, flags).inspect_err(|error| {
            let message = format!("`pattern` is not a JavaScript regex: {error}");
            fields.reject("pattern", message, r"put `\\` before a character meant literally");
        });
        Some(Self { regex: regex.ok()?, text: text.to_owned(), flags: flags.to_owned() })
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.flags == other.flags
    }
}

fn pattern_text<'n>(fields: &mut Fields<'_, '_, 'n>) -> Option<&'n str> {
    let text = fields.required("pattern", Fields::text)?;
    if text.len() > LONGEST_PATTERN {
        let message = format!("`pattern` is longer than {LONGEST_PATTERN} bytes");
        fields.reject("pattern", message, "split it over several rules");
        return None;
    }
    Some(text)
}

fn path(fields: &mut Fields<'_, '_, '_>, key: &'static str) -> Option<String> {
    let text = fields.required(key, Fields::text)?;
    if let Some(unknown) = placeholders(text).find(|name| !PLACEHOLDERS.contains(name)) {
        let remedy = match words::closest(unknown, PLACEHOLDERS) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the placeholders are {}", words::join(PLACEHOLDERS)),
        };
        fields.reject(key, format!("unknown placeholder `{unknown}`"), remedy);
    }
    Some(text.to_owned())
}

/// Each `{name}` in `text`.
fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    let closed = text.split_inclusive('}').filter(|part| part.ends_with('}'));
    closed.filter_map(|part| part.get(part.rfind('{')?..)).filter(|name| !name.contains(','))
}
