//! `fmt`: give a toolsets file its canonical layout.

use std::path::Path;

use crate::doctor::Inputs;
use crate::fleet::{Context, Fleet};
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Finding, codes};
use crate::plan::{Edit, FileChange};
use crate::store::toolsets::Toolsets;
use crate::syntax::jsonc_format;

pub fn edit<'a>(fleet: &'a Fleet, file: Option<&Path>) -> Edit<'a> {
    let file = file.unwrap_or(&fleet.context().layout.toolsets);
    let name = file.file_name().unwrap_or_default().display();
    let mut edit = Edit::new(fleet, "fmt", Inputs::Nothing).titled(name);
    match reformat(fleet.context(), file) {
        Ok(change) => edit = edit.with_files(Vec::from_iter(change)),
        Err(findings) => edit.report(findings),
    }
    edit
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
