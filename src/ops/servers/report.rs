//! What was found out about one server, and what is done about it.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::PathBuf;

use super::{Sorting, Standing};
use crate::mcp::renames::{Changed, RenameKind};
use crate::model::{AgentId, Leaf, LeafSet, Roster, RosterTool, State, Tier, ToolId, words};

pub struct ServerReport {
    /// As the live tools spell it, if there are any.
    pub name: String,
    pub state: State,
    pub new: LeafSet,
    pub gone: LeafSet,
    pub renames: Vec<Succession>,
    /// Every tool that the store knows and the server lacks, with or without a successor.
    pub missing: Vec<Missing>,
    pub changed: Vec<ChangedTool>,
    pub mentions: Vec<StaleMention>,
    /// Whether the store names a tool of this server or has its roster.
    pub in_store: bool,
    /// No roster of it was recorded before.
    pub is_first: bool,
    /// How many tools it lists.
    pub listed: usize,
    pub sorting: Option<Sorting>,
    /// Each listed tool as it was recorded, under this name or one whose rename is followed.
    pub(super) earlier: HashMap<Leaf, RosterTool>,
    pub(super) to_record: Option<Roster>,
}

pub struct Missing {
    pub leaf: Leaf,
    /// As it was recorded.
    pub description: String,
    /// Whether the store or an agent's file has it.
    pub in_use: bool,
    /// What it may have become, likeliest first.
    pub candidates: Vec<Candidate>,
    /// This change takes it out of the store and the files.
    pub is_dropped: bool,
}

pub struct Candidate {
    pub leaf: Leaf,
    pub description: String,
    pub rise: Option<Rise>,
}

/// From the tier that was given to a higher one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rise {
    pub old: Tier,
    pub new: Tier,
}

/// A tool that was renamed, or merged into another.
pub struct Succession {
    pub from: Leaf,
    pub to: Leaf,
    pub kind: RenameKind,
    pub sure: bool,
    pub rise: Option<Rise>,
    /// Why it is not followed, unless it is.
    pub obstacle: Option<Obstacle>,
    /// Whether the store or an agent's file has the old name.
    pub in_use: bool,
}

#[derive(PartialEq, Eq)]
pub enum Obstacle {
    Merge,
    Unsure,
    Pasted,
    HigherTier(Rise),
    Existed,
    Denied(AgentId),
    /// Nothing speaks against it, but it was not asked for.
    Unasked,
}

/// A tool that is not as it was recorded.
pub struct ChangedTool {
    pub tool: Leaf,
    pub parts: Vec<Changed>,
    pub rise: Option<Rise>,
    pub holders: Vec<AgentId>,
}

pub struct StaleMention {
    pub agent: AgentId,
    pub path: PathBuf,
    pub line: usize,
    pub mention: ToolId,
    pub successor: Option<Leaf>,
}

impl ServerReport {
    /// A report with no differences, as for a server that was not listed.
    pub(super) fn blank(name: &str, state: State) -> Self {
        Self {
            name: name.to_owned(),
            state,
            new: LeafSet::default(),
            gone: LeafSet::default(),
            renames: Vec::new(),
            missing: Vec::new(),
            changed: Vec::new(),
            mentions: Vec::new(),
            in_store: true,
            is_first: false,
            listed: 0,
            sorting: None,
            earlier: HashMap::new(),
            to_record: None,
        }
    }

    /// Merges in the other store's report on the same server.
    pub(super) fn absorb(&mut self, other: Self) {
        if other.in_store {
            let known_there = self.new.without(&other.new);
            self.new = if self.in_store { self.new.without(&known_there) } else { other.new };
        }
        self.in_store |= other.in_store;
        self.gone = self.gone.with(&other.gone);
        for rename in other.renames {
            match self.renames.iter_mut().find(|it| it.from == rename.from) {
                Some(same) if rename.in_use && (rename.obstacle.is_some() || !same.in_use) => {
                    *same = rename
                }
                Some(_) => {}
                None => self.renames.push(rename),
            }
        }
        for missing in other.missing {
            match self.missing.iter_mut().find(|it| it.leaf == missing.leaf) {
                Some(same) => same.in_use |= missing.in_use,
                None => self.missing.push(missing),
            }
        }
        self.sorting = self.sorting.take().or(other.sorting);
        for altered in other.changed {
            match self.changed.iter_mut().find(|it| it.tool == altered.tool) {
                Some(same) => same.holders.extend(altered.holders),
                None => self.changed.push(altered),
            }
        }
        for mention in other.mentions {
            let is_same =
                |it: &StaleMention| (&it.path, &it.mention) == (&mention.path, &mention.mention);
            if !self.mentions.iter().any(is_same) {
                self.mentions.push(mention);
            }
        }
    }

