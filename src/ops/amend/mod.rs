//! What `grant` and `revoke` share: edit one agent's intent, check the result, and apply it.

pub mod faults;
pub mod shells;
mod terms;

pub use terms::Terms;

use super::proposal::Builder;
use super::{Proposal, Row, adopt, edit};
use crate::doctor::Basis;
use crate::fleet::{Agent, Context, EntryRules, Fleet, Selection, Status};
use crate::hosts::spelling::{Meaning, Void};
use crate::model::codes::grant::{ADOPTED, DRIFT_APPLIED, DRIFT_STAYS, REMOVES_LIST, UNPROVEN};
use crate::model::{Code, Failure, Finding, Source, ToolId, ToolSet, Tools, Word, words};
use crate::store::Store;
use crate::store::assignments::{Edit, Lists, Record};

/// The agent whose intent is edited.
pub struct Subject<'a> {
    pub context: &'a Context,
    pub fleet: &'a Fleet,
    pub agent: &'a Agent,
    pub terms: Terms<'a>,
    /// The agent as the command line named it, which may be the only way to.
    pub name: &'a str,
}

/// An agent's lists as they are edited, with the claims that the result is checked against.
#[derive(Default)]
pub struct Amendment {
    pub lists: Lists,
    /// Ids that the agent must have afterwards, and the only ones that it may gain.
    pub given: Vec<ToolId>,
    /// Leaves that it must not have afterwards.
    pub taken: Vec<ToolId>,
    /// What a drifted file is to list, where it is not to be given the whole intent.
    pub drifted: Option<ToolSet>,
    pub notes: Vec<Finding>,
}

