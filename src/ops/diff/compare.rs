//! What one agent has gained and lost between two versions, in each host and role.

use std::collections::{BTreeMap, BTreeSet};

use super::version::Version;
use super::{AgentDiff, FileStatus};
use crate::fleet::{Agent, Held, tier_in};
use crate::hosts::access::{Access, Cause, Effect, Permit, Role, Selector, Tool, Usable};
use crate::hosts::runtime::ToolName;
use crate::hosts::servers::Server;
use crate::hosts::spelling::Meaning;
use crate::hosts::{self, Host};
use crate::model::{Leaf, ServerTool, Tier, ToolId};

pub struct ToolChange {
    /// As its host spells it. `*` is every tool, also those that come later.
    pub tool: ToolId,
    /// As the old version has it, unless the new one raises it.
    pub tier: Option<Tier>,
    /// The host, unless it is the agent's own.
    pub guest: Option<&'static dyn Host>,
    /// What decides it now.
    pub cause: Option<Cause>,
}

type Side<'a> = (&'a Version<'a>, Option<&'a Agent>);

/// `None` if nothing has changed.
pub fn agent(old: Side<'_>, new: Side<'_>) -> Option<AgentDiff> {
    let (version, agent) =
        [new, old].into_iter().find_map(|(version, agent)| Some((version, agent?)))?;
    let guests = hosts::ALL.iter().copied().filter(|&host| host != agent.host);
    let (mut added, mut removed) = in_host(old, new, agent.host);
    for guest in guests {
        let (gains, losses) = in_host(old, new, guest);
        add_news(&mut added, gains, guest);
        add_news(&mut removed, losses, guest);
    }
    let fate = match (old.1, new.1) {
        (None, _) => FileStatus::New,
        (_, None) => FileStatus::Gone,
        _ => FileStatus::Changed,
    };
    let path = version.real(agent.path.as_ref()?);
    (!added.is_empty() || !removed.is_empty()).then(|| AgentDiff {
        id: agent.id.clone(),
        path,
        fate,
        added,
        removed,
    })
}

/// Adds a guest host's changes. Most repeat the owner's in another spelling, so only those with a
/// higher tier or a new server are added.
fn add_news(known: &mut Vec<ToolChange>, changes: Vec<ToolChange>, guest: &'static dyn Host) {
    let reach = |it: &ToolChange| (it.tool.as_str() == "*", it.tier);
    let highest = known.iter().map(reach).max();
    let is_new_server = |it: &ToolChange| {
        let server = it.tool.server_and_name().0.filter(|_| it.tier.is_none());
        server.is_some()
            && known
                .iter()
                .all(|own| own.tool.server_and_name().0 != server && own.tool.as_str() != "*")
    };
    let news: Vec<_> =
        changes.into_iter().filter(|it| Some(reach(it)) > highest || is_new_server(it)).collect();
    known.extend(news.into_iter().map(|it| ToolChange { guest: Some(guest), ..it }));
}

fn in_host(
    old: Side<'_>,
    new: Side<'_>,
    host: &'static dyn Host,
) -> (Vec<ToolChange>, Vec<ToolChange>) {
    let (mut added, mut removed) = (BTreeMap::new(), BTreeMap::new());
    for role in Role::ALL {
        let [before, after] = [old, new].map(|side| Holding::of(side, host, role));
        for (all, from, to) in [(&mut added, &before, &after), (&mut removed, &after, &before)] {
            for (held, server) in to.beyond(from) {
                let spelled = from.pattern_of(&held.tool).unwrap_or_else(|| to.spelled(&held.tool));
                all.entry(spelled).or_insert_with_key(|tool| {
                    let [then, now] = [old, new].map(|(it, _)| tier_in(&it.store, &held.tool));
                    // The new version's groups may raise a tier but not lower it, or a change could
                    // hide its gain.
                    let tier = match then.max(held.tier) {
                        None => now.filter(|tier| *tier == Tier::Delete),
                        known => known.max(now),
                    };
                    ToolChange {
                        cause: after.cause(&held.tool, server, &before),
                        tool: tool.clone(),
                        tier,
                        guest: None,
                    }
                });
            }
        }
    }
    for (all, from, to) in [(&mut added, old, new), (&mut removed, new, old)] {
        for change in loosened(from, to, new, host) {
            all.entry(change.tool.clone()).or_insert(change);
        }
    }
    (added.into_values().collect(), removed.into_values().collect())
}

