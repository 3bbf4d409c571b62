//! The recorded rosters, read on first use since most commands need none.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::machine::read::{self, Limit};
use crate::model::{Finding, Roster, codes};
use crate::syntax::jsonc;

#[derive(Clone, Default)]
pub struct Rosters {
    folder: PathBuf,
    loaded: OnceLock<Loaded>,
}

#[derive(Clone, Default)]
struct Loaded {
    by_server: BTreeMap<String, Roster>,
    findings: Vec<Finding>,
}

impl Rosters {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder, loaded: OnceLock::new() }
    }

    pub fn get(&self, server: &str) -> Option<&Roster> {
        self.loaded().by_server.get(server)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Roster> {
        self.loaded().by_server.values()
    }

    /// The files that are no rosters.
    pub fn findings(&self) -> &[Finding] {
        &self.loaded().findings
    }

    /// Takes in a roster that is not on disk yet.
    pub fn set(&mut self, roster: Roster) {
        self.edit(|by_server| _ = by_server.insert(roster.server.clone(), roster));
    }

    pub fn remove(&mut self, server: &str) {
        self.edit(|by_server| _ = by_server.remove(server));
    }

    /// A roster's file: sorted and indented, so that its history reads well.
    pub fn to_bytes(roster: &Roster) -> Vec<u8> {
        let mut roster = roster.clone();
        roster.tools.sort_by(|a, b| a.name.cmp(&b.name));
        let mut bytes = serde_json::to_vec_pretty(&roster).expect("JSON values always serialise");
        bytes.push(b'\n');
        bytes
    }

    fn edit(&mut self, change: impl FnOnce(&mut BTreeMap<String, Roster>)) {
        let mut loaded = self.loaded.take().unwrap_or_else(|| load(&self.folder));
        change(&mut loaded.by_server);
        self.loaded = loaded.into();
    }

    fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| load(&self.folder))
    }
}

/// Serial on purpose: it runs inside a `OnceLock` that other threads of the pool may wait on.
fn load(folder: &Path) -> Loaded {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_roster = |path: &PathBuf| {
        path.file_name()
            .and_then(|name| name.to_str())
            .is_some_and(|name| name.ends_with(".json") && !name.starts_with('.'))
    };
    let mut paths: Vec<_> = entries.filter(is_roster).collect();
    paths.sort();
    let mut loaded = Loaded::default();
    for path in paths {
        match read_roster(&path) {
            Ok(roster) => _ = loaded.by_server.insert(roster.server.clone(), roster),
            Err(finding) => loaded.findings.push(finding),
        }
    }
    loaded
}

fn read_roster(path: &Path) -> Result<Roster, Finding> {
    let (source, _) = read::text(path, Limit::DOCUMENT).map_err(|error| error.finding(path))?;
    jsonc::deserialize(source.text()).map_err(|error| {
        Finding::new(codes::roster::INVALID, format!("not a recorded roster: {error}"))
            .in_file(path)
            .on_line(error.line().max(1))
    })
}
