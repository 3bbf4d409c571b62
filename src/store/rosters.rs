//! The recorded rosters, read on first use since most commands need none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::layout;
use crate::machine::read::{self, Limit};
use crate::model::{Finding, Roster, codes};
use crate::syntax::jsonc;

#[derive(Clone, Default)]
pub struct Rosters {
    folder: PathBuf,
    /// Shared by every edited copy, so that the folder is read once.
    loaded: Arc<OnceLock<Loaded>>,
    /// `None` for a roster that is removed.
    edited: BTreeMap<String, Option<Roster>>,
}

#[derive(Default)]
struct Loaded {
    by_server: BTreeMap<String, Roster>,
    findings: Vec<Finding>,
}

impl Rosters {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder, ..Self::default() }
    }

    pub fn get(&self, server: &str) -> Option<&Roster> {
        match self.edited.get(server) {
            Some(edited) => edited.as_ref(),
            None => self.loaded().by_server.get(server),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Roster> {
        let on_disk = self.loaded().by_server.values();
        let kept = on_disk.filter(|roster| !self.edited.contains_key(&roster.server));
        kept.chain(self.edited.values().flatten())
    }

    /// The servers whose rosters were set or removed since they were read.
    pub fn edited(&self) -> impl Iterator<Item = &str> {
        self.edited.keys().map(String::as_str)
    }

    /// The files that are no rosters.
    pub fn findings(&self) -> &[Finding] {
        &self.loaded().findings
    }

    /// Takes in a roster that is not on disk yet.
    pub fn set(&mut self, roster: Roster) {
        self.edited.insert(roster.server.clone(), Some(roster));
    }

    pub fn remove(&mut self, server: &str) {
        self.edited.insert(server.to_owned(), None);
    }

    /// A roster's file: indented, so that its history reads well.
    pub fn to_bytes(roster: &Roster) -> Vec<u8> {
        let mut bytes = serde_json::to_vec_pretty(roster).expect("JSON values always serialise");
        bytes.push(b'\n');
        bytes
    }

    fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| load(&self.folder))
    }
}

/// Serial on purpose: it runs inside a `OnceLock` that other threads of the pool may wait on.
fn load(folder: &Path) -> Loaded {
    let mut loaded = Loaded::default();
    let mut paths =
        layout::json_files(folder).map_err(|it| loaded.findings.push(it)).unwrap_or_default();
    paths.sort();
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
