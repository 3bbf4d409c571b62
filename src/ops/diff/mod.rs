//! `diff`: how the access of a project's agents has changed since a revision.
//!
//! Both versions are judged as on a machine that has nothing but the project, so the answer is the
//! same for everyone.

mod compare;
mod version;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use compare::ToolChange;
use rayon::prelude::*;
use version::Version;

use crate::fleet::{Agent, Context};
use crate::hosts::servers::Server;
use crate::model::codes::project::SERVER_CHANGED;
use crate::model::{AgentId, Failure, Finding, Severity, Tier};
use crate::store::git::{self, WorkTree};

pub struct Diff {
    pub rev: String,
    /// The short id of that revision.
    pub commit: String,
    /// Those whose access has changed, the greatest gain first.
    pub agents: Vec<AgentDiff>,
    pub unchanged: usize,
    pub findings: Vec<Finding>,
}

pub struct AgentDiff {
    pub id: AgentId,
    pub path: PathBuf,
    pub fate: Fate,
    pub added: Vec<ToolChange>,
    pub removed: Vec<ToolChange>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Changed,
    New,
    Gone,
}

pub fn run(context: &Context, rev: &str) -> Result<Diff, Failure> {
    let project = WorkTree::above(&context.machine.root)?;
    let commit = project.commit(rev)?;
    let old = project.read(&project.tree_at(commit)?, version::is_input, commit)?;
    let new = project.read(&project.tree_now(version::is_input)?, version::is_input, commit)?;
    let top = &project.top;
    let (old, new) = rayon::join(|| Version::of(&old, top), || Version::of(&new, top));
    let (old, new) = (old?, new?);

    let is_set_up_alike = old.configs == new.configs;
    let pairs = pairs(&old, &new);
    let compare = |&(before, after): &(Option<&Agent>, Option<&Agent>)| {
        let is_same =
            before.zip(after).is_some_and(|(it, other)| old.footing(it) == new.footing(other));
        if is_same && is_set_up_alike {
            None
        } else {
            compare::agent((&old, before), (&new, after))
        }
    };
    let mut agents: Vec<AgentDiff> = pairs.par_iter().filter_map(compare).collect();
    agents.sort_by_cached_key(|it| (std::cmp::Reverse(it.gain()), it.id.clone()));

    let still_there = agents.iter().filter(|it| it.fate != Fate::Gone).count();
    let unchanged = new
        .agents()
        .filter(|agent| new.is_meant_as_agent(agent))
        .count()
        .saturating_sub(still_there);
    // What could not be read then either is no news of this change.
    let unread = new.unread.iter().map(|it| {
        if old.unread.contains(it) { it.clone().with_severity(Severity::Info) } else { it.clone() }
    });
    let findings = unread.chain(changed_servers(&old, &new)).collect();
    Ok(Diff { rev: rev.to_owned(), commit: git::short(commit), agents, unchanged, findings })
}

impl AgentDiff {
    /// `None` without a gain. A tool of unknown tier may be of any.
    fn gain(&self) -> Option<Tier> {
        self.added.iter().map(|it| it.tier.unwrap_or(Tier::Delete)).max()
    }
}

/// By path or, for a file that has moved, by an id that no other has.
fn pairs<'a>(
    old: &'a Version<'_>,
    new: &'a Version<'_>,
) -> Vec<(Option<&'a Agent>, Option<&'a Agent>)> {
    let mut by_name: BTreeMap<_, (Option<&Agent>, Option<&Agent>)> = BTreeMap::new();
    old.agents().for_each(|it| by_name.entry(old.name_of(it)).or_default().0 = Some(it));
    new.agents().for_each(|it| by_name.entry(new.name_of(it)).or_default().1 = Some(it));
    let (mut pairs, mut single) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for pair in by_name.into_values() {
        match pair {
            (Some(agent), None) | (None, Some(agent)) => {
                single.entry(&agent.id).or_default().push(pair)
            }
            _ => pairs.push(pair),
        }
    }
    for namesakes in single.into_values() {
        match namesakes[..] {
            [(Some(gone), None), (None, Some(come))] | [(None, Some(come)), (Some(gone), None)]
                if gone.host == come.host =>
            {
                pairs.push((Some(gone), Some(come)));
            }
            _ => pairs.extend(namesakes),
        }
    }
    pairs
}

fn changed_servers(old: &Version<'_>, new: &Version<'_>) -> Vec<Finding> {
    let mut told = BTreeSet::new();
    let changed = new.fleet.servers().all.iter().filter(|server| {
        let mut former = old
            .fleet
            .servers()
            .all
            .iter()
            .filter(|it| old.real(&it.path) == new.real(&server.path));
        former.any(|it| it.name == server.name && !it.runs_the_same_as(server))
            && told.insert((&server.path, &server.name))
    });
    let finding = |server: &Server| {
        let message = format!("the server `{}` has another command or address", server.name);
        Finding::new(SERVER_CHANGED, message)
            .named(&server.name)
            .in_file(new.real(&server.path))
            .on_line(server.line)
    };
    changed.map(finding).collect()
}
