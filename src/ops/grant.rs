//! `grant`: add to an agent's intent, and apply it.

use super::edit_intent::{
    self, EditedLists, Expander, IntentEditor, all_or_faults, append, drift_applied,
};
use crate::doctor::Inputs;
use crate::fleet::Fleet;
use crate::hosts::spelling::{Coverage, Meaning, Power, store_catalogue};
use crate::model::codes::grant::{ALREADY_HELD, LIKELY_TYPO, REMOVES_LIST, UNPROVEN, UNREACHABLE};
use crate::model::codes::spelling::LEFT_OUT;
use crate::model::{Failure, Finding, Leaf, LeafSet, Severity, ToolId, ToolSet, Tools, words};
use crate::plan::{Asked, Edit, proof};
use crate::store::assignments::Lists;

pub fn edit<'a>(fleet: &'a Fleet, name: &str, entries: &[String]) -> Result<Edit<'a>, Failure> {
    let completed = super::copy_groups::completed(fleet, Some(name), entries)?;
    let base = completed.as_ref().unwrap_or(fleet);
    let editors = IntentEditor::find(base, name)?;
    let drafts = all_or_faults(editors.iter().map(|editor| Draft::new(editor, entries)))?;
    let changes: Vec<_> = drafts.iter().filter_map(|it| it.editor.change(&it.lists)).collect();
    let mut edit = if drafts.iter().all(Draft::is_idle) {
        Edit::new(fleet, "keep", Inputs::Nothing)
    } else {
        edit_intent::edit(fleet, base, "grant", &changes)?
    };
    all_or_faults(drafts.into_iter().map(|draft| draft.apply(&mut edit)))?;
    edit_intent::describe(&mut edit, &editors, name, entries);
    Ok(edit)
}

/// The grant to one agent.
struct Draft<'a> {
    editor: &'a IntentEditor<'a>,
    lists: Lists,
    notes: Vec<Finding>,
    granted: ToolSet,
}

impl<'a> Draft<'a> {
    fn new(editor: &'a IntentEditor<'a>, entries: &[String]) -> Result<Self, Failure> {
        let (EditedLists { lists, notes }, given) =
            editor.for_each_entry(entries, |it, entry| grant(editor, it, entry))?;
        Ok(Self { editor, lists, notes, granted: given.iter().flatten().cloned().collect() })
    }

    fn lacking(&self, tools: &Tools) -> Option<&ToolId> {
        let coverage = Coverage::new(self.editor.expander.speller, tools);
        self.granted.iter().find(|id| !coverage.covers(id))
    }

    fn is_idle(&self) -> bool {
        let IntentEditor { fleet, agent, .. } = self.editor;
        let has_all = |tools: &Tools| self.lacking(tools).is_none();
        // After a pull, only the approval may lack them, and `guard` goes by that.
        self.lists == *self.editor.lists()
            && agent.tools().is_some_and(has_all)
            && fleet.snapshot.approval(agent).is_none_or(|approval| has_all(&approval.tools))
    }

    fn apply(self, edit: &mut Edit<'_>) -> Result<(), Failure> {
        let editor @ IntentEditor { context, fleet, agent, name, .. } = self.editor;
        let leaves: LeafSet =
            self.granted.iter().map(|id| agent.speller().leaf_or_same(id)).collect();
        let notes_on = |tools| proof::granted(fleet, agent, tools, &leaves);
        edit.report(self.notes.iter().cloned());
        if self.is_idle() {
            edit.report(agent.tools().into_iter().flat_map(notes_on));
            editor.leave_alone(edit);
            return Ok(());
        }
        let intent = editor.within(edit)?.intent().cloned();
        if intent == Some(Tools::All) && agent.tools().and_then(Tools::listed).is_some() {
            return Err(removes_list(editor).into());
        }
        if let Some(id) = intent.as_ref().and_then(|tools| self.lacking(tools)) {
            return Err(editor
                .finding(UNPROVEN, format!("`{}` would lack `{id}`", agent.id))
                .into());
        }
        edit.report(intent.iter().flat_map(notes_on).chain(drift_applied(context, agent, name)));
        editor.assign(edit, Asked { granted: self.granted.clone(), ..Asked::default() })
    }
}

