//! VS Code's chats: one JSON document, as saved or exported, or a log of mutations.
//!
//! Both are only meaningful from their start. A bounded read therefore gives the chat as it stood
//! at that point of the log, and whatever it did not meet is unknown.

mod replay;
mod slot;
mod state;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};

use foldhash::HashMap;
use serde::de::DeserializeSeed;

use super::installs::profiles;
use super::runtime::LONGEST_STEM;
use crate::machine::Machine;
use crate::sessions::Class;
use crate::sessions::event::{Call, Event, Outcome};
use crate::sessions::fault::Fault;
use crate::sessions::lines::Lines;
use crate::sessions::tally::Tally;
use crate::sessions::{Format, RowKeys, Search};
use replay::OneLine;
use slot::Fill;
use state::{Chat, Invocation, Request};

pub const FORMAT: Format = Format {
    name: "vscode",
    writer: "VS Code",
    detect,
    search,
    read,
    subagents: None,
    never_shows: &[Class::McpStatus, Class::ToolsOffered, Class::RawReasoning],
    has_independent_rows: false,
    has_fixed_types: true,
    // It logs some built-ins under other names, and others not at all.
    shows_builtins: false,
};

fn detect(row: &RowKeys) -> bool {
    let is_chat =
        ["requests", "responderUsername", "requesterUsername"].iter().any(|it| row.has(it));
    let is_edit = row.has("kind") && (row.has("v") || row.has("k"));
    row.kind.is_empty() && (is_chat || is_edit)
}

fn search(search: &mut Search, machine: &Machine) {
    for profile in profiles(machine) {
        let mut folders = vec![profile.join("globalStorage/emptyWindowChatSessions")];
        for workspace in search.recent_in(&profile.join("workspaceStorage")) {
            folders.push(workspace.join("chatSessions"));
            folders.push(workspace.join("GitHub.copilot-chat/transcripts"));
        }
        for folder in folders {
            search.files_in(&folder, &["json", "jsonl"]);
        }
    }
}

fn read(lines: &mut Lines, tally: &mut Tally) {
    let mut chat = Chat::default();
    let text = lines.stream();
    if !text.fill_buf().is_ok_and(is_mutation_log) {
        read_document(text, &mut chat, tally);
    } else if replay::replay(text, &mut chat, tally).is_err() {
        tally.fault_on(None, Fault::Damaged);
    }
    if let Some(id) = &chat.id {
        tally.record(Event::Id(id));
    }
    let mut report = Report { tally, calls: 0, servers: servers_by_prefix(&chat) };
    for (index, request) in chat.requests.iter().enumerate() {
        if request.is_pending() && index + 1 < chat.requests.len() {
            report.tally.fault_on(Some(request.progress.line), Fault::UnclosedTurn);
        }
        report.request(request);
    }
}

/// Whether some line opens as a mutation does. The first need not.
fn is_mutation_log(head: &[u8]) -> bool {
    const KEYS: [&[u8]; 4] = [b"\"kind\"", b"\"k\"", b"\"v\"", b"\"i\""];
    let mut rows = head.split(|&byte| byte == b'\n').filter_map(|line| line.strip_prefix(b"{"));
    rows.any(|row| KEYS.iter().any(|key| row.trim_ascii_start().starts_with(key)))
}

/// Reads a chat that is one JSON document. What was read before a fault stays in `chat`.
fn read_document(text: &mut impl BufRead, chat: &mut Chat, tally: &mut Tally) {
    let line = Cell::new(1);
    let text = Numbered { text: OneLine { text, has_newline: false }, line: &line };
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(text));
    let filled = Fill { slot: chat, line: &line }.deserialize(&mut json);
    if let Err(error) = filled.and_then(|()| json.end()) {
        let fault = if error.is_syntax() { Fault::UnparsableLine } else { Fault::Damaged };
        tally.fault_on(Some(line.get()), fault);
    }
}

/// Hands out a line at a time, so that `line` is the one that the parser is on.
struct Numbered<'a, R> {
    text: OneLine<'a, R>,
    line: &'a Cell<usize>,
}

impl<R: BufRead> Read for Numbered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_next = std::mem::take(&mut self.text.has_newline);
        let length = self.text.read(buffer)?;
        self.line.update(|line| line + usize::from(is_next && length > 0));
        Ok(length)
    }
}

struct Report<'a, 't> {
    tally: &'a mut Tally<'t>,
    calls: u64,
    servers: HashMap<&'a str, Option<&'a str>>,
}

