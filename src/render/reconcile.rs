//! The result of `reconcile`: the differences, then the change that follows them.

use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use super::{Detail, Exit, Report, View};
use crate::change::{Change, Outcome};
use crate::fleet::Context;
use crate::mcp::renames::RenameKind;
use crate::model::{Finding, Leaf, State};
use crate::ops::reconcile::{Reconciliation, ServerReport, Source, Succession};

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
            server_text(page, view.context, server);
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
            let names = self.servers.iter().filter(|it| it.state == state).map(|it| &*it.name);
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
        let servers: Vec<_> = self.servers.iter().map(|it| server_json(context, it)).collect();
        json!({"servers": servers, "left_out": self.left_out})
    }
}

fn server_text(page: &mut Page, context: &Context, server: &ServerReport) {
    let remark = match (server.differs(), server.in_store) {
        (_, false) => "  not in the store",
        (false, true) => "  matches the store",
        (true, true) => "",
    };
    page.gap().styled(BOLD, &server.name).plain(remark).end();
    for (style, label, tools) in [(GOOD, "  NEW   ", &server.new), (BAD, "  GONE  ", &server.gone)]
    {
        if !tools.is_empty() {
            page.styled(style, label).list(tools.iter().map(Leaf::as_str)).end();
        }
    }
    server.renames.iter().for_each(|rename| succession_text(page, context, rename));
    for altered in &server.changed {
        let (style, label) =
            if altered.rise.is_some() { (BAD, "  RISKIER  ") } else { (CAUTION, "  CHANGED  ") };
        page.styled(style, label).plain(format_args!("{} {altered}", altered.tool)).end();
    }
    if server.changed.iter().any(|altered| altered.rise.is_some()) {
        page.next_step("  To give it its tier", context.command("onboard", [&server.name]));
    }
    for stale in &server.mentions {
        let (path, line) = (context.machine.show(&stale.path), stale.line);
        page.styled(CAUTION, "  STALE  ");
        page.plain(format_args!("#tool:{} in {path}:{line}; edit it by hand", stale.mention)).end();
    }
}

fn succession_text(page: &mut Page, context: &Context, rename: &Succession) {
    let label = match rename.kind {
        RenameKind::Case => "  CASE  ",
        RenameKind::Merge => "  MERGE  ",
        RenameKind::Rename if rename.sure => "  RENAME  ",
        RenameKind::Rename => "  RENAME?  ",
    };
    page.styled(CAUTION, label).plain(format_args!("{} -> {}", rename.from, rename.to)).end();
    if let Some((hold, command)) = rename.hold.as_ref().zip(rename.command(context)) {
        page.plain(format_args!("    Not followed: {hold}.")).end();
        page.next_step("    To follow it", command);
    }
}

fn server_json(context: &Context, server: &ServerReport) -> Value {
    let renames = server.renames.iter().map(|it| {
        json!({
            "from": it.from,
            "to": it.to,
            "kind": it.kind,
            "sure": it.sure,
            "followed": it.hold.is_none(),
            "command": it.command(context).map(|command| command.to_string()),
        })
    });
    let changed = server.changed.iter().map(|it| {
        let higher_tier = it.rise.map(|(_, now)| now);
        json!({"tool": it.tool, "parts": it.parts, "higher_tier": higher_tier, "holders": it.holders})
    });
    json!({
        "name": server.name,
        "state": server.state,
        "new": server.new,
        "gone": server.gone,
        "renames": renames.collect::<Vec<_>>(),
        "changed": changed.collect::<Vec<_>>(),
        "in_store": server.in_store,
    })
}
