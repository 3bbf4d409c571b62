//! The filters that an edit sets up, changes or removes in the clones of plugins.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::target::Target;
use super::{Action, Writes};
use crate::fleet::{CloneState, Fleet};
use crate::machine::slashed;
use crate::model::words::{self, shell_word};
use crate::model::{Finding, codes};
use crate::store::git::{Filter, FilteredFile};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CloneChange {
    pub root: PathBuf,
    pub filter: Filter,
    /// The files that git must compare anew.
    pub touched: Vec<String>,
    pub kind: CloneChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CloneChangeKind {
    SetUp,
    Mend,
    /// The filter follows the files and their approvals.
    Update,
    Remove,
}

/// Also warns of the files that block an update once the last agent of their clone is forgotten.
pub fn changes(
    fleet: &Fleet,
    targets: &[Target<'_>],
    writes: &Writes,
) -> (Vec<CloneChange>, Vec<Finding>) {
    let (mut changes, mut findings) = (Vec::new(), Vec::new());
    for clone in fleet.snapshot.clones() {
        changes.extend(change(fleet, clone, targets, writes, &mut findings));
    }
    (changes, findings)
}

fn change(
    fleet: &Fleet,
    clone: &CloneState,
    targets: &[Target<'_>],
    writes: &Writes,
    findings: &mut Vec<Finding>,
) -> Option<CloneChange> {
    let actions: HashMap<_, _> = targets.iter().map(|it| (it.before.key(), it.action)).collect();
    let splices: HashMap<_, _> = writes.agents.iter().map(|it| (&it.path, &it.splice)).collect();
    let approvals: HashMap<_, _> = writes.approvals.iter().map(|it| (&it.key, &it.after)).collect();

    let is_forgotten = |it: &&Target<'_>| matches!(it.action, Action::Forget);
    // The files of an uninstalled plugin stay in the clone, where they would block the others.
    let mut files = clone.filter.files.clone();
    files.retain(|name, _| clone.root.join(name).exists());
    // So would those that are no longer managed.
    let (mut unmanaged, mut touched) = (BTreeMap::new(), Vec::new());
    let mut forgets = !clone.filter.files.is_empty()
        && targets.iter().filter(is_forgotten).any(|it| it.before.path.is_none());
    let mut is_reached = forgets;
    let mut has_stale_size = false;
    for agent in &fleet.agents {
        let Some((cloned, file)) = clone.file_of(agent).zip(agent.file.editable()) else {
            continue;
        };
        let action = actions.get(&agent.key());
        let splice = agent.path.as_ref().and_then(|path| splices.get(path)?.as_ref());
        let new_approval =
            fleet.snapshot.approval_key(agent).and_then(|key| approvals.get(&key).copied());
        is_reached |= splice.is_some()
            || new_approval.is_some()
            || !matches!(action, None | Some(Action::Show | Action::Carry(_)));

        let text = splice.map(|it| it.patch.preview(&file.header));
        let is_edited =
            cloned.has_other_entry(text.as_deref().unwrap_or(file.header.source().text()));
        let approval = new_approval.cloned().unwrap_or_else(|| fleet.snapshot.approval(agent));
        let was_filtered = clone.filter.files.contains_key(&cloned.name);
        let is_leaving = matches!(action, Some(Action::Forget));
        let is_managed = approval.is_some() || agent.is_managed() || splice.is_some();
        let name = cloned.name.clone();
        files.remove(&name);
        forgets |= is_leaving;
        if is_edited && is_managed && !is_leaving {
            has_stale_size |= cloned.has_stale_size && splice.is_none();
            let approved = approval.map(|it| it.tools);
            files.insert(name.clone(), FilteredFile::new(file.header.dialect(), approved));
        } else if is_edited && (is_managed || was_filtered) {
            unmanaged.insert(name.clone(), FilteredFile::new(file.header.dialect(), None));
        }
        if splice.is_some() || was_filtered != files.contains_key(&name) {
            touched.push(name);
        }
    }
    if forgets && files.is_empty() {
        findings.extend(left_edited(clone, unmanaged.keys()));
    } else {
        touched
            .retain(|name| !unmanaged.contains_key(name) || !clone.filter.files.contains_key(name));
        files.append(&mut unmanaged);
    }

    let kind = match (clone.filter.files.is_empty(), files.is_empty()) {
        _ if !is_reached => return None,
        (true, true) if clone.fault.is_some() => CloneChangeKind::Remove,
        (false, true) => CloneChangeKind::Remove,
        (true, false) => CloneChangeKind::SetUp,
        _ if clone.fault.is_some() || has_stale_size => CloneChangeKind::Mend,
        _ if touched.is_empty() && files == clone.filter.files => return None,
        _ => CloneChangeKind::Update,
    };
    let program = match kind {
        CloneChangeKind::Update => clone.filter.program.clone(),
        _ => fleet.context().machine.stable_program_path().to_string_lossy().into_owned(),
    };
    touched.extend(files.keys().cloned());
    Some(CloneChange { root: clone.root.clone(), filter: Filter { program, files }, touched, kind })
}

fn left_edited<'a>(
    clone: &CloneState,
    names: impl ExactSizeIterator<Item = &'a String>,
) -> Option<Finding> {
    let files =
        Some(names.len()).filter(|&number| number > 0).map(|it| words::count(it, "file"))?;
    let message =
        format!("without the filter, your list in {files} can stop an update of this clone");
    let names: Vec<_> = names.map(|name| shell_word(name)).collect();
    let root = slashed(&clone.root);
    let command = format!("git -C {} checkout -- {}", shell_word(&root), names.join(" "));
    let finding = Finding::new(codes::upstream::BLOCKS_UPDATE, message).in_file(&clone.root);
    Some(finding.with_remedy(format!("`{command}` brings back upstream's version")))
}
