//! DeepSeek Harness's logs: a header, then events that are numbered from 0.

mod order;
#[cfg(test)]
pub(in crate::hosts) mod tests;
mod types;

use std::borrow::Cow;

use serde::Deserialize;

use crate::machine::Machine;
use crate::machine::read::entries;
use crate::sessions::Class;
use crate::sessions::event::{Call, Event, Outcome};
use crate::sessions::fault::Fault;
use crate::sessions::json::{Field, List, Object};
use crate::sessions::lines::Lines;
use crate::sessions::tally::Tally;
use crate::sessions::{Format, RowKeys, Search};
use order::Order;

pub const FORMAT: Format = Format {
    name: "dsh",
    writer: "DeepSeek Harness",
    detect,
    search,
    read,
    subagents: None,
    never_shows: &[Class::McpStatus],
    has_independent_rows: true,
    has_fixed_types: true,
    shows_builtins: true,
};

fn detect(row: &RowKeys) -> bool {
    (row.kind == "session" && row.has("createdAt")) || (row.kind.contains('/') && row.has("seq"))
}

fn search(search: &mut Search, machine: &Machine) {
    let projects = search.recent_in(&super::folder(machine).join("sessions"));
    let sessions = projects.iter().flat_map(|project| entries(project)).collect();
    search.named_by_folder(sessions, &FILES);
}

/// Later releases put the version of the format into the name.
const FILES: [&str; 6] = [
    "session.jsonl",
    "session.jsonl.zstd",
    "session.v3.jsonl",
    "session.v3.jsonl.zstd",
    "session.v4.jsonl",
    "session.v4.jsonl.zstd",
];
/// From this version of the format on, the types of events and their order are not known.
const LATER_FORMAT: u64 = 3;

/// The harness holds a whole session in memory, and slows down beyond this much text or frames.
const MANY_BYTES: usize = 10 << 20;
const MANY_FRAMES: u64 = 10_000;

