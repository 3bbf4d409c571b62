//! The programs, folders and names that agents and servers rely on. Nothing is started.

pub(super) mod files;
pub(super) mod programs;
pub(super) mod script;
mod servers;

use crate::fleet::{Context, Fleet};
use crate::hosts::spelling::{Kind, store_catalogue};
use crate::model::codes::environment::BUILT_IN_NAME;
use crate::model::{Finding, Severity};
use crate::store::template;
use crate::syntax::jsonc;

pub fn check(context: &Context, fleet: &Fleet) -> Vec<Finding> {
    let machine = &context.machine;
    [
        programs::check(machine, fleet),
        files::check(context, fleet),
        servers::check(machine, fleet),
        groups_named_like_sets(fleet),
    ]
    .concat()
}

/// Groups that hide a built-in set. Those of the template do so on purpose, and are skipped.
fn groups_named_like_sets(fleet: &Fleet) -> Vec<Finding> {
    let is_set = |name: &str| store_catalogue().get(name).is_some_and(|it| it.kind == Kind::Set);
    let is_ours =
        |name: &str| jsonc::parse(template::TOOLSETS).is_ok_and(|it| it.get(name).is_some());
    let names = fleet.store.groups().assignable().map(|group| &group.name);
    let findings = names.filter(|name| is_set(name) && !is_ours(name)).map(|name| {
        let message = format!("the group `{name}` hides the built-in set of that name");
        let finding = Finding::new(BUILT_IN_NAME, message).with_severity(Severity::Info);
        finding.named(name).at(&fleet.store.toolsets.source, &name.span)
    });
    findings.collect()
}
