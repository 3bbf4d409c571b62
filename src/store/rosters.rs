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
    /// For a project's store, the user's own rosters. They are read, and never copied.
    fallback: Option<Box<Rosters>>,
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

    pub fn fall_back_on(&mut self, folder: PathBuf) {
        self.fallback = Some(Self::in_folder(folder).into());
    }

    pub fn get(&self, server: &str) -> Option<&Roster> {
        match self.edited.get(server) {
            Some(edited) => edited.as_ref(),
            None => {
                self.loaded().by_server.get(server).or_else(|| self.fallback.as_ref()?.get(server))
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Roster> {
        let own = &self.loaded().by_server;
        let others = self.fallback.iter().flat_map(|it| it.loaded().by_server.values());
        let on_disk = own.values().chain(others.filter(|it| !own.contains_key(&it.server)));
        let kept = on_disk.filter(|roster| !self.edited.contains_key(&roster.server));
        kept.chain(self.edited.values().flatten())
    }

    /// The servers whose roster files this store must write or remove. A project's store gains a
    /// file only when one of its own is renamed.
    pub fn edited(&self) -> impl Iterator<Item = &str> {
        let is_own = |server: &str| self.loaded().by_server.contains_key(server);
        let takes_any = self.fallback.is_none()
            || self.edited.iter().any(|(renamed, roster)| roster.is_none() && is_own(renamed));
        self.edited.keys().map(String::as_str).filter(move |server| takes_any || is_own(server))
    }

    /// An error for each file that is not a valid roster.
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
