//! The JSON files that hosts keep: settings, registries, manifests and MCP configs.

use std::path::Path;

use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Code, Finding, Source, Span, codes};
use crate::syntax::{Node, jsonc};

/// The file at `path`, with comments and trailing commas allowed, or `None` if there is none.
pub fn read(path: &Path) -> Result<Option<(Source, Node)>, Finding> {
    let source = match read::text(path, Limit::DOCUMENT) {
        Ok((source, _)) => source,
        Err(ReadError::Missing) => return Ok(None),
        Err(error) => return Err(error.finding(path)),
    };
    match jsonc::parse(source.text()) {
        Ok(root) => Ok(Some((source, root))),
        Err(error) => {
            let finding = Finding::new(codes::file::SYNTAX, format!("not valid JSON: {error}"));
            Err(place(finding, &source, &error.span))
        }
    }
}

/// As [`read`], for a file that holds one object or nothing. Any fault of it gets `code`.
pub(super) fn read_map(
    path: &Path,
    code: &'static Code,
) -> Result<Option<(Source, Node)>, Finding> {
    let recode = |fault: Finding| Finding {
        line: fault.line,
        ..Finding::new(code, fault.message).in_file(path)
    };
    match read(path).map_err(recode)? {
        Some((_, root)) if root.as_map().is_none() && !root.is_null() => {
            Err(Finding::new(code, format!("the file holds {}, not an object", root.kind()))
                .in_file(path))
        }
        document => Ok(document),
    }
}

/// Gives `finding` its file and line. The line is not quoted: these files hold tokens.
pub(super) fn place(finding: Finding, source: &Source, span: &Span) -> Finding {
    finding.in_file(&source.path).on_line(source.line_at(span.start).0)
}
