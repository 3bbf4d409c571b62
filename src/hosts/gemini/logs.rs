//! Reads Gemini CLI's chats. A message is written again, under its id, each time that a call advances.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::dirs::user_dir;
use crate::hosts::folder::with_extension;
use crate::machine::Machine;
use crate::machine::read::{self, Limit};
use crate::sessions::event::{Call, Event, Outcome};
use crate::sessions::fault::Fault;
use crate::sessions::json::{Field, Object};
use crate::sessions::lines::Lines;
use crate::sessions::tally::Tally;
use crate::sessions::{Class, Format, RowKeys, Search, Subagents};

const CHATS: &str = "chats";

pub const FORMAT: Format = Format {
    name: "gemini-cli",
    writer: "Gemini CLI",
    detect,
    search,
    read,
    subagents: Some(Subagents { main_of, logs_of }),
    never_shows: &[Class::ToolsOffered, Class::McpStatus],
    has_independent_rows: true,
    has_fixed_types: false,
    shows_builtins: true,
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Row<'a> {
    #[serde(rename = "type")]
    kind: Field<'a>,
    session_id: Field<'a>,
    directories: Field<'a>,
    content: Field<'a>,
    thoughts: Field<'a>,
    tool_calls: Field<'a>,
}

fn detect(row: &RowKeys) -> bool {
    (row.has("sessionId") && row.has("projectHash")) || (row.kind == "gemini" && row.has("id"))
}

/// A subagent's chat is in a folder beside its parent's.
fn search(search: &mut Search, machine: &Machine) {
    for project in search.recent_in(&user_dir(machine).join("tmp")) {
        for parent in search.files_in(&project.join(CHATS), &["jsonl"]) {
            search.files_in(&parent.path(), &["jsonl"]);
        }
    }
}

/// Whether `folder` holds the subagents' chats of `main`, whose name ends with the start of the session's id.
fn belong_together(main: &Path, folder: &Path) -> bool {
    let [main, folder] =
        [main, folder].map(|it| it.file_name().unwrap_or_default().to_string_lossy());
    main.starts_with("session-")
        && folder.get(..8).is_some_and(|id| main.ends_with(&format!("-{id}.jsonl")))
}

fn paths_in(folder: Option<&Path>) -> impl Iterator<Item = PathBuf> {
    let chats = folder.filter(|it| it.ancestors().take(2).any(|it| it.ends_with(CHATS)));
    chats.into_iter().flat_map(read::entries).map(|entry| entry.path())
}

fn main_of(chat: &Path) -> Option<PathBuf> {
    let folder = chat.parent()?;
    paths_in(folder.parent()).find(|main| belong_together(main, folder))
}

fn logs_of(main: &Path) -> Vec<PathBuf> {
    let folder = paths_in(main.parent()).find(|folder| belong_together(main, folder));
    folder.map(|folder| with_extension(&folder, "jsonl")).unwrap_or_default()
}

/// Only the main chat, in the call that started a subagent, tells which agent that was.
fn agent_of(chat: &Path) -> Option<String> {
    let id = chat.file_stem()?.to_str()?;
    let (source, _) = read::text(&main_of(chat)?, Limit::DOCUMENT).ok()?;
    source.text().lines().filter(|row| row.contains(id)).find_map(|row| {
        let Object::<Row>(row) = serde_json::from_str(row).ok()?;
        let mut calls = row.tool_calls.items().into_iter();
        let call = calls.find(|call| call.get("agentId").text().as_deref() == Some(id))?;
        Some(call.get("args").get("agent_name").text()?.into_owned())
    })
}

fn read(lines: &mut Lines, tally: &mut Tally) {
    let agent = agent_of(tally.path);
    if let Some(agent) = &agent {
        tally.record(Event::Agent(agent));
    }
    lines.rows(tally, |row, tally| {
        serde_json::from_str(row).map(|Object(row)| read_row(&row, agent.as_deref(), tally))
    });
}

fn read_row(row: &Row, agent: Option<&str>, tally: &mut Tally) {
    if let Some(id) = row.session_id.text() {
        tally.record(Event::Saw(Class::SessionLifecycle));
        tally.record(Event::Id(&id));
        row.directories.texts().take(1).for_each(|folder| tally.record(Event::Cwd(&folder)));
    }
    match row.kind.text().as_deref() {
        Some("gemini") => reply(row, agent, tally),
        // A refused call stays `scheduled`, and is answered only here.
        Some("user") => responses(row.content, tally),
        None | Some("info" | "warning" | "error") => {}
        Some(_) => tally.fault(Fault::UnknownType),
    }
}

fn reply(row: &Row, agent: Option<&str>, tally: &mut Tally) {
    if row.content.text().is_some_and(|text| !text.is_empty()) {
        tally.record(Event::Saw(Class::FinalResponse));
    }
    if !row.thoughts.items().is_empty() {
        tally.record(Event::Saw(Class::ReasoningSummary));
    }
    for call in row.tool_calls.items() {
        let (id, Some(tool)) = (call.get("id").text(), call.get("name").text()) else { continue };
        tally.record(Event::Call(Call {
            id: id.as_deref(),
            agent,
            tool: &tool,
            ..Call::default()
        }));
        if tool == "invoke_agent" {
            tally.record(Event::Saw(Class::SubagentLifecycle));
        }
        if let Some(id) = id.filter(|_| call.get("status").text().as_deref() == Some("cancelled")) {
            tally.record(Event::Result(&id, Outcome::Denied));
        }
        responses(call.get("result"), tally);
    }
}

fn responses(parts: Field, tally: &mut Tally) {
    for answer in parts.items().into_iter().map(|part| part.get("functionResponse")) {
        let Some(id) = answer.get("id").text() else { continue };
        tally.record(Event::Saw(Class::ToolResultPayload));
        tally.record(Event::Result(
            &id,
            outcome(answer.get("response").get("error").text().as_deref()),
        ));
    }
}

/// Matches only the start of the error, since a tool's own output can quote anything.
fn outcome(error: Option<&str>) -> Outcome {
    match error {
        None => Outcome::Succeeded,
        Some(error) if error.starts_with("Unauthorized tool call") => Outcome::Unavailable,
        Some(error) if error.starts_with("Tool \"") && error.contains("\" not found") => {
            Outcome::Unavailable
        }
        Some(error) if error.starts_with("Tool execution denied") => Outcome::Denied,
        Some(_) => Outcome::Failed,
    }
}
