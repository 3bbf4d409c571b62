//! Where things stand, and what to do next, in a few lines.

use serde_json::{Value, json};

use super::{Exit, Page, Report, View};
use crate::doctor::News;
use crate::fleet::{Command, Context, Status};
use crate::model::{Finding, Tools, words};
use crate::ops::check::Check;
use crate::ops::overview::Overview;

const STATUSES: [(Status, &str); 5] = [
    (Status::InSync, "in sync"),
    (Status::OutOfSync, "out of sync"),
    (Status::Missing, "missing"),
    (Status::Invalid, "not checked"),
    (Status::Unassigned, "unassigned"),
];

impl Report for Overview {
    fn problems(&self) -> Vec<Finding> {
        let (Self::NoStore { unchecked, .. } | Self::Managed { unchecked, .. }) = self;
        unchecked.iter().cloned().map(Finding::demoted).collect()
    }

    fn told(&self) -> Vec<Finding> {
        match self {
            Self::NoStore { .. } => Vec::new(),
            Self::Managed { check, .. } => check.every_finding(),
        }
    }

    fn text(&self, page: &mut Page, View { context, .. }: &View<'_>) {
        let store = context.machine.show(&context.layout.dir);
        match self {
            Self::NoStore { agents, .. } => {
                let agents = words::count(*agents, "agent");
                page.plain(format_args!("Found {agents}. There is no store in {store} yet.")).end();
            }
            Self::Managed { stores, check, new_servers, .. } => {
                let stores = words::join(stores.iter().map(|dir| context.machine.show(dir)));
                page.plain(format_args!("Store:  {stores}")).end();
                page.plain(format_args!("Agents: {}", tally(check))).end();
                if !check.news.is_empty() {
                    page.plain(format_args!("Upstream: {}", upstream(&check.news))).end();
                }
                if errors(check) > 0 {
                    page.plain(format_args!("Errors: {}", errors(check))).end();
                }
                if !new_servers.is_empty() {
                    let names = words::some_of(new_servers, 5);
                    page.plain(format_args!("MCP servers that the store lacks: {names}")).end();
                }
            }
        }
        page.gap();
        for (purpose, command) in next_steps(self, context) {
            page.next_step(purpose, command);
        }
        page.next_step("For every command", "agent-doctor --help");
    }

    fn fields(&self, context: &Context) -> Value {
        let mut fields = match self {
            Self::NoStore { agents, .. } => json!({"has_store": false, "found": agents}),
            Self::Managed { check, new_servers, .. } => {
                let mut fields = check.fields(context);
                fields["has_store"] = json!(true);
                fields["new_servers"] = json!(new_servers);
                fields
            }
        };
        let steps = next_steps(self, context);
        fields["next"] = steps.iter().map(|(_, command)| command.to_string()).collect();
        fields
    }

    fn exit(&self, _: &Context) -> Exit {
        Exit::Fine
    }
}

/// The most pressing first.
fn next_steps(overview: &Overview, context: &Context) -> Vec<(&'static str, Command)> {
    let mut steps = Vec::new();
    match overview {
        Overview::NoStore { agents: 0, .. } => steps
            .push(("To search another folder", context.verb("discover").option("--dir", "DIR"))),
        Overview::NoStore { .. } => {
            steps.push(("To manage them as they are now", context.verb("adopt")))
        }
        Overview::Managed { check, new_servers, .. } => {
            if errors(check) + count(check, Status::OutOfSync) + count(check, Status::Missing) > 0
                || !check.warnings.is_empty()
                || !check.news.newcomers.is_empty()
            {
                steps.push(("To see what is wrong", context.verb("check")));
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
                let onboard = context.command("onboard", [server]);
                steps.push(("To sort a server's tools into groups", onboard));
            }
        }
    }
    steps.push(("To check hooks, skills, servers and logs", context.verb("doctor")));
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
