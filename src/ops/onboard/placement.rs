//! Where each tool goes. The user's word comes first, then the store, then the classifier.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::groups::TierGroups;
use super::{Choice, Choices, listing};
use crate::mcp::classify::{Judgement, classify};
use crate::mcp::renames::{self, Changed, Match};
use crate::model::{Leaf, Roster, RosterSource, RosterTool, ServerTool, Tier};
use crate::store::Store;

#[derive(Clone)]
pub struct Placement {
    pub name: String,
    pub leaf: Leaf,
    pub description: String,
    pub tier: Tier,
    /// The reason for the tier.
    pub basis: String,
    /// The tier deserves a second look.
    pub review: bool,
    pub standing: Standing,
    /// The group that gives it after the change.
    pub group: Option<String>,
    /// What differs from the recorded roster.
    pub changes: Vec<Changed>,
    /// The higher tier that those changes point to.
    pub(super) outgrown: Option<Tier>,
    /// The user has spoken on it in this run.
    pub is_chosen: bool,
    /// The tier for the roster. A move to a lower group by hand leaves it, so that the checks
    /// still question that group; only a choice lowers it.
    approved: Option<Tier>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Joins a group.
    Added,
    /// Goes from one group to another.
    Moved,
    /// Leaves the server's groups.
    Removed,
    /// Stays in its group.
    Kept,
    /// Stays out, as the user wanted.
    LeftOut,
    /// Waits for consent, since an agent holds the group of its tier.
    HeldBack,
    /// Waits for `reconcile`, since it seems to be a gone tool under a new name.
    Renamed,
}

/// A tool that the store knows and the server does not list.
pub struct Gone {
    pub name: String,
    /// The tool that it seems to have become.
    pub successor: Option<String>,
    /// A group or an assignment still names it.
    pub is_referenced: bool,
}

impl Standing {
    pub fn is_edit(self) -> bool {
        matches!(self, Self::Added | Self::Moved | Self::Removed)
    }
}

pub(super) struct Sorter<'a> {
    store: &'a Store,
    listed: &'a Roster,
    groups: &'a TierGroups,
    /// The recorded tools and, by name alone, those that the store names besides.
    known: Roster,
    recorded: HashMap<&'a str, &'a RosterTool>,
    referenced: HashSet<&'a str>,
    renames: Vec<Match>,
}

impl<'a> Sorter<'a> {
    pub fn new(store: &'a Store, listed: &'a Roster, groups: &'a TierGroups) -> Self {
        let old = store.rosters.get(&listed.server);
        let recorded: HashMap<_, _> =
            old.iter().flat_map(|it| it.tools.iter()).map(|tool| (&*tool.name, tool)).collect();
        let referenced = referenced(store, &listed.server);
        let mut known = old.cloned().unwrap_or_default();
        known.server.clone_from(&listed.server);
        let unrecorded = referenced.iter().filter(|name| !recorded.contains_key(*name));
        let by_name =
            |name: &&str| RosterTool { name: (*name).to_owned(), ..RosterTool::default() };
        known.tools.extend(unrecorded.map(by_name));
        let renames = renames::find(&known, listed);
        Self { store, listed, groups, known, recorded, referenced, renames }
    }

    pub fn place_all(&self, choices: &Choices) -> Vec<Placement> {
        let place = |tool: &RosterTool| {
            let placement = self.place(tool);
            match choices.get(&tool.name) {
                Some(choice) => placement.chosen(choice, self.groups),
                None => placement,
            }
        };
        let mut tools: Vec<_> = self.listed.tools.iter().map(place).collect();
        tools.sort_by(|a, b| a.name.cmp(&b.name));
        tools
    }

    /// The same server from another checkout or machine is no change.
    fn source(&self) -> Option<RosterSource> {
        match (&self.known.source, &self.listed.source) {
            (Some(old), Some(new)) if old.fingerprint == new.fingerprint => Some(old.clone()),
            (old, new) => new.clone().or_else(|| old.clone()),
        }
    }

