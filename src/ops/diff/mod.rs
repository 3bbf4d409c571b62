//! `diff`: how the access of a project's agents has changed since a revision.
//!
//! Both versions are judged as on a machine that has nothing but the project, so the answer is the
//! same for everyone.

mod compare;
mod inputs;
mod version;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use compare::ToolChange;
use inputs::Inputs;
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
    pub fate: FileStatus,
    pub added: Vec<ToolChange>,
    pub removed: Vec<ToolChange>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FileStatus {
    Changed,
    New,
    Gone,
}

pub fn run(context: &Context, rev: &str) -> Result<Diff, Failure> {
    let project = WorkTree::above(&context.machine.root)?;
    let commit = project.commit(rev)?;
    let head = project.commit("HEAD").unwrap_or(commit);
    let trees = [(project.tree_at(commit)?, commit), (project.tree_now()?, head)];
    let (top, mut inputs) = (&project.top, Inputs::default());
    for (tree, commit) in &trees {
        inputs.add(&context.machine, top, &project.read(tree, &Inputs::is_assignments, *commit)?);
    }
    let [old, new] = trees.map(|(tree, commit)| project.read(&tree, &|it| inputs.has(it), commit));
    let (mut old, mut new) = (old?, new?);
    project.exclude_filtered(&mut old, &mut new);
    let (old, new) =
        rayon::join(|| Version::of(&old, &inputs, top), || Version::of(&new, &inputs, top));
    let (old, new) = (old?, new?);

    let is_set_up_alike = old.configs == new.configs;
    let pairs = pairs(&old, &new);
    let compare = |&(before, after): &Pair<'_>| {
        let is_same = before
            .zip(after)
            .is_some_and(|(it, other)| old.access_inputs(it) == new.access_inputs(other));
        if is_same && is_set_up_alike {
            None
        } else {
            compare::agent((&old, before), (&new, after))
        }
    };
    let mut agents: Vec<AgentDiff> = pairs.par_iter().filter_map(compare).collect();
    agents.sort_by_cached_key(|it| (std::cmp::Reverse(it.gain()), it.id.clone()));

    let still_there = agents.iter().filter(|it| it.fate != FileStatus::Gone).count();
    let unchanged = new
        .agents()
        .filter(|agent| new.is_meant_as_agent(agent))
        .count()
        .saturating_sub(still_there);
    // A file that was unreadable in both versions is only info.
    let unread = new.unread.iter().map(|it| {
        if old.unread.contains(it) { it.clone().with_severity(Severity::Info) } else { it.clone() }
    });
    let findings = unread.chain(changed_servers(&old, &new, &pairs)).collect();
    Ok(Diff { rev: rev.to_owned(), commit: git::short(commit), agents, unchanged, findings })
}

impl AgentDiff {
    /// The highest tier gained, if any. An unknown tier counts as the highest.
    fn gain(&self) -> Option<Tier> {
        self.added.iter().map(|it| it.tier.unwrap_or(Tier::Delete)).max()
    }
}

/// An agent then and now.
type Pair<'a> = (Option<&'a Agent>, Option<&'a Agent>);

/// Pairs the agents of both versions by path or, for a file that has moved, by a unique name.
fn pairs<'a>(old: &'a Version<'_>, new: &'a Version<'_>) -> Vec<Pair<'a>> {
    let mut by_name: BTreeMap<_, Pair<'_>> = BTreeMap::new();
    old.agents().for_each(|it| by_name.entry(old.name_of(it)).or_default().0 = Some(it));
    new.agents().for_each(|it| by_name.entry(new.name_of(it)).or_default().1 = Some(it));
    let (mut pairs, mut single) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for pair in by_name.into_values() {
        match pair {
            (Some(agent), None) | (None, Some(agent)) => single
                .entry(agent.name_in(agent.host).unwrap_or_else(|| agent.id.to_string()))
                .or_default()
                .push(pair),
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

fn changed_servers(old: &Version<'_>, new: &Version<'_>, pairs: &[Pair<'_>]) -> Vec<Finding> {
    let configured = &old.fleet.servers().all;
    let replaces =
        |now: &Server, then: &Server| now.name == then.name && now.definition != then.definition;
    let mut changed = new.fleet.servers().all.clone();
    changed.retain(|now| {
        configured.iter().any(|it| old.real(&it.path) == new.real(&now.path) && replaces(now, it))
    });
    for (before, after) in pairs.iter().filter_map(|(before, after)| before.zip(*after)) {
        for now in after.own_servers() {
            let own = before.own_servers();
            let then = own.iter().chain(configured).find(|it| it.name == now.name);
            changed.extend(then.is_some_and(|then| replaces(&now, then)).then_some(now));
        }
    }
    let mut told = BTreeSet::new();
    changed.retain(|server| told.insert((server.path.clone(), server.name.clone())));
    let finding = |server: &Server| {
        let message =
            format!("the server `{}` has another command, address or setting", server.name);
        Finding::new(SERVER_CHANGED, message)
            .named(&server.name)
            .in_file(new.real(&server.path))
            .on_line(server.line)
    };
    changed.iter().map(finding).collect()
}