/// Grants one entry in `edited`, and returns the ids that the agent must have afterwards.
pub(super) fn grant(
    editor: &IntentEditor<'_>,
    edited: &mut EditedLists,
    name: &str,
) -> Result<ToolSet, Finding> {
    let (expander, id) = (editor.expander, &editor.agent.id);
    let entry = expander.entry(name);
    editor.judge(&entry)?;
    let leaves = expander.groups.expand([&*entry]);
    let ids = expander.speller.translate(&leaves).tools;
    if ids.is_empty() {
        return Err(unreachable(editor, name, &leaves));
    }

    let lists = &mut edited.lists;
    let held = expander.speller.coverage(&expander.written(lists));
    let is_excepted = expander.expand(&lists.except).iter().any(|leaf| {
        let spelled = expander.speller.spell(leaf);
        !spelled.is_empty() && spelled.iter().all(|id| ids.contains(id))
    });
    // A rule map does not follow a group, so the group is recorded even if its tools are held.
    let is_new_group = expander.groups.get(&entry).is_some()
        && lists.keep.iter().any(|id| words::is_rules(id))
        && !leaves.without(&expander.expand(&lists.groups)).is_empty();
    if lists.unrestricted {
        let message = format!("`{id}` is unrestricted, so it has `{name}` already");
        let restrict = editor.context.command("restrict", [editor.name, name]);
        let remedy = format!("to give it only that: `{restrict}`");
        edited.notes.push(editor.finding(ALREADY_HELD, message).with_remedy(remedy));
    } else if !is_excepted
        && !is_new_group
        && !is_spelled_like_held(expander, lists, &leaves)
        && ids.iter().all(|id| held.covers(id))
    {
        let message = format!("the intent of `{id}` gives it `{name}` already");
        edited.notes.push(editor.finding(ALREADY_HELD, message));
    } else {
        lift_exceptions(expander, lists, &leaves, &ids);
        if !leaves.without(&expander.expand(&lists.groups)).is_empty() {
            edited.notes.extend(
                likely_typo(editor, &entry).or_else(|| partly_covered(editor, &entry, &leaves)),
            );
            append(&mut lists.groups, &LeafSet::from_iter([entry]));
        }
    }
    Ok(ids)
}

/// Whether the host spells one of the MCP tools among `leaves` like another one that `lists` give.
/// The gate wants both in the intent then.
fn is_spelled_like_held(expander: Expander<'_>, lists: &Lists, leaves: &LeafSet) -> bool {
    let held = expander.leaves(lists);
    let [old, new] = [&held, &leaves.without(&held)].map(|it| expander.speller.translate(it).tools);
    new.iter().any(|id| old.contains(id) && matches!(expander.meaning(id), Meaning::McpTool { .. }))
}

fn removes_list(IntentEditor { context, agent, name, .. }: &IntentEditor<'_>) -> Finding {
    let message = format!(
        "the intent of `{}` is unrestricted, so this would delete its `{}:` list",
        agent.id,
        agent.host.dialect().key()
    );
    let [adopt, assign] = ["adopt", "assign"].map(|verb| context.command(verb, [name]).write());
    let remedy =
        format!("to keep the list, run `{adopt}` first; to give it every tool, run `{assign}`");
    agent.finding(REMOVES_LIST, message).with_remedy(remedy)
}

