//! Flattens maps of rules into one list, in which the last rule that matches a tool decides.

use smol_str::SmolStr;

use super::schema::Form;
use crate::frontmatter::rules::{ALLOW, ANY, ASK, DENY, PERMISSION, PERMISSIONS};
use crate::model::{Span, Word};
use crate::syntax::{Node, Value};

/// A name that only a rule for every tool matches.
pub const ANYTHING: &str = "\u{1}";

#[derive(Clone)]
pub struct Rule {
    pub key: SmolStr,
    /// A pattern over the tool's argument.
    pub resource: SmolStr,
    pub action: Action,
    /// The number of the definition that has it, and its place there. `None` if it is built in.
    pub at: Option<(usize, Span)>,
}

/// The loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Allow,
    Ask,
    Deny,
}

impl Rule {
    pub fn built_in(key: &str, action: Action) -> Self {
        Self { key: key.into(), resource: ANY.into(), action, at: None }
    }

    /// Whether the rule withholds the tool. Any other leaves it on offer, even if it refuses every
    /// call.
    pub fn hides(&self) -> bool {
        self.action == Action::Deny && self.resource == ANY
    }
}

impl Action {
    fn of(value: &Node) -> Option<Self> {
        match (&value.value, value.as_str()) {
            (Value::Bool(true), _) | (_, Some(ALLOW)) => Some(Self::Allow),
            (Value::Bool(false), _) | (_, Some(DENY)) => Some(Self::Deny),
            (_, Some(ASK)) => Some(Self::Ask),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => ALLOW,
            Self::Ask => ASK,
            Self::Deny => DENY,
        }
    }
}

/// The rules of one map or of several merged ones. A key keeps its first place.
#[derive(Default)]
pub struct Table(Vec<Slot>);

struct Slot {
    key: SmolStr,
    has_patterns: bool,
    rules: Vec<Rule>,
}

impl Table {
    /// Of `tools:` and then `permission:` of the definition with this `number`.
    pub fn of(definition: &Node, number: usize) -> Self {
        let mut table = Self::of_tools(definition.get("tools"), number);
        Self::of_permission(definition.get(PERMISSION), number)
            .0
            .into_iter()
            .for_each(|it| table.set(it));
        table
    }

    pub fn of_tools(tools: Option<&Node>, number: usize) -> Self {
        let mut table = Self::default();
        for (name, value) in tools.and_then(Node::as_map).unwrap_or_default() {
            let key = if ["write", "patch"].contains(&&**name) { "edit" } else { name };
            table.set(Slot::of(&Word::new(key, name.span.clone()), value, number));
        }
        table
    }

    pub fn of_permission(permission: Option<&Node>, number: usize) -> Self {
        let mut table = Self::default();
        match permission {
            Some(Node { value: Value::Map(rules), .. }) => {
                rules.iter().for_each(|(key, value)| table.set(Slot::of(key, value, number)));
            }
            Some(action) => {
                table.set(Slot::of(&Word::new(ANY, action.span.clone()), action, number))
            }
            None => {}
        }
        table
    }

    /// As version 1 merges: maps of patterns merge too.
    pub fn merged(mut self, later: Self) -> Self {
        for slot in later.0 {
            match self
                .0
                .iter_mut()
                .find(|it| it.key == slot.key && it.has_patterns && slot.has_patterns)
            {
                Some(own) => {
                    slot.rules.into_iter().for_each(|it| put(&mut own.rules, it, |it| &it.resource))
                }
                None => self.set(slot),
            }
        }
        self
    }

    pub fn into_rules(mut self) -> Vec<Rule> {
        // A JavaScript object lists its integer keys first.
        let rank = |key: &str| {
            key.parse::<u32>().ok().filter(|it| it.to_string() == key).unwrap_or(u32::MAX)
        };
        self.0.sort_by_key(|slot| rank(&slot.key));
        self.0.iter_mut().for_each(|slot| slot.rules.sort_by_key(|rule| rank(&rule.resource)));
        self.0.into_iter().flat_map(|slot| slot.rules).collect()
    }

