//! `deploy`: give VS Code a copy of the toolsets, and keep it current.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::doctor::Inputs;
use crate::fleet::{Context, Fleet};
use crate::hosts;
use crate::machine::read::{self, Limit};
use crate::model::codes::deploy::{BLOCKS_PICKER, FOREIGN_FILE, NO_FOLDER};
use crate::model::{Failure, Finding, codes, words};
use crate::plan::{Edit, FileChange};
use crate::store::deployed::{self, Rendering};

pub struct Deployment {
    pub copies: Vec<PathBuf>,
    pub toolsets: Vec<String>,
    pub is_removal: bool,
}

/// Deploys to `dir`, or else to every profile of VS Code.
pub fn edit<'a>(fleet: &'a Fleet, dir: Option<&Path>) -> Result<Edit<'a, Deployment>, Failure> {
    let context @ Context { machine, layout, .. } = fleet.context();
    let Rendering { text, toolsets, notes } = Rendering::of(machine, layout, fleet.store.groups());
    let mut edit = Edit::new(fleet, "deploy", Inputs::Intent);

    let folders = dir.map_or_else(|| hosts::toolset_folders(machine), |dir| vec![dir.to_owned()]);
    let mut copies: Vec<PathBuf> = folders.iter().map(|it| it.join(deployed::FILE_NAME)).collect();
    let mut files = Vec::new();
    for path in &copies {
        if *path == layout.toolsets {
            let message = "the copy would replace the toolsets file itself";
            let finding = Finding::new(codes::change::SHARED_FILE, message).in_file(path);
            return Err(finding.with_remedy("name another folder with --dir").into());
        }
        let Some(file) = FileChange::of_path(path.clone(), Some(text.clone().into()))? else {
            continue;
        };
        if file.before.as_ref().is_some_and(|old| !deployed::is_own(machine, layout, old)) {
            let message = "this replaces a file that was not generated from this store";
            edit.report([Finding::new(FOREIGN_FILE, message).in_file(path)]);
        }
        files.push(file);
    }
    match dir {
        Some(dir) => {
            files.extend(edit_list(context, |folders| _ = folders.insert(dir.to_owned()))?)
        }
        // Those that are out of date are refreshed, as in any write.
        None => copies.extend(listed_copies(context)),
    }
    copies.sort();
    copies.dedup();
    if copies.is_empty() {
        edit.report([Finding::new(NO_FOLDER, "found no profile of VS Code to deploy to")]);
    } else {
        let message = "with this copy, VS Code's tool picker cannot save a change to a custom agent's grouped tools";
        let remedy = format!(
            "use `grant` and `revoke`; `{}` takes the copy away",
            context.verb("deploy").flag("--remove").write()
        );
        edit.report(
            notes.into_iter().chain([Finding::new(BLOCKS_PICKER, message).with_remedy(remedy)]),
        );
    }
    let edit = edit.with_files(files).titled(words::count(toolsets.len(), "toolset"));
    Ok(edit.with_detail(Deployment { copies, toolsets, is_removal: false }))
}

/// Deletes this store's copy in `dir`, or else all of its copies.
pub fn removal<'a>(fleet: &'a Fleet, dir: Option<&Path>) -> Result<Edit<'a, Deployment>, Failure> {
    let context @ Context { machine, layout, .. } = fleet.context();
    let folders =
        dir.map_or_else(|| deployed::folders(machine, layout), |dir| [dir.to_owned()].into());
    let mut edit = Edit::new(fleet, "deploy", Inputs::Nothing);
    let mut files = Vec::new();
    for folder in &folders {
        let Some(file) = FileChange::of_path(folder.join(deployed::FILE_NAME), None)? else {
            continue;
        };
        if file.before.as_ref().is_some_and(|old| deployed::is_own(machine, layout, old)) {
            files.push(file);
        } else {
            let message = "this file was not generated from this store, so it stays";
            let finding = Finding::new(FOREIGN_FILE, message).in_file(file.path);
            edit.report([finding.with_remedy("if it is not needed, delete it by hand")]);
        }
    }
    let copies: Vec<_> = files.iter().map(|file| file.path.clone()).collect();
    files.extend(edit_list(context, |listed| listed.retain(|it| !folders.contains(it)))?);
    let edit = edit.with_files(files).titled("--remove");
    Ok(edit.with_detail(Deployment { copies, toolsets: Vec::new(), is_removal: true }))
}

/// The list is one of the plan's files, so a preview leaves it alone and `undo` takes it back.
fn edit_list(
    context: &Context,
    change: impl FnOnce(&mut BTreeSet<PathBuf>),
) -> Result<Option<FileChange>, Finding> {
    let before = deployed::listed_folders(&context.layout);
    let mut folders = before.clone();
    change(&mut folders);
    if folders == before {
        return Ok(None);
    }
    let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    let text = format!("{:#}\n", serde_json::json!(folders));
    FileChange::of_path(deployed::list_path(&context.layout), Some(text.into()))
}

fn listed_copies(context: &Context) -> impl Iterator<Item = PathBuf> {
    let Context { machine, layout, .. } = context;
    let paths = deployed::listed_folders(layout).into_iter().map(|it| it.join(deployed::FILE_NAME));
    paths.filter(|path| {
        read::bytes(path, Limit::DOCUMENT).is_ok_and(|old| deployed::is_own(machine, layout, &old))
    })
}
