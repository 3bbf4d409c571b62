//! `revoke`: take tools out of an agent's intent, however they come, and apply it.

mod removal;

pub(super) use removal::Removal;

use super::edit_intent::{self, EditedLists, IntentEditor, all_or_faults, drift_applied, shells};
use crate::doctor::Inputs;
use crate::fleet::{Fleet, Status};
use crate::frontmatter::Rules;
use crate::model::codes::grant::{DRIFT_STAYS, NOT_HELD, UNRESTRICTED};
use crate::model::{Failure, Finding, Leaf, LeafSet, ToolId, ToolSet, Tools, codes};
use crate::plan::{Asked, Edit, Mapping, proof};
use crate::store::assignments::{Lists, RecordEdit};

pub fn edit<'a>(fleet: &'a Fleet, name: &str, entries: &[String]) -> Result<Edit<'a>, Failure> {
    let completed = fleet.completed();
    let base = completed.as_ref().unwrap_or(fleet);
    let editors = IntentEditor::find(base, name)?;
    let drafts = all_or_faults(editors.iter().map(|editor| Draft::new(editor, entries)))?;
    let changes: Vec<_> = drafts.iter().filter_map(Draft::change).collect();
    let mut edit = edit_intent::edit(fleet, base, "revoke", &changes)?;
    edit.report(policy_stays(base, name, &drafts));
    let changed = all_or_faults(drafts.into_iter().map(|draft| draft.apply(&mut edit)))?;
    if !changed.contains(&true) {
        edit.inputs = Inputs::Nothing;
    } else if editors.len() > 1 {
        // A pattern may match agents that lack the tool, which needs no note.
        edit.findings.retain(|note| note.code != NOT_HELD);
    }
    edit_intent::describe(&mut edit, &editors, name, entries);
    Ok(edit)
}

/// What is taken from one agent.
struct Draft<'a> {
    editor: &'a IntentEditor<'a>,
    edited: EditedLists,
    removals: Vec<Removal<'a>>,
    revoked: LeafSet,
}

impl<'a> Draft<'a> {
    fn new(editor: &'a IntentEditor<'a>, entries: &'a [String]) -> Result<Self, Failure> {
        let mut lists = editor.lists().clone();
        if lists.unrestricted {
            if editor.agent.host.rule_maps().is_none() {
                return Err(unrestricted(editor).into());
            }
            lists =
                Lists { unrestricted: false, keep: vec![Rules::none().id().to_string()], ..lists };
        }
        let (written, mut taken) = (editor.fleet.snapshot.ids_of(editor.agent), Vec::new());
        let (edited, removals) = editor.for_each_entry_from(lists, entries, |it, entry| {
            revoke(editor, it, entry, &written, &mut taken)
        })?;
        Ok(Self { editor, edited, removals, revoked: taken.into_iter().collect() })
    }

    fn is_settled(&self) -> bool {
        let agent = self.editor.agent;
        match agent.status() {
            Status::InSync => true,
            Status::Unassigned => agent.saved().is_none_or(|saved| Some(saved) == agent.tools()),
            Status::OutOfSync | Status::Missing | Status::Invalid => false,
        }
    }

    /// The edit of the record. A drifted agent without a record is not adopted, since that would
    /// make an installer's list its intent.
    fn change(&self) -> Option<RecordEdit> {
        let may_edit = self.is_settled() || self.editor.agent.assignment.is_some();
        self.editor.change(&self.edited.lists).filter(|_| may_edit)
    }

    /// Says whether anything changes.
    fn apply(self, edit: &mut Edit<'_>) -> Result<bool, Failure> {
        let Self { editor, edited, removals, revoked } = &self;
        let (agent, amended) = (editor.agent, editor.within(edit)?);
        let (intent, breaches) = (amended.intent().cloned(), amended.breaches.clone());
        let narrow = |ids: &ToolSet| removals.iter().fold(ids.clone(), |ids, it| it.left_of(&ids));
        let drifted =
            agent.tools().and_then(Tools::listed).filter(|_| !self.is_settled()).map(narrow);
        let left = drifted.clone().unwrap_or_else(|| editor.expander.written(&edited.lists));
        edit.report(edited.notes.iter().cloned().chain(shells::staying(editor, revoked, &left)));

        let (asked, edits_record) =
            (Asked { revoked: revoked.clone(), ..Asked::default() }, self.change().is_some());
        if self.is_settled() && edits_record && breaches.is_empty() {
            return editor.assign(edit, asked).map(|()| true);
        }
        // Only remove from each list, so that no installer's list or pending intent gets approved.
        if !edit.carry_one(agent, Mapping { asked, map: narrow }, editor.is_named) {
            let kept = proof::revoked(editor.fleet, agent, agent.tools(), revoked);
            if kept.iter().any(Finding::is_error) {
                return Err(kept.into());
            }
            edit.report(kept);
            editor.leave_alone(edit);
            return Ok(edits_record);
        }
        edit.report(breaches.into_iter().map(|breach| breach.unplaced().demoted()));
        edit.report(match drifted {
            Some(left) => {
                intent.filter(|intent| *intent != Tools::Only(left)).map(|_| drift_stays(editor))
            }
            None => drift_applied(editor.context, agent, editor.name),
        });
        Ok(true)
    }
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
    // A rule map can deny any name, so a typo would look like a successful revocation.
    let rules = editor.agent.readable().map(|file| file.header.rule_names()).unwrap_or_default();
    let is_written = in_file.contains_word(name) || rules.iter().any(|(key, _)| **key == *name);
    if editor.agent.host.rule_maps().is_some() && removal.server.is_none() && !is_written {
        editor.judge(&removal.entry)?;
    }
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

/// `PLUGIN:*` stands for the agents that there are, and leaves the plugin's policy as it is.
fn policy_stays(fleet: &Fleet, name: &str, drafts: &[Draft<'_>]) -> Option<Finding> {
    let policy = fleet.policies().find(|it| it.pattern().eq_ignore_ascii_case(name))?;
    let lists = Lists::of(policy.record);
    let leaf = drafts.iter().find_map(|Draft { editor, revoked, .. }| {
        let (expander, ids) = (editor.expander, editor.expander.written(&lists));
        revoked.iter().find(|leaf| {
            lists.as_shipped || ids.iter().any(|id| expander.speller.touches(id, leaf))
        })
    })?;
    let message =
        format!("the policy of `{}` may still give `{leaf}` to future agents", policy.plugin);
    let restrict = fleet.context().command("restrict", [name]);
    let remedy = format!("name what they get after `{restrict}`");
    Some(Finding::new(codes::policy::STILL_GIVES, message).named(name).with_remedy(remedy))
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
    let restrict = context.command("restrict", [name]);
    let cut = restrict.clone().option("--max-tier", "read");
    editor.finding(UNRESTRICTED, message).with_remedy(format!(
        "cut it to a tier with `{cut}`, or name what it keeps after `{restrict}`"
    ))
}
