//! The words for a tier and for the state of an agent. Colour adds nothing that they do not say.

use std::collections::BTreeMap;

use anstyle::Style;

use crate::fleet::{Held, Status};
use crate::model::Tier;
use crate::ops::audit::{AuditedAgent, Reach};
use crate::render::page::{BAD, CAUTION, DIM, Page};

pub fn label(reach: Reach) -> (Style, String) {
    match (reach.highest, reach.is_uncertain()) {
        (Some(tier), true) => (CAUTION, format!("{tier}+?")),
        (None, false) => (DIM, "no tools".to_owned()),
        (tier, _) => (style_of(tier), tier.map_or("unknown", Tier::name).to_owned()),
    }
}

/// `None` for an agent that is in sync.
pub fn state(agent: &AuditedAgent) -> Option<&'static str> {
    match agent.status {
        Status::Missing => Some("missing"),
        _ if agent.is_unknown() => Some("unreadable"),
        Status::InSync => None,
        Status::OutOfSync => Some("out of sync"),
        Status::Unassigned => Some("unassigned"),
        Status::Invalid => Some("invalid"),
    }
}

/// What its tier alone does not say about how far it reaches.
pub fn reach_notes(agent: &AuditedAgent) -> Vec<String> {
    let own =
        [agent.unrestricted.then_some("unrestricted"), state(agent).filter(|_| agent.is_unknown())];
    let others = agent.elsewhere.iter().map(|(host, tier)| format!("{tier} in {}", host.title()));
    own.into_iter().flatten().map(str::to_owned).chain(others).collect()
}

pub fn notes(agent: &AuditedAgent) -> Vec<String> {
    let mut notes = reach_notes(agent);
    notes.extend(state(agent).filter(|_| !agent.is_unknown()).map(str::to_owned));
    notes
}

/// A line for each tier, the highest first.
pub fn tools_by_tier(page: &mut Page, held: &[Held]) {
    let mut tools: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for held in held {
        tools.entry(held.tier).or_default().push(&held.tool);
    }
    for (tier, tools) in tools.into_iter().rev() {
        line(page, (style_of(tier), tier.map_or("unknown", Tier::name).to_owned()), tools);
    }
}

pub fn line<'a>(
    page: &mut Page,
    (style, label): (Style, String),
    items: impl IntoIterator<Item = &'a str>,
) {
    page.styled(style, format_args!("  {label:14}")).list(items).end();
}

fn style_of(tier: Option<Tier>) -> Style {
    match tier {
        Some(Tier::Delete) => BAD,
        Some(Tier::Write) | None => CAUTION,
        Some(Tier::Read | Tier::WriteSafe) => Style::new(),
    }
}