/// The tools with calls that the rules of `to` let through, and those of `from` refuse or ask about.
fn loosened(
    from: Side<'_>,
    to: Side<'_>,
    now: Side<'_>,
    host: &'static dyn Host,
) -> Vec<ToolChange> {
    let rules = |(version, agent): Side<'_>| {
        let agent = agent.filter(|it| it.host == host)?;
        version.fleet.rules_in_force(agent, agent.file.text()?)
    };
    let (Some(maps), Some(old), Some(new), Some(agent)) =
        (host.rule_maps(), rules(from), rules(to), now.1)
    else {
        return Vec::new();
    };
    let holding = Holding::of(to, host, Role::Subagent);
    let is_held = |id: &&ToolId| {
        host.catalogue().get(id).is_none()
            || holding
                .access
                .as_ref()
                .is_some_and(|it| it.permits(&agent.speller().leaf_or_same(id)))
    };
    let change = |id: &ToolId| {
        let side = if std::ptr::eq(to.0, now.0) { "more" } else { "fewer" };
        let cause = Cause::new("rules", format!("the rules now let {side} of its calls through"));
        let cause = Cause { path: agent.path.as_ref().map(|it| now.0.real(it)), ..cause };
        ToolChange {
            tool: id.clone(),
            tier: now.0.fleet.tier_of(agent, id),
            guest: None,
            cause: Some(cause),
        }
    };
    maps.loosened(&old, &new).iter().filter(is_held).map(change).collect()
}

/// What an agent holds in one version, host and role.
struct Holding<'a> {
    version: &'a Version<'a>,
    /// `None` if there is no such agent, or the host does not look at it.
    access: Option<Access<'a>>,
    held: BTreeSet<Held>,
}

impl<'a> Holding<'a> {
    fn of((version, agent): Side<'a>, host: &'static dyn Host, role: Role) -> Self {
        let agent = agent.filter(|it| it.host == host || it.place(host).is_some());
        let access = agent.map(|agent| version.fleet.access(agent, host, role));
        let mut held = BTreeSet::new();
        if let Some((agent, access)) =
            agent.zip(access.as_ref()).filter(|(_, it)| it.runs != Usable::No)
        {
            // A bare name that a guest host does not know is one of the owner's tools.
            let counts =
                |it: &Held| host == agent.host || it.tier.is_some() || it.tool.contains('/');
            held.extend(version.fleet.held(agent, access).into_iter().filter(counts));
            let everything = || Held { server: None, tool: "*".into(), tier: Some(Tier::Delete) };
            held.extend(access.list().is_none().then(everything));
        }
        Self { version, access, held }
    }

