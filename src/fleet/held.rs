//! The tools that an agent holds, in the store's spelling and each with its tier.

use std::sync::Arc;

use super::{Agent, Fleet, Project, rosters};
use crate::hosts::access::{Access, Knowledge, Permit, Rule, Selector, Supply, Tool, ToolListing};
use crate::hosts::spelling::{Meaning, Reach, Speller, Void, store_catalogue};
use crate::hosts::{Host, Server};
use crate::model::{Leaf, LeafSet, Tier, ToolId, Tools};

/// One tool that an agent has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Held {
    /// `None` for a built-in, or if the server is unknown.
    pub server: Option<Arc<str>>,
    /// In the store's spelling. A wildcard stands for the tools that no roster or group lists.
    pub tool: Leaf,
    pub tier: Option<Tier>,
}

impl Fleet {
    /// All that `access` permits, less what its host is known to withhold, in no order and perhaps
    /// twice. A tool whose server is missing counts, since another machine may have it. One that
    /// the host forces on every agent does not.
    pub fn held(&self, agent: &Agent, access: &Access<'_>) -> Vec<Held> {
        let (mut held, is_in_doubt) = (self.by_list(agent, access), self.may_be_withheld(access));
        held.retain(|it| {
            !is_in_doubt(it)
                || access
                    .tools(&it.tool)
                    .into_iter()
                    .any(|tool| self.is_kept(access, tool, Permit::Unrestricted))
        });
        held.extend(self.additions(agent, access).into_iter().map(|(held, _)| held));
        held
    }

    /// The tools held in any of `accesses`, sorted and without duplicates.
    pub fn held_in_any(&self, agent: &Agent, accesses: &[Access<'_>]) -> Vec<Held> {
        let mut held: Vec<_> = accesses.iter().flat_map(|it| self.held(agent, it)).collect();
        held.sort();
        held.dedup();
        held
    }

    /// What `host` would offer `agent` in any role, if its file listed `tools`.
    pub fn held_with(&self, agent: &Agent, tools: &Tools, host: &'static dyn Host) -> Vec<Held> {
        let Some(header) = agent.header_with(tools) else { return Vec::new() };
        self.held_in_any(agent, &self.counted_accesses(agent, header.text(), host))
    }

    /// Those of `held` that `tools` do not name in the agent's own host, the highest tier first.
    pub fn beyond_list(&self, agent: &Agent, tools: &Tools, mut held: Vec<Held>) -> Vec<Held> {
        let ids = tools.listed().into_iter().flatten();
        let named: LeafSet =
            ids.flat_map(|id| self.covered_by(agent, id)).map(|it| it.tool).collect();
        held.retain(|it| !named.contains(&it.tool));
        held.sort_by_key(|it| std::cmp::Reverse(it.tier));
        held
    }

    /// What the list and the header's other keys name, withheld or not.
    pub fn named(&self, agent: &Agent, access: &Access<'_>) -> Vec<Held> {
        let added = self.additions(agent, access).into_iter().map(|(held, _)| held);
        self.by_list(agent, access).into_iter().chain(added).collect()
    }

    fn by_list(&self, agent: &Agent, access: &Access<'_>) -> Vec<Held> {
        let given = |id: &ToolId| self.given_by(&agent.opened_in, access.speller, id);
        let mut held = Vec::new();
        match access.list() {
            Some(list) => {
                list.entries().iter().for_each(|entry| held.extend_from_slice(&given(&entry.id)))
            }
            None => {
                held.extend(
                    access
                        .host
                        .catalogue()
                        .tools()
                        .map(|it| self.hold_builtin(access.speller, &it.leaf())),
                );
                for server in access.servers().filter(|it| it.works()) {
                    held.extend_from_slice(&given(
                        &access.host.whole_server(access.speller, &server.name),
                    ));
                }
            }
        }
        held
    }

    /// What the header gives besides the list, each with its rule.
    pub fn additions<'r>(&self, agent: &Agent, access: &'r Access<'_>) -> Vec<(Held, &'r Rule)> {
        let mut additions = Vec::new();
        for (tool, rule) in access.additions() {
            let held = match tool {
                Tool::Builtin(tool) => vec![self.hold_builtin(access.speller, &tool.leaf())],
                Tool::Served(server, _) => {
                    let whole = access.host.whole_server(access.speller, &server.name);
                    self.given_by(&agent.opened_in, access.speller, &whole).to_vec()
                }
                Tool::Other(leaf) => vec![self.hold(leaf)],
            };
            additions.extend(
                held.into_iter().filter(|it| self.holds(access, &it.tool)).map(|it| (it, rule)),
            );
        }
        for (id, rule) in access.merged_ids() {
            let given = self.given_by(&agent.opened_in, access.speller, id);
            let served =
                given.iter().filter(|it| it.server.is_some() && self.holds(access, &it.tool));
            additions.extend(served.map(|it| (it.clone(), rule)));
        }
        additions
    }

    /// Whether any part of `leaf` would be among [`Self::held`].
    pub fn holds(&self, access: &Access<'_>, leaf: &Leaf) -> bool {
        access.tools(leaf).into_iter().any(|tool| self.is_kept(access, tool, access.listed(tool)))
    }