/// Stops `except` from withholding `leaves`, which the host spells `ids`, and nothing else.
pub(super) fn lift_exceptions(
    expander: Expander<'_>,
    lists: &mut Lists,
    leaves: &LeafSet,
    ids: &ToolSet,
) {
    let given = expander.speller.coverage(ids);
    let is_lifted = |leaf: &&Leaf| {
        let spelled = expander.speller.spell(leaf);
        leaves.contains(leaf) || (!spelled.is_empty() && spelled.iter().all(|id| given.covers(id)))
    };
    let lifted: LeafSet =
        expander.expand(&lists.except).iter().filter(is_lifted).cloned().collect();
    let reaches = |entry: &str, tools: &LeafSet| {
        expander.groups.expand([entry]).iter().any(|leaf| tools.contains(leaf))
    };
    let (narrowed, untouched): (Vec<_>, _) =
        lists.except.drain(..).partition(|entry| reaches(entry, &lifted));
    lists.except = untouched;

    // An excepted group is replaced by those of its members that still take something away.
    let granted = expander.expand(&lists.groups);
    let opened = expander.groups.reached_from(narrowed.iter().map(String::as_str));
    let rest = (opened.into_iter().filter(|group| reaches(&group.name, &lifted)))
        .flat_map(|group| group.members.iter().map(|member| &**member))
        .filter(|member| !reaches(member, &lifted) && reaches(member, &granted));
    append(&mut lists.except, &rest.collect());
}

fn unreachable(editor: &IntentEditor<'_>, name: &str, leaves: &LeafSet) -> Finding {
    let IntentEditor { context, agent, expander, .. } = editor;
    let message = format!("nothing of `{name}` has an equivalent in {}", agent.host.title());
    let finding = editor.finding(UNREACHABLE, message);
    let members = leaves.iter().flat_map(|leaf| expander.members(leaf));
    let wider = members.filter_map(|leaf| agent.host.catalogue().wider(&leaf));
    // A shell is never suggested for a group, which may have been written for another host.
    let is_group = expander.groups.get(name).is_some();
    let wider = wider.filter(|tool| !is_group || !tool.powers.contains(&Power::Shell));
    let wider: ToolSet = wider.map(|tool| tool.name.as_str()).collect();
    if wider.is_empty() {
        return finding.suggesting(name, known_names(*expander));
    }
    let args = std::iter::once(editor.name).chain(wider.iter().map(ToolId::as_str));
    let (tools, command) = (words::join(&wider), context.command("grant", args));
    finding
        .with_remedy(format!("{tools} can do that and more; to grant it on purpose: `{command}`"))
}

/// Notes the tools of a preset that the host lacks. Presets serve every host, so only `grant` says
/// this.
fn partly_covered(editor: &IntentEditor<'_>, entry: &Leaf, leaves: &LeafSet) -> Option<Finding> {
    editor.expander.groups.get(entry).filter(|group| group.is_preset())?;
    let notes = editor.expander.speller.translate(leaves).notes;
    let note = notes.into_iter().find(|note| note.code == LEFT_OUT)?;
    let finding = editor.finding(LEFT_OUT, format!("of `{entry}`, {}", note.message));
    Some(finding.with_severity(Severity::Info).with_remedy("nothing needs to be done"))
}

fn likely_typo(editor: &IntentEditor<'_>, entry: &Leaf) -> Option<Finding> {
    let expander = editor.expander;
    let is_known = expander.groups.mentions(entry)
        || store_catalogue().working(entry).is_some()
        || matches!(expander.meaning(entry), Meaning::Builtin(_));
    let meant = words::closest(entry, known_names(expander))
        .filter(|_| entry.server_tool().is_some() && !is_known)?;
    let finding = editor.finding(LIKELY_TYPO, format!("no group lists `{entry}`"));
    Some(finding.with_remedy(format!("did you mean `{meant}`?")))
}

fn known_names(expander: Expander<'_>) -> impl Iterator<Item = &str> {
    let members = expander.groups.iter().flat_map(|group| &group.members).map(|member| &**member);
    members.chain(expander.speller.host.catalogue().names().map(|name| name.text))
}
