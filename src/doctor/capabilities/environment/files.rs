//! Files in place of folders, dangling links, and read-only files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::fleet::{Context, Fleet};
use crate::hosts;
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::environment::{DANGLING_LINK, NOT_WRITABLE, WRONG_KIND};

pub fn check(context: &Context, fleet: &Fleet) -> Vec<Finding> {
    let mut findings: Vec<_> =
        folders(&context.machine).iter().flat_map(|it| of_folder(it)).collect();
    findings.retain(|it| fleet.snapshot.installed.unread.iter().all(|known| known.path != it.path));

    let layout = &context.layout;
    let store = [&layout.dir, &layout.toolsets, &layout.assignments];
    let managed = fleet.in_view().filter(|agent| agent.assignment.is_some());
    let paths = store.into_iter().chain(managed.filter_map(|agent| agent.path.as_ref()));
    findings.extend(paths.filter(|path| is_read_only(path)).map(|path| {
        Finding::new(NOT_WRITABLE, "it is read-only, so no change to it can be written")
            .in_file(path)
    }));
    findings
}

/// The hosts' folders of agents, and the folders of skills beside them.
fn folders(machine: &Machine) -> BTreeSet<PathBuf> {
    let agents = hosts::ALL.iter().flat_map(|host| host.folders(machine));
    let own = agents.flat_map(|(_, folder)| [folder.path.with_file_name("skills"), folder.path]);
    own.chain([&machine.root, &machine.home].map(|base| base.join(".agents/skills"))).collect()
}

fn of_folder(folder: &Path) -> Vec<Finding> {
    if folder.is_file() {
        return vec![Finding::new(WRONG_KIND, "this is a file, not a folder").in_file(folder)];
    }
    let inside = WalkDir::new(folder).min_depth(1).max_depth(2).into_iter().flatten();
    let links = inside.filter(|entry| entry.path_is_symlink()).map(walkdir::DirEntry::into_path);
    let links = links.chain(folder.is_symlink().then(|| folder.to_owned()));
    let finding = |link| Finding::new(DANGLING_LINK, "the link leads nowhere").in_file(link);
    links.filter(|link| !link.exists()).map(finding).collect()
}

pub fn is_read_only(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err() {
        return true;
    }
    // On Windows the flag of a folder does not keep anybody from writing in it.
    metadata.permissions().readonly() && (cfg!(unix) || metadata.is_file())
}
