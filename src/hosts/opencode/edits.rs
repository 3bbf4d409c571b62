//! Grants and revocations within a map of rules. Each tries the smallest edit first.

use super::rules::{self, ANYTHING, Action, Rule};
use super::strength::{self, Readings, Strength};
use super::tools::REMOVE_WORKTREE;
use super::{OpenCode, spelling};
use crate::frontmatter::Rules;
use crate::frontmatter::rules::{ALLOW, ANY, DENY, PERMISSION, PERMISSIONS, TOOLS};
use crate::hosts::spelling::RuleMaps;
use crate::hosts::{Speller, Spelling};
use crate::model::{ToolId, ToolSet, Word};
use crate::syntax::{Node, Value};

impl RuleMaps for OpenCode {
    fn without(&self, rules: &Rules, ids: &ToolSet) -> Rules {
        ids.iter().fold(rules.clone(), |rules, id| denying(rules, id))
    }

    fn only(&self, rules: &Rules, ids: &ToolSet) -> Rules {
        let readings = Readings::of(rules);
        let is_given = |id: &&ToolId| readings.strength(&strength::sample(id)) != Strength::Never;
        let kept = ids
            .iter()
            .filter(is_given)
            .map(|id| (id.as_str().into(), rule_value(&readings, &strength::sample(id))));
        Rules::under_permission(
            [(Word::from(ANY), Node::from(DENY))].into_iter().chain(kept).collect(),
        )
    }

    fn limits(&self, rules: &Rules, id: &ToolId) -> bool {
        rule_value(&Readings::of(rules), &strength::sample(id)).as_str() != Some(ALLOW)
    }

    fn loosened(&self, old: &Rules, new: &Rules) -> ToolSet {
        let (old, new) = (Readings::of(old), Readings::of(new));
        let is_looser = |key: &&str| {
            let tool = strength::sample(key);
            let (old, new) = (old.rules_for(&tool), new.rules_for(&tool));
            let mut calls =
                old.iter().chain(&new).map(|rule| rule.resource.replace(['*', '?'], ANYTHING));
            calls.any(|call| action_on(&new, &call) < action_on(&old, &call))
        };
        let builtins = OpenCode.catalogue().tools().map(|tool| &*tool.name);
        let others = old
            .keys()
            .chain(new.keys())
            .filter(|key| *key != ANY && OpenCode.catalogue().get(key).is_none());
        let has_own_key = |key: &&str| *key != REMOVE_WORKTREE;
        builtins.filter(has_own_key).chain(others).filter(is_looser).collect()
    }

    fn is_within(&self, id: &ToolId, ids: &ToolSet) -> bool {
        let maps = ids.iter().filter(|it| it.is_rules());
        strength::samples(maps.chain([id]).map(ToolId::as_str)).iter().all(|tool| {
            let needed = strength::of(id, tool);
            needed == Strength::Never || ids.iter().any(|other| strength::of(other, tool) >= needed)
        })
    }

    fn also_reached<'a>(&self, speller: Speller<'a>, server: &ToolId) -> Vec<&'a str> {
        spelling::also_reached(speller, server)
    }
}

/// `rules`, changed so that they give `id` too.
pub fn allowing(rules: Rules, id: &str) -> Rules {
    let (tool, readings) = (strength::sample(id), Readings::of(&rules));
    let is_done = |it: &Rules| Readings::of(it).strength(&tool) >= strength::of(id, &tool);
    // If one version or role already gives the tool, reuse that rule's value for the others.
    let value = rule_value(&readings, &tool);
    let attempts = [rules.clone(), replaced(&rules, id, Some(&value))];
    attempts
        .into_iter()
        .find(is_done)
        .unwrap_or_else(|| appended(replaced(&rules, id, None), id, value))
}

fn denying(rules: Rules, id: &str) -> Rules {
    let mut tools = strength::samples([rules.id().as_str(), id].into_iter());
    tools.retain(|tool| strength::of(id, tool) != Strength::Never);
    let is_done = |it: &Rules| {
        let readings = Readings::of(it);
        tools.iter().all(|tool| readings.strength(tool) == Strength::Never)
    };
    let (dropped, denial) = (replaced(&rules, id, None), Node::from(DENY));
    let attempts = [rules.clone(), dropped.clone(), replaced(&rules, id, Some(&denial))];
    attempts.into_iter().find(is_done).unwrap_or_else(|| appended(dropped, id, denial))
}

/// With `value` for each key that names the tool of `id`, or without those keys.
fn replaced(rules: &Rules, id: &str, value: Option<&Node>) -> Rules {
    let (mut edited, tool) = (rules.clone(), strength::sample(id));
    for section in [TOOLS, PERMISSION]
        .into_iter()
        .filter(|it| rules.get(it).is_some_and(|it| it.as_map().is_some()))
    {
        let Some(map) = edited.map_mut(section) else { continue };
        let value = value.map(|it| if section == TOOLS { flag(it) } else { it.clone() });
        map.retain_mut(|(key, old)| match &value {
            _ if strength::sample(key) != tool => true,
            Some(value) => {
                old.clone_from(value);
                true
            }
            None => false,
        });
    }
    edited
}

fn appended(mut rules: Rules, id: &str, value: Node) -> Rules {
    if let Some(list) = rules.list_mut(PERMISSIONS) {
        let patterns =
            value.as_map().map_or_else(|| vec![(Word::from(ANY), value.clone())], <[_]>::to_vec);
        let item = |(resource, effect): &(Word, Node)| {
            Rules::item(rules::alias(id), resource, effect.as_str().unwrap_or(DENY))
        };
        list.extend(patterns.iter().map(item));
        return rules;
    }
    let stays_in_tools =
        rules.get(PERMISSION).is_none() && matches!(value.as_str(), Some(ALLOW | DENY));
    let (section, value) = if stays_in_tools { (TOOLS, flag(&value)) } else { (PERMISSION, value) };
    if let Some(map) = rules.map_mut(section) {
        map.push((Word::from(id), value));
    }
    rules
}

/// The value of a rule that gives `tool` as `readings` do, or freely if they do not give it.
fn rule_value(readings: &Readings, tool: &str) -> Node {
    let mut patterns = Vec::<(Word, Node)>::new();
    match &readings.rules_for(tool)[..] {
        [] => return Node::from(Action::Allow.name()),
        [only] => return Node::from(only.action.name()),
        several => {
            for rule in several {
                patterns.retain(|(resource, _)| resource.text != rule.resource);
                patterns.push((Word::from(&*rule.resource), Node::from(rule.action.name())));
            }
        }
    }
    Node::from(Value::Map(patterns))
}

/// What the last of `rules` that matches `call` says. With no rules the tool is hidden.
fn action_on(rules: &[&Rule], call: &str) -> Action {
    let last = rules.iter().rfind(|rule| rules::matches(&rule.resource, call));
    last.map_or(Action::Deny, |rule| rule.action)
}

/// `tools:` can only allow or deny.
fn flag(value: &Node) -> Node {
    Node::from(Value::Bool(value.as_str() == Some(ALLOW)))
}
