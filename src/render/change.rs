//! A change, previewed or applied. Both show the same plan in the same way.

use std::path::Path;

use serde_json::{Value, json};

use super::json::AgentRow;
use super::page::{BOLD, Page};
use super::{Exit, Report, View, delta, receipt};
use crate::change::{Change, Mode, Outcome, Receipt};
use crate::fleet::{Command, Context, Status};
use crate::machine::{native, slashed};
use crate::model::{Delta, Finding, words};
use crate::ops::text_change;
use crate::plan::{CloneChange, CloneChangeKind, History, Plan};
use crate::store::Layout;
use crate::store::git::Filter;

/// What one command adds to the rendering that all changes share.
pub trait Detail {
    fn text(&self, _page: &mut Page, _view: &View<'_>) {}

    fn fields(&self, _context: &Context) -> Value {
        json!({})
    }
}

impl Detail for () {}

impl<T: Detail> Report for Change<T> {
    fn unrelated_faults(&self) -> Vec<Finding> {
        self.plan.verdict().elsewhere.clone()
    }

    fn problems(&self) -> Vec<Finding> {
        self.findings()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        match &self.outcome {
            Outcome::Refused => {
                page.plain("Nothing was written.").end();
                if let Some(command) = self.retry_command() {
                    page.next_step("To go on with the other agents", command);
                }
            }
            Outcome::Failed(_) => {}
            Outcome::Previewed => {
                self.plan_text(page, view);
                match amount(view.context, &self.plan) {
                    Some(amount) => page
                        .plain(format_args!("Would change {amount}. Add --write to apply."))
                        .end(),
                    None => page.plain(self.nothing_to_change()).end(),
                };
            }
            Outcome::Applied(receipt) => {
                self.plan_text(page, view);
                self.receipt_text(page, view.context, receipt);
            }
        }
    }

    fn fields(&self, context: &Context) -> Value {
        let plan = &self.plan;
        let stages =
            plan.verdict().stages.iter().map(|(name, state)| json!({"name": name, "state": state}));
        let files = text_change::of_files(plan);
        let receipt = self.receipt();
        let mut fields = json!({
            "written": receipt.is_some(),
            "commit": receipt.and_then(|receipt| receipt.commit.as_ref()),
            "agents": self.plan.rows.iter().map(AgentRow::of).collect::<Vec<_>>(),
            "files": files.iter().map(|file| native(&file.path)).collect::<Vec<_>>(),
            "stages": stages.collect::<Vec<_>>(),
        });
        if context.project().is_some() || plan.layouts().any(|it| it.project.is_some()) {
            let store =
                |it: &Layout| json!({"path": native(&it.dir), "project": it.project.is_some()});
            fields["stores"] = plan.layouts().map(store).collect();
            fields["id"] = json!(receipt.and_then(|receipt| receipt.id.as_ref()));
        }
        if !plan.writes().clones.is_empty() {
            let clone = |it: &CloneChange| json!({"path": native(&it.root), "filter": it.kind});
            fields["clones"] = plan.writes().clones.iter().map(clone).collect();
        }
        if let Some(command) = self.retry_command() {
            fields["fix"] = command.to_string().into();
        }
        if let (Value::Object(fields), Value::Object(own)) =
            (&mut fields, self.plan.detail.fields(context))
        {
            fields.extend(own);
        }
        fields
    }

