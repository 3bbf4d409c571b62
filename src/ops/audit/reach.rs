//! How far some tools reach.

use std::collections::BTreeMap;

use super::column_of;
use crate::fleet::Held;
use crate::model::Tier;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// Of the tiers that are known.
    pub highest: Option<Tier>,
    pub tools: usize,
    /// How many of the tools have no known tier.
    pub unknown: usize,
}

impl Reach {
    /// Of an agent whose file cannot be read.
    pub(super) const UNTOLD: Self = Self { highest: None, tools: 0, unknown: 1 };

    pub fn of(held: &[Held]) -> Self {
        held.iter().fold(Self::default(), Self::with)
    }

    pub(super) fn by_column(held: &[Held]) -> BTreeMap<String, Self> {
        let mut cells: BTreeMap<&str, Self> = BTreeMap::new();
        for tool in held {
            let cell = cells.entry(column_of(tool)).or_default();
            *cell = cell.with(tool);
        }
        cells.into_iter().map(|(column, reach)| (column.to_owned(), reach)).collect()
    }

    /// Whether a tool of unknown tier could be higher than all the others.
    pub fn is_uncertain(self) -> bool {
        self.unknown > 0 && self.highest != Some(Tier::Delete)
    }

    /// The name of the highest tier, `unknown`, or `None` for no tools.
    pub fn tier(self) -> Option<&'static str> {
        if self.is_uncertain() { Some("unknown") } else { self.highest.map(Tier::name) }
    }

    fn with(self, held: &Held) -> Self {
        Self {
            highest: self.highest.max(held.tier),
            tools: self.tools + 1,
            unknown: self.unknown + usize::from(held.tier.is_none()),
        }
    }
}
