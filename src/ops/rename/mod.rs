//! `rename`: replace a tool's or a server's name in groups, intent, baselines and files.

mod request;
mod review;
mod rosters;
mod rule;

use std::collections::HashSet;

use rayon::prelude::*;

use review::Review;
pub use rule::Rename;
use rule::Substitution;

use super::amend::{Terms, append, discount_held, faults};
use super::proposal::Builder;
use super::saved::saved_files;
use super::{Proposal, Row, edit};
use crate::doctor::Basis;
use crate::fleet::{Agent, Context, Fleet, Status};
use crate::hosts::spelling::Speller;
use crate::hosts::vscode::VsCode;
use crate::model::codes::grant::GRANTS_MORE;
use crate::model::{Failure, Finding, ToolId, ToolSet, Tools, Word, words};
use crate::store::Store;
use crate::store::assignments::{Assignment, Edit, Lists};
use crate::store::local::Applied;
use crate::store::toolsets::GroupEdit;

/// Without `new`, a legacy name becomes its current names.
pub fn propose(
    context: &Context,
    old: &str,
    new: &[String],
    agent: Option<&str>,
) -> Result<Proposal, Failure> {
    let mut names = saved_files(context);
    names.extend(agent.map(str::to_owned));
    let fleet = Fleet::load_with(context, &names);
    faults::expect_sound(&fleet.store)?;
    let scope =
        agent.map(|name| fleet.find(context, name)).transpose()?.map_or(Scope::All, Scope::Only);
    let renames = [request::interpret(&fleet, scope, old, new)?];
    let renaming = Renaming { fleet: &fleet, renames: &renames, scope };
    let mut store = renaming.store(fleet.store.clone())?;
    let rosters = match scope {
        Scope::All => rosters::follow(context, &mut store.rosters, &renames[0])?,
        Scope::Only(_) => Vec::new(),
    };
    let edited = Fleet::resolve(context, store, &names);

    // Other faults of intent must not stand in the way, since this is how they are put right.
    let mut builder = Builder::new(context, &edited, Basis::Snapshot);
    builder.draft.files.extend(edit::file_changes(&fleet.store, &edited.store));
    renaming.fill(context, &edited, &mut builder);
    if builder.draft.files.is_empty() && builder.draft.agents.is_empty() {
        return Err(request::not_found(&fleet, scope, old).into());
    }
    builder.draft.files.extend(rosters);
    let new = if new.is_empty() { "its current names".to_owned() } else { words::join(new) };
    Ok(builder.finish_as(format!("rename: {old} to {new}")))
}

/// Renames that are made together: the new name of one is never the old name of the next.
pub(super) struct Renaming<'a> {
    /// As it is before them.
    pub fleet: &'a Fleet,
    pub renames: &'a [Rename],
    pub scope: Scope<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    All,
    /// One agent's file, baseline and record, and no group.
    Only(&'a Agent),
}

impl Scope<'_> {
    fn has(self, agent: &Agent) -> bool {
        match self {
            Self::All => true,
            Self::Only(only) => std::ptr::eq(only, agent),
        }
    }

    fn agents(self, fleet: &Fleet) -> impl Iterator<Item = &Agent> {
        fleet.agents.iter().filter(move |agent| self.has(agent))
    }
}

impl<'a> Renaming<'a> {
    /// `store`, which has the fleet's records, with the names replaced.
    pub fn store(&self, mut store: Store) -> Result<Store, Finding> {
        let entries = Substitution::in_store(self.renames, store.groups());
        if matches!(self.scope, Scope::All) {
            let edits = store.groups().iter().filter_map(|group| {
                let members = replaced(&entries, &group.members)?;
                Some(GroupEdit::SetMembers { name: group.name.to_string(), members })
            });
            self.expect_no_overreach(&entries)?;
            store.toolsets = store.toolsets.edited(&edits.collect::<Vec<_>>())?;
        }
        let edits = self.scope.agents(self.fleet).filter_map(|agent| {
            let record = agent.assignment.as_ref()?;
            let lists = self.lists(&store, &entries, agent, record);
            (lists != Lists::of(record)).then_some(Edit::Set(agent.record?, lists))
        });
        let edits: Vec<_> = edits.collect();
        if !edits.is_empty() {
            store.assignments = store.assignments.edited(&edits)?;
        }
        Ok(store)
    }