/// Edits the amendment for one entry of the command line.
pub type Step = fn(&Subject<'_>, &mut Amendment, &str) -> Result<(), Finding>;

pub fn propose(
    context: &Context,
    verb: &str,
    name: &str,
    entries: &[String],
    step: Step,
) -> Result<Proposal, Failure> {
    let names = [name.to_owned()];
    let on_disk = Store::load(&context.layout);
    faults::expect_sound(&on_disk)?;
    let fleet = Fleet::resolve(context, edit::completed(context, on_disk.clone()), &names);
    let agent = fleet.find(context, name)?;
    let terms = Terms { groups: fleet.store.groups(), speller: fleet.speller(agent) };
    let subject = Subject { context, fleet: &fleet, agent, terms, name };

    let start = subject.start()?;
    let mut amendment = Amendment { lists: start.lists(), ..Amendment::default() };
    let refusals = entries.iter().filter_map(|entry| step(&subject, &mut amendment, entry).err());
    let mut refusals: Vec<_> = refusals.collect();
    refusals.dedup_by(|a, b| a.message == b.message);
    if !refusals.is_empty() {
        return Err(refusals.into());
    }
    let ids = amendment.drifted.clone().unwrap_or_else(|| terms.written(&amendment.lists));
    amendment.notes.extend(shells::staying(&subject, &amendment.taken, &ids));
    let is_file_right = agent.tools().is_some_and(|tools| amendment.unmet(terms, tools).is_none());
    if amendment.lists == start.lists() && is_file_right {
        return Ok(subject.left_alone(amendment.notes));
    }

    let before = subject.tools_of(&start.lists());
    let edits = start.edit_to(&amendment.lists).into_iter().collect();
    let (assignments, conversion) = edit::assignments(context, &fleet, edits)?;
    let edited = Fleet::resolve(context, Store { assignments, ..fleet.store.clone() }, &names);
    let amended = subject.within(&edited)?;
    subject.prove(&amendment, &before, amended)?;

    let applies_intent = amendment.drifted.is_none();
    let drifted = amendment.drifted.map(Tools::Only);
    let drifted = drifted.filter(|tools| amended.intent.as_ref() != Some(tools));
    let side_effect = match drifted {
        Some(_) => Some(subject.drift_stays()),
        None => subject.side_effect().filter(|_| applies_intent),
    };
    let mut builder = Builder::new(context, &edited, Basis::Intent);
    builder.report(amendment.notes.into_iter().chain(conversion).chain(side_effect));
    builder.draft.files.extend(edit::file_changes(&on_disk, &edited.store));
    let follows_intent = agent.own_baseline().map(|it| &it.tools) == agent.intent.as_ref();
    match drifted {
        // Such a baseline goes on following the intent, so that the drift stays in sight.
        Some(tools) if follows_intent => {
            builder.rows.push(Row::new(&edited, amended, Some(&tools)));
            builder.set_apart(amended, Some(tools), amended.intent.clone());
        }
        tools => {
            let tools = tools.or_else(|| amended.intent.clone());
            builder.set_tools(Selection::of(vec![amended]), |_| tools.clone());
        }
    }
    builder.rows.iter_mut().for_each(|row| discount_held(row, terms));
    Ok(builder.finish_as(format!("{verb}: {} {}", amended.id, words::some_of(entries, 3))))
}

/// The record that the edit starts from.
enum Start {
    Assigned(usize, Lists),
    Adopted(Record),
}

impl Start {
    fn lists(&self) -> Lists {
        let (Self::Assigned(_, lists) | Self::Adopted(Record { lists, .. })) = self;
        lists.clone()
    }

    fn edit_to(self, lists: &Lists) -> Option<Edit> {
        match self {
            Self::Assigned(at, old) => (old != *lists).then(|| Edit::Set(at, lists.clone())),
            Self::Adopted(record) => Some(Edit::Add(Record { lists: lists.clone(), ..record })),
        }
    }
}

impl Subject<'_> {
    /// A finding about the agent that points at no file, since its cause is on the command line.
    pub fn finding(&self, code: &'static Code, message: impl Into<String>) -> Finding {
        Finding::new(code, message).about(&self.agent.id)
    }

    /// Whether `entry` may stand in the agent's record.
    pub fn judge(&self, entry: &str) -> Result<(), Finding> {
        let (rules, host) = (EntryRules::new(&self.fleet.store), self.agent.host);
        let verdict = rules.judge(&Word::new(entry, 0..0), &Source::default(), host);
        let fault = |fault| faults::unplaced(fault).about(&self.agent.id);
        verdict.map_err(fault).map_err(|fault| match self.terms.speller.meaning(entry) {
            Meaning::Nothing(Void::Foreign { here, .. }) if !here.is_empty() => {
                let names = words::join(here.iter().map(|id| format!("`{id}`")));
                fault.with_remedy(format!("did you mean {names}?"))
            }
            _ => fault,
        })
    }

    fn start(&self) -> Result<Start, Failure> {
        let (Some(at), Some(assignment)) = (self.agent.record, &self.agent.assignment) else {
            return Ok(Start::Adopted(adopt::record(self.context, self.fleet, self.agent)?));
        };
        // The lists of a malformed record may be incomplete.
        if assignment.findings.iter().any(Finding::is_error) {
            return Err(assignment.findings.clone().into());
        }
        Ok(Start::Assigned(at, Lists::of(assignment)))
    }

    fn tools_of(&self, lists: &Lists) -> Tools {
        let listed = || (!lists.unrestricted).then(|| self.terms.written(lists)).into();
        self.agent.intent.clone().unwrap_or_else(listed)
    }

    fn left_alone(&self, notes: Vec<Finding>) -> Proposal {
        let mut builder = Builder::new(self.context, self.fleet, Basis::Independent);
        let errors = self.agent.intent_findings.iter().filter(|finding| finding.is_error());
        builder.report(errors.cloned().chain(notes));
        // The row of a drifted agent would read as a change.
        let row = Some(Row::new(self.fleet, self.agent, None));
        builder.rows.extend(row.filter(|row| row.status != Status::OutOfSync));
        builder.finish_as("")
    }

    /// The same agent after the edit. An adopted one has the last record.
    fn within<'e>(&self, edited: &'e Fleet) -> Result<&'e Agent, Finding> {
        let record = self.agent.record.or(Some(self.fleet.store.assignments.agents.len()));
        let found =
            edited.agents.iter().find(|it| it.record == record && it.path == self.agent.path);
        found.ok_or_else(|| self.finding(UNPROVEN, "the edited record would not lead to the agent"))
    }

    /// Checks the intent as it really resolves, so that no slip in the edit can reach a file.
    fn prove(&self, amendment: &Amendment, before: &Tools, amended: &Agent) -> Result<(), Failure> {
        let Some(after) = &amended.intent else {
            return Err(faults::errors_after(self.agent, amended).into());
        };
        let in_file = self.agent.tools();
        if after.listed().is_none() && in_file.and_then(Tools::listed).is_some() {
            return Err(self.removes_list().into());
        }
        let file_fault =
            || amendment.fault(self.terms, in_file?, &Tools::Only(amendment.drifted.clone()?));
        match amendment.fault(self.terms, before, after).or_else(file_fault) {
            Some(fault) => {
                Err(self.finding(UNPROVEN, format!("`{}` would {fault}", amended.id)).into())
            }
            None => Ok(()),
        }
    }

    fn removes_list(&self) -> Finding {
        let id = &self.agent.id;
        let message =
            format!("the intent of `{id}` is unrestricted, so this would delete its `tools:` list");
        let [adopt, assign] =
            ["adopt", "assign"].map(|it| self.context.command(it, [self.name]).write());
        self.agent.finding(REMOVES_LIST, message).with_remedy(format!(
            "to keep the list, run `{adopt}` first; to give it every tool, run `{assign}`"
        ))
    }

    fn drift_stays(&self) -> Finding {
        let message = format!("`{}` still differs from its intent in other tools", self.agent.id);
        let remedy = format!("`{}` shows them", self.context.command("assign", [self.name]));
        self.agent.finding(DRIFT_STAYS, message).with_remedy(remedy)
    }

    fn side_effect(&self) -> Option<Finding> {
        let id = &self.agent.id;
        match self.agent.status() {
            Status::Unassigned => {
                let message = format!("`{id}` is adopted first, with the tools that it has now");
                Some(self.finding(ADOPTED, message))
            }
            Status::OutOfSync => {
                let message =
                    format!("`{id}` had drifted, so the rest of its intent is applied too");
                let adopt = self.context.command("adopt", [self.name]).write();
                let remedy = format!("to keep what the file says, run `{adopt}` first");
                Some(self.agent.finding(DRIFT_APPLIED, message).with_remedy(remedy))
            }
            Status::InSync | Status::Missing | Status::Invalid => None,
        }
    }
}

