//! What is known of the tools that exist now, from each kind of source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::References;
use crate::fleet::{Agent, Context, Fleet, Fleets, redactor_for};
use crate::hosts::Host;
use crate::hosts::runtime::{self, Known};
use crate::mcp::probe::Prober;
use crate::mcp::{pasted, saved};
use crate::model::codes::reconcile::{NO_TOOLS, UNRESOLVED};
use crate::model::{Failure, Finding, Leaf, LeafSet, Roster, State, words};

pub struct Evidence {
    pub(super) source: Source,
    /// For each server that was looked for, its tools or why there are none.
    pub(super) servers: BTreeMap<String, Result<Roster, State>>,
    /// Leaves that an ambiguous name may stand for, which are therefore not called gone.
    pub(super) doubtful: Vec<Leaf>,
    pub(super) left_out: Vec<String>,
    pub(super) notes: Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// Names only, and perhaps not all of them.
    Pasted,
    /// Whole `tools/list` results.
    Listed,
}

impl Evidence {
    /// Lists the tools of the configured servers that the store knows of.
    pub fn live(
        context: &Context,
        prober: &Prober,
        host: Option<&'static dyn Host>,
    ) -> Result<Self, Failure> {
        let fleets = Fleets::load(context, &[]);
        let (fleet, stores) = (fleets.first(), comparable(&fleets)?);
        let own: Vec<_> = fleet.agents.iter().flat_map(Agent::own_servers).collect();
        let usable = (fleet.servers().all.iter().chain(&own)).filter(|it| {
            (it.enabled || it.is_passed_over) && host.is_none_or(|host| host == it.host)
        });
        let configured: BTreeSet<&str> = usable.map(|server| &*server.name).collect();

        let (mut evidence, mut wanted) = (Self::empty(Source::Listed), BTreeSet::new());
        let named =
            stores.iter().flat_map(|(_, it)| it.servers().into_iter().map(move |name| (it, name)));
        for (references, name) in named {
            match references.server_meant(name, configured.iter().copied()) {
                Some(name) => _ = wanted.insert(name),
                None => evidence.lacks(name, State::Unavailable, None),
            }
        }
        // A server may be missing only because its config could not be read.
        if !evidence.servers.is_empty() {
            evidence.notes.extend(fleet.servers().findings.iter().cloned().map(Finding::demoted));
        }
        evidence.left_out = configured.difference(&wanted).map(|&it| it.to_owned()).collect();
        let mut servers = Vec::new();
        for name in wanted {
            match fleet.server_named(context, name, host) {
                Ok(server) => servers.push(server),
                Err(cause) => evidence.lacks(name, State::CollectionFailed, Some(cause)),
            }
        }
        let servers: Vec<_> = servers.iter().collect();
        for (server, probed) in servers.iter().zip(prober.probe(&context.machine, &servers)) {
            match probed {
                Ok(listing) => evidence.add(listing.roster, listing.notes),
                Err(failure) => {
                    let cause = failure.finding(server);
                    evidence.lacks(&server.name, State::CollectionFailed, Some(cause));
                }
            }
        }
        Ok(evidence)
    }

    /// Reads a saved `tools/list` result for each server.
    pub fn saved(context: &Context, files: &[(String, PathBuf)]) -> Result<Self, Failure> {
        let (mut evidence, mut errors) = (Self::empty(Source::Listed), Vec::new());
        let redactor = redactor_for(&context.machine, []);
        for (server, path) in files {
            match saved::read(&context.machine.absolute(path), server, &redactor) {
                Ok((roster, notes)) => evidence.add(roster, notes),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(evidence) } else { Err(errors.into()) }
    }

    /// Finds the tool ids, and the runtime names of any host, in `text`.
    pub fn pasted(context: &Context, text: &str) -> Result<Self, Failure> {
        let fleets = Fleets::load(context, &[]);
        let stores = comparable(&fleets)?;
        let known = known_servers(&stores);
        let keys: Vec<_> = known.iter().map(|server| server.key).collect();
        let named: Vec<_> =
            stores.iter().flat_map(|(_, it)| it.leaves()).map(|leaf| leaf.server).collect();
        let mut leaves = pasted::leaves(text, &[&keys[..], &named].concat()).to_vec();

        let (mut evidence, mut unknown) = (Self::empty(Source::Pasted), Vec::new());
        for name in pasted::runtime_names(text, &keys) {
            match &runtime::leaves(name, &known)[..] {
                [] => unknown.push(name),
                [leaf] => leaves.push(leaf.clone()),
                several => {
                    evidence.doubtful.extend_from_slice(several);
                    let message =
                        format!("`{name}` could be any of {}", words::some_of(several, 5));
                    evidence.notes.push(Finding::new(UNRESOLVED, message));
                }
            }
        }
        if !unknown.is_empty() {
            let message = format!("no known server has {}", words::some_of(unknown, 20));
            evidence.notes.push(Finding::new(UNRESOLVED, message));
        }
        if leaves.is_empty() {
            evidence.notes.push(Finding::new(NO_TOOLS, "the text holds no server/tool ids"));
            return Err(evidence.notes.into());
        }
        let leaves: LeafSet = leaves.into_iter().collect();
        let mut by_server = BTreeMap::<_, Vec<_>>::new();
        for leaf in leaves.iter().filter_map(Leaf::server_tool) {
            by_server.entry(leaf.server).or_default().push(leaf.tool);
        }
        for (server, tools) in by_server {
            evidence.add(Roster::named(server, tools), Vec::new());
        }
        Ok(evidence)
    }

    fn empty(source: Source) -> Self {
        let (doubtful, left_out, notes) = Default::default();
        Self { source, servers: BTreeMap::new(), doubtful, left_out, notes }
    }

    fn add(&mut self, roster: Roster, notes: Vec<Finding>) {
        self.servers.insert(roster.server.clone(), Ok(roster));
        self.notes.extend(notes);
    }

    /// One server that cannot be listed does not keep the others from being compared.
    fn lacks(&mut self, server: &str, state: State, cause: Option<Finding>) {
        self.servers.insert(server.to_owned(), Err(state));
        self.notes.extend(cause.map(Finding::demoted));
    }
}

/// Each store, with what it names.
fn comparable(fleets: &Fleets) -> Result<Vec<(&Fleet, References<'_>)>, Failure> {
    let of = |fleet| super::expect_comparable(fleet).map(|_| (fleet, References::of(fleet)));
    fleets.stored(&[]).into_iter().map(of).collect()
}

/// The fleets' MCP servers, with the servers and tools that only records name.
fn known_servers<'a>(stores: &'a [(&'a Fleet, References<'a>)]) -> Vec<Known<'a>> {
    let mut all = BTreeMap::new();
    for (fleet, references) in stores {
        let mut keys = references.servers();
        keys.extend(fleet.servers().all.iter().map(|server| &*server.name));
        let mut of_fleet: BTreeMap<_, _> =
            fleet.known_servers(None).into_iter().map(|known| (known.key, known)).collect();
        for key in keys {
            let bare = || Known { key, plugin: None, title: None, tools: Vec::new() };
            let own = of_fleet.remove(key).unwrap_or_else(bare);
            let known = all.entry(key).or_insert_with(|| Known { tools: Vec::new(), ..own });
            let named = references.leaves().filter(|leaf| leaf.server == key);
            known.tools.extend(named.map(|leaf| leaf.tool).chain(own.tools));
            known.tools.sort_unstable();
            known.tools.dedup();
        }
    }
    all.into_values().collect()
}
