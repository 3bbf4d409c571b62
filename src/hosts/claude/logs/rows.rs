//! The parts of Claude Code's rows that are read.

use std::borrow::Cow;

use serde::Deserialize;

use crate::sessions::event::Outcome;
use crate::sessions::json::{Field, List, Object};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Row<'a> {
    #[serde(rename = "type")]
    pub kind: Field<'a>,
    pub subtype: Field<'a>,
    pub uuid: Field<'a>,
    pub parent_uuid: Field<'a>,
    pub logical_parent_uuid: Field<'a>,
    pub session_id: Field<'a>,
    pub cwd: Field<'a>,
    pub is_sidechain: Field<'a>,
    pub is_meta: Field<'a>,
    pub agent_id: Field<'a>,
    pub attribution_agent: Field<'a>,
    pub agent_setting: Field<'a>,
    pub tool_denial_kind: Field<'a>,
    pub tool_use_result: Field<'a>,
    pub attachment: Field<'a>,
    pub message: Object<Message<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Message<'a> {
    pub id: Field<'a>,
    content: List<Object<Block<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Block<'a> {
    #[serde(rename = "type")]
    pub kind: Field<'a>,
    pub id: Field<'a>,
    pub name: Field<'a>,
    pub input: Field<'a>,
    pub tool_use_id: Field<'a>,
    pub is_error: Field<'a>,
    pub content: Field<'a>,
    pub thinking: Field<'a>,
}

impl<'a> Row<'a> {
    pub fn blocks(&self) -> impl Iterator<Item = &Block<'a>> {
        self.message.0.content.0.iter().map(|block| &block.0)
    }
}

impl<'a> Block<'a> {
    /// The text of a result that is an error.
    pub fn error(&self) -> Option<Cow<'a, str>> {
        let in_blocks =
            || self.content.items().into_iter().find_map(|part| part.get("text").text());
        let text = || self.content.text().or_else(in_blocks).unwrap_or_default();
        (self.is_error.flag() == Some(true)).then(text)
    }
}

/// Matches only the start of `error`, since a tool's own output can quote anything.
pub fn outcome_of(error: &str) -> Outcome {
    let error = error.trim_start().trim_start_matches("<tool_use_error>");
    let error = error.trim_start_matches("Error: ");
    let is_denied = error.starts_with("The user doesn't want to ")
        || error.starts_with("Claude requested permissions to ")
        || (error.starts_with("Permission ") && error.contains(" has been denied"));
    if error.starts_with("No such tool available") {
        Outcome::Unavailable
    } else if is_denied {
        Outcome::Denied
    } else {
        Outcome::Failed
    }
}
