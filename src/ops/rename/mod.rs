//! `rename`: replace a tool's or a server's name in groups, intent, baselines and files.

mod request;
mod review;
mod rosters;
mod rule;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use review::Review;
pub use rule::Rename;
use rule::Substitution;

use super::edit_intent::{Expander, append};
use crate::doctor::Inputs;
use crate::fleet::{Agent, Fleet};
use crate::hosts::spelling::{Speller, Viewpoint};
use crate::model::codes::grant::GRANTS_MORE;
use crate::model::{Failure, Finding, Leaf, LeafSet, ToolId, ToolSet, Word, words};
use crate::plan::{Asked, Edit, Mapping};
use crate::store::Store;
use crate::store::assignments::{Assignment, Lists, RecordEdit};
use crate::store::toolsets::GroupEdit;

/// Without `new`, a legacy name becomes its current names.
pub fn edit<'a>(
    fleet: &'a Fleet,
    old: &str,
    new: &[String],
    agent: Option<&str>,
) -> Result<Edit<'a>, Failure> {
    fleet.store.expect_sound()?;
    let only = agent.map(|name| fleet.select_one(name)).transpose()?;
    let scope = only.as_ref().map_or(RenameScope::All, |it| RenameScope::Only(&it.agents));
    // A store that lacks the old name cannot tell a server's name from a tool's.
    let refusal = |fault| {
        if request::is_in_use(fleet, scope, old) {
            Failure::from(fault)
        } else {
            Failure::not_here(fault)
        }
    };
    let renames = [request::interpret(fleet, scope, old, new).map_err(refusal)?];
    let renaming = Renaming::new(fleet, &renames, scope);
    let mut store = renaming.store()?;
    if matches!(scope, RenameScope::All) {
        rosters::follow(fleet, &mut store.rosters, &renames[0]);
    }
    // Other faults of intent must not stand in the way, since this is how they are put right.
    let mut edit = Edit::new(fleet, "rename", Inputs::Records).with_store(store)?;
    renaming.carry(&mut edit);
    edit.report(rosters::unrecorded(edit.after(), &renames[0]));
    if !edit.changes_lists() {
        return Err(Failure::not_here(request::not_found(fleet, scope, old)));
    }
    let new = if new.is_empty() { "its current names".to_owned() } else { words::join(new) };
    Ok(edit.titled(format!("{old} to {new}")))
}

/// Renames that are made together: the new name of one is never the old name of the next.
pub(super) struct Renaming<'a> {
    /// The fleet before the renames.
    fleet: &'a Fleet,
    scope: RenameScope<'a>,
    in_store: Substitution<Leaf>,
    in_files: HashMap<Viewpoint, Substitution>,
}

#[derive(Clone, Copy)]
pub(super) enum RenameScope<'a> {
    All,
    /// The store and its agents, and no other file.
    Managed,
    /// These agents' files, baselines and records, and no group.
    Only(&'a [&'a Agent]),
}

impl RenameScope<'_> {
    fn has(self, agent: &Agent) -> bool {
        match self {
            // A group changes for all its holders, whichever folder the command is confined to.
            Self::All => agent.in_view || agent.is_managed(),
            Self::Managed => agent.is_managed(),
            Self::Only(only) => only.iter().any(|it| std::ptr::eq(*it, agent)),
        }
    }

    fn agents(self, fleet: &Fleet) -> impl Iterator<Item = &Agent> {
        fleet.agents.iter().filter(move |agent| self.has(agent))
    }
}

impl<'a> Renaming<'a> {
    pub fn new(fleet: &'a Fleet, renames: &[Rename], scope: RenameScope<'a>) -> Self {
        let mut in_files = HashMap::new();
        for agent in scope.agents(fleet) {
            let substitution = || Substitution::in_files(renames, Expander::of(fleet, agent));
            in_files.entry(agent.speller().viewpoint()).or_insert_with(substitution);
        }
        Self {
            fleet,
            scope,
            in_store: Substitution::in_store(renames, fleet.store.groups()),
            in_files,
        }
    }

    /// The fleet's store with the names replaced.
    pub fn store(&self) -> Result<Store, Finding> {
        let mut store = Store::clone(&self.fleet.store);
        if !matches!(self.scope, RenameScope::Only(_)) {
            let edits = store.groups().iter().filter_map(|group| {
                let members = replaced(&group.members, |it| self.in_store.of(it))?;
                Some(GroupEdit::SetMembers { name: group.name.to_string(), members })
            });
            self.expect_no_overreach()?;
            store.toolsets = store.toolsets.edited(&edits.collect::<Vec<_>>())?;
        }
        let edits = self.scope.agents(self.fleet).filter_map(|agent| {
            let record = &self.fleet.store.assignments.agents[agent.assignment.as_ref()?.position];
            let lists = self.lists(&store, agent, record);
            (lists != Lists::of(record)).then_some(RecordEdit::Set(record.position, lists))
        });
        let edits: Vec<_> = edits.collect();
        if !edits.is_empty() {
            store.assignments = store.assignments.edited(&edits)?;
        }
        Ok(store)
    }

