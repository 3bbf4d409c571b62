//! The filters that an edit sets up, changes or removes in the clones of plugins.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::target::Target;
use super::{Action, Writes};
use crate::fleet::{Agent, CloneState, Fleet};
use crate::model::words::shell_word;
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

/// Also warns of each file that blocks its host's update once it is forgotten.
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

    let (mut files, mut touched) = (BTreeMap::new(), Vec::new());
    // A file that upstream has deleted leaves the filter with its record.
    let mut is_reached =
        targets.iter().any(|it| matches!(it.action, Action::Forget) && it.before.path.is_none())
            && !clone.filter.files.is_empty();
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
        let is_ours = approval.is_some() || agent.is_managed() || splice.is_some() || was_filtered;
        if matches!(action, Some(Action::Forget)) {
            findings.extend(
                (is_edited && agent.is_managed())
                    .then(|| left_edited(fleet, clone, agent, &cloned.name)),
            );
        } else if is_edited && is_ours {
            has_stale_size |= cloned.has_stale_size && splice.is_none();
            let filtered = FilteredFile::new(file.header.dialect(), approval.map(|it| it.tools));
            files.insert(cloned.name.clone(), filtered);
        }
        if splice.is_some() || was_filtered != files.contains_key(&cloned.name) {
            touched.push(cloned.name.clone());
        }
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
        _ => fleet.context().machine.lasting_program().to_string_lossy().into_owned(),
    };
    touched.extend(files.keys().cloned());
    Some(CloneChange { root: clone.root.clone(), filter: Filter { program, files }, touched, kind })
}

fn left_edited(fleet: &Fleet, clone: &CloneState, agent: &Agent, name: &str) -> Finding {
    let message = format!(
        "the file of `{}` keeps your list, which without the filter can stop an update of its plugin",
        agent.id
    );
    let root = clone.root.to_string_lossy();
    let command = format!("git -C {} checkout -- {}", shell_word(&root), shell_word(name));
    let keep = fleet.context().command("adopt", [&agent.id]).write();
    agent.finding(codes::upstream::BLOCKS_UPDATE, message).with_remedy(format!(
        "`{command}` brings back the plugin's list; `{keep}` manages it again"
    ))
}
