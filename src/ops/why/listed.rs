//! The "Listed" section: does the agent's file, as its host reads it, give the tool?

use std::collections::BTreeSet;

use super::Section::Listed;
use super::misspelling::Misspelling;
use super::{Inquiry, MOST_EXPLAINED, Reason};
use crate::doctor::Drift;
use crate::hosts::access::{Access, Entry, Permit, Tool, Usable};
use crate::hosts::spelling::Meaning;
use crate::model::{Leaf, Word, words};

#[derive(Default)]
pub struct Listing {
    pub listed: bool,
    pub via: Vec<String>,
    pub reasons: Vec<Reason>,
    /// The first of `reasons` that says why the list lacks the tool.
    pub absence: Option<Reason>,
    /// The leaves that a change to `tools:` would give.
    pub mendable: Vec<Leaf>,
}

pub fn examine(inquiry: &Inquiry, leaves: &[Leaf]) -> Listing {
    let Inquiry { agent, access, .. } = inquiry;
    let intended: Vec<_> = leaves.iter().filter(|leaf| inquiry.intends(leaf)).collect();
    let mut listing = Listing { via: groups_giving(inquiry, &intended), ..Listing::default() };
    let obstacle = access.obstacle.as_ref().filter(|_| access.runs == Usable::No);
    if let Some(cause) = obstacle.or(access.loss.as_ref()) {
        listing.reasons.push(inquiry.reason(Listed, cause));
        return Listing { listed: obstacle.is_none(), ..listing };
    }
    listing.reasons.extend(access.obstacle.iter().map(|doubt| inquiry.reason(Listed, doubt)));

    let denial = |leaf: &Leaf| access.tools(leaf).into_iter().find_map(|tool| access.denial(tool));
    let (held, lacking): (Vec<_>, Vec<_>) =
        leaves.iter().partition(|leaf| is_listed(access, leaf) && denial(leaf).is_none());
    listing.listed = lacking.is_empty();
    // Intent and its fixes are spelled for the agent's own host.
    let is_own_host = access.host == agent.host;
    if listing.listed {
        listing.reasons.push(in_file(access, leaves));
        let intent = in_intent(inquiry, &listing.via, intended.len() == leaves.len());
        listing.reasons.extend(intent.filter(|_| is_own_host));
    } else if !held.is_empty() {
        let message = format!("it has a part, and lacks {}", words::some_of(&lacking, 6));
        listing.reasons.push(Listed.says("partial", message));
    }
    for (number, leaf) in lacking.into_iter().enumerate() {
        if is_own_host && access.can_be_granted(leaf) {
            listing.mendable.push(leaf.clone());
        }
        listing.reasons.extend(denial(leaf).map(|rule| inquiry.reason(Listed, &rule.cause)));
        if number < MOST_EXPLAINED && !is_listed(access, leaf) {
            let reasons = if is_own_host {
                absence(inquiry, leaf, &listing.via)
            } else {
                vec![Listed.says(
                    "absent",
                    format!("no entry of the file gives it in {}", access.host.title()),
                )]
            };
            listing.absence = listing.absence.or_else(|| reasons.first().cloned());
            listing.reasons.extend(reasons);
        }
    }
    listing
}

fn is_listed(access: &Access<'_>, leaf: &Leaf) -> bool {
    let tools = access.tools(leaf);
    let mut permits = tools.iter().map(|&tool| access.listed(tool));
    if matches!(tools[..], [Tool::Builtin(_), ..]) {
        permits.all(Permit::is_held)
    } else {
        permits.any(Permit::is_held)
    }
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
    let coverage = inquiry.speller.coverage(&inquiry.speller.translate(&tools).tools);
    leaves.iter().any(|leaf| tools.contains(leaf) || coverage.allows(leaf))
}

fn in_file(access: &Access<'_>, leaves: &[Leaf]) -> Reason {
    let permits = leaves.iter().flat_map(|leaf| access.tools(leaf)).map(|tool| access.listed(tool));
    let describe = |Entry { id, written, .. }: &Entry| match access.speller.meaning(id) {
        _ if id != written => {
            format!("`{written}` (which {} takes for `{id}`)", access.host.title())
        }
        Meaning::Server(_) => format!("`{id}` (the whole server)"),
        Meaning::EveryServer => format!("`{id}` (every server)"),
        Meaning::Legacy(_) => format!("`{id}` (a legacy name)"),
        Meaning::Builtin(name) if name.tools().count() > 1 => format!("`{id}` (a set)"),
        _ => format!("`{id}`"),
    };
    let entries: BTreeSet<_> = permits
        .filter_map(|it| if let Permit::Listed(entry) = it { Some(describe(entry)) } else { None })
        .collect();
    if entries.is_empty() {
        let cause = access.cause(Permit::Unrestricted);
        return Listed.says(cause.kind, cause.message);
    }
    Listed.says("in_file", format!("the file lists {}", words::some_of(entries, 6)))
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
            .with_remedy(format!("use `{wider}`, which the agent has, and which does that work"));
    }
    let grant = context.command("grant", [name, wider]).write();
    reason
        .with_remedy(format!("`{wider}` does that and more; to grant it on purpose, run `{grant}`"))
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
