//! Reports the side effects of a rename on agents, such as gained tools and lost denials.

use std::collections::{BTreeMap, HashSet};

use super::rule::{Substitution, works};
use crate::fleet::{Agent, Fleet};
use crate::hosts::runtime::KnownServer;
use crate::hosts::spelling::Meaning;
use crate::model::codes::grant::{DENIAL_LOST, GRANTS_MORE, HIGHER_TIER, MERGES, STILL_INTENDED};
use crate::model::{AgentId, Code, Finding, Tier, ToolId, ToolSet, Tools, words};
use crate::ops::edit_intent::Expander;

/// Collects the findings, so that each appears once with all the agents that it concerns.
pub struct Review<'a> {
    fleet: &'a Fleet,
    /// What groups and records listed before the rename.
    in_use: HashSet<&'a str>,
    remarks: BTreeMap<String, (&'static Code, Vec<&'a AgentId>)>,
}

/// One agent, as it is before the rename.
struct AgentRename<'a> {
    agent: &'a Agent,
    expander: Expander<'a>,
    substitution: &'a Substitution,
}

impl<'a> Review<'a> {
    pub fn new(fleet: &'a Fleet) -> Self {
        let members = fleet.store.groups().iter().flat_map(|group| &group.members);
        let entries = fleet.store.assignments.agents.iter().flat_map(|record| &record.groups);
        let in_use = members.chain(entries).map(|word| &**word).collect();
        Self { fleet, in_use, remarks: BTreeMap::new() }
    }

    /// Reviews one agent. `intent` is its intent after the rename.
    pub fn add(
        &mut self,
        agent: &'a Agent,
        substitution: &'a Substitution,
        intent: Option<&Tools>,
    ) {
        let expander = Expander::of(self.fleet, agent);
        let rename = &AgentRename { agent, expander, substitution };
        let given = intent.and_then(Tools::listed).map(|ids| expander.speller.coverage(ids));
        let is_withheld = |id: &ToolId| {
            agent.tools() == agent.intent() && given.as_ref().is_some_and(|it| !it.covers(id))
        };
        for ids in agent.tools().into_iter().chain(agent.intent()).filter_map(Tools::listed) {
            let held = expander.speller.coverage(ids);
            // A map keeps each rule under the new name too, so nothing comes or goes.
            for (old, new) in ids
                .iter()
                .filter(|id| !id.is_rules())
                .filter_map(|id| Some((id, substitution.of(id)?)))
            {
                if let Some(message) = overreach(expander, old, &new) {
                    self.remark(rename, GRANTS_MORE, message);
                }
                new.iter()
                    .filter(|new| !held.covers(new) && !is_withheld(new))
                    .for_each(|new| self.compare(rename, old, new));
            }
        }
        if let (Some(Tools::Only(old)), Some(Tools::Only(new))) = (agent.intent(), intent) {
            self.compare_intents(rename, old, new);
        }
        self.check_denials(rename);
        self.check_rules(rename);
    }

    pub fn findings(self) -> impl Iterator<Item = Finding> {
        self.remarks.into_iter().map(|(message, (code, agents))| {
            Finding::new(code, format!("{message}: {}", words::join(agents)))
        })
    }

    fn compare(&mut self, rename: &AgentRename<'a>, old: &ToolId, new: &ToolId) {
        let expander = rename.expander;
        if let Some(rise) = self.step_up(rename, old, new) {
            self.remark(rename, HIGHER_TIER, format!("{rise}, a step up for"));
        }
        let is_in_use = match expander.whole_server(new) {
            Some(server) => {
                self.in_use.iter().any(|leaf| expander.speller.touches(&server, &(*leaf).into()))
            }
            None => self.in_use.contains(&*expander.entry(new)),
        };
        if is_in_use && works(expander, old) {
            self.remark(
                rename,
                MERGES,
                format!("`{new}` exists already, and is gained through `{old}` by"),
            );
        }
    }

    fn step_up(&self, rename: &AgentRename<'a>, old: &ToolId, new: &ToolId) -> Option<String> {
        let [low, high] = [old, new].map(|id| self.fleet.tier_of(rename.agent, id));
        let high = high?;
        // A name that gives nothing in this host has no tier, whatever it has in another.
        if !works(rename.expander, old) && rename.expander.meaning(old) != Meaning::Bare {
            return (high > Tier::ALL[0])
                .then(|| format!("`{old}` gives nothing and `{new}` is of tier {high}"));
        }
        let low = low.filter(|&low| high > low)?;
        Some(format!("`{old}` is of tier {low} and `{new}` of tier {high}"))
    }

