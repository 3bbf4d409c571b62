//! Finds the logs that hosts keep on this machine, without opening any.

use std::cmp::Reverse;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::hosts::{claude, copilot, folder_in, vscode};
use crate::machine::Machine;

/// How many folders of each place `newest` looks into for every log that it is asked for.
const FOLDERS_PER_LOG: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    pub path: PathBuf,
    /// What the host calls the session, going by the path.
    pub id: String,
    pub modified: SystemTime,
    pub size: u64,
}

/// Every host's logs, newest first.
pub fn find(machine: &Machine) -> Vec<Log> {
    newest(machine, usize::MAX)
}

/// At most `most` recent logs, newest first.
///
/// Only the most recently changed folders are searched, and the workspace's own. Appending to a
/// log does not change its folder, so an old session that was resumed can be missed.
pub fn newest(machine: &Machine, most: usize) -> Vec<Log> {
    let mut search = Search { folders: most.saturating_mul(FOLDERS_PER_LOG), logs: Vec::new() };
    search.claude(machine);
    search.copilot(machine);
    search.vscode(machine);
    search.dsh(machine);
    let mut logs = search.logs;
    logs.sort_by(|a, b| b.modified.cmp(&a.modified).then_with(|| a.path.cmp(&b.path)));
    logs.dedup_by(|a, b| a.path == b.path);
    logs.truncate(most);
    logs
}

struct Search {
    /// How many of a list of folders to look into.
    folders: usize,
    logs: Vec<Log>,
}

impl Search {
    fn claude(&mut self, machine: &Machine) {
        let projects = claude::config_dir(machine).join("projects");
        let name =
            machine.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let own = projects.join(name);
        let others = self.recent(entries(&projects)).into_iter().filter(|other| *other != own);
        for project in others.chain([own.clone()]) {
            self.files_in(&project, &["jsonl"]);
        }
        // A session's log grows whenever its subagents report, so it dates their folder too.
        self.logs.sort_by_key(|log| Reverse(log.modified));
        let sessions = self.logs.iter().take(self.folders);
        let folders: Vec<_> = sessions.map(|log| log.path.with_extension("")).collect();
        for folder in folders {
            let below = walkdir::WalkDir::new(folder.join("subagents")).into_iter().flatten();
            for entry in below {
                let name = entry.file_name().to_string_lossy();
                if name.starts_with("agent-") && name.ends_with(".jsonl") {
                    self.add(entry.path().to_owned(), stem(entry.path()));
                }
            }
        }
    }

    fn copilot(&mut self, machine: &Machine) {
        let sessions = self.files_in(&copilot::home(machine).join("session-state"), &["jsonl"]);
        self.named_by_folder(sessions, &["events.jsonl"]);
    }

    fn vscode(&mut self, machine: &Machine) {
        for profile in vscode::profiles(machine) {
            let mut folders = vec![profile.join("globalStorage/emptyWindowChatSessions")];
            for workspace in self.recent(entries(&profile.join("workspaceStorage"))) {
                folders.push(workspace.join("chatSessions"));
                folders.push(workspace.join("GitHub.copilot-chat/transcripts"));
            }
            for folder in folders {
                self.files_in(&folder, &["json", "jsonl"]);
            }
        }
    }

    fn dsh(&mut self, machine: &Machine) {
        let home = folder_in(machine, "DSH_HOME").unwrap_or_else(|| machine.home.join(".dsh"));
        let projects = self.recent(entries(&home.join("sessions")));
        let sessions = projects.iter().flat_map(|project| entries(project)).collect();
        self.named_by_folder(sessions, &["session.jsonl", "session.jsonl.zstd"]);
    }

    /// Adds the files in `folder` that have one of `extensions`, and returns its other entries.
    fn files_in(&mut self, folder: &Path, extensions: &[&str]) -> Vec<DirEntry> {
        let (files, others): (Vec<_>, _) = entries(folder).into_iter().partition(|entry| {
            let name = PathBuf::from(entry.file_name());
            name.extension().is_some_and(|own| extensions.iter().any(|wanted| own == *wanted))
        });
        for path in self.recent(files) {
            let id = stem(&path);
            self.add(path, id);
        }
        others
    }

    fn named_by_folder(&mut self, sessions: Vec<DirEntry>, files: &[&str]) {
        for session in self.recent(sessions) {
            let id = session.file_name().unwrap_or_default().to_string_lossy();
            for file in files {
                self.add(session.join(file), id.to_string());
            }
        }
    }

    /// The most recently changed of `entries`.
    fn recent(&self, mut entries: Vec<DirEntry>) -> Vec<PathBuf> {
        if entries.len() > self.folders {
            entries.sort_by_cached_key(|entry| {
                Reverse(entry.metadata().and_then(|metadata| metadata.modified()).ok())
            });
        }
        entries.iter().take(self.folders).map(DirEntry::path).collect()
    }

    /// An empty file is a session in which nothing has happened yet.
    fn add(&mut self, path: PathBuf, id: String) {
        if let Some(file) = path.metadata().ok().filter(|file| file.is_file() && file.len() > 0) {
            let modified = file.modified().unwrap_or(SystemTime::UNIX_EPOCH);
            self.logs.push(Log { path, id, modified, size: file.len() });
        }
    }
}

fn entries(folder: &Path) -> Vec<DirEntry> {
    folder.read_dir().into_iter().flatten().flatten().collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
