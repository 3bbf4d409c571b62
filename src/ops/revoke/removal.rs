//! Works out the lists that give everything but one revoked tool, group or server.

use crate::hosts::spelling::Meaning;
use crate::model::codes::grant::{STAYS, THROUGH_WILDCARD, UNFOLDED};
use crate::model::{Finding, Group, Roster, ToolId, ToolSet, words};
use crate::ops::amend::{Subject, Terms, append, shells};
use crate::store::assignments::Lists;

/// What one entry of the command line takes away.
pub struct Removal<'a> {
    subject: &'a Subject<'a>,
    terms: Terms<'a>,
    name: &'a str,
    pub entry: ToolId,
    /// The id for a whole server, if that is what is revoked.
    pub server: Option<ToolId>,
    pub leaves: ToolSet,
    /// Groups inside a revoked group which the agent is also given apart from it.
    spared: Vec<&'a Group>,
}

impl<'a> Removal<'a> {
    pub fn new(subject: &'a Subject<'a>, name: &'a str, lists: &Lists, in_file: &ToolSet) -> Self {
        let terms = subject.terms;
        let (entry, group) = (terms.entry(name), terms.groups.get(name));
        let server = terms.whole_server(name).filter(|_| group.is_none());
        let spared = group.map(|group| spared(terms, group, lists)).unwrap_or_default();
        let leaves = if let Some(server) = &server {
            let ids = terms.written(lists);
            let leaves = ids.iter().chain(in_file).map(|id| terms.entry(id));
            let of_server = |leaf: &ToolId| {
                terms.gives(server, leaf) || terms.whole_server(leaf).as_ref() == Some(server)
            };
            leaves.filter(of_server).chain([server.clone()]).collect()
        } else {
            let staying = terms.groups.expand(spared.iter().map(|group| &*group.name));
            let is_own =
                |leaf: &str| group.is_some_and(|it| it.members.iter().any(|own| **own == *leaf));
            let all = terms.groups.expand([&*entry]);
            let going = all.iter().filter(|leaf| is_own(leaf) || !staying.contains(leaf));
            let shells = shells::implied_by(terms, name);
            let shells = shells.into_iter().filter(|shell| !staying.contains(shell));
            going.flat_map(|leaf| terms.members(leaf)).chain(shells).collect()
        };
        Self { subject, terms, name, entry, server, leaves, spared }
    }

    pub fn applied_to(&self, before: &Lists) -> Result<Lists, Finding> {
        let (terms, mut lists) = (self.terms, before.clone());
        let mut rest = Vec::new();
        lists.groups.retain(|entry| !self.is_named(entry));
        lists.keep.retain(|id| !self.is_named(id));
        for id in std::mem::take(&mut lists.keep) {
            match self.remainder_of(&id)? {
                Some(others) => rest.extend(others),
                None => lists.keep.push(id),
            }
        }
        let mut going = Vec::new();
        for leaf in &terms.leaves(&lists) {
            if self.is_named(leaf) {
                going.push(leaf.clone());
            } else if self.takes(leaf) {
                for id in &terms.spell(leaf) {
                    let others = self.remainder_of(id)?;
                    rest.extend(others.unwrap_or_else(|| vec![terms.entry(id)]));
                }
                going.push(leaf.clone());
            }
        }
        self.withhold(&mut lists, &going.into_iter().collect());
        let rest: ToolSet = rest.into_iter().collect();
        let rest = rest.without(&terms.expand(&lists.groups)).without(&terms.expand(&lists.except));
        // Under `groups`, the name of a built-in would be read as the group that shares it.
        let (shadowed, plain): (Vec<_>, Vec<_>) =
            rest.iter().cloned().partition(|leaf| terms.groups.get(leaf).is_some());
        append(&mut lists.groups, &plain.into_iter().collect());
        append(&mut lists.keep, &shadowed.into_iter().collect());
        if lists != *before {
            tidy(terms, before, &mut lists);
        }
        Ok(lists)
    }

    /// A file's `ids` without what is revoked.
    pub fn left_of(&self, ids: &ToolSet) -> Result<ToolSet, Finding> {
        let (mut kept, mut rest) = (Vec::new(), Vec::new());
        for id in ids.iter().filter(|id| !self.is_named(id)) {
            match self.remainder_of(id)? {
                Some(others) => rest.extend(others),
                None => kept.push(id.clone()),
            }
        }
        let rest = self.terms.speller.translate(&rest.into_iter().collect()).tools;
        Ok(kept.iter().chain(&rest).cloned().collect())
    }

    /// Whether `entry` is the very thing that is revoked, so that none of it is to be kept.
    fn is_named(&self, entry: &str) -> bool {
        let is_server = || self.server.is_some() && self.terms.whole_server(entry) == self.server;
        entry == self.name || entry == &*self.entry || is_server()
    }

    /// Whether an entry gives a revoked tool, perhaps only since the host has one tool for both.
    fn takes(&self, entry: &str) -> bool {
        self.leaves.contains(entry)
            || self.terms.spell(entry).iter().any(|id| self.given_by(id).is_some())
    }

    fn given_by(&self, id: &str) -> Option<&ToolId> {
        self.leaves.iter().find(|leaf| self.terms.gives(id, leaf))
    }

