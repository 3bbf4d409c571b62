//! Conflicts that block an undo, each with the command to run next.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::change::UndoRecord;
use crate::fleet::{Agent, Command, Context, Fleet};
use crate::model::codes::change::{UNDO_CONFLICT, UNDO_FILE_CHANGED};
use crate::model::{Delta, Finding};

/// The changes that were made after the one to undo.
pub struct LaterChanges {
    records: Vec<UndoRecord>,
    /// For each file, the last of `records` that wrote it.
    last_writer: HashMap<PathBuf, usize>,
}

impl LaterChanges {
    pub fn of(record: &UndoRecord) -> Self {
        let (records, mut last_writer) = (record.later(), HashMap::new());
        for (at, later) in records.iter().enumerate() {
            for step in &later.journal.steps {
                last_writer.entry(step.path.expand(&later.context)).or_insert(at);
            }
        }
        Self { records, last_writer }
    }

    /// The refusal for the file at `path`, which names the later change that wrote it.
    pub fn conflict(&self, path: &Path, message: String) -> Finding {
        let finding = Finding::new(UNDO_CONFLICT, message).in_file(path);
        let Some(&at) = self.last_writer.get(path) else { return finding };
        let later = &self.records[at];
        let (subject, undo) = (&later.journal.subject, command(&later.context, later));
        finding.with_remedy(format!("first take back `{subject}`, with `{undo}`"))
    }

    /// Refuses gains for agents that were changed later. The text may merge cleanly, and yet
    /// undoing a rename would get round a later revoke of the new name.
    pub fn regained(&self, before: &Fleet, after: &Fleet) -> Vec<Finding> {
        let check = |agent: &Agent| {
            let baseline = before.context().layout.baseline(&agent.id);
            self.last_writer.get(&baseline)?;
            let delta = Delta::between(agent.intent()?, after.get(&agent.key())?.intent()?);
            let gain = match delta.added.first() {
                _ if delta.to_all => "every tool".to_owned(),
                Some(id) if !delta.from_all => format!("`{id}`"),
                _ => return None,
            };
            let message =
                format!("`{}` has been changed since, and would now gain {gain}", agent.id);
            Some(self.conflict(&baseline, message).about(&agent.id))
        };
        before.agents.iter().filter_map(check).collect()
    }
}

pub fn edited_since(context: &Context, record: &UndoRecord, agent: &Agent) -> Finding {
    let (subject, undo) = (&record.journal.subject, command(context, record));
    let message = format!(
        "the `{}:` entry of `{}` has changed since `{subject}`",
        agent.host.dialect().key(),
        agent.id
    );
    let remedy = format!("`{undo}` takes back the rest, and leaves this file as it is");
    agent.finding(UNDO_CONFLICT, message).with_remedy(remedy)
}

pub fn on_another_branch(context: &Context, record: &UndoRecord) -> Finding {
    let message = format!("this checkout no longer has `{}`", record.journal.subject);
    let undo = command(context, record);
    Finding::new(UNDO_CONFLICT, message)
        .with_remedy(format!("switch to the branch that has it, or pass over it with `{undo}`"))
}

pub fn left_alone(after: &Fleet, agent: &Agent) -> Finding {
    let message =
        format!("the file of `{}` has been overwritten since, and is left as it is", agent.id);
    let finding = agent.finding(UNDO_FILE_CHANGED, message);
    if after.get(&agent.key()).is_none_or(|agent| agent.intent().is_none()) {
        return finding;
    }
    let assign = after.context().command("assign", [&agent.id]).write();
    finding.with_remedy(format!("after the undo, `{assign}` writes its earlier intent"))
}

fn command(context: &Context, record: &UndoRecord) -> Command {
    let undo = context.store_verb("undo").write();
    match &record.commit {
        Some(commit) => undo.arg(commit),
        None => undo,
    }
}