    pub fn gone(&self) -> Vec<Gone> {
        let listed: HashSet<_> = self.listed.tools.iter().map(|tool| &tool.name).collect();
        let gone = |RosterTool { name, .. }: &RosterTool| Gone {
            name: name.clone(),
            successor: self.renames.iter().find(|it| it.from == *name).map(|it| it.to.clone()),
            is_referenced: self.referenced.contains(&**name),
        };
        self.known.tools.iter().filter(|tool| !listed.contains(&tool.name)).map(gone).collect()
    }

    /// The roster to record. Both ends of a rename stay as they were, for `reconcile` to follow,
    /// and so does a tool that has outgrown its tier, until the user speaks on it.
    pub fn roster(&self, tools: &[Placement], gone: &[Gone]) -> Roster {
        let settled = tools.iter().filter(|tool| tool.standing != Standing::Renamed);
        let tiers: BTreeMap<_, _> = settled.map(|tool| (&tool.name, tool.approved)).collect();
        let outgrown = tools.iter().filter(|tool| tool.outgrown.is_some() && !tool.is_chosen);
        let outgrown: HashSet<_> = outgrown.map(|tool| &tool.name).collect();
        let listed = self.listed.tools.iter().filter_map(|tool| {
            let approved = self.recorded.get(&*tool.name).filter(|_| outgrown.contains(&tool.name));
            let version = approved.copied().unwrap_or(tool);
            Some(RosterTool { tier: *tiers.get(&tool.name)?, ..version.clone() })
        });
        let is_pending = |gone: &&Gone| {
            gone.is_referenced || gone.successor.as_ref().is_some_and(|it| !tiers.contains_key(it))
        };
        let pending = gone.iter().filter(is_pending).filter_map(|it| self.recorded.get(&*it.name));
        Roster {
            server: self.listed.server.clone(),
            title: self.listed.title.clone().or_else(|| self.known.title.clone()),
            source: self.source(),
            tools: listed.chain(pending.map(|&tool| tool.clone())).collect(),
        }
    }

    fn place(&self, tool: &RosterTool) -> Placement {
        let old = self.recorded.get(&*tool.name).copied();
        let Judgement { tier, basis, review } = classify(&self.listed.server, tool);
        let judged = Placement {
            name: tool.name.clone(),
            leaf: self.listed.leaf(tool),
            description: tool.description.clone(),
            tier,
            basis,
            review,
            standing: Standing::HeldBack,
            group: None,
            changes: old.map(|old| renames::changes(old, tool)).unwrap_or_default(),
            outgrown: None,
            is_chosen: false,
            approved: None,
        };
        let approved = old.and_then(|old| old.tier);
        let elsewhere = || approved.and_then(|_| self.other_group(&judged.leaf));
        match (self.own_group(&judged.leaf).or_else(elsewhere), approved) {
            (Some((tier, group)), _) => self.kept(judged, old, tier, group),
            (None, Some(tier)) => Placement { approved, ..judged.left_out(tier) },
            (None, None) => self.fresh(judged),
        }
    }

    fn kept(
        &self,
        judged: Placement,
        old: Option<&RosterTool>,
        tier: Tier,
        group: &str,
    ) -> Placement {
        let has_risen = |old: &RosterTool| classify(&self.listed.server, old).tier < judged.tier;
        let outgrown = (judged.tier > tier && !judged.changes.is_empty())
            .then_some(judged.tier)
            .filter(|_| old.is_some_and(has_risen));
        let if_sure = (!judged.review).then_some(judged.tier);
        let expected = outgrown.or(old.and_then(|old| old.tier)).or(if_sure).unwrap_or(tier);
        let basis = match judged.tier {
            same if same == tier => judged.basis,
            other if outgrown.is_some() => format!("it seems {other} now: {}", judged.basis),
            other => format!("you put it here; it seems {other}: {}", judged.basis),
        };
        Placement {
            tier,
            basis,
            review: expected > tier || !judged.changes.is_empty(),
            standing: Standing::Kept,
            group: Some(group.to_owned()),
            outgrown,
            approved: Some(expected.max(tier)),
            ..judged
        }
    }

