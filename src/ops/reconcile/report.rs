//! What `reconcile` found out about one server.

use std::fmt;
use std::path::PathBuf;

use crate::fleet::{Command, Context};
use crate::mcp::renames::{Changed, RenameKind};
use crate::model::{AgentId, Leaf, LeafSet, Roster, State, Tier, ToolId, words};

pub struct ServerReport {
    /// As the live tools spell it, if there are any.
    pub name: String,
    pub state: State,
    pub new: LeafSet,
    pub gone: LeafSet,
    pub renames: Vec<Succession>,
    pub changed: Vec<Altered>,
    pub mentions: Vec<StaleMention>,
    /// Whether the store names a tool of this server or has its roster.
    pub in_store: bool,
    pub(super) to_record: Option<Roster>,
}

/// A tool that lives on under another name.
pub struct Succession {
    pub from: Leaf,
    pub to: Leaf,
    pub kind: RenameKind,
    pub sure: bool,
    /// Why it is not followed, unless it is.
    pub hold: Option<Hold>,
    /// Whether the store or an agent's file has the old name.
    pub in_use: bool,
}

#[derive(PartialEq, Eq)]
pub enum Hold {
    Merge,
    Unsure,
    Pasted,
    HigherTier { old: Tier, new: Tier },
    Existed,
    Denied(AgentId),
}

/// A tool that is not as it was recorded.
pub struct Altered {
    pub tool: Leaf,
    pub parts: Vec<Changed>,
    /// The tier that it was given, and the higher one that it would get now.
    pub rise: Option<(Tier, Tier)>,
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
    /// With no differences: silence about a whole server says nothing about its tools.
    pub(super) fn blank(name: &str, state: State) -> Self {
        Self {
            name: name.to_owned(),
            state,
            new: LeafSet::default(),
            gone: LeafSet::default(),
            renames: Vec::new(),
            changed: Vec::new(),
            mentions: Vec::new(),
            in_store: true,
            to_record: None,
        }
    }

    /// Adds what the other store has to say of the same server.
    pub(super) fn absorb(&mut self, other: Self) {
        if other.in_store {
            let known_there = self.new.without(&other.new);
            self.new = if self.in_store { self.new.without(&known_there) } else { other.new };
        }
        self.in_store |= other.in_store;
        self.gone = self.gone.with(&other.gone);
        for rename in other.renames {
            match self.renames.iter_mut().find(|it| it.from == rename.from) {
                Some(same) if rename.in_use && (rename.hold.is_some() || !same.in_use) => {
                    *same = rename
                }
                Some(_) => {}
                None => self.renames.push(rename),
            }
        }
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

    pub fn was_listed(&self) -> bool {
        self.state == State::Available
    }

    pub fn differs(&self) -> bool {
        !(self.new.is_empty()
            && self.gone.is_empty()
            && self.renames.is_empty()
            && self.changed.is_empty()
            && self.mentions.is_empty())
    }
}

impl Succession {
    /// What follows it, where that takes the user's word.
    pub fn command(&self, context: &Context) -> Option<Command> {
        let rename = context.command("rename", [&self.from, &self.to]);
        // After a preview, the recorded roster still lacks the new name.
        let rename = if context.prober.is_some() { rename.flag("--live") } else { rename };
        (self.hold.is_some() && self.in_use).then(|| rename.write())
    }
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Merge => write!(f, "the merged tool may do more than this one did"),
            Self::Unsure => write!(f, "the match is not sure"),
            Self::Pasted => write!(f, "pasted text shows only names"),
            Self::HigherTier { old, new } => write!(f, "its tier would rise from {old} to {new}"),
            Self::Existed => write!(f, "the store already knew the new name as another tool"),
            Self::Denied(agent) => {
                write!(f, "`{agent}` is denied only the old name")
            }
        }
    }
}

impl fmt::Display for Altered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.parts.iter().map(|part| match part {
            Changed::Annotations => "annotations",
            Changed::Description => "description",
            Changed::Schema => "schema",
        });
        write!(f, "changed its {}", words::join(parts))?;
        if let Some((given, now)) = self.rise {
            write!(f, "; it was given tier {given} and would now be {now}")?;
        }
        match &self.holders[..] {
            [] => write!(f, "; no agent holds it"),
            holders => write!(f, "; held by {}", words::some_of(holders, 12)),
        }
    }
}
