//! What an agent's file gives it now, as its host reads it.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Reach;
use crate::doctor::Loading;
use crate::fleet::{Agent, Context, Fleet, Held};
use crate::frontmatter::Header;
use crate::hosts::spelling::{Access, Meaning, Viewpoint};
use crate::model::{Finding, Leaf, Tier, ToolId, Tools};
use crate::syntax::Encoding;

pub struct Holdings<'a> {
    /// `None` when the file is missing or cannot be read.
    pub access: Option<Access<'a>>,
    pub held: Vec<Held>,
    pub is_unrestricted: bool,
    /// Why the file cannot be read, or does not mean what it says.
    pub fault: Option<Finding>,
}

impl Holdings<'_> {
    pub fn reach(&self) -> Reach {
        match self.access {
            None => Reach::UNTOLD,
            // It also gets whatever is installed next.
            Some(_) if self.is_unrestricted => {
                Reach { highest: Some(Tier::Delete), ..Reach::of(&self.held) }
            }
            Some(_) => Reach::of(&self.held),
        }
    }
}

/// With an entry of `tools:` or, for every tool, none.
type Key<'a> = (Viewpoint, Option<&'a ToolId>);

/// What each distinct entry covers. Agents mostly list the same ones.
pub struct Ledger<'a> {
    fleet: &'a Fleet,
    covered: HashMap<Key<'a>, Vec<Held>>,
}

impl<'a> Ledger<'a> {
    pub fn new(fleet: &'a Fleet) -> Self {
        let entries = fleet.in_view().flat_map(|agent| {
            let ids = listed(agent).map(Some).chain([None]);
            ids.map(move |id| (key(agent, id), agent))
        });
        let cover = |(key @ (_, id), agent): (Key<'a>, &Agent)| match id {
            Some(id) => (key, fleet.covered_by(agent.speller(), id)),
            None => (key, fleet.held(agent.speller(), &Tools::All)),
        };
        let distinct: HashMap<_, _> = entries.collect();
        Self { fleet, covered: distinct.into_par_iter().map(cover).collect() }
    }

    pub fn holdings(&self, context: &Context, agent: &'a Agent) -> Holdings<'a> {
        let speller = agent.speller();
        if let Some(fault) = self.loss(context, agent) {
            let access = Access::new(speller, &Tools::All, &[]);
            return Holdings { fault: Some(fault), ..self.through(agent, access, true) };
        }
        let Some(access) = agent.access() else {
            let fault = agent.file.fault().cloned();
            return Holdings { access: None, held: Vec::new(), is_unrestricted: false, fault };
        };
        let is_unrestricted = agent.tools() == Some(&Tools::All)
            || listed(agent).any(|id| agent.host.interpret(speller, id) == Meaning::Everything);
        self.through(agent, access, is_unrestricted)
    }

    fn through(&self, agent: &'a Agent, access: Access<'a>, is_unrestricted: bool) -> Holdings<'a> {
        let ids = listed(agent).map(Some).chain(is_unrestricted.then_some(None));
        let covered = ids.filter_map(|id| self.covered.get(&key(agent, id))).flatten();
        let mut held: Vec<_> =
            covered.filter(|it| !is_withheld(agent, &access, &it.tool)).cloned().collect();
        held.sort();
        held.dedup();
        Holdings { access: Some(access), held, is_unrestricted, fault: None }
    }

    /// Why the host loses the agent's `tools:` entry, if it does.
    fn loss(&self, context: &Context, agent: &Agent) -> Option<Finding> {
        // `Loading` searches the fleet for namesakes, which is too slow to do for every agent.
        let parser = agent.host.quirks().parser;
        let is_plain = |header: &Header| {
            header.parse_error(parser).is_none()
                && matches!(header.encoding(), Encoding::Utf8 | Encoding::Utf8Bom)
        };
        if agent.readable().is_some_and(|file| is_plain(&file.header)) {
            return None;
        }
        match Loading::of(context, self.fleet, agent) {
            Loading::Unrestricted(fault) => Some(fault),
            Loading::AsWritten | Loading::Failed(_) => None,
        }
    }
}

/// Whether `disallowedTools` leaves none of the host's tools that make up `leaf`.
pub fn is_withheld(agent: &Agent, access: &Access, leaf: &Leaf) -> bool {
    let parts = || agent.host.catalogue().equivalents(leaf).iter();
    access.denied_by(leaf).is_some()
        && !parts().any(|part| access.allows(&part.name.as_str().into()))
}

pub fn listed(agent: &Agent) -> impl Iterator<Item = &ToolId> {
    agent.tools().and_then(Tools::listed).into_iter().flatten()
}

fn key<'a>(agent: &'a Agent, id: Option<&'a ToolId>) -> Key<'a> {
    (agent.speller().viewpoint(), id)
}
