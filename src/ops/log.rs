//! `log`: the store's history, in tools gained and lost.

use crate::fleet::{Context, Fleets, NotFound, fits_id};
use crate::model::{AgentId, Failure, Finding, codes};
use crate::store::{history, local};

pub struct Log {
    pub entries: Vec<history::Entry>,
    /// There are older entries than these.
    pub more: bool,
    pub findings: Vec<Finding>,
}

pub fn read(context: &Context, name: Option<&str>, most: usize) -> Result<Log, Failure> {
    if !context.chosen().any(|layout| layout.dir.exists()) {
        let finding = Finding::new(codes::usage::NO_STORE, "there is no store here yet");
        return Err(finding.in_file(&context.layout.dir).into());
    }
    let mut layouts: Vec<_> = context.chosen().cloned().collect();
    let (mut pattern, mut unknown) = (None, None);
    if let Some(name) = name {
        let names = [name.to_owned()];
        let fleets = Fleets::load(context, &names);
        let fleet = fleets.reached(&names).next().unwrap_or(fleets.first());
        match fleet.find(name) {
            Ok(agent) => {
                (layouts, pattern) = (vec![fleet.context().layout.clone()], Some(agent.id.clone()))
            }
            // A pattern, or an agent that is gone and still has a history under the id that it had.
            Err(NotFound::Unknown(finding)) => {
                (pattern, unknown) = (Some(name.into()), Some(finding))
            }
            Err(NotFound::Ambiguous(finding)) => return Err(finding.into()),
        }
    }
    let fits = pattern.map(|pattern| move |id: &AgentId| fits_id(&pattern, id));
    let concerns = fits.as_ref().map(|fits| fits as &dyn Fn(&AgentId) -> bool);
    let (mut entries, mut findings) = (Vec::new(), Vec::new());
    for layout in &layouts {
        findings.extend(local::interrupted(layout));
        match history::read(layout, concerns, most.saturating_add(1)) {
            Ok(read) => entries = newest_first(entries, read),
            Err(failure) if layouts.len() == 1 => return Err(failure),
            Err(failure) => findings.extend(failure.findings.into_iter().map(Finding::demoted)),
        }
    }
    if let Some(finding) = unknown.filter(|_| entries.is_empty()) {
        return Err(finding.into());
    }
    let more = entries.len() > most;
    entries.truncate(most);
    Ok(Log { entries, more, findings })
}

/// Merges two histories by time. Each keeps its own order, even if its timestamps disagree.
fn newest_first(one: Vec<history::Entry>, other: Vec<history::Entry>) -> Vec<history::Entry> {
    let (mut other, mut entries) = (other.into_iter().peekable(), Vec::new());
    for entry in one {
        entries.extend(std::iter::from_fn(|| other.next_if(|it| it.time > entry.time)));
        entries.push(entry);
    }
    entries.extend(other);
    entries
}
