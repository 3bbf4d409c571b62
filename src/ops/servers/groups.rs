//! The four groups of a server: their names, and the edits that fill them.

use std::collections::HashMap;
use std::ops::Deref;

use super::Placement;
use crate::fleet::Fleet;
use crate::hosts::spelling::store_catalogue;
use crate::model::{AgentId, Groups, Leaf, ServerTool, Source, Tier, Word};
use crate::ops::holders;
use crate::store::template;
use crate::store::toolsets::{GroupEdit, Toolsets};
use crate::syntax::Encoding;

/// Lowest tier first.
pub struct TierGroups([TierGroup; 4]);

pub struct TierGroup {
    pub tier: Tier,
    pub name: String,
    /// The agents that gain whatever joins it.
    pub holders: Vec<AgentId>,
}

impl TierGroups {
    /// `groups` are the fleet's, with those of the servers that this change has sorted already.
    pub(super) fn of(fleet: &Fleet, groups: &Groups, server: &str) -> Self {
        let stem = stem(groups, server);
        Self(Tier::ALL.map(|tier| {
            let name = group_name(&stem, tier);
            TierGroup { tier, holders: holders::of(fleet, &name), name }
        }))
    }

    pub fn at(&self, tier: Tier) -> &TierGroup {
        &self.0[tier as usize]
    }

    /// Members that are not moving stay, in their order and with their comments.
    pub(super) fn edits(
        &self,
        groups: &Groups,
        server: &str,
        tools: &[Placement],
    ) -> Vec<GroupEdit> {
        let moving = || tools.iter().filter(|tool| tool.standing.is_edit() || tool.is_chosen);
        let targets: HashMap<&str, _> = moving().map(|it| (&*it.leaf, it.group.as_ref())).collect();
        let edit = |TierGroup { tier, name, .. }: &TierGroup| {
            let old = groups.get(name).map(|group| &group.members[..]);
            let stays = |member: &&str| targets.get(member).is_none_or(|to| *to == Some(name));
            let staying = old.unwrap_or_default().iter().map(|member| &**member).filter(stays);
            let mut members: Vec<String> = staying.map(str::to_owned).collect();
            let has_lost = old.is_some_and(|old| old.len() > members.len());
            let was_sorted = members.is_sorted();
            let has = |leaf: &Leaf| groups.tools_of(name).is_some_and(|it| it.contains(leaf));
            let is_listed =
                |leaf: &Leaf| has(leaf) && members.iter().any(|member| *leaf == **member);
            let joining = moving().filter(|tool| tool.group.as_ref() == Some(name));
            let joining = joining.filter(|tool| tool.standing.is_edit() && !is_listed(&tool.leaf));
            let joining: Vec<_> = joining.map(|tool| tool.leaf.to_string()).collect();
            if joining.is_empty() && !has_lost {
                return None;
            }
            members.extend(joining);
            if was_sorted {
                members.sort();
            }
            let name = name.clone();
            Some(match old {
                Some(_) => GroupEdit::SetMembers { name, members },
                None => {
                    GroupEdit::Add { name, description: Some(describe(server, *tier)), members }
                }
            })
        };
        self.iter().filter_map(edit).collect()
    }
}

impl Deref for TierGroups {
    type Target = [TierGroup];

    fn deref(&self) -> &[TierGroup] {
        &self.0
    }
}

fn describe(server: &str, tier: Tier) -> String {
    format!("Tools of {server}{}", tier_clause(tier))
}

fn tier_clause(tier: Tier) -> &'static str {
    match tier {
        Tier::Read => " that change nothing",
        Tier::WriteSafe => " whose changes are personal and reversible",
        Tier::Write => " whose changes others see",
        Tier::Delete => " whose changes cannot be undone",
    }
}

fn group_name(stem: &str, tier: Tier) -> String {
    match tier {
        Tier::Read => format!("read_{stem}"),
        Tier::WriteSafe => format!("write_{stem}_safe"),
        Tier::Write => format!("write_{stem}"),
        Tier::Delete => format!("write_{stem}_delete"),
    }
}

/// The part of the groups' names that stands for `server`: the one in use, or the first free one.
fn stem(groups: &Groups, server: &str) -> String {
    /// How far to look for a stem in use, since an earlier one may have become free.
    const SEARCHED: usize = 10;
    let template = Toolsets::parse(Source::new("", template::TOOLSETS), Encoding::Utf8).groups;
    let is_fit = |stem: &String| {
        Tier::ALL.into_iter().all(|tier| {
            let name = group_name(stem, tier);
            Tier::of_group(&name) == Some(tier) && template.get(&name).is_none()
        })
    };
    let base = plain(server);
    let stems = || {
        let numbered = (2..).map(|number| format!("{base}_mcp{number}"));
        [base.clone(), format!("{base}_mcp")].into_iter().chain(numbered).filter(is_fit)
    };
    let in_use = stems().take(SEARCHED).find(|stem| Use::of(groups, stem, server) == Use::Ours);
    let free = || stems().find(|stem| Use::of(groups, stem, server) != Use::Theirs);
    in_use
        .or_else(|| former_stem(groups, server))
        .or_else(free)
        .expect("there are more stems than groups")
}

/// After a server is renamed, the groups that were made for it keep their names.
fn former_stem(groups: &Groups, server: &str) -> Option<String> {
    let is_ours =
        |member: &Word| ServerTool::parse(member).is_some_and(|leaf| leaf.server == server);
    groups.assignable().find_map(|group| {
        let (tier, about) = (group.tier()?, group.description.as_deref()?);
        let former = about.strip_prefix("Tools of ")?.strip_suffix(tier_clause(tier))?;
        let stem = plain(former);
        let is_filled = !group.members.is_empty() && group.members.iter().all(is_ours);
        (is_filled && group_name(&stem, tier) == *group.name).then_some(stem)
    })
}

/// `server` in characters that no shell, YAML or host gives a meaning.
fn plain(server: &str) -> String {
    let words = server.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "server".to_owned() } else { words.join("_") }
}

#[derive(PartialEq)]
enum Use {
    Free,
    Ours,
    Theirs,
}

impl Use {
    /// Whose groups these are. They are the server's if they hold more of its tools than of any
    /// servers whose names lead to the same stem.
    fn of(groups: &Groups, stem: &str, server: &str) -> Self {
        let names = Tier::ALL.map(|tier| group_name(stem, tier));
        let tools = names.iter().filter_map(|name| groups.tools_of(name)).flatten();
        let (mut ours, mut rivals, mut others) = (0, 0, 0);
        for tool in tools {
            match tool
                .server_tool()
                .filter(|_| store_catalogue().working(tool).is_none())
                .map(|leaf| leaf.server)
            {
                Some(owner) if owner == server => ours += 1,
                Some(owner) if stem.starts_with(&plain(owner)) => rivals += 1,
                _ => others += 1,
            }
        }
        match (ours, rivals + others) {
            (0, 0) => Self::Free,
            _ if ours > rivals => Self::Ours,
            _ => Self::Theirs,
        }
    }
}
