//! The result of `access`.

use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use super::{Exit, Report, View};
use crate::fleet::Context;
use crate::hosts::access::{Cause, Usable};
use crate::machine::native;
use crate::model::Finding;
use crate::ops::access::{AccessReport, AgentAccess, HostAccess, OfferedTool};

impl Report for AccessReport {
    fn problems(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        if self.agents.is_empty() {
            page.plain("No agents.").end();
        }
        for agent in &self.agents {
            let is_same = |a: &HostAccess, b: &HostAccess| {
                a.host == b.host && a.obstacle == b.obstacle && a.tools == b.tools
            };
            for alike in agent.views.chunk_by(is_same) {
                let offer = &alike[0];
                let role =
                    if alike.len() == 1 { format!(", as {}", offer.role) } else { String::new() };
                page.gap()
                    .styled(BOLD, &agent.id)
                    .plain(format_args!(" in {}{role}", offer.host.title()))
                    .end();
                tools(page, view.context, offer);
            }
        }
    }

    fn fields(&self, context: &Context) -> Value {
        json!({"agents": self.agents.iter().map(|it| agent_fields(it, context)).collect::<Value>()})
    }

    fn exit(&self, context: &Context) -> Exit {
        Exit::Attention.if_any_fails(&self.findings, context)
    }
}

fn tools(page: &mut Page, context: &Context, offer: &HostAccess) {
    if let Some(obstacle) = &offer.obstacle {
        page.styled(BAD, "  not run   ").plain(placed(obstacle, context)).end();
    } else if offer.tools.is_empty() {
        page.styled(DIM, "  no tools").end();
    }
    let mut groups: Vec<(&OfferedTool, Vec<&str>)> = Vec::new();
    for tool in &offer.tools {
        let is_alike = |first: &OfferedTool| {
            first.usable == tool.usable
                && first.is_plain == tool.is_plain
                && (tool.is_plain || first.cause == tool.cause)
        };
        match groups.iter_mut().find(|(first, _)| is_alike(first)) {
            Some((_, names)) => names.push(&tool.name),
            None => groups.push((tool, vec![&tool.name])),
        }
    }
    groups.sort_by_key(|(first, _)| (std::cmp::Reverse(first.usable), !first.is_plain));
    for (first, names) in groups {
        let (style, label) = match first.usable {
            Usable::Yes => (GOOD, "offered"),
            Usable::Unknown => (CAUTION, "unknown"),
            Usable::No => (BAD, "withheld"),
        };
        page.styled(style, format_args!("  {label:10}")).list(names).end();
        if !first.is_plain {
            page.styled(DIM, format_args!("{:12}{}", "", placed(&first.cause, context))).end();
        }
    }
}

fn placed(cause: &Cause, context: &Context) -> String {
    match (&cause.path, cause.line) {
        (Some(path), Some(line)) => {
            format!("{} ({}:{line})", cause.message, context.machine.show(path))
        }
        _ => cause.message.clone(),
    }
}

fn agent_fields(agent: &AgentAccess, context: &Context) -> Value {
    let cause = |cause: &Cause| {
        let source = cause.path.as_ref().map(|path| context.machine.redact(path));
        json!({"kind": cause.kind, "message": cause.message, "source": source, "line": cause.line, "remediation": cause.remedy})
    };
    let tool = |it: &OfferedTool| json!({"name": it.name, "known": it.is_known, "usable": it.usable, "cause": cause(&it.cause)});
    let view = |it: &HostAccess| {
        json!({
            "host": it.host.id(),
            "role": it.role,
            "name": it.name,
            "loaded": it.runs,
            "cause": it.obstacle.as_ref().map(cause),
            "tools": it.tools.iter().map(tool).collect::<Value>(),
        })
    };
    let path = agent.path.as_deref().map(native);
    json!({"id": agent.id, "path": path, "views": agent.views.iter().map(view).collect::<Value>()})
}