impl Amendment {
    /// What going from `before` to `after` would do against the claims.
    fn fault(&self, terms: Terms<'_>, before: &Tools, after: &Tools) -> Option<String> {
        self.unmet(terms, after).or_else(|| {
            let allowed = before.listed()?.iter().chain(&self.given).cloned().collect();
            let Tools::Only(ids) = after else { return Some("gain every tool".to_owned()) };
            let gained = ids.iter().find(|id| !terms.covers(&allowed, id))?;
            Some(format!("also gain `{gained}`"))
        })
    }

    /// What an agent with `tools` would do against the claims, such as "lack `db/query`".
    fn unmet(&self, terms: Terms<'_>, tools: &Tools) -> Option<String> {
        let Tools::Only(ids) = tools else {
            return self.taken.first().map(|leaf| format!("still have `{leaf}`"));
        };
        let lacking = self.given.iter().find(|id| !terms.covers(ids, id));
        lacking.map(|id| format!("lack `{id}`")).or_else(|| {
            let still_held = |leaf| Some((leaf, ids.iter().find(|id| terms.gives(id, leaf))?));
            let (leaf, id) = self.taken.iter().map(ToolId::as_str).find_map(still_held)?;
            Some(format!("still have `{leaf}`, through `{id}`"))
        })
    }
}

/// A tool that the file gave through a set or a legacy name is no step up when it is spelled out.
pub fn discount_held(row: &mut Row, terms: Terms<'_>) {
    let Some((Tools::Only(held), _)) = &row.tools else { return };
    row.steps_up.retain(|_, ids| {
        ids.retain(|id| !terms.covers(held, id));
        !ids.is_empty()
    });
}

/// Adds what `list` lacks of `entries` to its end.
pub fn append(list: &mut Vec<String>, entries: &ToolSet) {
    let present: ToolSet = list.iter().map(String::as_str).collect();
    list.extend(entries.without(&present).iter().map(ToString::to_string));
}
