//! The answers of `audit --tool` for every name at once, for a page that cannot ask later.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::glossary::{Glossary, spellings};
use super::holdings::{Holdings, UNNAMED, is_builtin, unnamed_of};
use crate::fleet::{Agent, AgentKey, Fleet, Held};
use crate::hosts::access::{Access, Effect, Selector};
use crate::hosts::spelling::{Speller, ToolIndex, Viewpoint};
use crate::hosts::{Host, ServerName};
use crate::model::{Leaf, LeafSet, Memo, ToolId, words};

pub struct Answers {
    /// What each name stands for to each [`Reply::reader`].
    pub names: Vec<(String, Vec<LeafSet>)>,
    /// What some host puts before the name of a tool, with the servers that it means.
    pub prefixes: BTreeMap<String, BTreeSet<String>>,
    pub replies: HashMap<AgentKey, Reply>,
}

/// What one agent has of all that can be asked for.
pub struct Reply {
    /// Agents of one store and one host read every name alike.
    pub reader: usize,
    pub tools: Vec<Held>,
    /// The servers of which it has any tool that nothing names.
    pub open: Vec<String>,
    /// The servers for which that depends on the name of the tool.
    pub doubtful: Vec<String>,
    /// It has the tools of a server that nothing names.
    pub takes_any_server: bool,
}

impl Answers {
    pub fn of(fleets: &[Fleet]) -> Self {
        let glossary = Glossary::of(fleets);
        let (mut readers, mut agents) = (Vec::<(&Fleet, &dyn Host)>::new(), Vec::new());
        for fleet in fleets {
            let mut places = HashMap::new();
            for agent in fleet.in_view() {
                let reader = *places.entry(agent.host.id()).or_insert_with(|| {
                    readers.push((fleet, agent.host));
                    readers.len() - 1
                });
                agents.push((fleet, agent, reader));
            }
        }
        let explain = |name: &str| {
            let leaves = readers.iter().map(|(fleet, host)| glossary.leaves(fleet, *host, name));
            (name.to_owned(), leaves.map(Option::unwrap_or_default).collect::<Vec<_>>())
        };
        let names: Vec<_> = glossary.names().into_par_iter().map(explain).collect();
        let leaves = names.iter().flat_map(|(_, leaves)| leaves.iter().flatten());
        let questions = Questions::new(&glossary, leaves.collect::<HashSet<_>>());
        let reply = |&(fleet, agent, reader): &(&Fleet, &Agent, usize)| {
            (agent.key(), questions.put_to(fleet, agent, reader))
        };
        let replies = agents.par_iter().map(reply).collect();
        Self { names, prefixes: glossary.prefixes.clone(), replies }
    }
}

/// Every leaf that some name stands for, and an unnamed tool of every server.
struct Questions<'g> {
    glossary: &'g Glossary,
    leaves: LeafSet,
    builtins: Vec<Leaf>,
    servers: BTreeSet<&'g str>,
    index: ToolIndex<Leaf>,
    granted: Memo<(Viewpoint, ToolId), Arc<[Leaf]>>,
}

impl<'g> Questions<'g> {
    fn new(glossary: &'g Glossary, leaves: HashSet<&Leaf>) -> Self {
        let leaves: LeafSet = leaves.into_iter().cloned().collect();
        let servers: BTreeSet<_> = glossary.prefixes.values().flatten().map(|it| &**it).collect();
        let unnamed = servers.iter().map(|server| unnamed_of(server));
        Self {
            glossary,
            builtins: leaves.iter().filter(|leaf| is_builtin(leaf)).cloned().collect(),
            index: ToolIndex::of_leaves(leaves.iter().cloned().chain(unnamed).collect()),
            leaves,
            servers,
            granted: Memo::default(),
        }
    }

    fn put_to(&self, fleet: &Fleet, agent: &Agent, reader: usize) -> Reply {
        let holdings = Holdings::of(fleet, agent);
        let candidates = self.candidates(&holdings);
        let is_candidate = |leaf: &Leaf| candidates.as_ref().is_none_or(|it| it.contains(leaf));
        let is_open = |server: &&&str| {
            let unnamed = unnamed_of(server);
            is_candidate(&unnamed) && holdings.permits(fleet, &unnamed)
        };
        let open: BTreeSet<&str> = self.servers.iter().filter(is_open).copied().collect();
        let asked = self.leaves.iter().filter(|leaf| {
            is_candidate(leaf) || leaf.strip_suffix("/*").is_some_and(|it| open.contains(it))
        });
        let doubtful: BTreeSet<&str> =
            holdings.accesses.iter().flat_map(|it| self.going_by_name(it)).collect();
        Reply {
            reader,
            tools: holdings.among(fleet, agent, asked),
            open: open.difference(&doubtful).map(|it| it.to_string()).collect(),
            doubtful: doubtful.iter().map(|it| it.to_string()).collect(),
            takes_any_server: holdings.permits(fleet, &unnamed_of(UNNAMED)),
        }
    }

