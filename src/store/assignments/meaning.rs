//! Records as plain values, without their positions in the file.

use std::path::Path;

use super::{Assignment, Target};
use crate::model::{AgentId, Tier, Word};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub address: Address,
    pub id: Option<String>,
    pub host: Option<String>,
    pub lists: Lists,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    File(String),
    Plugin { plugin: String, name: String, marketplace: Option<String> },
}

/// The part of a record that says what its agent gets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lists {
    pub groups: Vec<String>,
    pub except: Vec<String>,
    pub keep: Vec<String>,
    pub unrestricted: bool,
    pub max_tier: Option<Tier>,
    /// See [`Assignment::as_shipped`].
    pub as_shipped: bool,
}

impl Record {
    pub fn agent_id(&self) -> AgentId {
        match (&self.id, &self.address) {
            (Some(id), _) => id.as_str().into(),
            (None, Address::File(path)) => AgentId::of_file(Path::new(path)),
            (None, Address::Plugin { plugin, name, .. }) => AgentId::in_plugin(plugin, name),
        }
    }
}

impl Lists {
    pub fn of(assignment: &Assignment) -> Self {
        Self {
            groups: texts(&assignment.groups),
            except: texts(&assignment.except),
            keep: texts(&assignment.keep),
            unrestricted: assignment.unrestricted,
            max_tier: assignment.max_tier.as_ref().map(|(tier, _)| *tier),
            as_shipped: assignment.as_shipped,
        }
    }

    /// Whether a flat entry can say this.
    pub fn is_flat(&self) -> bool {
        self.except.is_empty()
            && self.keep.is_empty()
            && !self.unrestricted
            && self.max_tier.is_none()
    }
}

/// What a record or a flat entry says, apart from where and how it is written.
#[derive(PartialEq)]
pub(super) struct RecordMeaning {
    pub head: RecordHead,
    pub lists: Lists,
}

#[derive(PartialEq)]
pub(super) enum RecordHead {
    Flat(String),
    Record { address: Address, id: Option<String>, host: Option<String> },
}

impl RecordMeaning {
    pub fn of(agent: &Assignment) -> Self {
        let text = |word: &Option<Word>| word.as_ref().map(Word::to_string);
        let record =
            |address| RecordHead::Record { address, id: text(&agent.id), host: text(&agent.host) };
        let head = match &agent.target {
            Target::Named(name) => RecordHead::Flat(name.to_string()),
            Target::File(path) => record(Address::File(path.to_string())),
            Target::Plugin { plugin, name, marketplace } => record(Address::Plugin {
                plugin: plugin.to_string(),
                name: name.to_string(),
                marketplace: text(marketplace),
            }),
        };
        Self { head, lists: Lists::of(agent) }
    }
}

impl From<Record> for RecordMeaning {
    fn from(Record { address, id, host, lists }: Record) -> Self {
        Self { head: RecordHead::Record { address, id, host }, lists }
    }
}

pub(super) fn texts(words: &[Word]) -> Vec<String> {
    words.iter().map(Word::to_string).collect()
}
