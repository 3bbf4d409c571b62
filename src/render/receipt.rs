//! The lines with which every applied change ends.

use std::fmt::Display;

use super::page::{DIM, GOOD, Page};
use crate::change::Receipt;
use crate::fleet::Context;

pub fn hand_edits(page: &mut Page, receipt: &Receipt) {
    if let Some(commit) = &receipt.hand_edits {
        page.styled(
            DIM,
            format_args!("Your edits of the store were committed first, as {commit}."),
        )
        .end();
    }
}

/// Prints `summary` as a sentence, with the commit that records the change.
pub fn done(page: &mut Page, receipt: &Receipt, summary: impl Display) {
    let commit = receipt.commit.as_ref().map(|it| format!(" (commit {it})")).unwrap_or_default();
    page.styled(GOOD, format_args!("{summary}{commit}.")).end();
}

/// Prints the `undo` command. It names the commit, since a heal may come before the undo.
pub fn undo_hint(page: &mut Page, context: &Context, receipt: &Receipt) {
    if let Some(id) = &receipt.id {
        page.next_step("To take it back", context.store_verb("undo").arg(id).write());
    }
}
