//! The first half: does the agent's file, as its host reads it, give the tool?

use super::Half::Listed;
use super::misspelling::Misspelling;
use super::{Inquiry, MOST_EXPLAINED, Reason};
use crate::doctor::{Drift, Loading};
use crate::hosts::spelling::{Access, Meaning};
use crate::model::{Leaf, ToolId, ToolSet, Word, words};

#[derive(Default)]
pub struct Listing {
    pub listed: bool,
    pub via: Vec<String>,
    pub reasons: Vec<Reason>,
    /// The leaves that a change to `tools:` would give.
    pub mendable: Vec<Leaf>,
}

pub fn examine(inquiry: &Inquiry, leaves: &[Leaf]) -> Listing {
    let Inquiry { context, fleet, agent, .. } = inquiry;
    let intended: Vec<_> = leaves.iter().filter(|leaf| inquiry.intends(leaf)).collect();
    let via = groups_giving(inquiry, &intended);
    let settled = |listed, reason| Listing {
        listed,
        via: via.clone(),
        reasons: vec![reason],
        mendable: Vec::new(),
    };
    if let Some(plugin) = agent.plugin.as_ref().filter(|plugin| !plugin.enabled) {
        let message = format!("its plugin `{}` is switched off", plugin.name);
        let step = format!("enable the plugin in {}", agent.host.title());
        return settled(false, Listed.says("plugin_disabled", message).then(step));
    }
    let access = match (Loading::of(context, fleet, agent), agent.access()) {
        (Loading::Failed(fault), _) => return settled(false, inquiry.reason_from(Listed, &fault)),
        (Loading::Unrestricted(fault), _) => {
            return settled(true, inquiry.reason_from(Listed, &fault));
        }
        (Loading::AsWritten, None) => {
            let reason = Listed.says("file_missing", "the agent's file is missing");
            return settled(
                false,
                reason.then("bring the file back, or correct its record in assignments.yaml"),
            );
        }
        (Loading::AsWritten, Some(access)) => access,
    };

    let (held, lacking): (Vec<_>, Vec<_>) = leaves.iter().partition(|leaf| access.allows(leaf));
    let mut listing = Listing { listed: lacking.is_empty(), via, ..Listing::default() };
    if listing.listed {
        listing.reasons.push(in_file(inquiry, &access, leaves));
        listing.reasons.extend(in_intent(inquiry, &listing.via, intended.len() == leaves.len()));
    } else if !held.is_empty() {
        let message = format!("it has a part, and lacks {}", words::some_of(&lacking, 6));
        listing.reasons.push(Listed.says("partial", message));
    }
    for (number, leaf) in lacking.into_iter().enumerate() {
        let denial = access.denied_by(leaf).map(|id| {
            let reason =
                Listed.says("disallowed", format!("`disallowedTools` withholds it, with `{id}`"));
            reason.then(format!("take `{id}` out of `disallowedTools` in the agent's file"))
        });
        if denial.is_none() {
            listing.mendable.push(leaf.clone());
        }
        listing.reasons.extend(denial);
        if number < MOST_EXPLAINED && !agent.tools().is_some_and(|tools| inquiry.gives(tools, leaf))
        {
            listing.reasons.extend(absence(inquiry, leaf, &listing.via));
        }
    }
    listing
}

/// The groups of the assignment that lead to any of `leaves`, the outer ones first.
fn groups_giving(inquiry: &Inquiry, leaves: &[&Leaf]) -> Vec<String> {
    let entries = inquiry.agent.assignment.iter().flat_map(|it| &it.groups).map(|it| &**it);
    let reached = inquiry.fleet.store.groups().reached_from(entries);
    let giving = reached.into_iter().filter(|it| holds_any(inquiry, &it.name, leaves));
    giving.map(|group| group.name.to_string()).collect()
}

/// Whether an entry of a record stands for any of `leaves`, under whichever name.
fn holds_any(inquiry: &Inquiry, entry: &str, leaves: &[&Leaf]) -> bool {
    let tools = inquiry.fleet.store.groups().expand([entry]);
    let access = inquiry.speller.access(&inquiry.speller.translate(&tools).tools);
    leaves.iter().any(|leaf| tools.contains(leaf) || access.allows(leaf))
}

