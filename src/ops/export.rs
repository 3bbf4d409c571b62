//! Writes a page where the user asked for it, in one step, and never over their own work.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::change::write_failed;
use crate::fleet::{Context, Fleet};
use crate::machine::resolve;
use crate::model::{Failure, Finding, codes};

const DOCTYPE: &[u8] = b"<!doctype html>";

pub fn page(context: &Context, fleet: &Fleet, path: &Path, html: &str) -> Result<(), Failure> {
    let real = resolve(path);
    if let Some(cause) = objection(context, fleet, &real) {
        let finding =
            Finding::new(codes::usage::INVALID, format!("cannot write the page: {cause}"));
        let remedy = "give --html another file, such as `audit.html`";
        return Err(finding.in_file(path).with_remedy(remedy).into());
    }
    replace(&real, html).map_err(|error| write_failed(path, error).into())
}

fn objection(context: &Context, fleet: &Fleet, real: &Path) -> Option<&'static str> {
    let mut in_store = context.layouts().flat_map(|it| [&it.dir, &it.toolsets, &it.assignments]);
    let mut agents = fleet.agents.iter().filter_map(|agent| agent.path.as_ref());
    if in_store.any(|path| real.starts_with(resolve(path))) {
        Some("this path belongs to the store")
    } else if agents.any(|path| resolve(path) == real) {
        Some("this is an agent's file")
    } else if !real.parent().is_some_and(Path::is_dir) {
        Some("its folder does not exist")
    } else if !real.exists() {
        None
    } else if !real.is_file() {
        Some("this is not a regular file")
    } else if !is_replaceable(real) {
        Some("this file exists, and is not a page")
    } else {
        None
    }
}

/// It is named like a page, starts like one, or is empty.
fn is_replaceable(path: &Path) -> bool {
    let mut start = Vec::new();
    let read =
        File::open(path).and_then(|it| it.take(DOCTYPE.len() as u64).read_to_end(&mut start));
    path.extension().is_some_and(|it| it == "html" || it == "htm")
        || read.is_ok_and(|length| length == 0 || start.eq_ignore_ascii_case(DOCTYPE))
}

fn replace(real: &Path, html: &str) -> io::Result<()> {
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let mut temp = tempfile::Builder::new()
        .prefix(".agent-doctor-")
        .suffix(".tmp")
        .make_in(real.parent().unwrap_or(real), |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(real) {
        temp.as_file().set_permissions(old.permissions())?;
    }
    temp.write_all(html.as_bytes())?;
    temp.as_file().sync_all()?;
    temp.persist(real)?;
    Ok(())
}
