//! The fleets of the personal store and the project's, and which of them a name belongs to.

use std::collections::HashMap;

use super::select::{self, NotFound, Route};
use super::{Agent, Context, Fleet, Snapshot};
use crate::hosts::Scope;
use crate::model::{Finding, words};

/// One fleet for each store that the command works on, the personal one first. Each has every
/// agent, but only its own are in view, so neither store affects the other's.
pub struct Fleets(Vec<Fleet>);

impl Fleets {
    /// `names` are the agents of the command line.
    pub fn load(context: &Context, names: &[String]) -> Self {
        let mut fleets: Vec<Fleet> = Vec::new();
        for layout in context.chosen().collect::<Vec<_>>().into_iter().rev() {
            let (context, earlier) = (context.on(layout), fleets.first().map(|it| &*it.snapshot));
            let snapshot =
                Snapshot::read_after(&context, select::files_among(&context, names), earlier);
            fleets.insert(0, Fleet::of(snapshot));
        }
        let mut this = Self(fleets);
        this.note_ambiguous_ids();
        this.route(names);
        this
    }

    pub fn all(&self) -> &[Fleet] {
        &self.0
    }

    pub fn into_all(self) -> Vec<Fleet> {
        self.0
    }

    pub fn discard(self) {
        self.0.into_iter().for_each(Fleet::discard);
    }

    /// Any fleet, for the machine's plugins and servers, which all of them share.
    pub fn first(&self) -> &Fleet {
        &self.0[0]
    }

    /// What `look` finds in any of them, each once.
    pub fn findings(&self, look: impl Fn(&Fleet) -> Vec<Finding>) -> Vec<Finding> {
        let mut findings = look(self.first());
        for fleet in &self.0[1..] {
            let known = findings.clone();
            findings.extend(look(fleet).into_iter().filter(|it| !known.contains(it)));
        }
        findings
    }

    /// The fleets that `names` are routed to, or all if there are no names.
    pub fn reached(&self, names: &[String]) -> impl Iterator<Item = &Fleet> {
        self.0
            .iter()
            .filter(move |it| names.is_empty() || names.iter().any(|name| it.has_name(name)))
    }

    /// Like [`Self::reached`], but with no names it skips fleets that have no store. The result is
    /// never empty.
    pub fn stored(&self, names: &[String]) -> Vec<&Fleet> {
        let has_store =
            |it: &&Fleet| it.store.exists() || it.snapshot.baselines.iter().next().is_some();
        let fleets: Vec<_> =
            self.reached(names).filter(|it| !names.is_empty() || has_store(it)).collect();
        if fleets.is_empty() { vec![self.first()] } else { fleets }
    }

    /// Records in each fleet which of `names` belong to the other.
    pub fn route(&mut self, names: &[String]) {
        let [personal, project] = &mut self.0[..] else { return };
        for name in names {
            let [of_personal, of_project] = routes(personal, project, name);
            personal.routes.extend(of_personal.map(|route| (name.clone(), route)));
            project.routes.extend(of_project.map(|route| (name.clone(), route)));
        }
    }

    /// Tells each fleet whether the command works on both stores.
    pub fn share(&mut self, names: &[String]) {
        let is_shared = self.stored(names).len() > 1;
        self.0.iter_mut().for_each(|fleet| fleet.is_one_of_two = is_shared);
    }

    fn note_ambiguous_ids(&self) {
        let assigned = |fleet| Fleet::in_view(fleet).filter(|agent| agent.assignment.is_some());
        let mut stores_with: HashMap<&str, usize> = HashMap::new();
        for agent in self.0.iter().filter(|_| self.0.len() > 1).flat_map(assigned) {
            *stores_with.entry(&agent.id).or_default() += 1;
        }
        for fleet in &self.0 {
            let is_ambiguous = |agent: &&Agent| {
                stores_with.get(&*agent.id).is_some_and(|&stores| stores > 1)
                    || fleet.snapshot.twin_of(agent).is_some()
            };
            let context = fleet.context();
            let with_path =
                |it: &Agent| Some((it.id.to_string(), context.machine.show(it.path.as_ref()?)));
            _ = context
                .paths_for_ids
                .set(assigned(fleet).filter(is_ambiguous).filter_map(with_path).collect());
        }
    }
}

/// For the personal fleet, and for the project's.
fn routes(personal: &Fleet, project: &Fleet, name: &str) -> [Option<Route>; 2] {
    const PERSONAL: [Option<Route>; 2] = [None, Some(Route::Elsewhere)];
    const PROJECT: [Option<Route>; 2] = [Some(Route::Elsewhere), None];
    let is_id = |agent: &Agent| *agent.id == *name;
    match (personal.find(name), project.find(name)) {
        (Ok(own), Ok(shared)) => {
            let rank = |it: &Agent| (is_id(it), is_id(it) && it.assignment.is_some());
            let is_far = own.scope == Scope::Elsewhere && is_id(shared);
            if is_far || rank(shared) > rank(own) {
                PROJECT
            } else if rank(own) > rank(shared) {
                PERSONAL
            } else {
                let fault = select::ambiguous(personal.context(), name, &[own, shared]);
                [Some(Route::Ambiguous(fault)), Some(Route::Elsewhere)]
            }
        }
        (Err(NotFound::Ambiguous(_)), Ok(shared)) if is_id(shared) => PROJECT,
        (Ok(own), _) if may_be_listed(project, own) => PROJECT,
        (Ok(_) | Err(NotFound::Ambiguous(_)), _) => PERSONAL,
        (_, Ok(_) | Err(NotFound::Ambiguous(_))) => PROJECT,
        _ => match [personal, project].map(|fleet| fleet.matching(name).next().is_some()) {
            [true, true] => [None, None],
            [true, false] => PERSONAL,
            [false, true] => PROJECT,
            // An unknown name goes to the store that can give the more helpful error.
            _ if may_know(project, name) && !may_know(personal, name) => PROJECT,
            _ => PERSONAL,
        },
    }
}

/// While the project's store has errors, any unassigned agent inside the project may be one of its
/// own.
fn may_be_listed(project: &Fleet, agent: &Agent) -> bool {
    let (Some(root), Some(path)) = (&project.context().layout.project, &agent.path) else {
        return false;
    };
    agent.assignment.is_none()
        && path.starts_with(&root.path)
        && project.store.errors().next().is_some()
}

fn may_know(fleet: &Fleet, name: &str) -> bool {
    fleet.snapshot.baselines.get(&name.into()).is_some()
        || fleet.store.errors().next().is_some()
        || words::closest(name, fleet.in_view().map(|agent| &*agent.id)).is_some()
}
