//! Where Claude Code keeps the logs of sessions and of their subagents.

use std::path::{Path, PathBuf};

use crate::hosts::claude::dirs::config_dir;
use crate::machine::Machine;
use crate::sessions::{Search, Subagents};

pub const SUBAGENTS: Subagents = Subagents { main_of, logs_of };
/// Inside a folder that is named after the main log.
const FOLDER: &str = "subagents";

pub fn search(search: &mut Search, machine: &Machine) {
    let projects = config_dir(machine).join("projects");
    let name = machine.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let own = projects.join(name);
    let others = search.recent_in(&projects).into_iter().filter(|other| *other != own);
    for project in others.chain([own.clone()]) {
        search.files_in(&project, &["jsonl"]);
    }
    // A session's log grows whenever its subagents report, so only recent sessions are searched.
    for session in search.newest_so_far() {
        logs_of(&session).into_iter().for_each(|log| search.add_file(log));
    }
}

fn main_of(log: &Path) -> Option<PathBuf> {
    let session = log.ancestors().find(|folder| folder.ends_with(FOLDER))?.parent()?;
    Some(session.with_extension("jsonl")).filter(|main| main.is_file())
}

fn logs_of(main: &Path) -> Vec<PathBuf> {
    let below = walkdir::WalkDir::new(main.with_extension("").join(FOLDER)).sort_by_file_name();
    let logs = below.into_iter().flatten().filter(|entry| {
        let name = entry.file_name().to_string_lossy();
        name.starts_with("agent-") && name.ends_with(".jsonl")
    });
    logs.map(walkdir::DirEntry::into_path).collect()
}
