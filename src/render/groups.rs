//! The result of `groups`.

use serde_json::{Value, json};

use super::page::{BOLD, DIM, Page};
use super::{Exit, Report, View};
use crate::fleet::Context;
use crate::model::{AgentId, Finding, Tier, words};
use crate::ops::groups::{Catalog, Entry};

impl Report for Catalog {
    fn problems(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn text(&self, page: &mut Page, _: &View<'_>) {
        for entry in &self.groups {
            heading(page.gap(), entry);
            if self.named {
                leaves_by_tier(page, entry);
            } else {
                row(page, "tools", entry.leaves.iter().map(|(leaf, _)| &**leaf));
            }
            row(page, "used by", ids(&entry.users));
            row(page, "excepted by", ids(&entry.excepted_by));
        }
        if !self.named {
            let archived = self.groups.iter().filter(|entry| entry.is_archived()).count();
            let groups = words::count(self.groups.len(), "group");
            let spare = self.groups.iter().filter(|entry| entry.is_spare()).count();
            let parts = [(spare, "from the template and not in use yet"), (archived, "archived")];
            page.gap().plain(groups);
            for (number, label) in parts.into_iter().filter(|(number, _)| *number > 0) {
                page.plain(format_args!(", {number} {label}"));
            }
            page.plain(".").end();
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let groups = self.groups.iter().map(|entry| {
            json!({
                "name": &*entry.group.name,
                "project": entry.in_project,
                "tier": entry.tier(),
                "reach": entry.reach(),
                "unknown": entry.unknown(),
                "description": entry.group.description,
                "leaves": entry.leaves.iter().map(|(leaf, _)| &**leaf).collect::<Value>(),
                "users": entry.users,
                "excepted_by": entry.excepted_by,
                "archived": entry.is_archived(),
                "allow_list": entry.group.is_allow_list(),
            })
        });
        json!({"groups": groups.collect::<Value>()})
    }

    fn exit(&self, context: &Context) -> Exit {
        Exit::Refused.if_any_fails(&self.findings, context)
    }
}

fn heading(page: &mut Page, entry: &Entry) {
    page.styled(BOLD, &entry.group.name).plain(format_args!("  {}", standing(entry)));
    if entry.in_project {
        page.styled(DIM, "  the project's");
    }
    if entry.is_archived() {
        page.styled(DIM, "  archived");
    } else if entry.is_spare() {
        page.styled(DIM, "  from the template");
    }
    page.end();
    if let Some(description) = &entry.group.description {
        page.plain(format_args!("  {description}")).end();
    }
}

fn standing(entry: &Entry) -> String {
    match (entry.group.tier(), entry.reach(), entry.unknown()) {
        _ if entry.group.is_allow_list() => "allow-list".to_owned(),
        (Some(claimed), Some(reach), _) if reach > claimed => {
            format!("{claimed}, but reaches {reach}")
        }
        (Some(claimed), _, _) => claimed.to_string(),
        (None, None, 0) => "empty".to_owned(),
        (None, None, _) => "unknown tier".to_owned(),
        (None, Some(reach), 0) => format!("up to {reach}"),
        (None, Some(reach), unknown) => {
            format!("up to {reach}, and {} of unknown tier", words::count(unknown, "tool"))
        }
    }
}

fn leaves_by_tier(page: &mut Page, entry: &Entry) {
    for tier in Tier::ALL.into_iter().map(Some).chain([None]) {
        let leaves = entry.leaves.iter().filter(|(_, its)| *its == tier);
        row(page, tier.map_or("unknown", Tier::name), leaves.map(|(leaf, _)| &**leaf));
    }
}

/// Nothing, if there are no items.
fn row<'a>(page: &mut Page, label: &str, items: impl Iterator<Item = &'a str>) {
    let mut items = items.peekable();
    if items.peek().is_some() {
        page.styled(DIM, format_args!("  {label:11}  ")).list(items).end();
    }
}

fn ids(agents: &[AgentId]) -> impl Iterator<Item = &str> {
    agents.iter().map(|id| &**id)
}
