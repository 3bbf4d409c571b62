//! `grant`: add to one agent's intent, and apply it.

use super::Proposal;
use super::amend::{self, Amendment, Subject, Terms, append};
use crate::fleet::Context;
use crate::hosts::spelling::{Access, Meaning};
use crate::model::codes::grant::{ALREADY_HELD, DISALLOWED, LIKELY_TYPO, UNREACHABLE};
use crate::model::{Failure, Finding, ToolId, ToolSet, Tools, words};
use crate::store::assignments::Lists;

pub fn propose(context: &Context, agent: &str, entries: &[String]) -> Result<Proposal, Failure> {
    amend::propose(context, "grant", agent, entries, grant)
}

fn grant(subject: &Subject<'_>, amendment: &mut Amendment, name: &str) -> Result<(), Finding> {
    let (terms, id) = (subject.terms, &subject.agent.id);
    let entry = terms.entry(name);
    subject.judge(&entry)?;
    let leaves = terms.groups.expand([&*entry]);
    let ids = terms.speller.translate(&leaves).tools;
    if ids.is_empty() {
        return Err(unreachable(subject, name, &leaves));
    }
    amendment.notes.extend(disallowed(subject, &leaves));
    amendment.given.extend_from_slice(&ids);

    let lists = &mut amendment.lists;
    let held = terms.written(lists);
    let is_excepted = terms.expand(&lists.except).iter().any(|leaf| {
        let spelled = terms.spell(leaf);
        !spelled.is_empty() && spelled.without(&ids).is_empty()
    });
    if lists.unrestricted {
        let message = format!("`{id}` is unrestricted, so it has `{name}` already");
        let remedy = format!(
            "to give it only what you grant, write `tools: []` in its file, `adopt` it, and grant `{name}` again"
        );
        amendment.notes.push(subject.finding(ALREADY_HELD, message).with_remedy(remedy));
    } else if !is_excepted && ids.iter().all(|id| terms.covers(&held, id)) {
        let message = format!("the intent of `{id}` gives it `{name}` already");
        amendment.notes.push(subject.finding(ALREADY_HELD, message));
    } else {
        lift_exceptions(terms, lists, &leaves, &ids);
        if !leaves.without(&terms.expand(&lists.groups)).is_empty() {
            amendment.notes.extend(likely_typo(subject, &entry));
            append(&mut lists.groups, &ToolSet::from_iter([entry]));
        }
    }
    Ok(())
}

/// Stops `except` from withholding `leaves`, which the host spells `ids`, and nothing else.
fn lift_exceptions(terms: Terms<'_>, lists: &mut Lists, leaves: &ToolSet, ids: &ToolSet) {
    let is_lifted = |leaf: &&ToolId| {
        let spelled = terms.spell(leaf);
        leaves.contains(leaf)
            || (!spelled.is_empty() && spelled.iter().all(|id| terms.covers(ids, id)))
    };
    let lifted: ToolSet = terms.expand(&lists.except).iter().filter(is_lifted).cloned().collect();
    let reaches = |entry: &str, tools: &ToolSet| {
        terms.groups.expand([entry]).iter().any(|leaf| tools.contains(leaf))
    };
    let (narrowed, untouched): (Vec<_>, _) =
        lists.except.drain(..).partition(|entry| reaches(entry, &lifted));
    lists.except = untouched;

    // An excepted group gives way to those of its members that still take something away.
    let granted = terms.expand(&lists.groups);
    let opened = terms.groups.reached_from(narrowed.iter().map(String::as_str));
    let rest = (opened.into_iter().filter(|group| reaches(&group.name, &lifted)))
        .flat_map(|group| group.members.iter().map(|member| &**member))
        .filter(|member| !reaches(member, &lifted) && reaches(member, &granted));
    append(&mut lists.except, &rest.collect());
}

fn unreachable(subject: &Subject<'_>, name: &str, leaves: &ToolSet) -> Finding {
    let Subject { context, agent, terms, .. } = subject;
    let message = format!("nothing of `{name}` has an equivalent in {}", agent.host.title());
    let finding = subject.finding(UNREACHABLE, message);
    let members = leaves.iter().flat_map(|leaf| terms.members(leaf));
    let wider = members.filter_map(|leaf| agent.host.catalogue().wider(&leaf));
    let wider: ToolSet = wider.map(|tool| tool.name.as_str()).collect();
    if wider.is_empty() {
        return finding.suggesting(name, known_names(*terms));
    }
    let args = std::iter::once(subject.name).chain(wider.iter().map(ToolId::as_str));
    let (tools, command) = (words::join(&wider), context.command("grant", args));
    finding
        .with_remedy(format!("{tools} can do that and more; to grant it on purpose: `{command}`"))
}

fn likely_typo(subject: &Subject<'_>, entry: &ToolId) -> Option<Finding> {
    let terms = subject.terms;
    let is_known =
        terms.groups.mentions(entry) || matches!(terms.meaning(entry), Meaning::Builtin(_));
    let meant = words::closest(entry, known_names(terms))
        .filter(|_| entry.leaf().is_some() && !is_known)?;
    let finding = subject.finding(LIKELY_TYPO, format!("no group lists `{entry}`"));
    Some(finding.with_remedy(format!("did you mean `{meant}`?")))
}

fn known_names(terms: Terms<'_>) -> impl Iterator<Item = &str> {
    let members = terms.groups.iter().flat_map(|group| &group.members).map(|member| &**member);
    members.chain(terms.speller.host.catalogue().names().map(|name| name.text))
}

fn disallowed(subject: &Subject<'_>, leaves: &ToolSet) -> Option<Finding> {
    let agent = subject.agent;
    let denials = agent.readable()?.header.disallowed();
    let access = Access::new(subject.terms.speller, &Tools::All, &denials);
    let denying: ToolSet =
        leaves.iter().filter_map(|leaf| access.denied_by(leaf)).cloned().collect();
    (!denying.is_empty()).then(|| {
        let message = format!("`disallowedTools` still withholds {}", words::join(&denying));
        agent.finding(DISALLOWED, message)
    })
}
