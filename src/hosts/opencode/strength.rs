//! How surely an id gives a tool, whichever version reads it and whatever else is configured.

use std::sync::{Arc, LazyLock};

use super::rules::{self, ANYTHING, Rule, Table};
use super::schema::Form;
use super::tools::{self, NEED_NAMING, REMOVE_WORKTREE};
use super::{OpenCode, Version};
use crate::frontmatter::Rules;
use crate::frontmatter::rules::PERMISSIONS;
use crate::hosts::Spelling;
use crate::model::{Memo, ToolId, words};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Never,
    /// In one version, or in one role.
    Perhaps,
    Surely,
}

/// A map of rules, as each version that can read it does.
pub struct Readings(Vec<(Version, Vec<Rule>)>);

impl Readings {
    pub fn of(map: &Rules) -> Self {
        let (header, is_native) = (map.to_node(), map.get(PERMISSIONS).is_some());
        let with_defaults = |version, own| (version, [tools::defaults("", version), own].concat());
        let form = if is_native { Form::Native } else { Form::Legacy };
        let one =
            (!is_native).then(|| with_defaults(Version::One, Table::of(&header, 0).into_rules()));
        let two = with_defaults(Version::Two, rules::of_version_two(&header, form, 0));
        Self(one.into_iter().chain([two]).collect())
    }

    /// `None` unless `id` is a map. Many agents have the same, and each is asked about many tools.
    pub fn of_id(id: &str) -> Option<Arc<Self>> {
        static KNOWN: LazyLock<Memo<ToolId, Option<Arc<Readings>>>> = LazyLock::new(Memo::default);
        let parse = || Some(Arc::new(Self::of(&Rules::parse(id)?)));
        if words::is_rules(id) { KNOWN.get_or(id.into(), parse) } else { None }
    }

    pub fn strength(&self, tool: &str) -> Strength {
        let verdicts = self.0.iter().filter_map(|(version, rules)| {
            let is_named = *version == Version::Two
                || !NEED_NAMING.contains(&tool)
                || rules.iter().any(|it| it.key == tool);
            Some((rules::offers(rules, key(tool, *version)?), is_named))
        });
        combined(verdicts)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(_, rules)| rules).map(|rule| &*rule.key)
    }

    /// The rules that bear on calls of `tool`, from the last that is for every call.
    pub fn rules_for(&self, tool: &str) -> Vec<&Rule> {
        let reading = self.0.iter().find_map(|(version, rules)| {
            Some((key(tool, *version).filter(|key| rules::offers(rules, key))?, rules))
        });
        let Some((key, rules)) = reading else { return Vec::new() };
        let mut matching: Vec<_> =
            rules.iter().filter(|rule| rules::matches(&rule.key, key)).collect();
        matching
            .split_off(matching.iter().rposition(|rule| rule.resource == "*").unwrap_or_default())
    }
}

/// `tool` is a built-in, or the full name of any other.
pub fn of(id: &str, tool: &str) -> Strength {
    if let Some(readings) = Readings::of_id(id) {
        return readings.strength(tool);
    }
    let verdicts = [(Version::One, id), (Version::Two, rules::alias(id))].into_iter().filter_map(
        |(version, rule)| {
            // An id stands for one tool here. Access adds what else its key decides.
            let key = if tool == REMOVE_WORKTREE { tool } else { key(tool, version)? };
            Some((rules::matches(rule, key), id == tool || !NEED_NAMING.contains(&tool)))
        },
    );
    combined(verdicts)
}

/// Sample tool names on which to compare `ids`: the built-ins, and one for each key or pattern.
pub fn samples<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut samples: Vec<_> = OpenCode
        .catalogue()
        .tools()
        .map(|tool| tool.name.clone())
        .filter(|name| name != REMOVE_WORKTREE)
        .collect();
    samples.push(ANYTHING.to_owned());
    for id in ids {
        match Readings::of_id(id) {
            Some(readings) => {
                samples.extend(readings.keys().map(sample));
            }
            None => samples.push(sample(id)),
        }
    }
    samples
}

/// The tool that `key` names or, for a pattern, a made-up name that no narrower pattern matches.
pub fn sample(key: &str) -> String {
    let builtin = OpenCode.catalogue().get(key).and_then(|name| name.members().next());
    builtin.map_or_else(|| key.replace(['*', '?'], ANYTHING), |tool| tool.name.clone())
}

fn key(tool: &str, version: Version) -> Option<&str> {
    if OpenCode.catalogue().get(tool).is_some() { tools::key(tool, version) } else { Some(tool) }
}

/// Combines one verdict for each version: whether it offers the tool, and whether in every role.
fn combined(verdicts: impl Iterator<Item = (bool, bool)>) -> Strength {
    let (mut any, mut all) = (false, true);
    for (is_offered, is_always) in verdicts {
        (any, all) = (any || is_offered, all && is_offered && is_always);
    }
    match (any, all) {
        (false, _) => Strength::Never,
        (true, false) => Strength::Perhaps,
        (true, true) => Strength::Surely,
    }
}
