//! Reads Claude Code's logs: a session with any inline subagents, or one subagent's own file.

mod attachments;
mod rows;
mod search;
mod threads;

use std::path::Path;

use crate::machine::read::{self, Limit};
use crate::sessions::Class;
use crate::sessions::chain::Chain;
use crate::sessions::event::{Call, Event, Outcome};
use crate::sessions::fault::Fault;
use crate::sessions::ids::Id;
use crate::sessions::json::{Field, Object};
use crate::sessions::lines::Lines;
use crate::sessions::tally::Tally;
use crate::sessions::{Format, RowKeys};
use attachments::Attachments;
use rows::{Block, Row, outcome_of};
use threads::{RowKind, RowPosition, Threads};

pub const FORMAT: Format = Format {
    name: "claude-code",
    writer: "Claude Code",
    detect,
    search: search::search,
    read,
    subagents: Some(search::SUBAGENTS),
    never_shows: &[],
    has_independent_rows: true,
    has_fixed_types: false,
    shows_builtins: true,
};

fn detect(row: &RowKeys) -> bool {
    const KEYS: [&str; 6] = ["uuid", "sessionId", "message", "messageId", "leafUuid", "operation"];
    row.has("parentUuid") || (knows(&row.kind) && KEYS.iter().any(|key| row.has(key)))
}

/// How many subagents that are starting or running are followed at once.
const MOST_SPAWNS: usize = 256;

fn read(lines: &mut Lines, tally: &mut Tally) {
    let mut reader = Reader { own_agent: agent_beside(tally.path), ..Reader::default() };
    lines.rows(tally, |row, tally| {
        serde_json::from_str(row).map(|Object(row)| reader.row(&row, tally))
    });
    reader.chain.finish(tally);
}

/// Whether Claude Code is known to write rows of this type.
fn knows(kind: &str) -> bool {
    const KINDS: &str = "user assistant system attachment progress summary agent-setting \
        agent-name agent-color ai-title custom-title tag last-prompt mode permission-mode \
        queue-operation file-history-snapshot attribution-snapshot content-replacement pr-link \
        frame-link relocated worktree-state bridge-session atis-latch started result \
        api-request api-request-blob api-request-route api-request-shape call-started cost-state \
        tools-used";
    KINDS.split(' ').any(|known| known == kind)
}

/// The agent that the `.meta.json` beside a subagent's log names.
fn agent_beside(log: &Path) -> Option<String> {
    let (meta, _) = read::text(&log.with_extension("meta.json"), Limit::AGENT).ok()?;
    let meta: Field = serde_json::from_str(meta.text()).ok()?;
    meta.get("agentType").name()
}

#[derive(Default)]
struct Reader {
    /// The subagent's name, if this is a subagent's log.
    own_agent: Option<String>,
    chain: Chain,
    threads: Threads,
    attachments: Attachments,
    /// Unanswered calls that start a subagent, each with the agent.
    spawns: Vec<(Id, String)>,
}

impl Reader {
    fn row(&mut self, row: &Row, tally: &mut Tally) {
        if let Some(id) = row.session_id.text() {
            tally.record(Event::Id(&id));
        }
        if let Some(cwd) = row.cwd.text() {
            tally.record(Event::Cwd(&cwd));
        }
        let kind = row.kind.text().unwrap_or_default();
        let position = position_of(row, &kind);
        if self.link(row, &position, tally) {
            self.threads.follow(&position, tally);
        }
        match &*kind {
            "assistant" => self.reply(row, &position, tally),
            "user" => row.blocks().for_each(|block| self.result(row, block, tally)),
            "attachment" => self.attachments.read(row.attachment, tally),
            "agent-setting" => self.threads.get(None).agent = row.agent_setting.name(),
            "system" if marks_lifecycle(row) => tally.record(Event::Saw(Class::SessionLifecycle)),
            _ if knows(&kind) => {}
            _ => tally.fault(Fault::UnknownType),
        }
        if matches!(&*kind, "user" | "assistant" | "agent-setting")
            && let Some(agent) = self.agent_of(row, &position)
        {
            tally.record(Event::Agent(&agent));
        }
    }

    /// Checks the row's parent links, and returns whether the row is new.
    fn link(&mut self, row: &Row, position: &RowPosition, tally: &mut Tally) -> bool {
        if let Some(parent) = row.parent_uuid.id() {
            self.chain.link(parent, Fault::BrokenChain, tally);
        }
        if let Some(compacted) = row.logical_parent_uuid.id() {
            self.chain.link(compacted, Fault::BrokenReference, tally);
        }
        position.row.is_none_or(|id| self.chain.add(id, tally))
    }

