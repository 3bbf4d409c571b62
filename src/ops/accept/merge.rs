//! The record that an agent has once it takes some of upstream's changes.

use super::AcceptStep;
use crate::model::{Failure, LeafSet, ToolId, ToolSet, Tools};
use crate::ops::adopt::Cover;
use crate::ops::edit_intent::{IntentEditor, append};
use crate::ops::grant::lift_exceptions;
use crate::ops::revoke::Removal;
use crate::store::assignments::Lists;

pub struct Merged {
    pub lists: Lists,
    pub added: ToolSet,
}

/// The record keeps its groups: a tool that one of them gives goes under `except`.
pub fn lists<'a>(
    editor: &IntentEditor<'a>,
    cover: &mut Cover<'a>,
    steps: &[&AcceptStep],
) -> Result<Merged, Failure> {
    let IntentEditor { fleet, agent, expander, .. } = editor;
    let (mut added, mut removed) = (Vec::new(), Vec::new());
    for step in steps {
        match step {
            AcceptStep::Add(id) => added.push(id.clone()),
            AcceptStep::Remove(id) => removed.push(id.clone()),
            AcceptStep::TakeList(ids) => {
                let lists = cover.lists(agent, &Tools::Only(ids.clone()));
                return Ok(Merged { lists, added: ToolSet::default() });
            }
            AcceptStep::KeepList | AcceptStep::Move(_) | AcceptStep::Manage => {}
        }
    }
    let [added, removed] = [added, removed].map(ToolSet::from_iter);
    let mut lists = editor.lists().clone();
    if added.is_empty() && removed.is_empty() {
        return Ok(Merged { lists, added });
    }
    let had = expander.written(&lists);
    for id in &removed {
        lists = Removal::new(editor, id, &lists, &had).applied_to(&lists)?;
    }

    // A removal may take more than its own id, as where upstream narrows a wildcard to some tools.
    let shipped = fleet.snapshot.shipped(agent).and_then(|it| it.tools.listed().cloned());
    let shipped = shipped.unwrap_or_default();
    let still_shipped = shipped.without(&expander.speller.beyond(&had, &shipped));
    let wanted = had.without(&removed).with(&still_shipped).with(&added);
    for id in &expander.speller.beyond(&expander.written(&lists), &wanted) {
        give(editor, cover, &mut lists, id);
    }
    Ok(Merged { lists, added })
}

/// An id that no leaf stands for, such as one that the catalogue lacks, goes under `keep`.
fn give(editor: &IntentEditor<'_>, cover: &Cover<'_>, lists: &mut Lists, id: &ToolId) {
    let (expander, ids) = (editor.expander, ToolSet::from_iter([id.clone()]));
    if let Some(leaf) = cover.leaf_for(expander.speller, id) {
        let leaves = LeafSet::from_iter([leaf]);
        lift_exceptions(expander, lists, &leaves, &ids);
        if !expander.written(lists).contains(id) {
            append(&mut lists.groups, &leaves);
        }
    }
    if !expander.written(lists).contains(id) {
        lists.keep.push(id.to_string());
    }
}
