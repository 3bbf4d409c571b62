//! Works out the lists that give everything but one revoked tool, group or server.

use crate::frontmatter::Rules;
use crate::hosts::spelling::{Meaning, ToolIndex};
use crate::model::codes::grant::{STAYS, THROUGH_WILDCARD, UNFOLDED};
use crate::model::{Finding, Group, Leaf, LeafSet, Roster, ToolId, ToolSet, words};
use crate::ops::edit_intent::{Expander, IntentEditor, append, shells};
use crate::store::assignments::Lists;

/// What one entry of the command line takes away.
pub struct Removal<'a> {
    editor: &'a IntentEditor<'a>,
    expander: Expander<'a>,
    pub name: &'a str,
    pub entry: Leaf,
    /// The id for a whole server, if that is what is revoked.
    pub server: Option<ToolId>,
    pub leaves: LeafSet,
    index: ToolIndex<Leaf>,
    /// Groups inside a revoked group which the agent is also given apart from it.
    spared: Vec<&'a Group>,
}

impl<'a> Removal<'a> {
    pub fn new(
        editor: &'a IntentEditor<'a>,
        name: &'a str,
        lists: &Lists,
        written: &ToolSet,
    ) -> Self {
        let expander = editor.expander;
        let (entry, group) = (expander.entry(name), expander.groups.get(name));
        let server = expander.whole_server(name).filter(|_| group.is_none());
        let spared = group.map(|group| spared(expander, group, lists)).unwrap_or_default();
        let leaves: LeafSet = if let Some(server) = &server {
            let ids = expander.written(lists);
            let leaves = ids.iter().chain(written).map(|id| expander.entry(id));
            let of_server = |leaf: &Leaf| {
                expander.speller.touches(server, leaf)
                    || expander.whole_server(leaf).as_ref() == Some(server)
            };
            leaves.filter(of_server).chain([server.verbatim()]).collect()
        } else {
            let staying = expander.groups.expand(spared.iter().map(|group| &*group.name));
            let is_own =
                |leaf: &Leaf| group.is_some_and(|it| it.members.iter().any(|own| *leaf == **own));
            let all = expander.groups.expand([&*entry]);
            let going = all.iter().filter(|leaf| is_own(leaf) || !staying.contains(leaf));
            let shells = shells::implied_by(expander, name);
            let shells = shells.into_iter().filter(|shell| !staying.contains(shell));
            going.flat_map(|leaf| expander.members(leaf)).chain(shells).collect()
        };
        let index = ToolIndex::of_leaves(leaves.to_vec());
        Self { editor, expander, name, entry, server, leaves, index, spared }
    }

    pub fn applied_to(&self, before: &Lists) -> Result<Lists, Finding> {
        let (expander, mut lists) = (self.expander, before.clone());
        let mut rest = Vec::new();
        lists.groups.retain(|entry| !self.is_named(entry));
        lists.keep.retain(|id| !self.is_named(id));
        for id in std::mem::take(&mut lists.keep) {
            if let Some(rules) = self.narrowed(&id)? {
                lists.keep.push(rules.to_string());
                continue;
            }
            match self.remainder_of(&id.as_str().into())? {
                Some(others) => rest.extend(others),
                None => lists.keep.push(id),
            }
        }
        let mut going = Vec::new();
        for leaf in &expander.leaves(&lists) {
            if self.is_named(leaf) {
                going.push(leaf.clone());
            } else if self.takes(leaf) {
                for id in &expander.speller.spell(leaf) {
                    let others = self.remainder_of(id)?;
                    rest.extend(others.unwrap_or_else(|| vec![expander.entry(id)]));
                }
                going.push(leaf.clone());
            }
        }
        self.withhold(&mut lists, &going.into_iter().collect());
        let rest: LeafSet = rest.into_iter().collect();
        let rest =
            rest.without(&expander.expand(&lists.groups)).without(&expander.expand(&lists.except));
        // Under `groups`, the name of a built-in would be read as the group that shares it.
        let (shadowed, plain): (Vec<_>, Vec<_>) =
            rest.iter().cloned().partition(|leaf| expander.groups.get(leaf).is_some());
        append(&mut lists.groups, &plain.into_iter().collect());
        append(&mut lists.keep, &shadowed.into_iter().collect());
        if lists != *before {
            tidy(expander, before, &mut lists);
        }
        Ok(lists)
    }

