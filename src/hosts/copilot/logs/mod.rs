//! Reads Copilot CLI's event logs, and VS Code's transcripts, which have the same rows.

mod rows;

use foldhash::HashMap;

use super::locations::home;
use crate::machine::Machine;
use crate::sessions::chain::Chain;
use crate::sessions::event::{Call, Event, Outcome};
use crate::sessions::fault::Fault;
use crate::sessions::ids::{Id, Ids};
use crate::sessions::json::{Field, Object};
use crate::sessions::lines::Lines;
use crate::sessions::tally::Tally;
use crate::sessions::{Class, ServerStatus};
use crate::sessions::{Format, RowKeys, Search};
use rows::{Data, Row};

/// VS Code's transcripts have this format too.
pub const FORMAT: Format = Format {
    name: "copilot-cli",
    writer: "Copilot CLI",
    detect,
    search,
    read,
    subagents: None,
    never_shows: &[],
    has_independent_rows: true,
    has_fixed_types: false,
    shows_builtins: true,
};

fn detect(row: &RowKeys) -> bool {
    knows(&row.kind) && row.has("data")
}

fn search(search: &mut Search, machine: &Machine) {
    let sessions = search.files_in(&home(machine).join("session-state"), &["jsonl"]);
    search.named_by_folder(sessions, &["events.jsonl"]);
}

/// How many subagents, open turns and requested calls are followed at once.
const MOST: usize = 2000;

fn read(lines: &mut Lines, tally: &mut Tally) {
    let mut reader = Reader::default();
    lines.rows(tally, |row, tally| {
        serde_json::from_str(row).map(|Object(row)| reader.row(&row, tally))
    });
    reader.chain.finish(tally);
}

/// Whether Copilot CLI is known to write events of this type's family.
fn knows(kind: &str) -> bool {
    const FAMILIES: &str = "assistant tool session user system subagent permission hook abort \
        skill tool_search external_tool user_input elicitation sampling command commands mcp \
        model capabilities pending_messages exit_plan_mode auto_mode_switch";
    let family = kind.split_once('.').map_or(kind, |(family, _)| family);
    (family != kind || kind == "abort") && FAMILIES.split(' ').any(|known| known == family)
}

#[derive(Default)]
struct Reader {
    chain: Chain,
    /// The agent of each thread.
    agents: HashMap<Option<Id>, String>,
    running_subagents: usize,
    /// The line on which each thread's open turn began.
    turns: HashMap<Option<Id>, Option<usize>>,
    /// The tools of calls that the model asked for and that have not started.
    requested: HashMap<Id, String>,
    /// Commands that the user ran, which count as no agent's calls.
    by_user: Ids,
}

impl Reader {
    fn row(&mut self, row: &Row, tally: &mut Tally) {
        if let Some(parent) = row.parent_id.id() {
            self.chain.link(parent, Fault::BrokenChain, tally);
        }
        let kind = row.kind.text().unwrap_or_default();
        if row.id.id().is_none_or(|id| self.chain.add(id, tally)) {
            self.follow_turns(&kind, row, tally);
        }
        let data = &row.data.0;
        match &*kind {
            "session.start" | "session.resume" => start(data, tally),
            "session.info" | "session.warning" | "session.error" => notice(data, tally),
            "subagent.selected" | "subagent.started" => self.name_agent(&kind, row, tally),
            "subagent.deselected" => drop(self.agents.remove(&row.thread_id())),
            "assistant.message" => self.reply(data, tally),
            "assistant.reasoning" => tally.record(Event::Saw(Class::ReasoningSummary)),
            "tool.user_requested" => drop(data.tool_call_id.id().map(|id| self.by_user.insert(id))),
            "tool.execution_start" => match data.tool_name.text() {
                Some(tool) => self.call(row, &tool, tally),
                None => tally.fault(Fault::UnknownType),
            },
            "tool.execution_complete" => self.complete(row, tally),
            "permission.completed" if is_denial(data.result.get("kind")) => {
                self.answer(row, Outcome::Denied, tally);
            }
            "tool_search.activated" => {
                data.tool_names.texts().for_each(|tool| tally.record(Event::Offered(&tool)));
            }
            _ if knows(&kind) => {}
            _ => tally.fault(Fault::UnknownType),
        }
    }

    /// Pairs turns in order, since their ids are reused.
    fn follow_turns(&mut self, kind: &str, row: &Row, tally: &mut Tally) {
        match kind {
            "subagent.started" => self.running_subagents += 1,
            "subagent.completed" | "subagent.failed" => {
                self.running_subagents = self.running_subagents.saturating_sub(1);
                for thread in row.subagent_ids() {
                    self.turns.remove(&Some(thread));
                }
            }
            "session.resume" => self.running_subagents = 0,
            "abort" => self.turns.clear(),
            "assistant.turn_end" | "session.error" => drop(self.turns.remove(&row.thread_id())),
            // Older logs do not say whose turn it is while a subagent runs.
            "assistant.turn_start" if row.thread().is_some() || self.running_subagents == 0 => {
                tally.record(Event::Saw(Class::SessionLifecycle));
                tally.record(Event::MovedOn(row.thread().as_deref()));
                if let Some(line) = insert_bounded(&mut self.turns, row.thread_id(), tally.line) {
                    tally.fault_on(line, Fault::UnclosedTurn);
                }
            }
            _ => {}
        }
    }

