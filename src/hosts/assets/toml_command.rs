//! A command that is a TOML file with a `prompt`.

use std::path::Path;

use serde::Deserialize;

use crate::machine::read::{self, Limit};
use crate::model::{Finding, codes};

#[derive(Deserialize)]
struct Command {
    #[expect(dead_code, reason = "a command without it does not load")]
    prompt: String,
    description: Option<String>,
}

/// Fails if the file is no such command.
pub fn description(path: &Path) -> Result<Option<String>, Finding> {
    let (source, _) = read::text(path, Limit::AGENT).map_err(|error| error.finding(path))?;
    let fault = |error: toml::de::Error| {
        let line = source.line_at(error.span().map_or(0, |span| span.start)).0;
        Finding::new(codes::file::SYNTAX, format!("not a command: {}", error.message()))
            .in_file(path)
            .on_line(line)
    };
    Ok(toml::from_str::<Command>(source.text()).map_err(fault)?.description)
}
