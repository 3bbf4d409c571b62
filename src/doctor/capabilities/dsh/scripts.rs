//! Searches the JavaScript of a plugin as text, so computed values are not found.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::hosts::dsh::file;
use crate::machine::normalize;
use crate::model::{Finding, Source};

/// The most files that are read for one plugin.
const MOST_FILES: usize = 200;

static OWN_IMPORT: Pattern =
    LazyLock::new(|| pattern(r#"(?:from|import|require)\s*\(?\s*["'](\.\.?/[^"'\n]+)["']"#));
static QUOTED: Pattern = LazyLock::new(|| pattern(r#"["'`]([^"'`\n]+)["'`]"#));

pub type Pattern = LazyLock<Regex>;

/// A module, and the files of its own that it imports.
pub struct Scripts(Vec<Source>);

/// The first group of a match.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub text: &'a str,
    source: &'a Source,
    offset: usize,
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are fixed, and tested")
}

impl Scripts {
    pub fn read(modules: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut pending: Vec<_> = modules.into_iter().collect();
        let (mut sources, mut seen) = (Vec::new(), HashSet::new());
        while let Some(path) = pending.pop().filter(|_| sources.len() < MOST_FILES) {
            if !seen.insert(path.clone()) {
                continue;
            }
            let Ok(Some(source)) = file::source(&path) else { continue };
            for import in hits(&source, &OWN_IMPORT) {
                let target = normalize(&path.with_file_name(import.text));
                let candidates = [target.with_added_extension("js"), target.join("index.js")];
                pending.extend([target].into_iter().chain(candidates).find(|it| it.is_file()));
            }
            sources.push(source);
        }
        Self(sources)
    }

    pub fn find<'a>(&'a self, pattern: &'a Regex) -> impl Iterator<Item = Hit<'a>> {
        self.0.iter().flat_map(|source| hits(source, pattern))
    }

    /// The strings within what `pattern` finds.
    pub fn strings<'a>(&'a self, pattern: &'a Regex) -> impl Iterator<Item = Hit<'a>> {
        self.find(pattern).flat_map(|hit| {
            let strings = QUOTED.captures_iter(hit.text).filter_map(|it| it.get(1));
            strings.map(move |it| Hit { text: it.as_str(), offset: hit.offset + it.start(), ..hit })
        })
    }

    pub fn has_string(&self, text: &str) -> bool {
        let quoted = ['"', '\'', '`'].map(|quote| format!("{quote}{text}{quote}"));
        self.0.iter().any(|source| quoted.iter().any(|it| source.text().contains(it)))
    }
}

impl Hit<'_> {
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn place(&self, finding: Finding) -> Finding {
        finding.in_file(self.path()).on_line(self.source.line_at(self.offset).0)
    }
}

/// Leaves out the lines that are comments.
fn hits<'a>(source: &'a Source, pattern: &'a Regex) -> impl Iterator<Item = Hit<'a>> {
    pattern.captures_iter(source.text()).filter_map(move |found| {
        let group = found.get(1)?;
        let line = source.text()[source.line_at(group.start()).1].trim_start();
        let is_comment = line.starts_with("//")
            || line.starts_with('*')
            || (line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len()));
        (!is_comment).then_some(Hit { text: group.as_str(), source, offset: group.start() })
    })
}
