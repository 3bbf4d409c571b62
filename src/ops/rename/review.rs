//! What a rename does to agents beyond changing a name.

use std::collections::{BTreeMap, HashSet};

use super::Move;
use super::rule::works;
use crate::fleet::Fleet;
use crate::hosts::spelling::{Access, Meaning};
use crate::model::codes::grant::{DENIAL_LOST, GRANTS_MORE, HIGHER_TIER, MERGES, STILL_INTENDED};
use crate::model::{AgentId, Code, Finding, Tier, ToolId, ToolSet, Tools, words};
use crate::ops::amend::Terms;

/// Gathers what is to be said, so that each thing is said once, with all the agents it concerns.
pub struct Review<'a> {
    fleet: &'a Fleet,
    /// What groups and records listed before the rename.
    in_use: HashSet<&'a str>,
    remarks: BTreeMap<String, (&'static Code, Vec<&'a AgentId>)>,
}

impl<'a> Review<'a> {
    pub fn new(fleet: &'a Fleet) -> Self {
        let members = fleet.store.groups().iter().flat_map(|group| &group.members);
        let entries = fleet.store.assignments.agents.iter().flat_map(|record| &record.groups);
        let in_use = members.chain(entries).map(|word| &**word).collect();
        Self { fleet, in_use, remarks: BTreeMap::new() }
    }

    pub fn add(&mut self, step: &Move<'a>) {
        let Move { before, after, terms, substitution, .. } = step;
        for ids in before.tools().into_iter().chain(&before.intent).filter_map(Tools::listed) {
            for (old, new) in ids.iter().filter_map(|id| Some((id, substitution.of(id)?))) {
                if let Some(message) = overreach(*terms, old, &new) {
                    self.remark(step, GRANTS_MORE, message);
                }
                new.iter().for_each(|new| self.compare(step, ids, old, new));
            }
        }
        if let (Some(Tools::Only(old)), Some(Tools::Only(new))) = (&before.intent, &after.intent) {
            self.compare_intents(step, old, new);
        }
        self.check_denials(step);
    }

    pub fn findings(self) -> impl Iterator<Item = Finding> {
        self.remarks.into_iter().map(|(message, (code, agents))| {
            Finding::new(code, format!("{message}: {}", words::join(agents)))
        })
    }

    fn compare(&mut self, step: &Move<'a>, held: &ToolSet, old: &ToolId, new: &ToolId) {
        let terms = step.terms;
        if terms.covers(held, new) {
            return;
        }
        if let Some(rise) = self.step_up(step, old, new) {
            self.remark(step, HIGHER_TIER, format!("{rise}, a step up for"));
        }
        let is_in_use = match terms.whole_server(new) {
            Some(server) => self.in_use.iter().any(|leaf| terms.gives(&server, leaf)),
            None => self.in_use.contains(&*terms.entry(new)),
        };
        if is_in_use && works(terms, old) {
            self.remark(
                step,
                MERGES,
                format!("`{new}` exists already, and is gained through `{old}` by"),
            );
        }
    }

    fn step_up(&self, step: &Move<'a>, old: &ToolId, new: &ToolId) -> Option<String> {
        let [low, high] = [old, new].map(|id| self.fleet.tier_of(step.before, id));
        let high = high?;
        // A dead name has no tier here, whatever it has for another host.
        if !works(step.terms, old) && step.terms.meaning(old) != Meaning::Bare {
            return (high > Tier::ALL[0])
                .then(|| format!("`{old}` gives nothing and `{new}` is of tier {high}"));
        }
        let low = low.filter(|&low| high > low)?;
        Some(format!("`{old}` is of tier {low} and `{new}` of tier {high}"))
    }

    fn compare_intents(&mut self, step: &Move<'a>, old: &ToolSet, new: &ToolSet) {
        let Move { terms, substitution, .. } = step;
        let expected: ToolSet = old.iter().flat_map(|id| substitution.apply(id)).collect();
        let unchanged = |id: &&ToolId| substitution.of(id).is_some() && old.contains(id);
        if let Some(id) = new.iter().find(unchanged) {
            return self.remark(
                step,
                STILL_INTENDED,
                format!("`{id}` stays, since intent still gives it to"),
            );
        }
        for id in expected.iter().filter(|id| !terms.covers(new, id)) {
            let message =
                format!("an `except`, or the lack of an equivalent, now withholds `{id}` from");
            self.remark(step, MERGES, message);
        }
        for id in new.iter().filter(|id| !terms.covers(&expected, id)) {
            self.remark(step, MERGES, format!("`{id}` would newly reach"));
        }
    }

    fn check_denials(&mut self, step: &Move<'a>) {
        let Move { before, terms, substitution, .. } = step;
        let Some(file) = before.readable() else { return };
        let denials = file.header.disallowed();
        let access = Access::new(terms.speller, &Tools::All, &denials);
        let is_denied =
            |id: &ToolId| denials.contains(id) || access.denied_by(&terms.entry(id)).is_some();
        let listed = before.tools().and_then(Tools::listed).into_iter().flatten();
        for old in denials.iter().chain(listed).filter(|id| works(*terms, id) && is_denied(id)) {
            for new in substitution.apply(old).iter().filter(|new| !is_denied(new)) {
                let message = format!("`disallowedTools` withholds `{old}` but not `{new}` from");
                self.remark(step, DENIAL_LOST, message);
            }
        }
    }

    fn remark(&mut self, step: &Move<'a>, code: &'static Code, message: String) {
        let (_, agents) = self.remarks.entry(message).or_insert((code, Vec::new()));
        if agents.last() != Some(&&step.before.id) {
            agents.push(&step.before.id);
        }
    }
}

/// Where either side stands for several tools, `new` must stay within `old`.
pub fn overreach(terms: Terms<'_>, old: &str, new: &[ToolId]) -> Option<String> {
    let is_server = |id: &str| matches!(terms.meaning(id), Meaning::Server(_));
    let is_several =
        |id: &str| is_server(id) || terms.speller.unfold(id).is_some_and(|it| it.len() > 1);
    let held = match terms.groups.tools_of(old) {
        _ if works(terms, old) => ToolSet::from_iter([old]),
        Some(tools) => terms.speller.translate(tools).tools,
        None => return None,
    };
    let is_one_for_one = match new {
        [new] => (is_server(old) && is_server(new)) || !(is_several(old) || is_several(new)),
        _ => false,
    };
    let beyond = new.iter().find(|id| !is_one_for_one && !terms.covers(&held, id))?;
    Some(format!("`{beyond}` is more than `{old}` gave to"))
}