    fn agent_of(&mut self, row: &Row, position: &RowPosition) -> Option<String> {
        let thread = self.threads.get(position.thread);
        if let Some(agent) = row.attribution_agent.name() {
            thread.agent = Some(agent);
        }
        let spawned = || {
            let ((_, first), others) = position.thread.and(self.spawns.split_first())?;
            others.iter().all(|(_, other)| other == first).then_some(first)
        };
        self.own_agent.as_ref().or(thread.agent.as_ref()).or_else(spawned).cloned()
    }

    fn reply(&mut self, row: &Row, position: &RowPosition, tally: &mut Tally) {
        for block in row.blocks() {
            match block.kind.text().as_deref() {
                Some("tool_use") => self.call(row, position, block, tally),
                Some("text") => tally.record(Event::Saw(Class::FinalResponse)),
                Some("thinking") if block.thinking.is_present() => {
                    tally.record(Event::Saw(Class::ReasoningSummary));
                    // The signature holds the full reasoning, encrypted.
                    tally.record(Event::Withheld(Class::RawReasoning));
                }
                Some("thinking" | "redacted_thinking") => {
                    tally.record(Event::Withheld(Class::ReasoningSummary));
                    tally.record(Event::Withheld(Class::RawReasoning));
                }
                _ => {}
            }
        }
    }

    fn call(&mut self, row: &Row, position: &RowPosition, block: &Block, tally: &mut Tally) {
        let Some(tool) = block.name.text() else { return tally.fault(Fault::UnknownType) };
        let (id, agent) = (block.id.text(), self.agent_of(row, position));
        tally.record(Event::Call(Call {
            id: id.as_deref(),
            thread: Some(&self.threads.get(position.thread).branch),
            agent: agent.as_deref(),
            tool: &tool,
            mcp: None,
        }));
        if matches!(&*tool, "Agent" | "Task") {
            tally.record(Event::Saw(Class::SubagentLifecycle));
            let agent = block.input.get("subagent_type").name();
            let spawn = block.id.id().map(|id| (id, agent.unwrap_or("general-purpose".into())));
            self.spawns.extend(spawn.filter(|_| self.spawns.len() < MOST_SPAWNS));
        }
    }

    fn result(&mut self, row: &Row, block: &Block, tally: &mut Tally) {
        let Some(id) = block.tool_use_id.text() else { return };
        let error = block.error();
        let outcome = match error.as_deref().map(outcome_of) {
            Some(Outcome::Unavailable) => Outcome::Unavailable,
            _ if row.tool_denial_kind.is_present() => Outcome::Denied,
            outcome => outcome.unwrap_or(Outcome::Succeeded),
        };
        tally.record(Event::Result(&id, outcome));
        if block.content.is_present() {
            tally.record(Event::Saw(Class::ToolResultPayload));
        }
        if error.is_some_and(|error| error.starts_with("Exit code ")) {
            tally.record(Event::Saw(Class::ProcessResult));
        }
        found_tools(block.content, tally);
        let id = Id::of(&id);
        for (_, agent) in self.spawns.extract_if(.., |(spawn, _)| *spawn == id) {
            // A subagent in the background writes its rows after this result.
            if let Some(thread) = row.tool_use_result.get("agentId").id() {
                self.threads.get(Some(thread)).agent.get_or_insert(agent);
            }
        }
    }
}

fn position_of(row: &Row, kind: &str) -> RowPosition {
    // Old logs mark a subagent's rows without saying which subagent's.
    let sidechain = || row.agent_id.id().unwrap_or_else(|| Id::of(""));
    let has_results = || row.blocks().any(|block| block.tool_use_id.is_present());
    let kind = match kind {
        "assistant" => RowKind::Reply(row.message.0.id.id()),
        "user" if has_results() => RowKind::Results,
        "user" if row.is_meta.flag() != Some(true) => RowKind::Prompt,
        _ => RowKind::Other,
    };
    RowPosition {
        thread: (row.is_sidechain.flag() == Some(true)).then(sidechain),
        row: row.uuid.id(),
        parent: row.parent_uuid.id().or_else(|| row.logical_parent_uuid.id()),
        kind,
    }
}

fn marks_lifecycle(row: &Row) -> bool {
    let subtype = row.subtype.text().unwrap_or_default();
    matches!(&*subtype, "init" | "turn_duration" | "stop_hook_summary" | "compact_boundary")
}

/// Reports the tools that a tool search found.
fn found_tools(content: Field, tally: &mut Tally) {
    // Other results are long, and are not worth parsing again.
    let start = &content.raw()[..content.raw().floor_char_boundary(200)];
    if start.starts_with('[') && start.contains("\"tool_reference\"") {
        for tool in content.items().into_iter().filter_map(|item| item.get("tool_name").text()) {
            tally.record(Event::Offered(&tool));
        }
    }
}
