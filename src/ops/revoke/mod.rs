//! `revoke`: take tools out of one agent's intent, however they come, and apply it.

mod removal;

use removal::Removal;

use super::edit_intent::{EditedLists, IntentEditor, drift_applied, shells};
use crate::fleet::{Fleet, Status};
use crate::model::codes::grant::{DRIFT_STAYS, NOT_HELD, UNRESTRICTED};
use crate::model::{Failure, Finding, Leaf, LeafSet, ToolId, ToolSet, Tools};
use crate::plan::{Action, Asked, Edit, Mapping, proof};

pub fn edit<'a>(fleet: &'a Fleet, name: &str, entries: &[String]) -> Result<Edit<'a>, Failure> {
    let completed = fleet.completed();
    let editor = IntentEditor::find(completed.as_ref().unwrap_or(fleet), name)?;
    let agent = editor.agent;
    if editor.lists().unrestricted {
        return Err(unrestricted(&editor).into());
    }
    let written = fleet.snapshot.ids_of(agent);
    let mut taken = Vec::new();
    let (EditedLists { lists, mut notes }, removals) = editor
        .for_each_entry(entries, |it, entry| revoke(&editor, it, entry, &written, &mut taken))?;
    let revoked: LeafSet = taken.into_iter().collect();
    let narrow = |ids: &ToolSet| removals.iter().fold(ids.clone(), |ids, it| it.left_of(&ids));

    let is_settled = match agent.status() {
        Status::InSync => true,
        Status::Unassigned => agent.saved().is_none_or(|saved| Some(saved) == agent.tools()),
        Status::OutOfSync | Status::Missing | Status::Invalid => false,
    };
    // Adopting a file that was overwritten since `save` would make the installer's list the intent.
    let new_lists = if is_settled || agent.assignment.is_some() { &lists } else { editor.lists() };
    let mut edit = editor.edit(fleet, "revoke", entries, new_lists)?;
    let amended = editor.within(&edit)?;
    let (intent, breaches) = (amended.intent().cloned(), amended.breaches.clone());
    let drifted = agent.tools().and_then(Tools::listed).filter(|_| !is_settled).map(narrow);
    let left = drifted.clone().unwrap_or_else(|| editor.expander.written(&lists));
    notes.extend(shells::staying(&editor, &revoked, &left));

    let asked = || Asked { revoked: revoked.clone(), ..Asked::default() };
    if is_settled && edit.edits_store() && breaches.is_empty() {
        edit.push(agent, Action::Assign, asked());
    } else {
        // Each list only loses: neither an installer's list nor pending intent gets approved.
        let key = agent.key();
        edit.carry(|it, _| (it.key() == key).then(|| Mapping { asked: asked(), map: narrow }));
        if !edit.changes_lists() {
            let kept = proof::revoked(editor.fleet, agent, agent.tools(), &revoked);
            if kept.iter().any(Finding::is_error) {
                return Err(kept.into());
            }
            notes.extend(kept);
            return Ok(editor.left_alone(fleet, notes));
        }
        edit.report(breaches.into_iter().map(|breach| breach.unplaced().demoted()));
        edit.report(match drifted {
            Some(left) => {
                intent.filter(|intent| *intent != Tools::Only(left)).map(|_| drift_stays(&editor))
            }
            None => drift_applied(editor.context, agent, name),
        });
    }
    edit.report(notes);
    Ok(edit)
}

/// `written` are the ids of all the agent's lists. Adds the leaves that go to `taken`.
fn revoke<'a>(
    editor: &'a IntentEditor<'a>,
    edited: &mut EditedLists,
    name: &'a str,
    written: &ToolSet,
    taken: &mut Vec<Leaf>,
) -> Result<Removal<'a>, Finding> {
    let before = &edited.lists;
    let in_file = editor.agent.tools().and_then(Tools::listed).cloned().unwrap_or_default();
    let removal = Removal::new(editor, name, before, written);
    let after = removal.applied_to(before)?;
    if after == *before && !taken.contains(&removal.entry) {
        let note = not_held(editor, edited, &removal, &in_file)?;
        edited.notes.push(note);
    }
    removal.expect_unfoldable(&in_file)?;
    let kept: ToolSet = edited.lists.keep.iter().map(String::as_str).collect();
    edited.notes.extend(kept.with(&in_file).iter().filter_map(|id| removal.unfolding(id)));
    edited.notes.extend(removal.what_stays(&after));
    edited.lists = after;
    taken.extend_from_slice(&removal.leaves);
    Ok(removal)
}

/// The note for an entry that the intent does not give, or the error if it is no entry at all.
fn not_held(
    editor: &IntentEditor<'_>,
    EditedLists { lists, .. }: &EditedLists,
    removal: &Removal<'_>,
    in_file: &ToolSet,
) -> Result<Finding, Finding> {
    let (name, tools) = (removal.name, editor.expander.leaves(lists));
    let held = lists.groups.iter().chain(&lists.keep).map(String::as_str);
    let held: Vec<&str> = held
        .chain(tools.iter().map(Leaf::as_str))
        .chain(in_file.iter().map(ToolId::as_str))
        .collect();
    if !in_file.contains_word(name)
        && removal.server.is_none()
        && let Err(fault) = editor.judge(&removal.entry)
    {
        let prefix = format!("{name}/");
        if !held.iter().any(|it| editor.expander.entry(it).starts_with(&prefix)) {
            return Err(fault);
        }
        let command = editor.context.command("revoke", [editor.name, &format!("{name}/*")]);
        return Err(fault.with_remedy(format!("for every tool of that server: `{command}`")));
    }
    let message = format!("the intent of `{}` does not give it `{name}`", editor.agent.id);
    Ok(editor.finding(NOT_HELD, message).suggesting(name, held))
}

fn drift_stays(IntentEditor { context, agent, name, .. }: &IntentEditor<'_>) -> Finding {
    let message = format!("`{}` still differs from its intent in other tools", agent.id);
    let remedy = format!("`{}` shows them", context.command("assign", [name]));
    agent.finding(DRIFT_STAYS, message).with_remedy(remedy)
}

fn unrestricted(editor: &IntentEditor<'_>) -> Finding {
    let IntentEditor { context, agent, name, .. } = editor;
    let message =
        format!("`{}` is unrestricted, and no list can say \"every tool but these\"", agent.id);
    let first = match agent.assignment {
        Some(_) => "replace".to_owned(),
        None => format!("run `{}`, replace", context.command("adopt", [name]).write()),
    };
    editor.finding(UNRESTRICTED, message).with_remedy(format!(
        "to restrict it on purpose, {first} its `unrestricted: true` in {} with `groups: [...]`, and run `{}`",
        context.machine.show(&context.layout.assignments),
        context.command("assign", [name]).write()
    ))
}