    /// Adds the files and baselines that change. `edited` is the fleet of [`Self::store`].
    pub fn fill(&self, context: &Context, edited: &'a Fleet, builder: &mut Builder<'a>) {
        let pairs = self.fleet.agents.par_iter().zip(&edited.agents);
        let moves: Vec<_> = (pairs.filter(|(before, _)| self.scope.has(before)))
            .map(|(before, after)| {
                let terms = terms_of(self.fleet, before);
                Move {
                    before,
                    after,
                    terms,
                    substitution: Substitution::in_files(self.renames, terms),
                }
            })
            .collect();
        let (mut review, applied) = (Review::new(self.fleet), Applied::load(&context.layout));
        for step in &moves {
            review.add(step);
            let Move { before, after, .. } = *step;
            if before.intent.is_some() {
                builder.report(faults::errors_after(before, after));
            }
            let saved = before.own_baseline().map(|baseline| &baseline.tools);
            let [file, baseline] = [before.tools(), saved].map(|tools| step.of(tools?));
            if let Some(tools) = &file {
                let tier_of =
                    |tool: &str| edited.tier_of(after, tool).or(self.fleet.tier_of(before, tool));
                let sides = before.tools().cloned().zip(Some(tools.clone()));
                let row = Row::of(after.id.clone(), after.path.clone(), Status::OutOfSync, sides);
                let mut row = row.with_tiers(tier_of);
                discount_held(&mut row, step.terms);
                builder.rows.push(row);
            }
            // A rename carries an approval over, and never makes one.
            let mut known = [saved, before.intent.as_ref()].into_iter().flatten();
            let approved = known.find(|tools| before.is_approved(&applied, tools));
            let approved = approved.and_then(|tools| step.of(tools));
            builder.draft.applied.extend(approved.map(|tools| after.approval(&tools)));
            builder.set_apart(after, file, baseline);
        }
        builder.report(review.findings());
    }

    fn lists(
        &self,
        store: &Store,
        entries: &Substitution,
        agent: &Agent,
        record: &Assignment,
    ) -> Lists {
        let old = Lists::of(record);
        let terms = Terms { groups: store.groups(), speller: self.fleet.speller(agent) };
        let groups = replaced(entries, &record.groups).unwrap_or(old.groups);
        let keep = replaced(&Substitution::in_files(self.renames, terms), &record.keep);
        let except = replaced(entries, &record.except).map(|mut except| {
            // Groups that were out of scope still give the old name, which must stay withheld.
            let granted = terms.expand(&groups);
            let needed: ToolSet =
                record.except.iter().map(|it| &**it).filter(|it| granted.contains(it)).collect();
            if !needed.is_empty() {
                except.retain(|entry| granted.contains(entry) || old.except.contains(entry));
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

    /// For groups, which may have no agent yet to be reviewed through.
    fn expect_no_overreach(&self, entries: &Substitution) -> Result<(), Finding> {
        let groups = self.fleet.store.groups();
        let terms =
            Terms { groups, speller: Speller { host: &VsCode, servers: &[], own_plugin: None } };
        for group in groups.iter() {
            let overreach = |old: &Word| review::overreach(terms, old, &entries.of(old)?);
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

/// One agent, before and after the store is edited.
struct Move<'a> {
    before: &'a Agent,
    after: &'a Agent,
    terms: Terms<'a>,
    substitution: Substitution,
}

impl Move<'_> {
    /// What becomes of the agent's file or baseline, if it changes. What agreed with intent
    /// follows intent; anything else changes only in the renamed ids.
    fn of(&self, tools: &Tools) -> Option<Tools> {
        let renamed = match (&self.before.intent, &self.after.intent) {
            (Some(old), Some(new)) if old == tools => new.clone(),
            _ => Tools::Only(
                tools.listed()?.iter().flat_map(|id| self.substitution.apply(id)).collect(),
            ),
        };
        (renamed != *tools).then_some(renamed)
    }
}

fn terms_of<'a>(fleet: &'a Fleet, agent: &'a Agent) -> Terms<'a> {
    Terms { groups: fleet.store.groups(), speller: fleet.speller(agent) }
}

/// `list` with each new name in the place of the old one, unless it is listed already.
fn replaced(substitution: &Substitution, list: &[Word]) -> Option<Vec<String>> {
    let changes: Vec<_> = list.iter().map(|entry| substitution.of(entry)).collect();
    changes.iter().any(Option::is_some).then(|| {
        let staying = list.iter().zip(&changes).filter(|(_, new)| new.is_none());
        let mut seen: HashSet<ToolId> = staying.map(|(entry, _)| ToolId::from(&**entry)).collect();
        let in_place = |(entry, new): (&Word, &Option<Vec<ToolId>>)| match new {
            Some(new) => {
                new.iter().filter(|&id| seen.insert(id.clone())).map(ToString::to_string).collect()
            }
            None => vec![entry.to_string()],
        };
        list.iter().zip(&changes).flat_map(in_place).collect()
    })
}
