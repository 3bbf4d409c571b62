//! What an agent can really use: its `tools:`, less its `disallowedTools`.

use super::Speller;
use crate::model::{ToolId, Tools};

pub struct Access<'a> {
    speller: Speller<'a>,
    tools: Tools,
    disallowed: Vec<ToolId>,
}

impl<'a> Access<'a> {
    pub fn new(speller: Speller<'a>, tools: &Tools, disallowed: &[ToolId]) -> Self {
        Self { speller, tools: tools.clone(), disallowed: disallowed.to_vec() }
    }

    pub fn allows(&self, leaf: &str) -> bool {
        let is_given = self.tools == Tools::All || !self.via(leaf).is_empty();
        is_given && self.denied_by(leaf).is_none()
    }

    /// The entries of `tools:` that give `leaf`, even if it is then denied. There are none if they
    /// give only a part of it, or if there is no key.
    pub fn via(&self, leaf: &str) -> Vec<&ToolId> {
        let speller = self.speller;
        let listed = self.tools.listed().into_iter().flatten();
        let via: Vec<_> = listed.filter(|id| speller.grants(id, leaf)).collect();
        let is_given = |part| via.iter().any(|id| speller.host.interpret(speller, id).gives(part));
        if speller.parts_of(leaf).into_iter().all(is_given) { via } else { Vec::new() }
    }

    /// The entry of `disallowedTools` that takes `leaf` away, on a host that honours the key.
    pub fn denied_by(&self, leaf: &str) -> Option<&ToolId> {
        self.disallowed.iter().find(|id| self.speller.host.denies(self.speller, id, leaf))
    }
}