impl<'a> Report<'a, '_> {
    fn request(&mut self, request: &Request) {
        let agent = request.custom_agent();
        let invocations = || request.invocations().map(|placed| &placed.value);
        let subagents = invocations().filter(|call| call.id.is_some());
        let subagents: HashMap<_, _> = subagents
            .filter_map(|call| Some((call.id, call.specifics.agent.as_deref()?)))
            .collect();
        let started = invocations().filter_map(|call| call.specifics.agent.as_deref());
        for name in agent.into_iter().chain(started) {
            self.tally.record(Event::Agent(name));
        }
        for placed in request.invocations() {
            let made = &placed.value;
            let is_own = !made.parent.is_some() || made.parent == made.id;
            let agent = if is_own { agent } else { subagents.get(&made.parent).copied() };
            let tool = made.tool.as_deref().unwrap_or_default();
            let mcp = made.server().map(|server| (server, name_on_server(tool, made)));
            self.call(Call { agent, tool, mcp, ..Call::default() }, outcome(made), placed.line);
        }
        for (tool, line) in request.refusals() {
            let mcp = self.served_by(tool);
            self.call(Call { agent, tool, mcp, ..Call::default() }, Outcome::Unavailable, line);
        }
        for class in classes(request) {
            self.tally.record(Event::Saw(class));
        }
    }

    /// A refusal does not name its server, but another call with the same prefix may.
    fn served_by<'n>(&self, tool: &'n str) -> Option<(&'a str, &'n str)> {
        let mut splits = tool.rmatch_indices('_').map(|(at, _)| tool.split_at(at + 1));
        splits.find_map(|(prefix, name)| Some(((*self.servers.get(prefix)?)?, name)))
    }

    /// A call and its result are one record here, so any id that is new pairs them.
    fn call(&mut self, call: Call, outcome: Outcome, line: usize) {
        self.calls += 1;
        let id = self.calls.to_string();
        self.tally.line = Some(line);
        self.tally.record(Event::Call(Call { id: Some(&id), ..call }));
        self.tally.record(Event::Result(&id, outcome));
    }
}

/// `None` for a prefix that several servers have had.
fn servers_by_prefix(chat: &Chat) -> HashMap<&str, Option<&str>> {
    let mut servers = HashMap::default();
    for call in chat.requests.iter().flat_map(Request::invocations).map(|placed| &placed.value) {
        let (Some(tool), Some(server)) = (call.tool.as_deref(), call.server()) else { continue };
        let prefix = tool.strip_suffix(name_on_server(tool, call)).unwrap_or_default();
        servers.entry(prefix).or_insert(Some(server)).take_if(|known| *known != server);
    }
    servers
}

fn outcome(call: &Invocation) -> Outcome {
    if call.is_denied() {
        Outcome::Denied
    } else if call.details.error == Some(1) {
        Outcome::Failed
    } else {
        Outcome::Succeeded
    }
}

fn classes(request: &Request) -> impl Iterator<Item = Class> {
    let any = |test: fn(&Invocation) -> bool| request.invocations().any(|it| test(&it.value));
    [
        (Class::AgentIdentity, request.mode.line > 0),
        (Class::SessionLifecycle, request.progress.line > 0),
        (Class::ToolResultPayload, request.has_results() || any(|call| call.details.is_present)),
        (Class::ProcessResult, any(|call| call.specifics.command.exit_code.is_some())),
        (Class::SubagentLifecycle, any(Invocation::starts_subagent)),
        (Class::FinalResponse, request.parts.iter().any(|part| part.is_reply())),
        (Class::ReasoningSummary, request.parts.iter().any(|part| part.is_reasoning())),
    ]
    .into_iter()
    .filter_map(|(class, is_shown)| is_shown.then_some(class))
}

/// The last part of `mcp_<prefix>_<tool>`. The prefix is the start of the server's title or key,
/// which may hold underscores itself, and then perhaps a number.
fn name_on_server<'a>(tool: &'a str, call: &Invocation) -> &'a str {
    let Some(rest) = tool.strip_prefix("mcp_") else { return tool };
    let after = |label: &smol_str::SmolStr| {
        let label = label.to_lowercase();
        let words = label.split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c));
        let mut prefix = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        prefix.truncate(LONGEST_STEM);
        rest.strip_prefix(&prefix)
    };
    let labels = call.source.title.iter().chain(&call.source.label);
    let rest = labels.filter_map(after).next().unwrap_or(rest);
    rest.split_once('_').map_or(rest, |(_, name)| name)
}
