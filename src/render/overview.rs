//! What matters most, where things stand, and what to do next, on one screen.

use serde_json::{Value, json};

use super::triage::{self, LeftOut};
use super::{Exit, Page, Report, View, doctor};
use crate::doctor::News;
use crate::fleet::{Command, Context, Status};
use crate::machine::Redactor;
use crate::model::codes::agent::EVERY_TOOL;
use crate::model::{Finding, State, Tools, words};
use crate::ops::check::Check;
use crate::ops::overview::{Managed, Overview};

const STATUSES: [(Status, &str); 5] = [
    (Status::InSync, "in sync"),
    (Status::OutOfSync, "out of sync"),
    (Status::Missing, "missing"),
    (Status::Invalid, "not checked"),
    (Status::Unassigned, "unassigned"),
];

impl Report for Overview {
    fn problems(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn findings_in_text(&self) -> Vec<Finding> {
        let exposed = self.diagnosis.checkup.findings.iter().filter(|it| it.code == EVERY_TOOL);
        let mut findings: Vec<_> = self.unchecked.iter().cloned().map(Finding::demoted).collect();
        findings.extend(self.managed.iter().flat_map(|it| it.check.every_finding()));
        findings.extend(exposed.cloned());
        findings
    }

    fn redactor(&self, _: &Context) -> Redactor {
        self.diagnosis.redactor.clone()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let footer =
            |page: &mut Page, left_out: &LeftOut| footer(page, view.context, self, left_out);
        let left_out =
            triage::first_screen(page, view, &self.diagnosis.triage(view.context), footer);
        footer(page.gap(), &left_out);
    }

    fn fields(&self, context: &Context) -> Value {
        let mut fields = match &self.managed {
            None => json!({"has_store": false, "found": self.found()}),
            Some(Managed { check, new_servers, .. }) => {
                let mut fields = check.fields(context);
                fields["has_store"] = json!(true);
                fields["new_servers"] = json!(new_servers);
                fields
            }
        };
        let steps = next_steps(self, context).into_iter().map(|(_, command)| command);
        fields["next"] = steps.chain([context.verb("doctor")]).map(|it| it.to_string()).collect();
        fields
    }

    fn exit(&self, _: &Context) -> Exit {
        Exit::Fine
    }
}

fn footer(page: &mut Page, context: &Context, overview: &Overview, left_out: &LeftOut) {
    match &overview.managed {
        None => {
            let (agents, store) = (
                words::count(overview.found(), "agent"),
                context.machine.show(&context.layout.dir),
            );
            page.plain(format_args!("Found {agents}. There is no store in {store} yet.")).end();
        }
        Some(managed) => standing(page, context, managed),
    }
    let mut failed = overview.diagnosis.checkup.stages.clone();
    failed.retain(|it| matches!(it.state, State::CollectionFailed | State::Unknown));
    doctor::states(page, failed);
    for (purpose, command) in next_steps(overview, context) {
        page.next_step(purpose, command);
    }
    if left_out.is_empty() {
        page.next_step("To see what was checked", context.verb("doctor"));
    }
    left_out.draw(page, context, "doctor");
    page.next_step("For every command", "agent-doctor --help");
}

fn standing(page: &mut Page, context: &Context, managed: &Managed) {
    let Managed { stores, check, unrestricted, new_servers } = managed;
    let stores = words::join(stores.iter().map(|dir| context.machine.show(dir)));
    page.plain(format_args!("Store:  {stores}")).end();
    page.plain(format_args!("Agents: {}", tally(check)));
    if *unrestricted > 0 {
        page.plain(format_args!(" ({unrestricted} recorded as unrestricted)"));
    }
    page.end();
    if !check.news.is_empty() {
        page.plain(format_args!("Upstream: {}", upstream(&check.news))).end();
    }
    if !new_servers.is_empty() {
        let names = words::some_of(new_servers, 3);
        page.plain(format_args!("MCP servers that the store lacks: {names}")).end();
    }
}

/// The most pressing first.
fn next_steps(overview: &Overview, context: &Context) -> Vec<(&'static str, Command)> {
    let Some(Managed { check, new_servers, .. }) = &overview.managed else {
        return vec![match overview.found() {
            0 => ("To search another folder", context.verb("discover").option("--dir", "DIR")),
            _ => ("To manage them as they are now", context.verb("adopt")),
        }];
    };
    let mut steps = Vec::new();
    if errors(check) + count(check, Status::OutOfSync) + count(check, Status::Missing) > 0
        || !check.warnings.is_empty()
        || !check.news.newcomers.is_empty()
    {
        steps.push(("To compare the files with intent", context.verb("check")));
    }
    if !check.news.stories.is_empty() {
        steps.push(("To decide on upstream's changes", context.verb("accept")));
    }
    steps.extend(check.fix.clone().map(|fix| ("To write intent into the files", fix)));
    // While the assignments cannot be read, every agent looks unassigned.
    if count(check, Status::Unassigned) > 0 && errors(check) == 0 {
        steps.push(("To manage the unassigned ones", context.verb("adopt")));
    }
    if let Some(server) = new_servers.first() {
        steps.push(("To sort a server's tools into groups", context.command("onboard", [server])));
    }
    steps
}

fn upstream(news: &News) -> String {
    let changed: Vec<_> = news.stories.iter().flat_map(|story| &story.agents).collect();
    let (open, listed): (Vec<_>, Vec<_>) =
        news.newcomers.iter().partition(|it| it.tools == Tools::All);
    let [open, listed] = [open, listed].map(|all| all.into_iter().map(|it| &it.id).collect());
    let parts = [("new, with every tool", open), ("new", listed), ("changed", changed)];
    let parts = parts.into_iter().filter(|(_, ids)| !ids.is_empty());
    let parts =
        parts.map(|(label, ids)| format!("{} {label} ({})", ids.len(), words::some_of(&ids, 3)));
    parts.collect::<Vec<_>>().join("; ")
}

fn tally(check: &Check) -> String {
    let parts: Vec<_> = (STATUSES.iter())
        .map(|&(status, label)| (count(check, status), label))
        .filter(|(number, _)| *number > 0)
        .map(|(number, label)| format!("{number} {label}"))
        .collect();
    match (parts.is_empty(), errors(check)) {
        (true, 0) => "none".to_owned(),
        (true, _) => "not checked".to_owned(),
        (false, _) => parts.join("; "),
    }
}

fn count(check: &Check, status: Status) -> usize {
    check.agents.iter().filter(|(row, _)| row.status == status).count()
}

fn errors(check: &Check) -> usize {
    check.faults.iter().filter(|fault| fault.is_error()).count()
}