    pub fn followed(&self) -> impl DoubleEndedIterator<Item = &Succession> {
        self.renames.iter().filter(|it| it.obstacle.is_none())
    }

    /// The renames and merges that need the user's decision.
    pub fn waiting(&self) -> impl Iterator<Item = &Succession> {
        self.renames.iter().filter(|it| it.obstacle.is_some() && it.in_use)
    }

    /// The waiting renames that would not get round an agent's deny list.
    pub fn followable(&self) -> impl Iterator<Item = &Succession> {
        self.waiting().filter(|it| !matches!(it.obstacle, Some(Obstacle::Denied(_))))
    }

    pub fn dropped(&self) -> impl Iterator<Item = &Leaf> {
        self.missing.iter().filter(|it| it.is_dropped).map(|it| &it.leaf)
    }

    /// The missing tools that stay in use after this change.
    pub fn unsettled(&self) -> impl Iterator<Item = &Missing> {
        let is_followed = |leaf| self.succession_of(leaf).is_some_and(|it| it.obstacle.is_none());
        self.missing.iter().filter(move |it| it.in_use && !it.is_dropped && !is_followed(&it.leaf))
    }

    /// The tools in a group that is too low for them, each with the tier that it seems to have.
    pub fn too_low(&self) -> BTreeMap<&Leaf, Tier> {
        let risen = self.changed.iter().filter_map(|it| Some((&it.tool, it.rise?.new)));
        let placed = self.sorting.iter().flat_map(|sorting| &sorting.tools);
        placed.filter_map(|it| Some((&it.leaf, it.higher_tier()?))).chain(risen).collect()
    }

    pub fn succession_of(&self, leaf: &Leaf) -> Option<&Succession> {
        self.renames.iter().find(|it| it.from == *leaf)
    }

    /// Whether anything is left for the user to decide.
    pub fn has_questions(&self) -> bool {
        let mut tools = self.sorting.iter().flat_map(|sorting| &sorting.tools);
        self.unsettled().next().is_some()
            || !self.too_low().is_empty()
            || tools.any(|it| {
                matches!(it.standing, Standing::Added | Standing::HeldBack | Standing::Unsorted)
            })
    }

    pub fn was_listed(&self) -> bool {
        self.state == State::Available
    }

    pub fn differs(&self) -> bool {
        !(self.new.is_empty()
            && self.gone.is_empty()
            && self.missing.is_empty()
            && self.changed.is_empty()
            && self.mentions.is_empty())
    }
}

impl fmt::Display for Rise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "its tier would rise from {} to {}", self.old, self.new)
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Merge => write!(f, "the merged tool may do more than this one did"),
            Self::Unsure => write!(f, "the match is not sure"),
            Self::Pasted => write!(f, "pasted text shows only names"),
            Self::HigherTier(rise) => write!(f, "{rise}"),
            Self::Unasked => write!(f, "you have not asked for it"),
            Self::Existed => write!(f, "the store already knew the new name as another tool"),
            Self::Denied(agent) => {
                write!(f, "`{agent}` is denied only the old name; deny it the new one too")
            }
        }
    }
}

impl fmt::Display for ChangedTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.parts.iter().map(|part| part.name());
        write!(f, "changed its {}", words::join(parts))?;
        if let Some(Rise { old: given, new: now }) = self.rise {
            write!(f, "; it was given tier {given} and would now be {now}")?;
        }
        match &self.holders[..] {
            [] => write!(f, "; no agent holds it"),
            holders => write!(f, "; held by {}", words::some_of(holders, 12)),
        }
    }
}
