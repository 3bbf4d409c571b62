//! Upstream's changes to an agent that await the user's decision.

use serde::Serialize;

use super::{Agent, Snapshot};
use crate::model::{ToolSet, Tools};
use crate::store::baseline::Settled;

/// The tools that upstream added and removed, in the spelling of the agent's file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offer {
    pub kind: OfferKind,
    pub added: ToolSet,
    pub removed: ToolSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OfferKind {
    Change,
    /// What was shipped before is not known, so each difference may as well be the user's.
    Unsure,
    /// An unrestricted agent now comes with a list, which is in `added`.
    FirstList,
    /// The agent now comes with every tool.
    NoList,
}

impl Snapshot {
    pub fn offer(&self, agent: &Agent) -> Option<Offer> {
        if agent.intent().is_none() || agent.saved().is_none() {
            return None;
        }
        let shipped = self.shipped(agent)?;
        Offer::between(agent, &self.settled(agent)?, &shipped.tools)
    }
}

impl Offer {
    /// What has changed from `settled` to `shipped`, and is not so in the agent's intent yet.
    pub fn between(agent: &Agent, settled: &Settled, shipped: &Tools) -> Option<Self> {
        if settled.tools == *shipped {
            return None;
        }
        let of_kind = |kind, added| Self { kind, added, removed: ToolSet::default() };
        match [&settled.tools, shipped, agent.intent()?].map(Tools::restriction) {
            [Some(old), Some(new), Some(own)] => {
                let speller = agent.speller();
                let added = speller.beyond(&old.with(own), new);
                let dropped = own.without(&speller.beyond(old, own));
                let dropped = speller.beyond(new, &dropped);
                // A wildcard or a set of the user's may give it anyway.
                let removed = speller.beyond(&own.without(&dropped), &dropped);
                let kind = if settled.is_guess { OfferKind::Unsure } else { OfferKind::Change };
                (!added.is_empty() || !removed.is_empty()).then_some(Self { kind, added, removed })
            }
            [None, Some(new), None] => Some(of_kind(OfferKind::FirstList, new.clone())),
            [Some(_), None, Some(_)] if !settled.list_dropped && !settled.is_guess => {
                Some(of_kind(OfferKind::NoList, ToolSet::default()))
            }
            _ => None,
        }
    }
}
