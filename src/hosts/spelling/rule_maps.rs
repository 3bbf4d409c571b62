//! Edits of an entry that is an ordered map of rules. None of them loosens a rule that asks, or one
//! with patterns.

use super::Speller;
use crate::frontmatter::Rules;
use crate::model::{ToolId, ToolSet};

pub trait RuleMaps {
    /// `rules`, changed so that they give nothing of `ids`, and all else as before.
    fn without(&self, rules: &Rules, ids: &ToolSet) -> Rules;

    /// Rules that give `ids` on the terms of `rules`, and nothing else.
    fn only(&self, rules: &Rules, ids: &ToolSet) -> Rules;

    /// Whether `rules` give `id` only after asking, or only for some calls.
    fn limits(&self, rules: &Rules, id: &ToolId) -> bool;

    /// The keys under which `new` lets through some call that `old` refuses or asks about.
    fn loosened(&self, old: &Rules, new: &Rules) -> ToolSet;

    /// Whether `ids` give all that `id` does.
    fn is_within(&self, id: &ToolId, ids: &ToolSet) -> bool;

    /// The keys of the other servers whose tools a wildcard for `server` would also match.
    fn also_reached<'a>(&self, speller: Speller<'a>, server: &ToolId) -> Vec<&'a str>;
}
