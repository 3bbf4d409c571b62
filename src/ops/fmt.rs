//! `fmt`: give a toolsets file its canonical layout.

use std::path::Path;

use super::Proposal;
use super::proposal::Builder;
use crate::change::FileChange;
use crate::doctor::Basis;
use crate::fleet::{Context, Fleet};
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Failure, Finding, codes};
use crate::store::toolsets::Toolsets;
use crate::syntax::jsonc_format;

pub fn propose(context: &Context, file: Option<&Path>) -> Result<Proposal, Failure> {
    let fleet = Fleet::load(context);
    let mut builder = Builder::new(context, &fleet, Basis::Independent);
    let file = file.unwrap_or(&context.layout.toolsets);
    match reformat(context, file) {
        Ok(change) => builder.draft.files.extend(change),
        Err(findings) => builder.report(findings),
    }
    if file == context.layout.toolsets {
        let notes = super::deploy::refresh(context, &fleet.store, &mut builder.draft);
        builder.report(notes);
    }
    Ok(builder.finish_as(format!("fmt: {}", file.file_name().unwrap_or_default().display())))
}

fn reformat(context: &Context, path: &Path) -> Result<Option<FileChange>, Vec<Finding>> {
    let (source, encoding) = read::text(path, Limit::DOCUMENT).map_err(|error| match error {
        ReadError::Missing if path == context.layout.toolsets => {
            vec![error.finding(path).with_remedy(format!("`{}` creates it", context.verb("init")))]
        }
        _ => vec![error.finding(path)],
    })?;
    let Toolsets { source, findings, .. } = Toolsets::parse(source, encoding);
    if findings.iter().any(Finding::is_error) {
        return Err(findings);
    }
    let canonical = jsonc_format::canonical(source.text()).map_err(|error| {
        vec![Finding::new(codes::store::SYNTAX, error.message).at(&source, &error.span)]
    })?;
    Ok(FileChange::of_text(&source, encoding, &canonical))
}