    /// Carries the renames into the agents' lists. `edit` leads to the store of [`Self::store`].
    pub fn carry<T>(&self, edit: &mut Edit<'_, T>) {
        edit.carry(|agent, _| self.mapping(agent));
        edit.report(self.findings(edit.after()));
    }

    pub fn mapping<'s>(
        &'s self,
        agent: &Agent,
    ) -> Option<Mapping<impl Fn(&ToolSet) -> ToolSet + use<'s>>> {
        let agent = self.fleet.get(&agent.key())?;
        if !self.scope.has(agent) {
            return None;
        }
        let substitution = self.substitution(agent);
        let map = move |ids: &ToolSet| ids.iter().flat_map(|id| substitution.apply(id)).collect();
        Some(Mapping { asked: self.asked(agent), map })
    }

    /// `renamed` has the store of [`Self::store`].
    pub fn findings(&self, renamed: &Fleet) -> Vec<Finding> {
        let mut review = Review::new(self.fleet);
        for agent in self.scope.agents(self.fleet) {
            let intent = renamed.get(&agent.key()).and_then(Agent::intent);
            review.add(agent, self.substitution(agent), intent);
        }
        review.findings().collect()
    }

    fn substitution(&self, agent: &'a Agent) -> &Substitution {
        &self.in_files[&agent.speller().viewpoint()]
    }

    /// A new name may take the place of an old one that the agent had, and of no other.
    fn asked(&self, agent: &'a Agent) -> Asked {
        let (substitution, ids) = (self.substitution(agent), self.fleet.snapshot.ids_of(agent));
        let pairs = |old: &ToolId| {
            let old = old.clone();
            substitution.of(&old).into_iter().flatten().map(move |new| (old.clone(), new))
        };
        // The host may have had no name for the old leaf.
        let leaves = agent.leaves().into_iter().flatten().filter_map(|leaf| self.in_store.of(leaf));
        let granted = agent.speller().translate(&leaves.flatten().collect()).tools;
        Asked { granted, renamed: ids.iter().flat_map(pairs).collect(), ..Asked::default() }
    }

    fn lists(&self, store: &Store, agent: &'a Agent, record: &Assignment) -> Lists {
        let (old, entries) = (Lists::of(record), &self.in_store);
        let expander = Expander { groups: store.groups(), speller: agent.speller() };
        let groups = replaced(&record.groups, |it| entries.of(it)).unwrap_or(old.groups);
        let keep = replaced(&record.keep, |it| self.substitution(agent).of(it));
        let except = replaced(&record.except, |it| entries.of(it)).map(|mut except| {
            // Groups that were out of scope still give the old name, which must stay withheld.
            let granted = expander.expand(&groups);
            let needed: LeafSet = record
                .except
                .iter()
                .map(|it| &**it)
                .filter(|it| granted.contains_word(it))
                .collect();
            if !needed.is_empty() {
                except.retain(|entry| granted.contains_word(entry) || old.except.contains(entry));
            }
            append(&mut except, &needed);
            except
        });
        Lists {
            groups,
            except: except.unwrap_or(old.except),
            keep: keep.unwrap_or(old.keep),
            ..old
        }
    }

    /// Refuses a rename that widens a group. `Review` would miss a group that no agent holds.
    fn expect_no_overreach(&self) -> Result<(), Finding> {
        let (groups, entries) = (self.fleet.store.groups(), &self.in_store);
        let expander = Expander { groups, speller: Speller::of_store(&[]) };
        for group in groups.iter() {
            let overreach = |old: &Word| {
                let new: Vec<_> = entries.of(old)?.iter().map(Leaf::verbatim).collect();
                review::overreach(expander, old, &new)
            };
            if let Some(message) = group.members.iter().find_map(overreach) {
                return Err(Finding::new(
                    GRANTS_MORE,
                    format!("{message} the group `{}`", group.name),
                ));
            }
        }
        Ok(())
    }
}

/// `list` with each new name in the place of the old one, unless it is listed already.
fn replaced<T: Display>(
    list: &[Word],
    rename: impl Fn(&str) -> Option<Vec<T>>,
) -> Option<Vec<String>> {
    let changes: Vec<_> = list.iter().map(|entry| rename(entry)).collect();
    changes.iter().any(Option::is_some).then(|| {
        let staying = list.iter().zip(&changes).filter(|(_, new)| new.is_none());
        let mut seen: HashSet<String> = staying.map(|(entry, _)| entry.to_string()).collect();
        let in_place = |(entry, new): (&Word, &Option<Vec<T>>)| match new {
            Some(new) => {
                new.iter().map(T::to_string).filter(|name| seen.insert(name.clone())).collect()
            }
            None => vec![entry.to_string()],
        };
        list.iter().zip(&changes).flat_map(in_place).collect()
    })
}