    fn compare_intents(&mut self, rename: &AgentRename<'a>, old: &ToolSet, new: &ToolSet) {
        let AgentRename { expander, substitution, .. } = rename;
        let expected: ToolSet = old.iter().flat_map(|id| substitution.apply(id)).collect();
        let unchanged = |id: &&ToolId| substitution.of(id).is_some() && old.contains(id);
        if let Some(id) = new.iter().find(unchanged) {
            return self.remark(
                rename,
                STILL_INTENDED,
                format!("`{id}` stays, since intent still gives it to"),
            );
        }
        let [given, foreseen] = [new, &expected].map(|ids| expander.speller.coverage(ids));
        for id in expected.iter().filter(|id| !given.covers(id)) {
            let message =
                format!("an `except`, or the lack of an equivalent, now withholds `{id}` from");
            self.remark(rename, MERGES, message);
        }
        for id in new.iter().filter(|id| !foreseen.covers(id)) {
            self.remark(rename, MERGES, format!("`{id}` would newly reach"));
        }
    }

    fn check_denials(&mut self, rename: &AgentRename<'a>) {
        let AgentRename { agent, expander, substitution } = rename;
        let Some(key) = agent.host.quirks().denial_key else { return };
        let denials = agent.denials();
        let is_denied = |id: &ToolId| {
            denials.contains(id)
                || denials.iter().any(|it| expander.speller.denies(it, &expander.entry(id)))
        };
        let listed = agent.tools().and_then(Tools::listed).into_iter().flatten();
        for old in denials.iter().chain(listed).filter(|id| works(*expander, id) && is_denied(id)) {
            for new in substitution.apply(old).iter().filter(|new| !is_denied(new)) {
                let message = format!("`{key}` withholds `{old}` but not `{new}` from");
                self.remark(rename, DENIAL_LOST, message);
            }
        }
    }

    /// A pattern that withholds a tool may not match its new name.
    fn check_rules(&mut self, rename: &AgentRename<'a>) {
        let AgentRename { agent, expander, substitution } = rename;
        let lists = agent.tools().into_iter().chain(agent.intent()).filter_map(Tools::listed);
        for rules in lists.flatten().filter(|id| id.is_rules()) {
            let (old, new) = (
                ToolSet::from_iter([rules.clone()]),
                ToolSet::from_iter(substitution.apply(rules)),
            );
            let (old, new) = (expander.speller.coverage(&old), expander.speller.coverage(&new));
            let known = self.fleet.known_servers(Some(agent));
            let ids = known
                .iter()
                .flat_map(KnownServer::leaves)
                .flat_map(|it| expander.speller.spell(&it.leaf()).to_vec());
            for id in ids.filter(|id| !old.covers(id)) {
                for name in substitution.of(&id).iter().flatten().filter(|it| new.covers(it)) {
                    self.remark(
                        rename,
                        DENIAL_LOST,
                        format!("a rule withholds `{id}` but not `{name}` from"),
                    );
                }
            }
        }
    }

    fn remark(&mut self, rename: &AgentRename<'a>, code: &'static Code, message: String) {
        let (_, agents) = self.remarks.entry(message).or_insert((code, Vec::new()));
        if agents.last() != Some(&&rename.agent.id) {
            agents.push(&rename.agent.id);
        }
    }
}

/// A message if `new` gives more than `old`. Replacing one tool or server by another is allowed.
pub fn overreach(expander: Expander<'_>, old: &str, new: &[ToolId]) -> Option<String> {
    let is_server = |id: &str| matches!(expander.meaning(id), Meaning::Server(_));
    let is_several = |id: &str| {
        is_server(id) || expander.speller.unfold(&id.into()).is_some_and(|it| it.len() > 1)
    };
    let held = match expander.groups.tools_of(old) {
        _ if works(expander, old) => ToolSet::from_iter([old]),
        Some(tools) => expander.speller.translate(tools).tools,
        None => return None,
    };
    let is_one_for_one = match new {
        [new] => (is_server(old) && is_server(new)) || !(is_several(old) || is_several(new)),
        _ => false,
    };
    let held = expander.speller.coverage(&held);
    let beyond = new.iter().find(|id| !is_one_for_one && !held.covers(id))?;
    Some(format!("`{beyond}` is more than `{old}` gave to"))
}
