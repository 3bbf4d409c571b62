//! Each row has an id of its own, and a plugin to load.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::TreeContext;
use crate::hosts::dsh::{Row, Switch};
use crate::model::Finding;
use crate::model::codes::dsh::{DUPLICATE_ID, INVALID_ROW};

pub fn check(context: &TreeContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut seen: HashMap<_, &Row> = HashMap::new();
    for row in context.tree.rows().filter(|row| !row.is_assumed) {
        findings.extend(plugin_fault(context, row));
        let Some(id) = row.id() else { continue };
        match seen.entry((row.group, id)) {
            Entry::Occupied(first) => findings.push(duplicate(context, id, first.get(), row)),
            Entry::Vacant(place) => _ = place.insert(row),
        }
    }
    findings
}

fn plugin_fault(context: &TreeContext, row: &Row) -> Option<Finding> {
    // A row that an expression switches may be meant for another machine.
    if row.switch != Switch::On {
        return None;
    }
    match row.entry.get("name") {
        Some(name) if name.is_expression() => None,
        Some(name) if row.name().is_some() => {
            Some(row.fault(name, context.plugins.fault(row)?.clone()))
        }
        _ => {
            let finding = Finding::new(INVALID_ROW, "the row has no `name`, so it loads no plugin");
            Some(row.fault(row.entry, finding.with_remedy("set `name` to the plugin's package")))
        }
    }
}

fn duplicate(context: &TreeContext, id: &str, first: &Row, row: &Row) -> Finding {
    let bundle_of = |row: &Row| {
        let mut bundles = context.profile.bundles.iter();
        let holder =
            bundles.find(|it| it.patch.iter().any(|it| it.root().path() == row.entry.path()));
        holder.map(|bundle| &bundle.name)
    };
    let earlier = match bundle_of(first) {
        Some(bundle) => format!("the bundle `{bundle}`"),
        None => format!("{}:{}", context.machine.mention(first.entry.path()), first.entry.line()),
    };
    let mut finding =
        Finding::new(DUPLICATE_ID, format!("the id `{id}` is already taken by {earlier}"));
    if let Some(bundle) = bundle_of(row) {
        let is_listed_twice =
            context.profile.bundles.iter().filter(|it| it.name == *bundle).count() > 1;
        let which = if is_listed_twice { "the second " } else { "" };
        let profile = &context.profile.name;
        finding.remedy =
            format!("take {which}`{bundle}` out of the bundles of the profile `{profile}`");
    }
    row.entry.place(finding.named(id))
}