    /// Refuses if one of `ids` is a wildcard that must be expanded, and whose tools are not known.
    pub fn expect_unfoldable(&self, ids: &ToolSet) -> Result<(), Finding> {
        ids.iter()
            .filter(|id| !self.is_named(id) && !id.is_rules())
            .try_for_each(|id| self.remainder_of(id).map(drop))
    }

    /// `ids` without what is revoked. A wildcard that cannot be unfolded goes altogether.
    pub fn left_of(&self, ids: &ToolSet) -> ToolSet {
        let (mut kept, mut rest) = (Vec::new(), Vec::new());
        for id in ids.iter().filter(|id| !self.is_named(id)) {
            if id.is_rules() {
                kept.extend(self.narrowed(id).ok().flatten());
                continue;
            }
            match self.remainder_of(id) {
                Ok(Some(others)) => rest.extend(others),
                Ok(None) => kept.push(id.clone()),
                Err(_) => {}
            }
        }
        let rest = self.expander.speller.translate(&rest.into_iter().collect()).tools;
        self.expander.speller.as_written(kept.iter().chain(&rest).cloned().collect())
    }

    /// If `id` is a map of rules, that map without what is revoked.
    fn narrowed(&self, id: &str) -> Result<Option<ToolId>, Finding> {
        let speller = self.expander.speller;
        let Some((maps, rules)) = speller.host.rule_maps().zip(Rules::parse(id)) else {
            return Ok(None);
        };
        let Some(server) = &self.server else {
            let ids = self.leaves.iter().flat_map(|leaf| speller.spell(leaf).to_vec());
            return Ok(Some(maps.without(&rules, &ids.collect()).id()));
        };
        match &maps.also_reached(speller, server)[..] {
            [] => Ok(Some(maps.without(&rules, &ToolSet::from_iter([server.clone()])).id())),
            others => {
                let message =
                    format!("a rule for `{server}` would also reach {}", words::join(others));
                let finding = self.editor.finding(THROUGH_WILDCARD, message);
                Err(finding.with_remedy("revoke the tools by name, or the groups that hold them"))
            }
        }
    }

    /// Whether `entry` is the very thing that is revoked, so that none of it is to be kept.
    fn is_named(&self, entry: &str) -> bool {
        let is_server =
            || self.server.is_some() && self.expander.whole_server(entry) == self.server;
        entry == self.name || entry == &*self.entry || is_server()
    }

    /// Whether an entry gives a revoked tool, perhaps only since the host has one tool for both.
    fn takes(&self, entry: &Leaf) -> bool {
        self.leaves.contains(entry)
            || self.expander.speller.spell(entry).iter().any(|id| self.given_by(id).is_some())
    }

    fn given_by(&self, id: &ToolId) -> Option<&Leaf> {
        let speller = self.expander.speller;
        self.index.for_id(speller, id).iter().find(|leaf| speller.touches(id, leaf))
    }

    /// The entries for all else that `id` gives, or `None` if it gives nothing that is revoked.
    fn remainder_of(&self, id: &ToolId) -> Result<Option<Vec<Leaf>>, Finding> {
        let Some(leaf) = self.given_by(id) else { return Ok(None) };
        let parts = match self.expander.meaning(id) {
            Meaning::Server(_) | Meaning::EveryServer | Meaning::Everything | Meaning::Bare
                if **id != **leaf =>
            {
                self.unfold_wildcard(id, leaf)?
            }
            Meaning::Several(reach) => {
                let builtins = reach.builtins.iter().map(|tool| tool.leaf());
                self.unfold_wildcard(id, leaf)?.iter().cloned().chain(builtins).collect()
            }
            meaning => self.expander.speller.unfold(id).unwrap_or_else(|| {
                meaning
                    .name()
                    .into_iter()
                    .flat_map(|name| name.tools())
                    .map(|it| it.entry())
                    .collect()
            }),
        };
        let others: LeafSet = parts.iter().filter(|part| !self.takes(part)).cloned().collect();
        // Some parts are written only beside another, and would be left out without it.
        let written = self.expander.speller.translate(&others).tools;
        let is_written = |part: &&Leaf| {
            written.contains_word(part) || !self.expander.speller.spell(part).is_empty()
        };
        Ok(Some(others.iter().filter(is_written).cloned().collect()))
    }

