//! Agents that share an id or a file.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use super::{Agent, BaselineState};
use crate::model::{Finding, codes};
use crate::store::Store;

pub fn settle(agents: &mut Vec<Agent>, store: &Store) {
    settle_records(agents, store);
    settle_anonymous_baselines(agents);
}

/// Makes ids and files unique: two records that share either are both in error, and an unassigned
/// path to a file that is already listed is dropped.
fn settle_records(agents: &mut Vec<Agent>, store: &Store) {
    let mut ids = HashMap::with_capacity(agents.len());
    let mut files = HashMap::with_capacity(agents.len());
    let mut clashes = Vec::new();
    let mut keep = vec![true; agents.len()];
    for (at, agent) in agents.iter().enumerate() {
        let same_file = agent.file.identity().and_then(|file| earlier(files.entry(file), at));
        if agent.assignment.is_none() {
            keep[at] = same_file.is_none();
        } else if let Some(first) = same_file {
            clashes.push((first, at, codes::intent::DUPLICATE_FILE, "leads to the same file as"));
        } else if let Some(first) = earlier(ids.entry(agent.id.folded()), at) {
            clashes.push((first, at, codes::intent::DUPLICATE_ID, "has the same id as"));
        }
    }
    let source = &store.assignments.source;
    for (first, second, code, relation) in clashes {
        let span =
            |at: usize| agents[at].assignment.as_ref().map_or(0..0, |a| a.target.span().clone());
        let (id, line) = (&agents[second].id, source.line_at(span(first).start).0);
        let finding = Finding::new(code, format!("`{id}` {relation} the record on line {line}"));
        let finding = finding.at(source, &span(second)).about(id);
        for at in [first, second] {
            agents[at].intent = None;
            agents[at].identity_faults.push(finding.clone());
        }
    }
    let mut keep = keep.into_iter();
    agents.retain(|_| keep.next().unwrap_or(true));
}

/// Records `at` under the key, or returns the earlier index that is already there.
fn earlier<K>(entry: Entry<'_, K, usize>, at: usize) -> Option<usize> {
    Some(*entry.or_insert(at)).filter(|&first| first != at)
}

/// A baseline that does not say where it came from goes by id. Among namesakes it is the assigned
/// one's, or else that of the only one in view.
fn settle_anonymous_baselines(agents: &mut [Agent]) {
    let is_anonymous = |agent: &Agent| agent.baseline.own().is_some_and(|it| it.origin.is_none());
    let has_claim = |agent: &Agent| agent.in_view || agent.assignment.is_some();
    let mut claimants: HashMap<_, usize> = HashMap::default();
    for agent in agents.iter().filter(|agent| is_anonymous(agent) && has_claim(agent)) {
        *claimants.entry(agent.id.clone()).or_default() += 1;
    }
    for agent in agents.iter_mut().filter(|agent| agent.assignment.is_none()) {
        if claimants.get(&agent.id).is_some_and(|&count| count > usize::from(agent.in_view)) {
            let message = format!("the baseline of `{}` could be that of a namesake", agent.id);
            agent.baseline =
                BaselineState::Foreign(agent.finding(codes::baseline::FOREIGN, message).into());
        }
    }
}