    /// The entries for all else that `id` gives, or `None` if it gives nothing that is revoked.
    fn remainder_of(&self, id: &str) -> Result<Option<Vec<ToolId>>, Finding> {
        let Some(leaf) = self.given_by(id) else { return Ok(None) };
        let parts = match self.terms.meaning(id) {
            Meaning::Server(_) | Meaning::Everything | Meaning::Bare if id != &**leaf => {
                self.unfold_wildcard(id, leaf)?
            }
            meaning => self.terms.speller.unfold(id).unwrap_or_else(|| {
                meaning
                    .name()
                    .into_iter()
                    .flat_map(|name| name.tools())
                    .map(|it| it.entry())
                    .collect()
            }),
        };
        let others: ToolSet = parts.iter().filter(|part| !self.takes(part)).cloned().collect();
        // Some parts are written only beside another, and would be left out without it.
        let written = self.terms.speller.translate(&others).tools;
        let is_written =
            |part: &&ToolId| written.contains(part) || !self.terms.spell(part).is_empty();
        Ok(Some(others.iter().filter(is_written).cloned().collect()))
    }

    /// The leaves that `wildcard` stands for. Only a roster of the server could tell.
    fn unfold_wildcard(&self, wildcard: &str, leaf: &str) -> Result<ToolSet, Finding> {
        if let Some(roster) = self.roster_of(wildcard) {
            let leaves = roster.tools.iter().map(|tool| roster.leaf(tool));
            return Ok(leaves.filter(|leaf| self.terms.gives(wildcard, leaf)).collect());
        }
        let Subject { context, agent, name, .. } = self.subject;
        let message = format!(
            "`{}` gets `{leaf}` through `{wildcard}`, and which other tools that gives is not known",
            agent.id
        );
        let remedy = format!(
            "run `{}`, then `grant` it the tools that it should keep",
            context.command("revoke", [name, wildcard]).write()
        );
        Err(self.subject.finding(THROUGH_WILDCARD, message).with_remedy(remedy))
    }

    fn roster_of(&self, wildcard: &str) -> Option<&'a Roster> {
        let Meaning::Server(server) = self.terms.meaning(wildcard) else { return None };
        self.subject.fleet.store.rosters.get(server.key().unwrap_or(server.written))
    }

    /// A note, if `id` is a wildcard that gives way to a list of tools.
    pub fn unfolding(&self, id: &str) -> Option<Finding> {
        self.given_by(id).filter(|_| !self.is_named(id))?;
        let server = &self.roster_of(id)?.server;
        let message = format!(
            "`{id}` becomes the other recorded tools of `{server}`, so its future tools no longer come with it"
        );
        Some(self.subject.finding(UNFOLDED, message))
    }

    /// Drops the entries that are among `going`, and excepts what still comes through groups.
    fn withhold(&self, lists: &mut Lists, going: &ToolSet) {
        let groups = self.terms.groups;
        lists.groups.retain(|entry| groups.get(entry).is_some() || !going.contains(entry));
        let granted = self.terms.expand(&lists.groups);
        let mut still: ToolSet =
            going.iter().filter(|leaf| granted.contains(leaf)).cloned().collect();
        // Excepted by name, a group also withholds what is added to it later.
        if let Some(tools) = groups.tools_of(&self.entry).filter(|_| self.spared.is_empty())
            && still.iter().any(|leaf| tools.contains(leaf))
        {
            still = still.without(tools).iter().chain([&self.entry]).cloned().collect();
        }
        append(&mut lists.except, &still);
    }

    pub fn what_stays(&self, after: &Lists) -> Option<Finding> {
        let terms = self.terms;
        let (held, all) = (terms.leaves(after), terms.groups.tools_of(&self.entry)?);
        let staying: Vec<_> = all.iter().filter(|leaf| held.contains(leaf)).collect();
        let gives_any = |entry: &&String| {
            terms
                .groups
                .tools_of(entry)
                .is_some_and(|tools| staying.iter().any(|it| tools.contains(it)))
        };
        let sources =
            words::join(after.groups.iter().filter(gives_any).map(|it| format!("`{it}`")));
        (!staying.is_empty()).then(|| {
            let (id, tools) = (&self.subject.agent.id, words::some_of(&staying, 12));
            let message =
                format!("of `{}`, `{id}` keeps what {sources} also gives it: {tools}", self.name);
            self.subject
                .finding(STAYS, message)
                .with_remedy("to take those too, revoke them by name")
        })
    }
}

/// The groups inside `group` that the agent also has by a way that does not lead through it.
fn spared<'a>(terms: Terms<'a>, group: &Group, lists: &Lists) -> Vec<&'a Group> {
    let groups = terms.groups;
    let is_apart =
        |entry: &&str| groups.reached_from([*entry]).iter().all(|it| it.name != group.name);
    let apart = groups.reached_from(lists.groups.iter().map(String::as_str).filter(is_apart));
    let apart: ToolSet = apart.iter().map(|it| &*it.name).collect();
    let mut inside = groups.reached_from([&*group.name]);
    inside.retain(|it| apart.contains(&it.name));
    inside
}

/// Clears away what the removal left without effect, which would be reported as a mistake.
fn tidy(terms: Terms<'_>, before: &Lists, lists: &mut Lists) {
    if terms.written(lists).is_empty() && !terms.leaves(lists).is_empty() {
        lists.groups.clear();
    }
    let (was_granted, granted) = (terms.expand(&before.groups), terms.expand(&lists.groups));
    lists.except.retain(|entry| {
        let withheld = terms.groups.expand([entry.as_str()]);
        let takes_from = |tools: &ToolSet| withheld.iter().any(|leaf| tools.contains(leaf));
        takes_from(&granted) || !takes_from(&was_granted)
    });
}
