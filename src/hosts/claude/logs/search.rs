//! Where Claude Code keeps the logs of sessions and of their subagents.

use crate::hosts::claude::locations::config_dir;
use crate::machine::Machine;
use crate::sessions::Search;

pub fn search(search: &mut Search, machine: &Machine) {
    let projects = config_dir(machine).join("projects");
    let name = machine.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let own = projects.join(name);
    let others = search.recent_in(&projects).into_iter().filter(|other| *other != own);
    for project in others.chain([own.clone()]) {
        search.files_in(&project, &["jsonl"]);
    }
    // A session's log grows whenever its subagents report, so it dates their folder too.
    for session in search.newest_so_far() {
        let folder = session.with_extension("").join("subagents");
        for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
            let name = entry.file_name().to_string_lossy();
            if name.starts_with("agent-") && name.ends_with(".jsonl") {
                search.add_file(entry.into_path());
            }
        }
    }
}
