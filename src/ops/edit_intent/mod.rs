//! What `grant`, `revoke`, `restrict` and `accept` share: an edit of agents' records.

mod expander;
pub mod shells;

use std::collections::HashSet;

pub use expander::Expander;

use super::{adopt, records};
use crate::doctor::Inputs;
use crate::fleet::{Agent, Context, EntryRules, Fleet, Selection, Status};
use crate::hosts::spelling::{Meaning, Void};
use crate::model::codes::grant::{ADOPTED, DRIFT_APPLIED, UNPROVEN};
use crate::model::{Code, Failure, Finding, LeafSet, Source, Word, words};
use crate::plan::{Action, Asked, Edit};
use crate::store::assignments::{Lists, Record, RecordEdit};

/// Edits the intent of one agent.
pub struct IntentEditor<'a> {
    pub context: &'a Context,
    /// With the template in place of a store that does not exist yet.
    pub fleet: &'a Fleet,
    pub agent: &'a Agent,
    pub expander: Expander<'a>,
    /// The agent as the command line named it. Suggested commands repeat this, since its id may be
    /// ambiguous.
    pub name: &'a str,
    /// The user named this very agent, and no pattern.
    pub is_named: bool,
    start: Start,
}

/// The record that the edit starts from.
enum Start {
    Assigned(usize, Lists),
    /// It has no record of its own yet.
    Adopted(Record),
}

/// An agent's lists during an edit, and the notes on that edit.
pub struct EditedLists {
    pub lists: Lists,
    pub notes: Vec<Finding>,
}

impl<'a> IntentEditor<'a> {
    /// For the agent that `name` means, or for each that it fits as a pattern.
    pub fn find(fleet: &'a Fleet, name: &'a str) -> Result<Vec<Self>, Failure> {
        fleet.store.expect_sound()?;
        let Selection { agents, named, .. } = fleet.select_one(name)?;
        let mut editors = Self::of(fleet, &agents, named)?;
        if named {
            for editor in &mut editors {
                editor.name = name;
            }
        }
        Ok(editors)
    }

    pub fn of(
        fleet: &'a Fleet,
        agents: &[&'a Agent],
        is_named: bool,
    ) -> Result<Vec<Self>, Failure> {
        let unassigned: Vec<_> =
            agents.iter().copied().filter(|it| it.assignment.is_none()).collect();
        let mut adoptions = adopt::records(fleet, &unassigned).into_iter();
        let mut editor = |agent: &'a Agent| {
            let start = match &agent.assignment {
                // The lists of a malformed record may be incomplete.
                Some(record) if record.findings.iter().any(Finding::is_error) => {
                    return Err(record.findings.clone().into());
                }
                Some(record) if record.is_policy() => {
                    Start::Adopted(fleet.record_for(agent, Lists::of(record)))
                }
                Some(record) => Start::Assigned(record.position, Lists::of(record)),
                None => Start::Adopted(adoptions.next().expect("one for each unassigned agent")?),
            };
            let (context, expander) = (fleet.context(), Expander::of(fleet, agent));
            Ok(Self { context, fleet, agent, expander, name: &agent.id, is_named, start })
        };
        all_or_faults(agents.iter().map(|agent| editor(agent)))
    }

    pub fn lists(&self) -> &Lists {
        let (Start::Assigned(_, lists) | Start::Adopted(Record { lists, .. })) = &self.start;
        lists
    }

    /// Runs `step` for each entry of the command line, and collects every refusal.
    pub fn for_each_entry<'e, T>(
        &self,
        entries: &'e [String],
        step: impl FnMut(&mut EditedLists, &'e str) -> Result<T, Finding>,
    ) -> Result<(EditedLists, Vec<T>), Failure> {
        self.for_each_entry_from(self.lists().clone(), entries, step)
    }

    pub fn for_each_entry_from<'e, T>(
        &self,
        lists: Lists,
        entries: &'e [String],
        mut step: impl FnMut(&mut EditedLists, &'e str) -> Result<T, Finding>,
    ) -> Result<(EditedLists, Vec<T>), Failure> {
        let mut edited = EditedLists { lists, notes: Vec::new() };
        let (mut results, mut refusals) = (Vec::new(), Vec::new());
        for entry in entries {
            match step(&mut edited, entry) {
                Ok(result) => results.push(result),
                Err(refusal) => refusals.push(refusal),
            }
        }
        refusals.dedup_by(|a, b| a.message == b.message);
        if refusals.is_empty() { Ok((edited, results)) } else { Err(refusals.into()) }
    }

    /// The edit that gives the agent's record these `lists`. `None` if it has them already.
    pub fn change(&self, lists: &Lists) -> Option<RecordEdit> {
        (lists != self.lists()).then(|| self.set(lists))
    }

    pub fn set(&self, lists: &Lists) -> RecordEdit {
        match &self.start {
            Start::Assigned(at, _) => RecordEdit::Set(*at, lists.clone()),
            Start::Adopted(record) => {
                RecordEdit::Add(Record { lists: lists.clone(), ..record.clone() })
            }
        }
    }

    /// The `id:` of its record.
    pub fn own_id(&self) -> Option<&str> {
        match &self.start {
            Start::Assigned(..) => self.agent.assignment.as_ref()?.id.as_deref(),
            Start::Adopted(record) => record.id.as_deref(),
        }
    }