    fn running(&self) -> Option<&Access<'a>> {
        self.access.as_ref().filter(|access| access.runs != Usable::No)
    }

    fn spelled(&self, leaf: &Leaf) -> ToolId {
        let Some(Access { host, speller, .. }) =
            self.access.as_ref().filter(|_| leaf.as_str() != "*")
        else {
            return leaf.verbatim();
        };
        match (leaf.strip_suffix("/*"), &speller.spell(leaf)[..]) {
            (Some(server), _) => host.whole_server(*speller, server),
            (None, [id]) => id.clone(),
            (None, _) => leaf.verbatim(),
        }
    }

    fn holds(&self, leaf: &Leaf) -> bool {
        self.running().is_some_and(|access| self.version.fleet.holds(access, leaf))
    }

    /// Whether another tool replaces `leaf`, as Bash does Grep.
    fn does_work_of(&self, leaf: &Leaf) -> bool {
        let permit = self.running().map(|access| access.permit_of(leaf));
        matches!(permit, Some(Permit::Rule(rule)) if rule.effect == Effect::Replace)
    }

    /// The deny rule that `leaf` was made from, if that stands for several tools.
    fn pattern_of(&self, leaf: &Leaf) -> Option<ToolId> {
        let (pattern, _) = self.denied().into_iter().find(|(_, denied)| denied == leaf)?;
        pattern.contains('*').then(|| pattern.into())
    }

    /// The deny rules that name tools of servers, as written and as leaves.
    fn denied(&self) -> Vec<(&str, Leaf)> {
        let rules = self.running().into_iter().flat_map(Access::rules);
        let mut denied = Vec::new();
        for rule in rules.filter(|rule| rule.effect == Effect::Deny) {
            if let Selector::Pattern(name) = &rule.selector
                && let (Some(server), tool) = name.as_str().server_and_name()
                && !tool.ends_with("__*")
            {
                denied.push((name.as_str(), ServerTool { server, tool }.leaf()));
            }
            if let (Selector::Given(id), Some(access)) = (&rule.selector, &self.access)
                && let Meaning::McpTool { server, tool } = access.speller.meaning(id)
            {
                denied.push((id.as_str(), ServerTool { server: server.written, tool }.leaf()));
            }
        }
        denied
    }

    fn server(&self, name: &str) -> Option<&Server> {
        self.running()?.servers().find(|server| server.works() && server.name == name)
    }

    /// What it holds and `other` does not. A tool comes with its server if that alone is the difference.
    fn beyond(&self, other: &Self) -> Vec<(Held, Option<&Server>)> {
        let mut beyond = Vec::new();
        let has_all = other.running().is_some_and(|access| access.list().is_none());
        for held in &self.held {
            let is_there = other.held.contains(held)
                || if held.tool.ends_with('*') {
                    has_all && other.holds(&held.tool)
                } else {
                    other.holds(&held.tool)
                };
            let server = held
                .server
                .as_deref()
                .filter(|name| other.server(name).is_none())
                .and_then(|name| self.server(name));
            if (!is_there && !other.does_work_of(&held.tool)) || server.is_some() {
                beyond.push((held.clone(), server.filter(|_| is_there)));
            }
        }
        // A rule or a filter may name one tool of a server that is held whole.
        let named = self.singled_out().into_iter().chain(other.singled_out());
        let lacks_server = |leaf: &Leaf| {
            leaf.rsplit_once('/').is_some_and(|(name, _)| {
                self.server(name).is_none() && other.server(name).is_some()
            })
        };
        let is_freed = |leaf: &Leaf| self.holds(leaf) && !other.holds(leaf) && !lacks_server(leaf);
        let freed = named.filter(|leaf| other.running().is_some() && is_freed(leaf));
        beyond.extend(freed.map(|leaf| (self.version.fleet.hold(&leaf), None)));
        // Without its filter a server gives all the rest.
        for server in self.running().into_iter().flat_map(Access::servers) {
            let whole = ServerTool { server: &server.name, tool: "*" }.leaf();
            let was_filtered =
                other.server(&server.name).is_some_and(|it| it.filter.only.is_some());
            if was_filtered
                && server.filter.only.is_none()
                && self.held.iter().any(|it| it.tool == whole)
            {
                beyond.push((self.version.fleet.hold(&whole), Some(server)));
            }
        }
        beyond
    }

    fn singled_out(&self) -> Vec<Leaf> {
        let Some(access) = self.running() else { return Vec::new() };
        let mut leaves: Vec<_> = self.denied().into_iter().map(|(_, leaf)| leaf).collect();
        for Server { name: server, filter, .. } in access.servers() {
            let tools = filter.only.iter().chain(&filter.except).flat_map(|(_, tools)| tools);
            leaves.extend(tools.map(|tool| ServerTool { server, tool }.leaf()));
        }
        leaves
    }

    /// Why it has `leaf`, or does not, unlike `before`.
    fn cause(&self, leaf: &Leaf, server: Option<&Server>, before: &Self) -> Option<Cause> {
        let access = self.access.as_ref()?;
        let lifted = || {
            let old = before.running().filter(|_| self.holds(leaf))?;
            let Permit::Rule(rule) = old.permit_of(leaf) else { return None };
            let was_listed = old.tools(leaf).into_iter().any(|tool| old.listed(tool).is_held());
            let message = format!("this no longer holds: {}", rule.cause.message);
            was_listed.then(|| before.placed(Cause { message, line: None, ..rule.cause.clone() }))
        };
        let of_server = |server: &Server, state: &str| {
            Cause::new("server", format!("the project {state} the server `{}`", server.name))
                .at(&server.path, server.line)
        };
        Some(match (server, &access.obstacle) {
            (Some(server), _) if self.server(&server.name).is_none() => {
                before.placed(Cause { line: None, ..of_server(server, "no longer gives") })
            }
            (Some(server), _) => self.placed(of_server(server, "now gives")),
            (_, Some(obstacle)) if access.runs == Usable::No => self.placed(obstacle.clone()),
            _ if leaf.as_str() == "*" && access.list().is_none() => {
                self.placed(access.cause(Permit::Unrestricted))
            }
            _ => lifted().unwrap_or_else(|| {
                let permit = access.permit_of(leaf);
                let tool = access.tools(leaf).into_iter().find(|it| matches!(it, Tool::Served(..)));
                let withheld = tool.filter(|_| permit.is_held() && !self.holds(leaf));
                self.placed(withheld.map_or_else(
                    || access.cause(permit),
                    |it| access.judge(it, &self.version.fleet).1,
                ))
            }),
        })
    }

    fn placed(&self, cause: Cause) -> Cause {
        Cause { path: cause.path.as_deref().map(|path| self.version.real(path)), ..cause }
    }
}