    /// The leaves that are worth asking about, since asking is slow. `None` if all are.
    fn candidates(&self, holdings: &Holdings) -> Option<HashSet<Leaf>> {
        let held = holdings.held.iter().chain(&holdings.held_elsewhere);
        let mut leaves: HashSet<Leaf> = held.map(|it| it.tool.clone()).collect();
        for access in &holdings.accesses {
            for entry in access.list()?.entries() {
                leaves.extend(self.granted_by(access.speller, &entry.id).iter().cloned());
            }
            let is_giving = |effect| matches!(effect, Effect::Allow | Effect::Limit);
            let mut giving = access.rules().iter().filter(|rule| is_giving(rule.effect));
            if giving.clone().any(|rule| !matches!(rule.selector, Selector::Builtins(_))) {
                return None;
            }
            if giving.next().is_some() {
                leaves.extend(self.builtins.iter().cloned());
            }
        }
        Some(leaves)
    }

    fn granted_by(&self, speller: Speller<'_>, id: &ToolId) -> Arc<[Leaf]> {
        self.granted.get_or((speller.viewpoint(), id.clone()), || {
            let alike = self.index.for_id(speller, id).iter();
            alike.filter(|leaf| speller.grants(id, leaf)).cloned().collect()
        })
    }

    /// The servers of which `access` could tell two tools apart that the glossary lacks.
    fn going_by_name(&self, access: &Access<'_>) -> Vec<&'g str> {
        let servers = self.servers.iter().copied();
        let entries = access.list().into_iter().flat_map(|list| list.entries());
        let mut texts: Vec<&str> =
            entries.map(|it| it.id.as_str()).filter(|id| id.contains(WILDCARDS)).collect();
        for rule in access.rules() {
            match &rule.selector {
                Selector::Pattern(pattern) => texts.push(pattern),
                Selector::Given(id) => texts.push(id),
                Selector::McpExcept(_) => return servers.collect(),
                Selector::Builtins(_) | Selector::Server(_) => {}
            }
        }
        texts.retain(|text| !self.glossary.has_tool(text));
        servers.filter(|server| goes_by_name(access, server, &texts)).collect()
    }
}

/// Whether a filter of `server`, or one of `patterns`, gives only some of its tools.
fn goes_by_name(access: &Access<'_>, server: &str, patterns: &[&str]) -> bool {
    let own = || access.servers().filter(|it| it.name == server);
    if own().any(|it| it.filter.only.is_some() || it.filter.except.is_some()) {
        return true;
    }
    if patterns.is_empty() {
        return false;
    }
    let names = own().map(|it| it.server_name()).chain([ServerName::of(server)]);
    let ids: Vec<_> = names.flat_map(|it| spellings(access.host, &it, UNNAMED)).collect();
    let prefixes = ids.iter().filter_map(|id| id.strip_suffix(UNNAMED));
    prefixes
        .filter(|prefix| !prefix.is_empty())
        .any(|prefix| patterns.iter().any(|it| words::is_rules(it) || divides(it, prefix)))
}

const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Whether `pattern` may fit some of the names that start with `prefix`, and not others.
fn divides(pattern: &str, prefix: &str) -> bool {
    let Some(at) = pattern.find(WILDCARDS) else { return pattern.starts_with(prefix) };
    let (head, rest) = pattern.split_at(at);
    if prefix.starts_with(head) { rest != "*" } else { head.starts_with(prefix) }
}

#[cfg(test)]
mod tests {
    use super::divides;

    #[test]
    fn a_pattern_divides_a_server_unless_it_fits_all_or_nothing() {
        for pattern in ["db_drop", "db_drop*", "*_file", "d*p", "d?_*"] {
            assert!(divides(pattern, "db_"), "{pattern}");
        }
        for pattern in ["*", "d*", "db_*", "wiki_*", "wiki_drop", "read"] {
            assert!(!divides(pattern, "db_"), "{pattern}");
        }
    }
}
