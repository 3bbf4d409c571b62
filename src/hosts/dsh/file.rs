//! Reads JSON and YAML as strictly as the harness does. No line is quoted: these files hold tokens.

use std::path::Path;

use serde::de::IgnoredAny;

use crate::hosts::access::SAVE_PLAIN;
use crate::hosts::document::place;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::codes::config::LOAD_FAILED;
use crate::model::{Finding, Source};
use crate::syntax::{Encoding, Node, SyntaxError, jsonc, yaml};

/// Marks JavaScript that the harness evaluates. To us its value is unknown.
const EXPRESSION: &str = "!!js";

pub struct File {
    source: Source,
    pub node: Node,
}

/// A value, and the file that holds it.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    source: &'a Source,
    pub node: &'a Node,
}

/// `None` if there is no file.
pub type ReadResult = Result<Option<File>, Finding>;

impl File {
    pub fn root(&self) -> Part<'_> {
        Part { source: &self.source, node: &self.node }
    }
}

impl<'a> Part<'a> {
    /// Null counts as absent.
    pub fn get(self, key: &str) -> Option<Self> {
        self.get_or_null(key).filter(|it| !it.node.is_null())
    }

    pub fn get_or_null(self, key: &str) -> Option<Self> {
        Some(Self { node: self.node.get(key)?, ..self })
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.node.text(key)
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.node.as_list().unwrap_or_default().iter().map(move |node| Self { node, ..self })
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.node.as_map().filter(|_| !self.is_expression()).unwrap_or_default();
        entries.iter().map(move |(key, node)| (&**key, Self { node, ..self }))
    }

    pub fn is_expression(self) -> bool {
        self.node.get(EXPRESSION).is_some()
    }

    pub fn is_map(self) -> bool {
        self.node.as_map().is_some() && !self.is_expression()
    }

    pub fn path(self) -> &'a Path {
        &self.source.path
    }

    pub fn line(self) -> usize {
        self.source.line_at(self.node.span.start).0
    }

    /// Gives `finding` this file and line.
    pub fn place(self, finding: Finding) -> Finding {
        place(finding, self.source, &self.node.span)
    }
}

/// The file, if it could be read. Its fault goes to `findings`.
pub fn or_report(reading: ReadResult, findings: &mut Vec<Finding>) -> Option<File> {
    reading.unwrap_or_else(|fault| {
        findings.push(fault);
        None
    })
}

/// A `package.json`.
pub fn manifest(path: &Path) -> ReadResult {
    let Some(source) = source(path)? else { return Ok(None) };
    if let Some(fault) = json_fault(path, source.text()) {
        return Err(fault);
    }
    let file = parsed(source, "JSON", jsonc::parse)?;
    if !file.root().is_map() {
        return Err(wrong_shape(&file, "an object", "put its fields between `{` and `}`"));
    }
    Ok(Some(file))
}

/// A patch or a preset.
pub fn rows(path: &Path) -> ReadResult {
    let Some(file) = yaml_file(path, |text| yaml::parse_with_tag(text, EXPRESSION))? else {
        return Ok(None);
    };
    let remedy = match &file.node {
        node if node.as_list().is_some() => return Ok(Some(file)),
        node if node.is_null() => "write `[]` for a list without entries",
        _ => "start each entry with `- `, as in `- insert:`",
    };
    Err(wrong_shape(&file, "a list", remedy))
}

pub fn settings(path: &Path) -> ReadResult {
    match yaml_file(path, yaml::parse_unmerged)? {
        Some(file) if !file.node.is_null() && !file.root().is_map() => Err(wrong_shape(
            &file,
            "a map",
            "write each section as `name:` with its settings below",
        )),
        file => Ok(file),
    }
}

/// Why JavaScript would not parse `text`. It builds no tree, so it suits a file of any size.
pub fn json_fault(path: &Path, text: &str) -> Option<Finding> {
    let error = serde_json::from_str::<IgnoredAny>(text).err()?;
    let (cause, remedy) = if text.starts_with('\u{FEFF}') {
        ("it starts with a byte order mark".to_owned(), SAVE_PLAIN)
    } else {
        (error.to_string(), "fix the syntax here; comments and trailing commas are not allowed")
    };
    Some(
        refused(&format!("it is not valid JSON: {cause}"), remedy)
            .in_file(path)
            .on_line(error.line()),
    )
}

/// Like Node.js, it keeps a byte order mark and reads past bytes that are not UTF-8.
pub fn source(path: &Path) -> Result<Option<Source>, Finding> {
    let bytes = match read::bytes(path, Limit::AGENT) {
        Ok(bytes) => bytes,
        Err(ReadError::Missing) => return Ok(None),
        Err(error) => return Err(error.finding(path)),
    };
    if matches!(Encoding::of(&bytes), Encoding::Utf16 { .. }) {
        return Err(refused("it is UTF-16", SAVE_PLAIN).in_file(path).on_line(1));
    }
    Ok(Some(Source::new(path, String::from_utf8_lossy(&bytes))))
}

type Parser = fn(&str) -> Result<Node, SyntaxError>;

fn yaml_file(path: &Path, parse: Parser) -> ReadResult {
    let Some(source) = source(path)? else { return Ok(None) };
    let source = Source::new(path, source.text().trim_start_matches('\u{FEFF}'));
    let file = parsed(source, "YAML", parse)?;
    if let Some(key) = file.node.repeated_key() {
        let fault = refused(&format!("the key `{key}` is there twice"), "delete one of the two");
        return Err(place(fault, &file.source, &key.span));
    }
    Ok(Some(file))
}

fn parsed(source: Source, language: &str, parse: Parser) -> Result<File, Finding> {
    let error = match parse(source.text()) {
        Ok(node) => return Ok(File { source, node }),
        Err(error) => error,
    };
    // A new patch holds `[]`, and people add their entries below that.
    let remedy = if source.text().lines().any(|line| line.trim_end() == "[]") {
        "delete the line `[]`, which ends the list"
    } else {
        "fix the syntax on this line or just above it"
    };
    Err(place(
        refused(&format!("it is not valid {language}: {error}"), remedy),
        &source,
        &error.span,
    ))
}

fn wrong_shape(file: &File, wanted: &str, remedy: &str) -> Finding {
    let held = if file.node.is_null() { "nothing" } else { file.node.kind() };
    file.root().place(refused(&format!("it holds {held}, not {wanted}"), remedy))
}

pub(super) fn refused(cause: &str, remedy: &str) -> Finding {
    let message = format!("DeepSeek Harness cannot load this file, since {cause}");
    Finding::new(LOAD_FAILED, message).with_remedy(remedy)
}
