//! The result of `log`.

use serde_json::{Value, json};

use super::page::{BOLD, CAUTION, DIM, Page};
use super::{Exit, Report, View, delta};
use crate::fleet::Context;
use crate::model::Finding;
use crate::ops::log::Log;

impl Report for Log {
    fn problems(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn text(&self, page: &mut Page, _: &View<'_>) {
        for entry in &self.entries {
            page.gap()
                .styled(CAUTION, &entry.commit)
                .plain("  ")
                .styled(BOLD, &entry.subject)
                .plain("  ");
            page.styled(
                DIM,
                format_args!("{}, {}", entry.time.strftime("%Y-%m-%d %H:%M %z"), entry.author),
            );
            page.styled(DIM, if entry.in_project { ", in the project" } else { "" }).end();
            for (id, change) in entry.agents.iter().filter(|(_, change)| !change.is_empty()) {
                page.plain(id).end();
                delta::by_server(page, change);
            }
            if !entry.files.is_empty() {
                page.plain("changed ").list(entry.files.iter().map(String::as_str)).end();
            }
        }
        if self.entries.is_empty() && self.findings.is_empty() {
            page.plain("No changes yet.").end();
        } else if self.more {
            page.gap().styled(DIM, "There are older changes; --limit shows more.").end();
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let changes = self.entries.iter().map(|entry| {
            let agents = entry.agents.iter().map(|(id, change)| {
                json!({
                    "id": id,
                    "added": change.added,
                    "removed": change.removed,
                    "from_all_tools": change.from_all,
                    "to_all_tools": change.to_all,
                })
            });
            json!({
                "commit": entry.commit,
                "time": entry.time.timestamp().to_string(),
                "project": entry.in_project,
                "author": entry.author,
                "subject": entry.subject,
                "agents": agents.collect::<Value>(),
                "files": entry.files,
            })
        });
        json!({"changes": changes.collect::<Value>(), "more": self.more})
    }

    fn exit(&self, _: &Context) -> Exit {
        Exit::Fine
    }
}
