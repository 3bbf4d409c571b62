//! What `grant` and `revoke` share: an edit of one agent's record.

mod expander;
pub mod shells;

pub use expander::Expander;

use super::{adopt, records};
use crate::doctor::Inputs;
use crate::fleet::{Agent, Context, EntryRules, Fleet, Status};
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
    /// The agent as the command line named it, which may be the only way to.
    pub name: &'a str,
    start: Start,
}

/// The record that the edit starts from.
enum Start {
    Assigned(usize, Lists),
    Adopted(Record),
}

/// An agent's lists as they are edited, and what there is to say about that.
pub struct EditedLists {
    pub lists: Lists,
    pub notes: Vec<Finding>,
}

impl<'a> IntentEditor<'a> {
    pub fn find(fleet: &'a Fleet, name: &'a str) -> Result<Self, Failure> {
        fleet.store.expect_sound()?;
        let agent = fleet.find(name)?;
        let start = match &agent.assignment {
            // The lists of a malformed record may be incomplete.
            Some(record) if record.findings.iter().any(Finding::is_error) => {
                return Err(record.findings.clone().into());
            }
            Some(record) => Start::Assigned(record.position, Lists::of(record)),
            None => Start::Adopted(adopt::record(fleet, agent)?),
        };
        let expander = Expander::of(fleet, agent);
        Ok(Self { context: fleet.context(), fleet, agent, expander, name, start })
    }

    pub fn lists(&self) -> &Lists {
        let (Start::Assigned(_, lists) | Start::Adopted(Record { lists, .. })) = &self.start;
        lists
    }

    /// Takes `step` for each entry of the command line. One refusal does not hide the others.
    pub fn for_each_entry<'e, T>(
        &self,
        entries: &'e [String],
        mut step: impl FnMut(&mut EditedLists, &'e str) -> Result<T, Finding>,
    ) -> Result<(EditedLists, Vec<T>), Failure> {
        let mut edited = EditedLists { lists: self.lists().clone(), notes: Vec::new() };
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

    /// The edit that gives the agent's record these `lists`, and so far does nothing to its file.
    pub fn edit<'f>(
        &self,
        on_disk: &'f Fleet,
        verb: &str,
        entries: &[String],
        lists: &Lists,
    ) -> Result<Edit<'f>, Failure> {
        let mut edit = Edit::new(on_disk, verb, Inputs::Intent);
        if lists != self.lists() {
            let change = match &self.start {
                Start::Assigned(at, _) => RecordEdit::Set(*at, lists.clone()),
                Start::Adopted(record) => {
                    RecordEdit::Add(Record { lists: lists.clone(), ..record.clone() })
                }
            };
            let (store, conversion) = records::edited(self.fleet, &[change])?;
            edit = edit.with_store(store)?;
            edit.report(conversion.into_iter().chain(self.adoption()));
        }
        let amended = self.within(&edit)?;
        if amended.intent().is_none() && (amended.assignment.is_some() || edit.edits_store()) {
            return Err(self.errors_of(amended).into());
        }
        let title = format!("{} {}", amended.id, words::some_of(entries, 3));
        Ok(edit.titled(title))
    }

    /// The agent as `edit` leaves its record.
    pub fn within<'e>(&self, edit: &'e Edit<'_>) -> Result<&'e Agent, Finding> {
        let found = edit.after().get(&self.agent.key());
        let found = found.filter(|agent| agent.assignment.is_some() || !edit.edits_store());
        found.ok_or_else(|| self.finding(UNPROVEN, "the edited record would not lead to the agent"))
    }

    /// For when all is as the user asks already.
    pub fn left_alone<'f>(&self, on_disk: &'f Fleet, notes: Vec<Finding>) -> Edit<'f> {
        let mut edit = Edit::new(on_disk, "keep", Inputs::Nothing);
        edit.report(self.agent.intent_errors().cloned().chain(notes));
        // The row of a drifted agent would read as a change.
        if self.agent.status() != Status::OutOfSync {
            edit.push(self.agent, Action::Show, Asked::default());
        }
        edit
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

    /// An error that the agent had before points where it did then. None quotes edited text.
    fn errors_of(&self, amended: &Agent) -> Vec<Finding> {
        let as_on_disk = |error: &Finding| {
            let old = self.agent.intent_findings().find(|old| old.message == error.message);
            old.cloned().unwrap_or_else(|| error.clone().unplaced().about(&amended.id))
        };
        amended.intent_errors().map(as_on_disk).collect()
    }

    fn adoption(&self) -> Option<Finding> {
        let message =
            format!("`{}` is adopted first, with the tools that it has now", self.agent.id);
        self.agent.assignment.is_none().then(|| self.finding(ADOPTED, message))
    }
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
