//! Where a host merges the files of one name, a write to one of them changes all.

use super::target::Target;
use crate::fleet::Fleet;
use crate::model::codes::rule::MERGED;
use crate::model::{Finding, Severity, words};

/// A note that names the namesakes, and an error for each whose ceiling the write would pass.
pub fn check(fleet: &Fleet, target: &Target<'_>) -> Vec<Finding> {
    let agent = target.after;
    let (Some(old), Some(new)) = (agent.tools(), &target.new.file) else {
        return Vec::new();
    };
    if old == new {
        return Vec::new();
    }
    let others = fleet.merged_with(agent, agent.host);
    if others.is_empty() {
        return Vec::new();
    }
    let had = fleet.held_with(agent, old, agent.host);
    let mut gained = fleet.held_with(agent, new, agent.host);
    gained.retain(|it| !had.contains(it));
    let breaches = others
        .iter()
        .flat_map(|other| Some(other.breaches_in(other.max_tier()?, gained.iter().cloned())));
    let breaches = breaches.flatten().map(|it| it.about(&agent.id));
    let breaches = breaches.map(|it| if target.goes_back() { it.demoted() } else { it });
    let names = words::join(others.iter().map(|it| format!("`{}`", it.id)));
    let message = format!(
        "{} merges `{}` with {names}, so this changes that too",
        agent.host.title(),
        agent.id
    );
    breaches.chain([agent.finding(MERGED, message).with_severity(Severity::Info)]).collect()
}
