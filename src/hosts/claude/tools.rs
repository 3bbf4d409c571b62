//! The tools of a server's list that Claude Code leaves out.

use super::Claude;
use crate::hosts::access::Dropped;
use crate::hosts::servers::schema::{Draft, invalid_keyword};
use crate::hosts::{Server, Spelling};
use crate::model::{Roster, RosterTool};

const LONGEST_NAME: usize = 128;
const LONGEST_PARAMETER: usize = 64;

pub fn dropped(server: &Server, roster: &Roster) -> Dropped {
    let server = server.server_name();
    let fault = |tool: &RosterTool| {
        if tool.app_only {
            Some("the server means it for its user interface alone".to_owned())
        } else if Claude.full_name(&server, tool.own_name()).len() > LONGEST_NAME {
            Some(format!("its full name has more than {LONGEST_NAME} characters"))
        } else if tool.input_schema.is_null() && roster.source.is_none() {
            // A saved list may hold names alone.
            None
        } else {
            schema_fault(&tool.input_schema)
        }
    };
    roster.tools.iter().filter_map(|tool| Some((tool.name.clone(), fault(tool)?))).collect()
}

fn schema_fault(schema: &serde_json::Value) -> Option<String> {
    if schema["type"] != "object" {
        return Some("its input schema lacks `\"type\": \"object\"`".to_owned());
    }
    let is_plain = |name: &&String| {
        (1..=LONGEST_PARAMETER).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
    };
    if let Some(name) =
        schema["properties"].as_object().and_then(|it| it.keys().find(|it| !is_plain(it)))
    {
        return Some(format!("`{name}` cannot be the name of a parameter"));
    }
    let is_checked = !schema["$schema"].as_str().is_some_and(|url| url.contains("draft-07"));
    let keyword = invalid_keyword(schema, Draft::Of2020).filter(|_| is_checked)?;
    Some(format!("`{keyword}` in its input schema is invalid"))
}