fn in_file(inquiry: &Inquiry, access: &Access, leaves: &[Leaf]) -> Reason {
    let ids: ToolSet = leaves.iter().flat_map(|leaf| access.via(leaf)).cloned().collect();
    if ids.is_empty() {
        return Listed.says("no_key", "the file has no `tools:` entry, so it gives every tool");
    }
    let describe = |id: &ToolId| match inquiry.speller.meaning(id) {
        Meaning::Everything => format!("`{id}` (every tool)"),
        Meaning::Server(_) => format!("`{id}` (the whole server)"),
        Meaning::Legacy(_) => format!("`{id}` (a legacy name)"),
        Meaning::Builtin(name) if name.tools().count() > 1 => format!("`{id}` (a set)"),
        _ => format!("`{id}`"),
    };
    Listed
        .says("in_file", format!("the file lists {}", words::some_of(ids.iter().map(describe), 6)))
}

fn in_intent(inquiry: &Inquiry, via: &[String], is_intended: bool) -> Option<Reason> {
    inquiry.agent.intent()?;
    if !is_intended {
        let message = "its intent does not give it, so the next `assign` takes it away";
        return Some(Listed.says("not_intended", message));
    }
    Some(Listed.says("intended", format!("its intent gives it{}", through(via))))
}

/// Why `tools:` does not give `leaf`.
fn absence(inquiry: &Inquiry, leaf: &Leaf, via: &[String]) -> Vec<Reason> {
    let Inquiry { fleet, agent, .. } = inquiry;
    let mut reasons = Vec::from_iter(
        Misspelling::find(inquiry, leaf).map(|misspelling| misspelling.reason(inquiry)),
    );
    let is_holder = |entry: &&Word| holds_any(inquiry, entry, &[leaf]);
    let exception = agent.assignment.iter().flat_map(|it| &it.except).find(is_holder);
    if inquiry.intends(leaf) {
        let drift = Drift::of(fleet, agent);
        let cause = drift.map_or("the file differs", |drift| drift.cause.describe());
        let message = format!("its intent gives it{}, but {cause}", through(via));
        reasons.push(Listed.says("drift", message));
    } else if let Some(entry) = exception {
        reasons.push(
            Listed.says("except", format!("`except: {entry}` in its assignment takes it away")),
        );
    } else if !inquiry.gives(&inquiry.written(leaf), leaf) {
        reasons.push(left_out(inquiry, leaf));
    } else if let Some(fault) = agent.intent_errors().next() {
        reasons.push(Listed.says("absent", "the file does not list it, and its intent has errors"));
        reasons.push(inquiry.reason_from(Listed, fault));
    } else if reasons.is_empty() {
        reasons.push(never_given(inquiry, leaf));
    }
    reasons
}

fn left_out(inquiry: &Inquiry, leaf: &Leaf) -> Reason {
    let Inquiry { context, agent, name, .. } = inquiry;
    let host = agent.host.title();
    let reason = Listed
        .says("left_out", format!("{host} has no exact equivalent, so translation leaves it out"));
    let Some(wider) = agent.host.catalogue().wider(leaf).map(|tool| &*tool.name) else {
        return reason;
    };
    if agent.tools().is_some_and(|tools| inquiry.gives(tools, &wider.into())) {
        return reason
            .then(format!("use `{wider}`, which the agent has, and which does that work"));
    }
    let grant = context.command("grant", [name, wider]).write();
    reason.then(format!("`{wider}` does that and more; to grant it on purpose, run `{grant}`"))
}

fn never_given(inquiry: &Inquiry, leaf: &Leaf) -> Reason {
    let groups = inquiry.fleet.store.groups().assignable();
    let holders = groups.filter(|group| group.members.iter().any(|member| *leaf == **member));
    let holders = words::some_of(holders.map(|group| &group.name), 3);
    let message = match (&inquiry.agent.assignment, holders.is_empty()) {
        (None, _) => "the file does not list it".to_owned(),
        (Some(_), true) => "neither the file nor its intent has it".to_owned(),
        (Some(_), false) => format!("neither the file nor its intent has it; it is in {holders}"),
    };
    Listed.says("absent", message)
}

fn through(via: &[String]) -> String {
    if via.is_empty() { String::new() } else { format!(" through {}", words::some_of(via, 6)) }
}