    /// The leaves that `wildcard` stands for. Only a roster of the server could tell.
    fn unfold_wildcard(&self, wildcard: &ToolId, leaf: &Leaf) -> Result<LeafSet, Finding> {
        if let Some(rosters) = self.rosters_of(wildcard) {
            let leaves = rosters.iter().flat_map(|it| it.tools.iter().map(|tool| it.leaf(tool)));
            return Ok(leaves
                .filter(|leaf| self.expander.speller.touches(wildcard, leaf))
                .collect());
        }
        let IntentEditor { context, agent, name, .. } = self.editor;
        let message = format!(
            "`{}` gets `{leaf}` through `{wildcard}`, and which other tools that gives is not known",
            agent.id
        );
        let remedy = format!(
            "run `{}`, then `grant` it the tools that it should keep",
            context.command("revoke", [*name, wildcard]).write()
        );
        Err(self.editor.finding(THROUGH_WILDCARD, message).with_remedy(remedy))
    }

    /// `None` unless each server that `wildcard` gives has a roster.
    fn rosters_of(&self, wildcard: &str) -> Option<Vec<&'a Roster>> {
        let keys = match self.expander.meaning(wildcard) {
            Meaning::Server(server) => vec![server.key().unwrap_or(server.written)],
            Meaning::EveryServer => {
                self.expander.speller.servers.iter().map(|it| &*it.key).collect()
            }
            Meaning::Several(reach) if !reach.is_open => {
                reach.servers.iter().map(|it| &*it.key).collect()
            }
            _ => return None,
        };
        keys.into_iter().map(|key| self.editor.fleet.roster_for(self.editor.agent, key)).collect()
    }

    /// A note if `id` is a wildcard that is replaced by a list of tools.
    pub fn unfolding(&self, id: &ToolId) -> Option<Finding> {
        if self.given_by(id).is_none() || self.is_named(id) || id.is_rules() {
            return None;
        }
        let rosters = self.rosters_of(id).filter(|rosters| !rosters.is_empty())?;
        let servers = words::join(rosters.iter().map(|it| format!("`{}`", it.server)));
        let message = format!(
            "`{id}` becomes the other recorded tools of {servers}, so its future tools no longer come with it"
        );
        Some(self.editor.finding(UNFOLDED, message))
    }

    /// Drops the entries that are among `going`, and excepts what still comes through groups.
    fn withhold(&self, lists: &mut Lists, going: &LeafSet) {
        let groups = self.expander.groups;
        lists.groups.retain(|entry| groups.get(entry).is_some() || !going.contains_word(entry));
        let granted = self.expander.expand(&lists.groups);
        let mut still: LeafSet =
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
        let expander = self.expander;
        let (held, all) = (expander.leaves(after), expander.groups.tools_of(&self.entry)?);
        let staying: Vec<_> = all.iter().filter(|leaf| held.contains(leaf)).collect();
        let gives_any = |entry: &&String| {
            expander
                .groups
                .tools_of(entry)
                .is_some_and(|tools| staying.iter().any(|it| tools.contains(it)))
        };
        let sources =
            words::join(after.groups.iter().filter(gives_any).map(|it| format!("`{it}`")));
        (!staying.is_empty()).then(|| {
            let (id, tools) = (&self.editor.agent.id, words::some_of(&staying, 12));
            let message =
                format!("of `{}`, `{id}` keeps what {sources} also gives it: {tools}", self.name);
            self.editor
                .finding(STAYS, message)
                .with_remedy("to take those too, revoke them by name")
        })
    }
}

/// The groups inside `group` that the agent also has by a way that does not lead through it.
fn spared<'a>(expander: Expander<'a>, group: &Group, lists: &Lists) -> Vec<&'a Group> {
    let groups = expander.groups;
    let is_apart =
        |entry: &&str| groups.reached_from([*entry]).iter().all(|it| it.name != group.name);
    let apart = groups.reached_from(lists.groups.iter().map(String::as_str).filter(is_apart));
    let apart: LeafSet = apart.iter().map(|it| &*it.name).collect();
    let mut inside = groups.reached_from([&*group.name]);
    inside.retain(|it| apart.contains_word(&it.name));
    inside
}

/// Clears away what the removal left without effect, which would be reported as a mistake.
fn tidy(expander: Expander<'_>, before: &Lists, lists: &mut Lists) {
    if expander.written(lists).is_empty() && !expander.leaves(lists).is_empty() {
        lists.groups.clear();
    }
    let (was_granted, granted) = (expander.expand(&before.groups), expander.expand(&lists.groups));
    lists.except.retain(|entry| {
        let withheld = expander.groups.expand([entry.as_str()]);
        let takes_from = |tools: &LeafSet| withheld.iter().any(|leaf| tools.contains(leaf));
        takes_from(&granted) || !takes_from(&was_granted)
    });
}