    fn name_agent(&mut self, kind: &str, row: &Row, tally: &mut Tally) {
        let data = &row.data.0;
        let Some(agent) = data.agent_name.name() else { return };
        tally.record(Event::Agent(&agent));
        if kind == "subagent.selected" {
            // The list is as the agent declares it, so no tool in it is proven to be on offer.
            if data.tools.is_present() {
                tally.record(Event::Saw(Class::ToolsOffered));
            }
            insert_bounded(&mut self.agents, row.thread_id(), agent);
        } else {
            tally.record(Event::Saw(Class::SubagentLifecycle));
            for thread in row.subagent_ids() {
                insert_bounded(&mut self.agents, Some(thread), agent.clone());
            }
        }
    }

    fn reply(&mut self, data: &Data, tally: &mut Tally) {
        for (field, event) in [
            (data.content, Event::Saw(Class::FinalResponse)),
            (data.reasoning_text, Event::Saw(Class::ReasoningSummary)),
            (data.reasoning_opaque, Event::Withheld(Class::RawReasoning)),
            (data.encrypted_content, Event::Withheld(Class::RawReasoning)),
        ] {
            if field.is_present() {
                tally.record(event);
            }
        }
        for request in data.tool_requests.items() {
            if let (Some(id), Some(tool)) =
                (request.get("toolCallId").id(), request.get("name").name())
            {
                insert_bounded(&mut self.requested, id, tool);
            }
        }
    }

    fn call(&mut self, row: &Row, tool: &str, tally: &mut Tally) {
        let data = &row.data.0;
        if let Some(id) = data.tool_call_id.id() {
            self.requested.remove(&id);
        }
        let server = data.mcp_config_server_name.text().or_else(|| data.mcp_server_name.text());
        tally.record(Event::Call(Call {
            id: data.tool_call_id.text().as_deref(),
            thread: row.thread().as_deref(),
            agent: self.agents.get(&row.thread_id()).map(String::as_str),
            tool,
            mcp: server.as_deref().zip(data.mcp_tool_name.text().as_deref()),
        }));
    }

    fn complete(&mut self, row: &Row, tally: &mut Tally) {
        let data = &row.data.0;
        if data.result.is_present() {
            tally.record(Event::Saw(Class::ToolResultPayload));
        }
        if data.shell_execution.get("exitCode").is_present() {
            tally.record(Event::Saw(Class::ProcessResult));
        }
        let has_succeeded = data.success.flag().unwrap_or(!data.error.is_present());
        let outcome = if has_succeeded { Outcome::Succeeded } else { failure(data, tally) };
        self.answer(row, outcome, tally);
    }

    fn answer(&mut self, row: &Row, outcome: Outcome, tally: &mut Tally) {
        let id = row.data.0.tool_call_id.text();
        let Some(id) = id.filter(|id| !self.by_user.contains(Id::of(id))) else { return };
        // A call can be refused before it starts.
        if let Some(tool) = self.requested.remove(&Id::of(&id)) {
            self.call(row, &tool, tally);
        }
        tally.record(Event::Result(&id, outcome));
    }
}

/// Inserts into a map that starts afresh when it is full, and returns the value that was there.
fn insert_bounded<K: Eq + std::hash::Hash, V>(
    map: &mut HashMap<K, V>,
    key: K,
    value: V,
) -> Option<V> {
    if map.len() == MOST {
        map.clear();
    }
    map.insert(key, value)
}

fn start(data: &Data, tally: &mut Tally) {
    tally.record(Event::Saw(Class::SessionLifecycle));
    if let Some(id) = data.session_id.text() {
        tally.record(Event::Id(&id));
    }
    if let Some(cwd) = data.context.get("cwd").text() {
        tally.record(Event::Cwd(&cwd));
    }
}

/// Reports a server that the host's own notice calls failed.
fn notice(data: &Data, tally: &mut Tally) {
    let message = data.message.text().unwrap_or_default();
    let quoted = message.strip_prefix("Failed to connect to MCP server ");
    if let Some(server) = quoted.and_then(|rest| rest.split(['"', '\'']).nth(1)) {
        tally.record(Event::Server(server, ServerStatus::Failed));
    }
}

fn is_denial(kind: Field) -> bool {
    kind.text().is_some_and(|kind| kind.starts_with("denied") || kind == "rejected")
}

/// Matches only the start of the error, since a tool's own output can quote anything.
fn failure(data: &Data, tally: &mut Tally) -> Outcome {
    let error = data.error.get("message").text().or_else(|| data.error.text());
    let error = error.or_else(|| data.result.get("content").text()).unwrap_or_default();
    let refusal = error.strip_prefix("Tool '").and_then(|rest| rest.split_once("' does not exist"));
    let Some((_, rest)) = refusal else {
        return if is_denial(data.error.get("code")) { Outcome::Denied } else { Outcome::Failed };
    };
    if let Some((_, tools)) = rest.split_once("Available tools that can be called are ") {
        let tools = tools.lines().next().unwrap_or_default().trim_end_matches('.').split(',');
        let names = tools.map(str::trim).filter(|name| !name.is_empty() && !name.contains(' '));
        names.for_each(|tool| tally.record(Event::Offered(tool)));
    }
    Outcome::Unavailable
}
