//! The difference between two `tools:` values.

use super::{ToolSet, Tools};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Delta {
    /// Ids that only the later value lists.
    pub added: ToolSet,
    /// Ids that only the earlier value lists.
    pub removed: ToolSet,
    /// The earlier value had no key. The ids alone cannot tell "all tools -> none" from no change.
    pub from_all: bool,
    /// The later value has no key.
    pub to_all: bool,
}

impl Delta {
    pub fn between(before: &Tools, after: &Tools) -> Self {
        if before == after {
            return Self::default();
        }
        let nothing = ToolSet::default();
        let old = before.listed().unwrap_or(&nothing);
        let new = after.listed().unwrap_or(&nothing);
        Self {
            added: new.without(old),
            removed: old.without(new),
            from_all: *before == Tools::All,
            to_all: *after == Tools::All,
        }
    }

    /// The earlier value, given the later one.
    pub fn before(&self, after: &Tools) -> Tools {
        match after {
            _ if self.from_all => Tools::All,
            Tools::All if !self.to_all => Tools::All,
            Tools::All => Tools::Only(self.removed.clone()),
            Tools::Only(ids) => Tools::Only(ids.without(&self.added).with(&self.removed)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && !self.from_all && !self.to_all
    }
}
