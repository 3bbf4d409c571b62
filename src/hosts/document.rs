//! The JSON and TOML files that hosts keep: settings, registries, manifests and MCP configs.

use std::path::Path;

use super::Host;
use super::access::SAVE_PLAIN;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Code, Finding, Source, Span, codes};
use crate::syntax::{Encoding, Node, jsonc, toml};

/// A file parsed leniently: comments, trailing commas and any encoding are accepted.
pub struct Document {
    pub source: Source,
    pub node: Node,
    encoding: Encoding,
}

/// The deviations from plain JSON that a host accepts in one kind of file. It ignores a file that
/// has any other.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub comments: bool,
    pub trailing_commas: bool,
    pub bom: bool,
    pub utf16: bool,
    /// It uses the part of a broken file that parses.
    pub broken_syntax: bool,
    /// Instead of ignoring such a file, it does not start.
    pub is_fatal: bool,
}

impl Tolerance {
    pub const NONE: Self = Self {
        comments: false,
        trailing_commas: false,
        bom: false,
        utf16: false,
        broken_syntax: false,
        is_fatal: false,
    };
    pub const BOM: Self = Self { bom: true, ..Self::NONE };
    pub const JSONC: Self = Self { comments: true, trailing_commas: true, ..Self::BOM };
}

/// `None` if there is no file.
pub fn read(path: &Path) -> Result<Option<(Source, Node)>, Finding> {
    Ok(Document::read(path)?.map(|it| (it.source, it.node)))
}

impl Document {
    /// Parses a `.toml` file as TOML, and any other as JSONC.
    fn read(path: &Path) -> Result<Option<Self>, Finding> {
        let (source, encoding) = match read::text(path, Limit::DOCUMENT) {
            Ok(text) => text,
            Err(ReadError::Missing) => return Ok(None),
            Err(error) => return Err(error.finding(path)),
        };
        Ok(Some(Self { encoding, ..Self::parse(source)? }))
    }

    pub(super) fn parse(source: Source) -> Result<Self, Finding> {
        let (language, parsed) = match source.path.extension() {
            Some(extension) if extension == "toml" => ("TOML", toml::parse(source.text())),
            _ => ("JSON", jsonc::parse(source.text())),
        };
        match parsed {
            Ok(node) => Ok(Self { source, node, encoding: Encoding::Utf8 }),
            Err(error) => {
                let finding =
                    Finding::new(codes::file::SYNTAX, format!("not valid {language}: {error}"));
                Err(place(finding, &source, &error.span))
            }
        }
    }

    /// For a file that holds one object or nothing. Any fault of it gets `code`.
    pub(super) fn read_map(path: &Path, code: &'static Code) -> Result<Option<Self>, Finding> {
        let recode = |fault: Finding| Finding {
            line: fault.line,
            ..Finding::new(code, fault.message).in_file(path)
        };
        match Self::read(path).map_err(recode)? {
            Some(Self { node, .. }) if node.as_map().is_none() && !node.is_null() => {
                Err(Finding::new(code, format!("the file holds {}, not an object", node.kind()))
                    .in_file(path))
            }
            document => Ok(document),
        }
    }

    /// The part of a broken JSON file that parses.
    pub(super) fn salvage(path: &Path) -> Option<Self> {
        let (source, encoding) = read::text(path, Limit::DOCUMENT).ok()?;
        Some(Self { node: jsonc::parse_partial(source.text())?, source, encoding })
    }

    /// The part under `key`, as if it were a file.
    pub(super) fn section(&self, key: &str) -> Option<Self> {
        Some(Self { source: self.source.clone(), node: self.node.get(key)?.clone(), ..*self })
    }

    /// Why `host` ignores the whole file, if it does.
    pub(super) fn refusal(&self, host: &dyn Host, tolerance: Tolerance) -> Option<Finding> {
        let (span, cause, remedy) = match self.encoding {
            Encoding::Utf8Bom if !tolerance.bom => {
                (0..0, "it starts with a byte order mark".to_owned(), SAVE_PLAIN)
            }
            Encoding::Utf16 { big_endian, bom } if !tolerance.utf16 || big_endian || !bom => {
                (0..0, "it is UTF-16".to_owned(), SAVE_PLAIN)
            }
            _ if tolerance.trailing_commas => return None,
            _ => {
                let (span, what) = jsonc::first_extension(self.source.text(), tolerance.comments)?;
                let remedy = if tolerance.comments {
                    "delete every trailing comma"
                } else {
                    "delete every comment and trailing comma"
                };
                (span, format!("it has {what}"), remedy)
            }
        };
        let mut finding = self.ignored_by(host, &span, &cause).with_remedy(remedy);
        if tolerance.is_fatal {
            finding.message =
                format!("{} does not start with this file, since {cause}", host.title());
        }
        Some(finding)
    }

    pub(super) fn ignored_by(&self, host: &dyn Host, span: &Span, cause: &str) -> Finding {
        let message = format!("{} ignores the whole file, since {cause}", host.title());
        place(Finding::new(codes::config::IGNORED, message), &self.source, span)
    }

    pub(super) fn line(&self, span: &Span) -> usize {
        self.source.line_at(span.start).0
    }
}

/// Gives `finding` its file and line. The line is not quoted: these files hold tokens.
pub(super) fn place(finding: Finding, source: &Source, span: &Span) -> Finding {
    finding.in_file(&source.path).on_line(source.line_at(span.start).0)
}
