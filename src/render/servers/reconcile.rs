//! The result of `reconcile`: the differences, then the change that follows them.

use serde_json::{Value, json};

use super::{json, steps};
use crate::change::{Change, Outcome};
use crate::fleet::Context;
use crate::mcp::renames::RenameKind;
use crate::model::{Finding, Leaf, State, words};
use crate::ops::servers::{EvidenceKind, Reconciliation, ServerReport, Succession};
use crate::render::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use crate::render::{Detail, Exit, Report, View};

/// Unlike other changes, it has something to tell even when there is nothing to write.
pub struct Reconciled(pub Change<Reconciliation>);

impl Report for Reconciled {
    fn problems(&self) -> Vec<Finding> {
        let mut problems = [self.0.problems(), self.0.plan.detail.faults.clone()].concat();
        Finding::sort(&mut problems);
        problems
    }

    fn findings_in_text(&self) -> Vec<Finding> {
        self.0.plan.detail.differences.clone()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let Change { plan, outcome, .. } = &self.0;

        match outcome {
            Outcome::Previewed if plan.writes().changes_no_file() => {
                plan.detail.text(page, view);
            }
            Outcome::Refused => {
                plan.detail.text(page, view);
                self.0.text(page.gap(), view);
            }
            _ => self.0.text(page, view),
        }
    }

    fn fields(&self, context: &Context) -> Value {
        self.0.fields(context)
    }

    fn exit(&self, context: &Context) -> Exit {
        let findings = [self.problems(), self.findings_in_text()].concat();
        let attention = if context.strict { Exit::Attention } else { Exit::Fine };
        self.0.exit(context).max(attention.if_any_fails(&findings, context))
    }
}

impl Detail for Reconciliation {
    fn text(&self, page: &mut Page, view: &View<'_>) {
        for server in self.servers.iter().filter(|server| server.was_listed()) {
            server_text(page, view.context, self, server);
        }
        let unseen = match self.source {
            EvidenceKind::Pasted => "Not in the text, so not compared: ",
            EvidenceKind::Listed => "No roster given, so not compared: ",
        };
        for (state, style, label) in [
            (State::CollectionFailed, BAD, "Could not be listed, so not compared: "),
            (State::Unavailable, DIM, "Not configured here, so not compared: "),
            (State::Unknown, DIM, unseen),
        ] {
            let names = self
                .servers
                .iter()
                .filter(|it| it.state == state && !self.is_empty(it))
                .map(|it| &*it.name);
            let names: Vec<_> = names.collect();
            if !names.is_empty() {
                page.gap().styled(style, label).list(names).end();
            }
        }
        if self.servers.is_empty() {
            page.plain("The store names no MCP server.").end();
        }
        if let Some(first) = self.left_out.first() {
            page.gap().styled(DIM, "Configured but not in the store, so not started: ");
            page.list(self.left_out.iter().map(String::as_str)).end();
            page.next_step("To add one", view.context.command("onboard", [first]));
        }
    }

    fn fields(&self, context: &Context) -> Value {
        let servers: Vec<_> =
            self.servers.iter().map(|it| json::server(context, self, it)).collect();
        json!({"servers": servers, "left_out": self.left_out})
    }
}

fn server_text(page: &mut Page, context: &Context, report: &Reconciliation, server: &ServerReport) {
    let remark = match (server.differs() || server.has_questions(), server.in_store) {
        (_, false) => "  not in the store",
        (false, true) => "  matches the store",
        (true, true) => "",
    };
    page.gap().styled(BOLD, &server.name).plain(remark).end();
    let dropped = server.dropped().cloned().collect();
    let gone = server.gone.without(&dropped);
    for (style, label, tools) in
        [(GOOD, "  NEW   ", &server.new), (BAD, "  DROPPED  ", &dropped), (BAD, "  GONE  ", &gone)]
    {
        if !tools.is_empty() {
            page.styled(style, label).list(tools.iter().map(Leaf::as_str)).end();
        }
    }
    for tool in server
        .unsettled()
        .filter(|it| server.succession_of(&it.leaf).is_none() && !it.candidates.is_empty())
    {
        page.styled(DIM, format_args!("    Closest to {}: ", tool.leaf))
            .list(tool.candidates.iter().map(|it| it.leaf.as_str()))
            .end();
    }
    renames_text(page, context, report, server);
    for tool in server.sorting.iter().flat_map(|sorting| sorting.moving()) {
        let group = tool.group.as_deref().unwrap_or("no group");
        page.styled(GOOD, "  TIER  ").plain(format_args!("{} -> {group}", tool.leaf)).end();
    }
    changes_text(page, server);
    for stale in &server.mentions {
        let (path, line) = (context.machine.show(&stale.path), stale.line);
        page.styled(CAUTION, "  STALE  ");
        page.plain(format_args!("#tool:{} in {path}:{line}; edit it by hand", stale.mention)).end();
    }
    if report.source == EvidenceKind::Listed {
        steps::for_gone_tools(page, &report.commands, server);
        steps::for_new_tools(page, &report.commands, server);
        steps::for_low_groups(page, &report.commands, server);
    }
}

fn succession_text(page: &mut Page, rename: &Succession) {
    let label = match rename.kind {
        RenameKind::Case => "  CASE  ",
        RenameKind::Merge => "  MERGE  ",
        RenameKind::Rename if rename.sure || rename.obstacle.is_none() => "  RENAME  ",
        RenameKind::Rename => "  RENAME?  ",
    };
    page.styled(CAUTION, label).plain(format_args!("{} -> {}", rename.from, rename.to)).end();
}

/// Renames that wait for the same reason are grouped, and the reason is printed once.
fn renames_text(
    page: &mut Page,
    context: &Context,
    report: &Reconciliation,
    server: &ServerReport,
) {
    let reason =
        |it: &Succession| it.obstacle.as_ref().filter(|_| it.in_use).map(ToString::to_string);
    let mut renames: Vec<_> = server.renames.iter().collect();
    renames.sort_by_cached_key(|it| (reason(it), it.to.clone()));
    for alike in renames.chunk_by(|a, b| reason(a) == reason(b)) {
        alike.iter().for_each(|rename| succession_text(page, rename));
        if let Some(reason) = reason(alike[0]) {
            page.plain(format_args!("    Not followed: {reason}.")).end();
        }
        if report.source == EvidenceKind::Pasted {
            for command in alike.iter().filter_map(|it| report.command_for(context, server, it)) {
                page.next_step("    To follow it", command);
            }
        }
    }
}

fn changes_text(page: &mut Page, server: &ServerReport) {
    const MOST_LINES: usize = 10;
    let (riskier, others): (Vec<_>, Vec<_>) =
        server.changed.iter().partition(|it| it.rise.is_some());
    if others.len() > MOST_LINES {
        page.styled(CAUTION, "  CHANGED  ")
            .plain(format_args!("{}: ", words::count(others.len(), "tool")));
        page.list(others.iter().map(|it| it.tool.as_str())).end();
    } else {
        for altered in others {
            page.styled(CAUTION, "  CHANGED  ")
                .plain(format_args!("{} {altered}", altered.tool))
                .end();
        }
    }
    for altered in riskier {
        page.styled(BAD, "  RISKIER  ").plain(format_args!("{} {altered}", altered.tool)).end();
    }
}
