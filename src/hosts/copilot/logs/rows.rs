//! The parts of Copilot CLI's rows that are read.

use std::borrow::Cow;

use serde::Deserialize;

use crate::sessions::ids::Id;
use crate::sessions::json::{Field, Object};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Row<'a> {
    #[serde(rename = "type")]
    pub kind: Field<'a>,
    pub id: Field<'a>,
    pub parent_id: Field<'a>,
    pub agent_id: Field<'a>,
    pub data: Object<Data<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Data<'a> {
    pub session_id: Field<'a>,
    pub context: Field<'a>,
    pub agent_name: Field<'a>,
    pub tools: Field<'a>,
    pub tool_names: Field<'a>,
    pub tool_requests: Field<'a>,
    pub tool_call_id: Field<'a>,
    pub parent_tool_call_id: Field<'a>,
    pub tool_name: Field<'a>,
    pub mcp_server_name: Field<'a>,
    pub mcp_config_server_name: Field<'a>,
    pub mcp_tool_name: Field<'a>,
    pub success: Field<'a>,
    pub result: Field<'a>,
    pub error: Field<'a>,
    pub shell_execution: Field<'a>,
    pub message: Field<'a>,
    pub content: Field<'a>,
    pub reasoning_text: Field<'a>,
    pub reasoning_opaque: Field<'a>,
    pub encrypted_content: Field<'a>,
}

impl<'a> Row<'a> {
    pub fn thread(&self) -> Option<Cow<'a, str>> {
        self.agent_id.text().or_else(|| self.data.0.parent_tool_call_id.text())
    }

    /// What the rows of the subagent that this row starts or ends may be marked with.
    pub fn subagent_ids(&self) -> impl Iterator<Item = Id> {
        [self.agent_id, self.data.0.tool_call_id].into_iter().filter_map(Field::id)
    }

    pub fn thread_id(&self) -> Option<Id> {
        self.thread().as_deref().map(Id::of)
    }
}
