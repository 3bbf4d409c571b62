//! The result of `discover`.

use serde_json::{Value, json};

use super::page::{BOLD, CAUTION, DIM, GOOD, Page};
use super::{Exit, Report, View};
use crate::fleet::Context;
use crate::machine::native;
use crate::model::{Finding, words};
use crate::ops::discover::Discovery;

impl Report for Discovery {
    fn problems(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let width =
            self.agents.iter().map(|agent| agent.id.chars().count()).max().unwrap_or(0).min(40);
        let hosts = self.agents.iter().map(|agent| agent.host.id().to_string().len());
        let host_width = hosts.max().unwrap_or(0).max(7);
        for agent in &self.agents {
            let (style, state) = if agent.assignment.is_some() {
                (GOOD, "assigned")
            } else {
                (CAUTION, "unassigned")
            };
            page.styled(BOLD, format_args!("{:width$}  ", agent.id))
                .styled(style, format_args!("{state:10}  "));
            page.plain(format_args!("{:host_width$}  ", agent.host.id()));
            page.styled(
                DIM,
                agent.path.as_ref().map(|path| view.context.machine.show(path)).unwrap_or_default(),
            )
            .end();
        }
        let unassigned = self.agents.iter().filter(|agent| agent.assignment.is_none()).count();
        page.gap()
            .plain(format_args!(
                "{}, {unassigned} unassigned.",
                words::count(self.agents.len(), "agent")
            ))
            .end();
        if unassigned > 0 {
            let dirs = view.context.extra_dirs.iter();
            let adopt = dirs.fold(view.context.verb("adopt"), |adopt, dir| {
                adopt.path("--dir", &view.context.machine, dir)
            });
            page.next_step("To manage them as they are", adopt.write());
        } else if self.agents.is_empty() {
            page.plain("To search a folder, pass --dir or list it under `discover_dirs` in assignments.yaml.").end();
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let agents = self.agents.iter().map(|agent| {
            json!({
                "id": agent.id,
                "path": agent.path.as_deref().map(native),
                "host": agent.host.id(),
            "plugin": agent.plugin.as_ref().map(|plugin| &plugin.name),
                "assigned": agent.assignment.is_some(),
            })
        });
        json!({"agents": agents.collect::<Value>()})
    }

    fn exit(&self, context: &Context) -> Exit {
        Exit::Refused.if_any_fails(&self.findings, context)
    }
}
