//! The JSON files that hosts keep: settings, registries, manifests and MCP configs.

use std::path::Path;

use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Finding, Source, codes};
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
        // The line is not quoted: these files hold tokens.
        Err(error) => Err(Finding::new(codes::file::SYNTAX, format!("not valid JSON: {error}"))
            .in_file(path)
            .on_line(source.line_at(error.span.start).0)),
    }
}