    fn fresh(&self, mut tool: Placement) -> Placement {
        if let Some((tier, group)) = self.other_group(&tool.leaf).filter(|it| it.0 > tool.tier) {
            (tool.tier, tool.basis, tool.review) = (tier, format!("you list it in {group}"), false);
        }
        let group = self.groups.at(tool.tier);
        let is_successor = !self.recorded.contains_key(&*tool.name)
            && self.renames.iter().any(|rename| rename.to == tool.name);
        if is_successor {
            Placement { standing: Standing::Renamed, ..tool }
        } else if !group.holders.is_empty() {
            Placement { standing: Standing::HeldBack, ..tool }
        } else {
            let (group, approved) = (Some(group.name.clone()), Some(tool.tier));
            Placement { standing: Standing::Added, group, approved, ..tool }
        }
    }

    /// The highest of the server's own groups that holds `leaf` at its tier.
    fn own_group(&self, leaf: &Leaf) -> Option<(Tier, &'a str)> {
        let own = self.groups.iter().rev().map(|group| (group.tier, &*group.name));
        own.into_iter().find(|(tier, name)| self.holds(name, *tier, leaf))
    }

    /// A tiered group of the user's own that holds `leaf` at its highest tier.
    fn other_group(&self, leaf: &Leaf) -> Option<(Tier, &'a str)> {
        let tier = self.store.groups().tier_of(leaf)?;
        let mut peers = self.store.groups().assignable().filter(|group| group.tier() == Some(tier));
        peers.find(|group| self.holds(&group.name, tier, leaf)).map(|group| (tier, &*group.name))
    }

    /// `write_db` may include `read_db` without making a query a write.
    fn holds(&self, name: &str, tier: Tier, leaf: &Leaf) -> bool {
        let groups = self.store.groups();
        let lists = || groups.get(name).is_some_and(|it| it.members.iter().any(|it| *leaf == **it));
        groups.tools_of(name).is_some_and(|tools| tools.contains(leaf))
            && (groups.tier_of(leaf) == Some(tier) || lists())
    }
}

impl Placement {
    pub fn has_news(&self) -> bool {
        self.standing != Standing::Kept || self.review || self.is_chosen || !self.changes.is_empty()
    }

    /// The same tool once the user has spoken.
    fn chosen(self, choice: Choice, groups: &TierGroups) -> Self {
        let was_grouped = matches!(self.standing, Standing::Kept | Standing::Moved);
        let this = Self { is_chosen: true, review: false, outgrown: None, ..self };
        let Choice::Tier(tier) = choice else {
            let (tier, standing) = (this.tier, Standing::Removed);
            let out = Self { approved: Some(tier), ..this.left_out(tier) };
            return if was_grouped { Self { standing, ..out } } else { out };
        };
        if this.standing == Standing::Kept && this.tier == tier {
            return Self { approved: Some(tier), ..this };
        }
        let basis = if tier == this.tier && this.standing != Standing::LeftOut {
            this.basis
        } else if was_grouped {
            format!("your choice; it was {}", this.tier)
        } else {
            "your choice".to_owned()
        };
        Self {
            tier,
            basis,
            standing: if was_grouped { Standing::Moved } else { Standing::Added },
            group: Some(groups.at(tier).name.clone()),
            approved: Some(tier),
            ..this
        }
    }

    fn left_out(self, tier: Tier) -> Self {
        let basis = "you left it out".to_owned();
        Self { tier, basis, review: false, standing: Standing::LeftOut, group: None, ..self }
    }
}

/// The tools of `server` that a group or an assignment names.
fn referenced<'a>(store: &'a Store, server: &str) -> HashSet<&'a str> {
    let members = store.groups().assignable().flat_map(|group| &group.members);
    let entries = store.assignments.agents.iter().flat_map(|it| it.groups.iter().chain(&it.except));
    let leaves = members.chain(entries).filter_map(|word| ServerTool::parse(word));
    let own = leaves.filter(|leaf| leaf.server == server && !listing::is_built_in(&leaf.leaf()));
    own.map(|leaf| leaf.tool).collect()
}