fn read(lines: &mut Lines, tally: &mut Tally) {
    let mut reader = Reader::default();
    let (mut rows, mut bytes) = (0_u64, 0_usize);
    lines.rows(tally, |text, tally| {
        rows += 1;
        bytes = bytes.saturating_add(text.len());
        reader.row(&serde_json::from_str(text)?, tally);
        Ok(())
    });
    reader.order.finish(tally);
    let frames = lines.frames.count.get();
    // A session in which nothing has happened yet is rightly one frame.
    if frames == 1 && rows > 1 && lines.frames.stop.get().is_none() {
        tally.fault_on(None, Fault::SingleFrame);
    }
    if bytes > MANY_BYTES || frames > MANY_FRAMES {
        tally.fault_on(None, Fault::Oversized);
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Row<'a> {
    r#type: Field<'a>,
    seq: Field<'a>,
    /// The sequence number of the first delta in a row of chunks.
    seq0: Field<'a>,
    ignorable: Field<'a>,
    source_event_seqs: Field<'a>,
    turn: Field<'a>,
    data: Object<Data<'a>>,
    version: Field<'a>,
    id: Field<'a>,
    cwd: Field<'a>,
    agent_preset: Field<'a>,
    parent_session: Field<'a>,
    origin: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Data<'a> {
    turn: Field<'a>,
    message: Object<Message<'a>>,
    call_id: Field<'a>,
    name: Field<'a>,
    error: Field<'a>,
    header: Object<Header<'a>>,
    agent_preset: Field<'a>,
    texts: List<serde::de::IgnoredAny>,
    args: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    content: List<Object<Block<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Header<'a> {
    tools: List<Field<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    r#type: Field<'a>,
    id: Field<'a>,
    name: Field<'a>,
    tool_call_id: Field<'a>,
    is_error: Field<'a>,
    content: Field<'a>,
}

#[derive(Default)]
struct Reader {
    order: Order,
    is_later_format: bool,
    preset: Option<String>,
    /// The tools of the latest request.
    offered: Vec<String>,
}

impl Reader {
    fn row(&mut self, row: &Row, tally: &mut Tally) {
        let kind = row.r#type.text().unwrap_or_default();
        if kind == "session" {
            return self.header(row, tally);
        }
        if !self.is_later_format {
            self.judge(&kind, row, tally);
        }
        let data = &row.data.0;
        match &*kind {
            "agent-preset/selected" => self.select(data.agent_preset, tally),
            "request/header" => self.offer(&data.header.0, tally),
            "tool/call" => self.call(data.call_id, data.name, tally),
            "subagent/descriptor" | "tool-workflow/agent-start" | "tool-workflow/agent-end" => {
                tally.record(Event::Saw(Class::SubagentLifecycle));
            }
            "turn/start" | "turn/end" => tally.record(Event::Saw(Class::SessionLifecycle)),
            "reasoning-chunks" => tally.record(Event::Saw(Class::RawReasoning)),
            _ => {}
        }
        for Object(block) in &data.message.0.content.0 {
            match block.r#type.text().as_deref() {
                Some("tool-call") => self.call(block.id, block.name, tally),
                Some("tool-result") => result(block, data.error, tally),
                Some("reasoning") => tally.record(Event::Saw(Class::RawReasoning)),
                Some("text") if kind == "assistant/message" => {
                    tally.record(Event::Saw(Class::FinalResponse));
                }
                _ => {}
            }
        }
    }

    fn judge(&mut self, kind: &str, row: &Row, tally: &mut Tally) {
        self.order.check(kind, row, tally);
        if !types::is_known(kind) && row.ignorable.flag() != Some(true) {
            tally.fault(Fault::UnknownType);
        }
        if types::follows_results(kind) {
            tally.record(Event::MovedOn(None));
        }
    }

    fn header(&mut self, row: &Row, tally: &mut Tally) {
        self.is_later_format = row.version.parse::<u64>().is_some_and(|it| it >= LATER_FORMAT);
        tally.record(Event::Saw(Class::SessionLifecycle));
        if let Some(id) = row.id.text() {
            tally.record(Event::Id(&id));
        }
        if let Some(cwd) = row.cwd.text() {
            tally.record(Event::Cwd(&cwd));
        }
        if row.parent_session.is_present() && row.origin.text().as_deref() == Some("subagent") {
            tally.record(Event::Saw(Class::SubagentLifecycle));
        }
        self.select(row.agent_preset, tally);
    }

    fn select(&mut self, preset: Field, tally: &mut Tally) {
        self.preset = preset.text().map(Cow::into_owned);
        if let Some(preset) = &self.preset {
            tally.record(Event::Agent(preset));
        }
    }

    fn offer(&mut self, header: &Header, tally: &mut Tally) {
        for tool in self.offered.drain(..) {
            tally.record(Event::Withdrawn(&tool));
        }
        for name in
            header.tools.0.iter().filter_map(|it| it.text().or_else(|| it.get("name").text()))
        {
            tally.record(Event::Offered(&name));
            self.offered.push(name.into_owned());
        }
    }

    /// A call appears in the model's message and again as an event. The tally counts each id once.
    fn call(&self, id: Field, name: Field, tally: &mut Tally) {
        let Some(id) = id.text() else { return };
        let tool = &name.text().unwrap_or("(unnamed)".into());
        let agent = self.preset.as_deref();
        tally.record(Event::Call(Call { id: Some(&id), agent, tool, ..Call::default() }));
    }
}

fn result(block: &Block, error: Field, tally: &mut Tally) {
    let Some(id) = block.tool_call_id.text() else { return };
    let outcome = if error.get("code").text().as_deref() == Some("UNKNOWN_TOOL") {
        Outcome::Unavailable
    } else if error.is_present() || block.is_error.flag() == Some(true) {
        Outcome::Failed
    } else {
        Outcome::Succeeded
    };
    tally.record(Event::Result(&id, outcome));
    if block.content.is_present() {
        tally.record(Event::Saw(Class::ToolResultPayload));
    }
}
