//! The tools of a server's list that VS Code leaves out.

use std::collections::HashMap;

use super::runtime::{LONGEST_NAME, stem_of};
use super::spelling::plain;
use crate::hosts::access::Dropped;
use crate::hosts::servers::schema::{Draft, invalid_keyword};
use crate::model::{Roster, RosterTool};

pub fn dropped(roster: &Roster) -> Dropped {
    let fault = |tool: &RosterTool| match invalid_keyword(&tool.input_schema, Draft::Seven) {
        Some(keyword) => Some(format!("`{keyword}` in its input schema is invalid")),
        None => {
            tool.app_only.then(|| "the server means it for its user interface alone".to_owned())
        }
    };
    let mut dropped: Dropped =
        roster.tools.iter().filter_map(|tool| Some((tool.name.clone(), fault(tool)?))).collect();
    let mut tools: Vec<_> =
        roster.tools.iter().filter(|it| !dropped.contains_key(&it.name)).collect();
    tools.sort_by_cached_key(|tool| collation(&plain(&tool.name)));
    if let Some((earlier, later)) = first_clash(roster, &tools) {
        let cause = format!(
            "`{}` and `{}` get one id, which stops it from taking more tools",
            tools[earlier].name, tools[later].name
        );
        let lost = std::iter::once(&tools[earlier]).chain(&tools[later + 1..]);
        // A list cannot tell two tools apart that it spells alike.
        let lost = lost.filter(|tool| plain(&tool.name) != plain(&tools[later].name));
        dropped.extend(lost.map(|tool| (tool.name.clone(), cause.clone())));
    }
    dropped
}

/// The places of the first two tools that differ and get the same id.
fn first_clash(roster: &Roster, tools: &[&RosterTool]) -> Option<(usize, usize)> {
    let prefix = format!("mcp_{}_", stem_of(roster.title.as_ref().unwrap_or(&roster.server)));
    let mut seen: HashMap<String, usize> = HashMap::new();
    tools.iter().enumerate().find_map(|(at, tool)| {
        let mut id = format!("{prefix}{}", plain(&tool.name));
        id.truncate(LONGEST_NAME);
        let earlier = seen.insert(id, at)?;
        let looks = |it: &RosterTool| {
            (plain(&it.name).into_owned(), it.description.clone(), it.input_schema.clone())
        };
        (looks(tools[earlier]) != looks(tool)).then_some((earlier, at))
    })
}

/// The order of `localeCompare`: `_`, `-`, digits, then letters, with lower case first among equals.
fn collation(name: &str) -> (Vec<u8>, Vec<bool>) {
    let primary = |byte: u8| if byte == b'_' { 0 } else { byte.to_ascii_lowercase() };
    (name.bytes().map(primary).collect(), name.bytes().map(|it| it.is_ascii_uppercase()).collect())
}
