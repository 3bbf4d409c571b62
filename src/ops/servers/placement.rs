//! Chooses a group for each tool: by the user's choice, else by the store, else by the classifier.

use std::collections::{HashMap, HashSet};

use super::groups::TierGroups;
use super::{Choice, Choices, ServerReport};
use crate::mcp::classify::{Judgement, classify};
use crate::mcp::renames::{self, Changed};
use crate::model::{Groups, Leaf, Roster, RosterTool, Tier};

/// The tools of one server, and its groups.
pub struct Sorting {
    /// One for each tier, whether it has tools or not.
    pub groups: TierGroups,
    /// By name.
    pub tools: Vec<Placement>,
}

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
    pub outgrown: Option<Tier>,
    /// The user chose its tier in this run.
    pub is_chosen: bool,
    /// The tier to record in the roster. Only a choice lowers it: after a move to a lower group by
    /// hand it stays, so that `doctor` reports the mismatch.
    pub(super) approved: Option<Tier>,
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
    /// Waits, since it seems to be a gone tool under a new name.
    Renamed,
    /// Would join a group that nobody holds, if the user asked for new tools to be sorted.
    Unsorted,
}

impl Sorting {
    pub fn standing(&self, standing: Standing) -> impl Iterator<Item = &Placement> {
        self.tools.iter().filter(move |tool| tool.standing == standing)
    }

    /// The tools that this change puts into a group or takes out of one.
    pub fn moving(&self) -> impl Iterator<Item = &Placement> {
        self.tools.iter().filter(|tool| tool.standing.is_edit())
    }
}

impl Standing {
    pub fn is_edit(self) -> bool {
        matches!(self, Self::Added | Self::Moved | Self::Removed)
    }
}

pub(super) struct Sorter<'a> {
    /// The store's, once renames are followed.
    stored: &'a Groups,
    listed: &'a Roster,
    groups: &'a TierGroups,
    earlier: &'a HashMap<Leaf, RosterTool>,
    /// The tiers that changed tools have risen to.
    risen: HashMap<&'a Leaf, Tier>,
    /// The new names of renames that are not followed yet.
    awaited: HashSet<&'a Leaf>,
    places_new: bool,
}

impl<'a> Sorter<'a> {
    pub fn new(
        stored: &'a Groups,
        listed: &'a Roster,
        groups: &'a TierGroups,
        report: &'a ServerReport,
        places_new: bool,
    ) -> Self {
        let risen = report.changed.iter().filter_map(|it| Some((&it.tool, it.rise?.new))).collect();
        let awaited = report.waiting().map(|it| &it.to).collect();
        Self { stored, listed, groups, earlier: &report.earlier, risen, awaited, places_new }
    }

    pub fn place_all(&self, choices: &Choices) -> Vec<Placement> {
        let place = |tool: &RosterTool| {
            let placement = self.place(tool);
            match choices.tiers.get(&placement.leaf) {
                Some(&choice) => placement.chosen(choice, self.groups),
                None => placement,
            }
        };
        self.listed.tools.iter().map(place).collect()
    }

    fn place(&self, tool: &RosterTool) -> Placement {
        let old = self.earlier.get(&self.listed.leaf(tool));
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
        let outgrown = self.risen.get(&judged.leaf).copied().filter(|&risen| risen > tier);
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
        if self.awaited.contains(&tool.leaf) {
            Placement { standing: Standing::Renamed, ..tool }
        } else if !group.holders.is_empty() {
            Placement { standing: Standing::HeldBack, ..tool }
        } else if !self.places_new {
            Placement { standing: Standing::Unsorted, ..tool }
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
        let tier = self.stored.tier_of(leaf)?;
        let mut peers = self.stored.assignable().filter(|group| group.tier() == Some(tier));
        peers.find(|group| self.holds(&group.name, tier, leaf)).map(|group| (tier, &*group.name))
    }

    /// `write_db` may include `read_db` without making a query a write.
    fn holds(&self, name: &str, tier: Tier, leaf: &Leaf) -> bool {
        let groups = self.stored;
        let lists = || groups.get(name).is_some_and(|it| it.members.iter().any(|it| *leaf == **it));
        groups.tools_of(name).is_some_and(|tools| tools.contains(leaf))
            && (groups.tier_of(leaf) == Some(tier) || lists())
    }
}

impl Placement {
    /// The tier that it seems to have, if it stays in a lower group.
    pub fn higher_tier(&self) -> Option<Tier> {
        self.approved.filter(|&tier| self.standing == Standing::Kept && tier > self.tier)
    }

    pub fn has_news(&self) -> bool {
        self.standing != Standing::Kept || self.review || self.is_chosen || !self.changes.is_empty()
    }

    /// This placement with the user's choice applied.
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