    fn set(&mut self, slot: Slot) {
        put(&mut self.0, slot, |it| &it.key);
    }
}

impl Slot {
    fn of(key: &Word, value: &Node, number: usize) -> Self {
        let rule = |resource: &str, span: &Span, value| {
            let at = Some((number, span.clone()));
            Some(Rule {
                key: key.text.clone(),
                resource: resource.into(),
                action: Action::of(value)?,
                at,
            })
        };
        let rules = match value.as_map() {
            Some(patterns) => {
                patterns.iter().filter_map(|(it, value)| rule(it, &it.span, value)).collect()
            }
            None => Vec::from_iter(rule(ANY, &key.span, value)),
        };
        Self { key: key.text.clone(), has_patterns: value.as_map().is_some(), rules }
    }
}

fn put<T>(items: &mut Vec<T>, item: T, key: impl Fn(&T) -> &SmolStr) {
    match items.iter().position(|it| key(it) == key(&item)) {
        Some(at) => items[at] = item,
        None => items.push(item),
    }
}

/// What version 2 makes of one definition.
pub fn of_version_two(definition: &Node, form: Form, number: usize) -> Vec<Rule> {
    match form {
        Form::Legacy => aliased(Table::of(definition, number)),
        Form::Native => listed(definition, number),
    }
}

/// With version 2's names for the keys of version 1.
pub fn aliased(table: Table) -> Vec<Rule> {
    let renamed = |rule: Rule| Rule { key: alias(&rule.key).into(), ..rule };
    table.into_rules().into_iter().map(renamed).collect()
}

pub fn alias(key: &str) -> &str {
    match key {
        "write" | "patch" | "apply_patch" => "edit",
        "bash" => "shell",
        "task" => "subagent",
        _ => key,
    }
}

/// Those under `permissions:`.
pub fn listed(definition: &Node, number: usize) -> Vec<Rule> {
    let rule = |item: &Node| {
        Some(Rule {
            key: item.text("action")?.into(),
            resource: item.text("resource")?.into(),
            action: Action::of(item.get("effect")?)?,
            at: Some((number, item.get("action")?.span.clone())),
        })
    };
    definition
        .get(PERMISSIONS)
        .and_then(Node::as_list)
        .unwrap_or_default()
        .iter()
        .filter_map(rule)
        .collect()
}

pub fn deciding<'r>(rules: &'r [Rule], name: &str) -> Option<&'r Rule> {
    rules.iter().rfind(|rule| matches(&rule.key, name))
}

pub fn offers(rules: &[Rule], name: &str) -> bool {
    !deciding(rules, name).is_some_and(Rule::hides)
}

pub fn is_pattern(key: &str) -> bool {
    key.contains(['*', '?'])
}

/// `*` is any text and `?` any character. An ending of ` *` may also be left out.
pub fn matches(pattern: &str, name: &str) -> bool {
    if !is_pattern(pattern) {
        return pattern == name;
    }
    let name: Vec<char> = name.chars().collect();
    // For each length, whether the pattern so far matches that much of the name.
    let mut fitting = vec![false; name.len() + 1];
    fitting[0] = true;
    for (offset, wanted) in pattern.char_indices() {
        if fitting[name.len()] && pattern[offset..] == *" *" {
            return true;
        }
        if wanted == '*' {
            (1..fitting.len()).for_each(|at| fitting[at] |= fitting[at - 1]);
        } else {
            for at in (0..name.len()).rev() {
                fitting[at + 1] = fitting[at] && (wanted == '?' || wanted == name[at]);
            }
            fitting[0] = false;
        }
    }
    fitting[name.len()]
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn wildcards() {
        for pattern in ["*", "db_*", "*_query", "d?_query", "db_query *", "**y", "d*_*e*"] {
            assert!(matches(pattern, "db_query"), "{pattern}");
        }
        for pattern in ["", "db", "DB_*", "db_query?", "db *", "*_*_*"] {
            assert!(!matches(pattern, "db_query"), "{pattern}");
        }
    }
}