    /// The agent as it is after `edit`. Fails if its edited record does not resolve.
    pub fn within<'e, T>(&self, edit: &'e Edit<'_, T>) -> Result<&'e Agent, Failure> {
        let lost = || self.finding(UNPROVEN, "the edited record would not lead to the agent");
        let amended = edit.after().get(&self.agent.key()).ok_or_else(lost)?;
        match (&amended.assignment, amended.intent()) {
            (Some(_), None) => Err(self.errors_of(amended).into()),
            (None, _) if self.agent.assignment.is_some() => Err(lost().into()),
            _ => Ok(amended),
        }
    }

    /// Writes the agent's intent as `edit` leaves it.
    pub fn assign<T>(&self, edit: &mut Edit<'_, T>, asked: Asked) -> Result<(), Failure> {
        self.within(edit)?;
        edit.add(self.agent, Action::Assign, asked, self.is_named);
        Ok(())
    }

    /// Reports the agent without changing it, when it already is as the user asks.
    pub fn leave_alone(&self, edit: &mut Edit<'_>) {
        edit.report(self.agent.intent_errors().cloned());
        // The row of a drifted agent would read as a change.
        if self.agent.status() != Status::OutOfSync {
            edit.add(self.agent, Action::Show, Asked::default(), self.is_named);
        }
    }

    /// A finding about the agent that points at no file, since its cause is on the command line.
    pub fn finding(&self, code: &'static Code, message: impl Into<String>) -> Finding {
        Finding::new(code, message).about(&self.agent.id)
    }

    /// Whether `entry` may stand in the agent's record.
    pub fn judge(&self, entry: &str) -> Result<(), Finding> {
        let (rules, host) = (EntryRules::new(&self.fleet.store), self.agent.host);
        let verdict = rules.judge(&Word::new(entry, 0..0), &Source::default(), host);
        let fault = |fault: Finding| fault.unplaced().about(&self.agent.id);
        verdict.map_err(fault).map_err(|fault| match self.expander.speller.meaning(entry) {
            Meaning::Nothing(Void::Foreign { here, .. }) if !here.is_empty() => {
                let names = words::join(here.iter().map(|id| format!("`{id}`")));
                fault.with_remedy(format!("did you mean {names}?"))
            }
            _ => fault,
        })
    }

    /// The errors of the edited agent. Old ones keep their place on disk, and new ones get no
    /// place, since the edited text is not on disk.
    fn errors_of(&self, amended: &Agent) -> Vec<Finding> {
        let as_on_disk = |error: &Finding| {
            let old = self.agent.intent_findings().find(|old| old.message == error.message);
            old.cloned().unwrap_or_else(|| error.clone().unplaced().about(&amended.id))
        };
        amended.intent_errors().map(as_on_disk).collect()
    }
}

/// The edit that makes `changes` to the records of `fleet`, and so far does nothing to any file.
pub fn edit<'f>(
    on_disk: &'f Fleet,
    fleet: &Fleet,
    verb: &str,
    changes: &[RecordEdit],
) -> Result<Edit<'f>, Failure> {
    let edit = Edit::new(on_disk, verb, Inputs::Intent);
    if changes.is_empty() {
        return Ok(edit);
    }
    let (store, conversion) = records::edited(fleet, changes)?;
    let mut edit = edit.with_store(store)?;
    edit.report(conversion);
    Ok(edit)
}

/// Sets the object of the commit's subject, and notes the agents that the edit adopts.
pub fn describe(edit: &mut Edit<'_>, editors: &[IntentEditor<'_>], name: &str, entries: &[String]) {
    let amended = |it: &IntentEditor<'_>| edit.after().get(&it.agent.key());
    let is_adopted = |it: &&IntentEditor<'_>| {
        it.agent.assignment.is_none() && amended(it).is_some_and(|it| it.assignment.is_some())
    };
    let adopted: Vec<_> = editors.iter().filter(is_adopted).map(|it| &it.agent.id).collect();
    let note = match adopted[..] {
        [] => None,
        [id] => {
            let message = format!("`{id}` is adopted first, with the tools that it has now");
            Some(Finding::new(ADOPTED, message).about(id))
        }
        _ => {
            let ids = words::some_of(adopted, 6);
            Some(Finding::new(ADOPTED, format!("adopted first, with their present tools: {ids}")))
        }
    };
    let subject = match editors {
        [only] if only.is_named => amended(only).map_or(name, |agent| &agent.id),
        _ => name,
    };
    edit.object = Some(format!("{subject} {}", words::some_of(entries, 3)));
    edit.report(note);
}

/// Collects all values, or else the distinct findings of every failure.
pub fn all_or_faults<T>(
    results: impl Iterator<Item = Result<T, Failure>>,
) -> Result<Vec<T>, Failure> {
    let (mut values, mut faults) = (Vec::new(), Vec::<Finding>::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(failure) => faults.extend(failure.findings),
        }
    }
    let mut seen = HashSet::new();
    faults.retain(|fault| seen.insert(fault.message.clone()));
    if faults.is_empty() { Ok(values) } else { Err(faults.into()) }
}

/// The warning for a change that writes all the intent of `agent`, which the user called `name`.
pub fn drift_applied(context: &Context, agent: &Agent, name: &str) -> Option<Finding> {
    (agent.status() == Status::OutOfSync).then(|| {
        let message =
            format!("`{}` had drifted, so the rest of its intent is applied too", agent.id);
        let adopt = context.command("adopt", [name]).write();
        let remedy = format!("to keep what the file says, run `{adopt}` first");
        agent.finding(DRIFT_APPLIED, message).with_remedy(remedy)
    })
}

/// Adds what `list` lacks of `entries` to its end.
pub fn append(list: &mut Vec<String>, entries: &LeafSet) {
    let present: LeafSet = list.iter().map(String::as_str).collect();
    list.extend(entries.without(&present).iter().map(ToString::to_string));
}
