//! `deploy`: give VS Code a copy of the toolsets, and keep it current.

use std::path::{Path, PathBuf};

use super::Proposal;
use super::proposal::Builder;
use crate::change::{Draft, FileChange};
use crate::doctor::Basis;
use crate::fleet::{Context, Fleet};
use crate::hosts::vscode;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::codes::deploy::{FOREIGN_FILE, NO_FOLDER, NOT_REFRESHED};
use crate::model::{Failure, Finding, codes, words};
use crate::store::Store;
use crate::store::deployed::{self, Outdated, Rendering};

pub struct Deployment {
    pub copies: Vec<PathBuf>,
    pub toolsets: Vec<String>,
}

/// Deploys to `dir`, or else to every profile of VS Code.
pub fn propose(context: &Context, dir: Option<&Path>) -> Result<Proposal<Deployment>, Failure> {
    let Context { machine, layout, .. } = context;
    let fleet = Fleet::load(context);
    let mut builder = Builder::new(context, &fleet, Basis::Intent);
    let Rendering { text, toolsets, notes } = Rendering::of(machine, layout, fleet.store.groups());

    let folders = dir.map_or_else(|| vscode::prompt_folders(machine), |dir| vec![dir.to_owned()]);
    let mut copies: Vec<PathBuf> = folders.iter().map(|it| it.join(deployed::FILE_NAME)).collect();
    for path in &copies {
        put(context, &mut builder, path, &text)?;
    }
    match dir {
        Some(dir) => builder.draft.files.extend(remember(context, dir)?),
        // Those that are out of date are refreshed, as in any write.
        None => copies.extend(listed_copies(context)),
    }
    copies.sort();
    copies.dedup();
    if copies.is_empty() {
        builder.report([Finding::new(NO_FOLDER, "found no profile of VS Code to deploy to")]);
    } else {
        builder.report(notes);
    }
    let subject = format!("deploy: {}", words::count(toolsets.len(), "toolset"));
    Ok(builder.finish_as(subject).with_detail(Deployment { copies, toolsets }))
}

/// Adds the copies that `store` has left behind to `draft`. Nothing returned blocks a write.
pub(super) fn refresh(context: &Context, store: &Store, draft: &mut Draft) -> Vec<Finding> {
    let mut notes = Vec::new();
    for copy in deployed::outdated(&context.machine, &context.layout, store) {
        match copy {
            Ok(copy) if draft.files.iter().any(|file| file.path == copy.path) => {}
            Ok(Outdated { path, present, wanted }) if deployed::can_replace(&path) => {
                draft.files.push(FileChange { path, before: Some(present), after: Some(wanted) });
            }
            Ok(copy) => {
                let message = "the deployed copy is out of date, but cannot be written";
                notes.push(Finding::new(NOT_REFRESHED, message).in_file(copy.path));
            }
            Err(note) => notes.push(note),
        }
    }
    notes
}

fn put(
    context: &Context,
    builder: &mut Builder<'_>,
    path: &Path,
    text: &str,
) -> Result<(), Finding> {
    let Context { machine, layout, .. } = context;
    if path == layout.toolsets {
        let message = "the copy would replace the toolsets file itself";
        return Err(Finding::new(codes::change::SHARED_FILE, message)
            .in_file(path)
            .with_remedy("name another folder with --dir"));
    }
    let Some(change) = change_to(path, text.into())? else { return Ok(()) };
    if change.before.as_ref().is_some_and(|old| !deployed::is_own(machine, layout, old)) {
        let message = "this replaces a file that was not generated from this store";
        builder.report([Finding::new(FOREIGN_FILE, message).in_file(path)]);
    }
    builder.draft.files.push(change);
    Ok(())
}

/// The list is one of the plan's files, so a preview leaves it alone and `undo` takes it back.
fn remember(context: &Context, dir: &Path) -> Result<Option<FileChange>, Finding> {
    let mut folders = deployed::listed_folders(&context.layout);
    folders.insert(dir.to_owned());
    let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    let text = format!("{:#}\n", serde_json::json!(folders));
    change_to(&deployed::list_path(&context.layout), text.into())
}

fn listed_copies(context: &Context) -> impl Iterator<Item = PathBuf> {
    let Context { machine, layout, .. } = context;
    let paths = deployed::listed_folders(layout).into_iter().map(|it| it.join(deployed::FILE_NAME));
    paths.filter(|path| {
        read::bytes(path, Limit::DOCUMENT).is_ok_and(|old| deployed::is_own(machine, layout, &old))
    })
}

fn change_to(path: &Path, bytes: Vec<u8>) -> Result<Option<FileChange>, Finding> {
    let before = match read::bytes(path, Limit::DOCUMENT) {
        Ok(before) => Some(before),
        Err(ReadError::Missing) => None,
        Err(error) => return Err(error.finding(path)),
    };
    let change = FileChange { path: path.to_owned(), before, after: Some(bytes) };
    Ok((change.before != change.after).then_some(change))
}