    fn is_kept<'r>(&self, access: &'r Access<'_>, tool: Tool<'_>, by_list: Permit<'r>) -> bool {
        let is_withheld = || {
            matches!(tool, Tool::Served(..))
                && matches!(access.supply(tool, self), Supply::Withheld(_))
        };
        access.overrule(tool, by_list).is_held() && !is_withheld()
    }

    /// A fast filter for the listed tools that a rule or a server might withhold. The others need
    /// no check.
    fn may_be_withheld<'r>(&self, access: &'r Access<'_>) -> impl Fn(&Held) -> bool + use<'r> {
        let has_patterns = access
            .rules()
            .iter()
            .any(|rule| matches!(rule.selector, Selector::Pattern(_) | Selector::Given(_)));
        let may_withhold = |server: &&Server| {
            let drops = || matches!(self.listing(server), ToolListing::Known { dropped, .. } if !dropped.is_empty());
            !server.works()
                || server.filter.only.is_some()
                || server.filter.except.is_some()
                || drops()
        };
        let withholding: Vec<&str> =
            access.servers().filter(may_withhold).map(|it| &*it.name).collect();
        move |held| {
            has_patterns
                || held
                    .server
                    .as_deref()
                    .is_none_or(|own| withholding.iter().any(|it| it.eq_ignore_ascii_case(own)))
        }
    }

    /// What one entry of `agent`'s list may give in any host that the file is spelled for.
    pub fn covered_by(&self, agent: &Agent, id: &ToolId) -> Vec<Held> {
        let speller = agent.speller();
        if let Some(entries) = speller.unfold(id) {
            let builtins = entries.iter().map(|entry| self.hold_builtin(speller, entry));
            return builtins.chain(self.known_through(speller, id)).collect();
        }
        match speller.host.interpret(speller, id) {
            // It is nothing to VS Code, but every tool to Copilot CLI, which reads the same folders.
            meaning if id.as_str() == "*" || meaning == Meaning::Everything => {
                let builtins = speller
                    .host
                    .catalogue()
                    .tools()
                    .map(|it| self.hold_builtin(speller, &it.leaf()));
                let whole =
                    speller.servers.iter().map(|it| speller.host.whole_server(speller, &it.key));
                builtins
                    .chain(
                        whole.flat_map(|id| self.given_by(&agent.project, speller, &id).to_vec()),
                    )
                    .collect()
            }
            Meaning::Several(Reach { is_open: true, .. }) => {
                let to_come = Held { server: None, tool: "*".into(), tier: None };
                self.given_by(&agent.project, speller, id)
                    .iter()
                    .cloned()
                    .chain([to_come])
                    .collect()
            }
            Meaning::Nothing(Void::ForAnotherReader) => vec![self.hold(&id.verbatim())],
            _ => self.given_by(&agent.project, speller, id).to_vec(),
        }
    }

    /// The tools that one entry gives in one host, as far as the store and the catalogues know them.
    fn given_by(&self, project: &Project, speller: Speller<'_>, id: &ToolId) -> Arc<[Held]> {
        self.given.get_or((speller.viewpoint(), id.clone()), || {
            let mut given: Vec<Held> = self.known_through(speller, id).collect();
            // Without a roster, a server may have any tool besides those that groups name.
            let unlisted = |key: &str| {
                let roster = self.store.rosters.get(key);
                let is_listed =
                    roster.is_some_and(|it| rosters::speaks_in(it, project, speller.host));
                (!is_listed).then(|| Held {
                    server: Some(key.into()),
                    tool: format!("{key}/*").into(),
                    tier: None,
                })
            };
            match speller.host.interpret(speller, id) {
                Meaning::Builtin(name) | Meaning::Legacy(name) | Meaning::Pattern(name) => {
                    given.extend(name.tools().map(|tool| self.hold_builtin(speller, &tool.leaf())));
                }
                Meaning::Server(server) => {
                    given.extend(unlisted(server.key().unwrap_or(server.written)))
                }
                Meaning::EveryServer => {
                    given.extend(speller.servers.iter().filter_map(|it| unlisted(&it.key)));
                }
                Meaning::Several(reach) => {
                    given.extend(
                        reach.builtins.iter().map(|it| self.hold_builtin(speller, &it.leaf())),
                    );
                    given.extend(reach.servers.iter().filter_map(|it| unlisted(&it.key)));
                }
                Meaning::McpTool { .. } | Meaning::Bare | Meaning::Extension
                    if given.is_empty() =>
                {
                    given.push(self.hold(&speller.leaf_or_same(id)));
                }
                // A name that no catalogue has may be newer than ours.
                Meaning::Nothing(Void::Unknown) => given.push(self.hold(&id.verbatim())),
                _ => {}
            }
            given.into()
        })
    }

    /// The MCP tools that groups name or rosters list, and that `id` gives.
    pub(super) fn known_through(
        &self,
        speller: Speller<'_>,
        id: &ToolId,
    ) -> impl Iterator<Item = Held> {
        // A bare name may be a built-in and the tool of a server at once.
        let is_builtin = id.contains('/') && speller.host.interpret(speller, id).name().is_some();
        let leaves = if is_builtin { &[] } else { self.known_leaves().for_id(speller, id) };
        let is_served = |leaf: &&Leaf| store_catalogue().get(leaf).is_none();
        leaves
            .iter()
            .filter(is_served)
            .filter(move |leaf| speller.grants(id, leaf))
            .map(|leaf| self.hold(leaf))
    }

    pub fn hold(&self, leaf: &Leaf) -> Held {
        let server = leaf.server_tool().filter(|_| store_catalogue().get(leaf).is_none());
        Held {
            server: server.map(|leaf| leaf.server.into()),
            tool: leaf.clone(),
            tier: self.tier_of_leaf(leaf),
        }
    }

    fn hold_builtin(&self, speller: Speller<'_>, leaf: &Leaf) -> Held {
        Held {
            server: None,
            tool: leaf.clone(),
            tier: self.tier_of_leaf(leaf).or_else(|| speller.tier(leaf)),
        }
    }
}
