//! The result of `reconcile`: the differences, then the change that follows them.

use serde_json::{Value, json};

use super::{json, steps};
use crate::change::{Change, Outcome};
use crate::fleet::Context;
use crate::mcp::renames::RenameKind;
use crate::model::{Finding, Leaf, State};
use crate::ops::servers::{Choice, Reconciliation, ServerReport, Source, Succession};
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

    fn told(&self) -> Vec<Finding> {
        self.0.plan.detail.differences.clone()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let Change { plan, outcome, .. } = &self.0;
        let writes = plan.writes();
        match outcome {
            Outcome::Previewed if writes.files.is_empty() && writes.agents.is_empty() => {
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
        let findings = [self.problems(), self.told()].concat();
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
            Source::Pasted => "Not in the text, so not compared: ",
            Source::Listed => "No roster given, so not compared: ",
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
    let remark = match (server.differs(), server.in_store) {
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
    for rename in &server.renames {
        succession_text(page, rename);
        if let Some(command) =
            report.command_for(context, server, rename).filter(|_| report.source == Source::Pasted)
        {
            page.next_step("    To follow it", command);
        }
    }
    for tool in server.sorting.iter().flat_map(|sorting| sorting.moving()) {
        let group = tool.group.as_deref().unwrap_or("no group");
        page.styled(GOOD, "  TIER  ").plain(format_args!("{} -> {group}", tool.leaf)).end();
    }
    for altered in &server.changed {
        let (style, label) =
            if altered.rise.is_some() { (BAD, "  RISKIER  ") } else { (CAUTION, "  CHANGED  ") };
        page.styled(style, label).plain(format_args!("{} {altered}", altered.tool)).end();
    }

    for stale in &server.mentions {
        let (path, line) = (context.machine.show(&stale.path), stale.line);
        page.styled(CAUTION, "  STALE  ");
        page.plain(format_args!("#tool:{} in {path}:{line}; edit it by hand", stale.mention)).end();
    }
    if report.source == Source::Listed {
        steps::for_gone_tools(page, &report.commands, server);
        steps::for_new_tools(page, &report.commands, server);
    }
    let riskier =
        server.changed.iter().filter_map(|it| Some((&it.tool, Choice::Tier(it.rise?.new))));
    if riskier.clone().next().is_some() {
        page.next_step(
            "To move what is riskier to its tier",
            report.commands.placing(&server.name, riskier).write(),
        );
    }
}

fn succession_text(page: &mut Page, rename: &Succession) {
    let label = match rename.kind {
        RenameKind::Case => "  CASE  ",
        RenameKind::Merge => "  MERGE  ",
        RenameKind::Rename if rename.sure || rename.hold.is_none() => "  RENAME  ",
        RenameKind::Rename => "  RENAME?  ",
    };
    page.styled(CAUTION, label).plain(format_args!("{} -> {}", rename.from, rename.to)).end();
    if let Some(hold) = rename.hold.as_ref().filter(|_| rename.in_use) {
        page.plain(format_args!("    Not followed: {hold}.")).end();
    }
}