    fn exit(&self, context: &Context) -> Exit {
        match &self.outcome {
            Outcome::Previewed | Outcome::Applied(_) => Exit::Fine,
            Outcome::Refused => Exit::Refused,
            Outcome::Failed(failure) => failure.exit(context),
        }
    }
}

impl<T: Detail> Change<T> {
    fn plan_text(&self, page: &mut Page, view: &View<'_>) {
        let (context, writes) = (view.context, self.plan.writes());
        self.plan.detail.text(page, view);
        delta::changes(
            page,
            context,
            self.plan.rows.iter().filter(|it| it.status == Status::OutOfSync),
        );
        for agent in writes
            .agents
            .iter()
            .filter(|agent| agent.splice.is_none() && agent.before != agent.after)
        {
            page.gap().styled(BOLD, &agent.id);
            page.plain(format_args!("  baseline: {} -> {}", agent.before, agent.after)).end();
            delta::by_server(page, &Delta::between(&agent.before, &agent.after));
        }
        let recorded = writes
            .agents
            .iter()
            .filter(|agent| agent.splice.is_none() && agent.before == agent.after);
        let recorded: Vec<&str> = recorded.map(|agent| &*agent.id).collect();
        if !recorded.is_empty() {
            page.gap()
                .plain(format_args!("Baseline of {}: ", words::count(recorded.len(), "agent")));
            page.plain(words::some_of(recorded, 12)).end();
        }
        let headers = writes.agents.iter().filter(|_| view.diff).filter_map(text_change::of_agent);
        for text in headers.chain(text_change::of_files(&self.plan)) {
            if view.diff || (text.before.is_some() && text.after.is_some()) {
                delta::unified(page, context, &text);
            } else {
                let fate = if text.after.is_some() { "new file" } else { "removed" };
                page.gap()
                    .styled(BOLD, context.machine.show(&text.path))
                    .plain("  ")
                    .plain(fate)
                    .end();
            }
        }
        writes.clones.iter().for_each(|change| clone_text(page, context, change));
        page.gap();
    }

    fn receipt_text(&self, page: &mut Page, context: &Context, receipt: &Receipt) {
        receipt::hand_edits(page, receipt);
        let Some(amount) = amount(context, &self.plan) else {
            page.plain(self.nothing_to_change()).end();
            return;
        };
        receipt::done(page, receipt, format_args!("Changed {amount}"));
        if self.plan.writes().history == History::Undoable {
            receipt::undo_hint(page, context, receipt);
        }
    }

    /// The refused command again, without the agents that it was refused for.
    fn retry_command(&self) -> Option<Command> {
        let command = self.plan.without_blockers.clone()?;
        Some(if self.mode == Mode::Write { command.write() } else { command })
    }

    fn nothing_to_change(&self) -> String {
        match self.plan.rows.iter().filter(|row| row.status == Status::InSync).count() {
            0 => "Nothing to change.".to_owned(),
            settled => {
                format!("Nothing to change: {} already right.", words::count(settled, "agent"))
            }
        }
    }
}

fn clone_text(page: &mut Page, context: &Context, change: &CloneChange) {
    let fate = match change.kind {
        CloneChangeKind::SetUp => "gets a git filter, so that its host can still update it",
        CloneChangeKind::Mend => "has its git filter mended",
        CloneChangeKind::Remove => "loses its git filter",
        CloneChangeKind::Update => return,
    };
    page.gap().styled(BOLD, context.machine.show(&change.root)).plain("  ").plain(fate).end();
    let paths = Filter::paths(Path::new("")).map(|path| slashed(&path));
    page.plain("  in these untracked files: ").list(paths.iter().map(String::as_str)).end();
}

/// "2 agent files, 1 store file", or `None` for a plan that changes nothing.
fn amount<T>(context: &Context, plan: &Plan<T>) -> Option<String> {
    let writes = plan.writes();
    let edited = writes.agents.iter().filter(|agent| agent.splice.is_some()).count();
    let in_store = writes
        .files
        .iter()
        .filter(|file| plan.layouts().any(|it| it.tracked_name(&file.path).is_some()))
        .count();
    let elsewhere = writes
        .files
        .iter()
        .filter(|file| !plan.layouts().any(|it| file.path.starts_with(&it.dir)))
        .count();
    let clones =
        writes.clones.iter().filter(|it| edited == 0 || it.kind != CloneChangeKind::Update);
    let marks = writes.approvals.iter().filter(|it| it.key.is_passed_over() && in_store == 0);
    let parts = [
        (edited, "agent file"),
        (in_store, "store file"),
        (elsewhere, "other file"),
        (clones.count(), "plugin clone"),
        (marks.count(), "local note"),
    ];
    let parts = parts.into_iter().filter(|(number, _)| *number > 0);
    let parts = words::join(parts.map(|(number, noun)| words::count(number, noun)));
    let has_choice = context.project().is_some() || plan.layouts().any(|it| it.project.is_some());
    let stores = match plan.layouts().map(|it| it.project.is_some()).collect::<Vec<_>>()[..] {
        _ if !has_choice => "",
        [false] => ", for your own store",
        [true] => ", for the project's store",
        _ => ", for your own store and the project's",
    };
    (!parts.is_empty()).then(|| parts + stores)
}
