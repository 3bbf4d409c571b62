//! What is known of the tools that exist now. It is gathered before anything is planned or locked.

use std::collections::{BTreeMap, BTreeSet};

use super::References;
use crate::fleet::{Fleet, Fleets};
use crate::model::codes::mcp::UNKNOWN_SERVER;
use crate::model::codes::onboard::BAD_NAME;
use crate::model::codes::roster::EMPTY;
use crate::model::{Failure, Finding, Leaf, Roster, ServerTool, State};

pub struct ServerEvidence {
    pub source: EvidenceKind,
    /// For each server that was looked for, its tools or why there are none.
    pub(super) servers: BTreeMap<String, Result<Roster, State>>,
    /// Servers that are not in `servers` are left out of the report.
    pub(super) ignores_others: bool,
    /// Servers that are compared and not recorded, since their names may be mistyped.
    pub(super) unknown_servers: BTreeSet<String>,
    /// Leaves that an ambiguous name may stand for, which are therefore not called gone.
    pub(super) ambiguous: Vec<Leaf>,
    pub(super) left_out: Vec<String>,
    pub(super) notes: Vec<Finding>,
    /// Why servers could not be listed.
    pub(super) failures: Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EvidenceKind {
    /// Names only, and perhaps not all of them.
    Pasted,
    /// Whole `tools/list` results.
    Listed,
}

impl ServerEvidence {
    pub(super) fn empty(source: EvidenceKind) -> Self {
        let (servers, unknown_servers, ambiguous, left_out, notes, failures) = Default::default();
        Self {
            source,
            servers,
            ignores_others: false,
            unknown_servers,
            ambiguous,
            left_out,
            notes,
            failures,
        }
    }

    /// Narrows it to the servers of these names, if there are any.
    pub fn only(mut self, names: &[String]) -> Result<Self, Failure> {
        if let Some(name) = names.iter().find(|name| !self.servers.contains_key(*name)) {
            let fault = Finding::new(UNKNOWN_SERVER, format!("the list has no tool of `{name}`"));
            let fault = fault.with_remedy("name a server of the list, or none");
            return Err(fault.suggesting(name, self.servers.keys().map(String::as_str)).into());
        }
        if !names.is_empty() {
            self.servers.retain(|name, _| names.contains(name));
            self.ignores_others = true;
        }
        Ok(self)
    }

    /// Fails if no server could be listed.
    pub fn unless_all_failed(self) -> Result<Self, Failure> {
        let is_failed =
            |tools: &Result<Roster, State>| matches!(tools, Err(State::CollectionFailed));
        if !self.failures.is_empty() && self.servers.values().all(is_failed) {
            return Err([self.failures, self.notes].concat().into());
        }
        Ok(self)
    }

    pub(super) fn rosters(&self) -> impl Iterator<Item = &Roster> + Clone {
        self.servers.values().flatten()
    }

    pub(super) fn add(&mut self, roster: Roster, notes: Vec<Finding>) {
        self.notes.extend(notes);
        let name = roster.server.clone();
        if let Err(fault) = expect_usable(&name) {
            self.fail(&name, fault);
        } else if roster.tools.is_empty() {
            let message =
                format!("`{name}` lists no tools, so nothing is recorded or counted as gone");
            self.notes.push(Finding::new(EMPTY, message).named(&name));
            self.servers.insert(name, Err(State::Unknown));
        } else {
            self.servers.insert(name, Ok(roster));
        }
    }

    /// One server that cannot be listed does not keep the others from being compared.
    pub(super) fn fail(&mut self, server: &str, cause: Finding) {
        self.servers.insert(server.to_owned(), Err(State::CollectionFailed));
        self.failures.push(cause);
    }
}

/// Each store, with what it names.
pub(super) type Stores<'a> = Vec<(&'a Fleet, References<'a>)>;

pub(super) fn stores(fleets: &Fleets) -> Result<Stores<'_>, Failure> {
    let mut stores = Vec::new();
    for fleet in fleets.stored(&[]) {
        fleet.store.expect_sound()?;
        stores.push((fleet, References::of(fleet)));
    }
    Ok(stores)
}

fn expect_usable(server: &str) -> Result<(), Finding> {
    let id = ServerTool { server, tool: "tool" }.leaf();
    let refusal = || Finding::new(BAD_NAME, format!("`{server}` cannot be part of a tool's id"));
    id.server_tool().map(drop).ok_or_else(refusal)
}
