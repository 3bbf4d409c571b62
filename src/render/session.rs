//! The result of `doctor session`: for each log its agents, calls and signals, then the findings.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use super::{Exit, Report, View};
use crate::doctor::StageResult;
use crate::fleet::Context;
use crate::hosts;
use crate::model::{Finding, Stage, State, words};
use crate::ops::session::Sessions;
use crate::sessions::{Digest, Signal};

impl Report for Sessions {
    fn problems(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn stages(&self) -> Vec<StageResult> {
        vec![StageResult::of(Stage::Sessions, self.state, &self.findings)]
    }

    fn text(&self, page: &mut Page, View { context, .. }: &View<'_>) {
        for log in &self.logs {
            heading(page.gap(), context, log);
            calls(page, log);
            signals(page, &log.signals);
        }
        if !self.logs.is_empty() {
            let logs = words::count(self.logs.len(), "log");
            page.gap().styled(BOLD, format_args!("Read {logs}. "));
            page.styled(DIM, "That something is not in a log proves nothing.").end();
        } else if self.findings.is_empty() {
            let writers = words::join(hosts::logs::FORMATS.iter().map(|format| format.writer));
            page.plain(format_args!("Not checked: found no session log of {writers}.")).end();
            page.next_step(
                "To read one from elsewhere",
                context.command("doctor session", ["LOG"]),
            );
        }
    }

    fn fields(&self, context: &Context) -> Value {
        let session = |log: &Digest| {
            let servers =
                log.servers.iter().map(|(name, state)| json!({"name": name, "state": state}));
            json!({
                "id": log.id,
                "source": context.machine.redact(&log.path),
                "format": log.format,
                "agents": log.agents,
                "signals": log.signals,
                "calls": Total::by_tool(log),
                "servers": servers.collect::<Value>(),
            })
        };
        json!({
            "stages": self.stages(),
            "sessions": self.logs.iter().map(session).collect::<Value>(),
        })
    }

    fn exit(&self, context: &Context) -> Exit {
        Exit::Attention.if_any_fails(&self.findings, context)
    }
}

/// The calls of one tool, whoever made them.
#[derive(Default, Serialize)]
struct Total<'a> {
    tool: &'a str,
    count: u64,
    /// Includes the refused and the denied.
    failed: u64,
    refused: u64,
    denied: u64,
    agents: Vec<&'a str>,
}

impl<'a> Total<'a> {
    fn by_tool(log: &'a Digest) -> Vec<Self> {
        let mut totals = BTreeMap::new();
        for calls in &log.calls {
            let tool = &*calls.tool;
            let total = totals.entry(tool).or_insert_with(|| Self { tool, ..Self::default() });
            total.count += calls.count;
            total.failed += calls.failed;
            total.refused += calls.unavailable;
            total.denied += calls.denied;
            total.agents.extend(calls.agent.as_deref());
        }
        totals.into_values().collect()
    }
}

fn heading(page: &mut Page, context: &Context, log: &Digest) {
    page.styled(BOLD, context.machine.mention(&log.path)).end();
    label(page, "format").plain(log.format).end();
    if let Some(id) = &log.id {
        label(page, "session").plain(id).end();
    }
    label(page, "agents");
    if log.agents.is_empty() {
        page.styled(DIM, "none named");
    }
    page.list(log.agents.iter().map(String::as_str)).end();
}

fn calls(page: &mut Page, log: &Digest) {
    let totals = Total::by_tool(log);
    if totals.is_empty() {
        label(page, "calls").styled(DIM, "none seen").end();
    }
    let digits = totals.iter().map(|total| total.count.to_string().len()).max().unwrap_or(1);
    for (at, Total { tool, count, failed, refused, denied, .. }) in totals.iter().enumerate() {
        label(page, if at == 0 { "calls" } else { "" })
            .plain(format_args!("{count:digits$} {tool}"));
        let errors = failed.saturating_sub(refused + denied);
        let fates =
            [(errors, "failed", CAUTION), (*refused, "refused", BAD), (*denied, "denied", CAUTION)];
        for (number, fate, style) in fates.into_iter().filter(|(number, ..)| *number > 0) {
            page.plain("  ").styled(style, format_args!("{number} {fate}"));
        }
        page.end();
    }
}

/// The classes, by state.
fn signals(page: &mut Page, signals: &[Signal]) {
    let mut signals = signals.to_vec();
    signals.sort_by_key(|signal| signal.state as u8);
    for (at, alike) in signals.chunk_by(|a, b| a.state == b.state).enumerate() {
        let (icon, state) = (alike[0].icon(), alike[0].state);
        let style = match state {
            State::Available => GOOD,
            State::CollectionFailed => CAUTION,
            _ => DIM,
        };
        let classes: Vec<String> = alike.iter().map(|signal| signal.class.to_string()).collect();
        label(page, if at == 0 { "signals" } else { "" });
        page.styled(style, format_args!("{icon} {state}: "));
        page.list(classes.iter().map(String::as_str)).end();
    }
}

fn label<'p>(page: &'p mut Page, label: &str) -> &'p mut Page {
    page.styled(DIM, format_args!("  {label:9}"))
}
