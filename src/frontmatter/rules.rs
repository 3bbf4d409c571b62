//! An entry that is an ordered map of rules, and how it is held as a set of ids.
//!
//! `"*": deny` followed by nothing but `allow` is a list, and its ids are the allowed keys. In any
//! other map order matters, so the whole of it is one id: its own text, on one line.

use super::scan::is_plain;
use crate::model::{ToolId, ToolSet, Word, words};
use crate::syntax::{Node, Value, yaml};

pub const TOOLS: &str = "tools";
pub const PERMISSION: &str = "permission";
/// A list of `{action, resource, effect}`.
pub const PERMISSIONS: &str = "permissions";
/// The keys that hold rules, in the order in which [`Rules::id`] writes them.
pub(super) const KEYS: [&str; 3] = [TOOLS, PERMISSION, PERMISSIONS];
pub const ANY: &str = "*";
pub const ALLOW: &str = "allow";
pub const ASK: &str = "ask";
pub const DENY: &str = "deny";

/// The keys of a header that hold rules, with their values.
#[derive(Clone)]
pub struct Rules(pub(super) Vec<(Word, Node)>);

impl Rules {
    /// `None` unless `id` is a whole map, and a valid one.
    pub fn parse(id: &str) -> Option<Self> {
        if !words::is_rules(id) {
            return None;
        }
        let root = yaml::parse(&format!("{{{id}}}")).ok()?;
        let fields = root.as_map()?;
        let is_sound = root.repeated_key().is_none()
            && fields.iter().all(|(key, value)| fault(key, value).is_none());
        is_sound.then(|| Self::of_fields(fields.to_vec()))
    }

    pub(super) fn of_fields(mut fields: Vec<(Word, Node)>) -> Self {
        fields.sort_by_key(|(key, _)| KEYS.iter().position(|it| **it == **key));
        Self(fields)
    }

    /// The rules that withhold nothing.
    pub fn none() -> Self {
        Self(vec![(Word::from(PERMISSION), Node::from(Value::Map(Vec::new())))])
    }

    /// The rules that give `names` and nothing else.
    pub fn only<'a>(names: impl IntoIterator<Item = &'a ToolId>) -> Self {
        let allowed = names.into_iter().map(|name| (name.as_str().into(), ALLOW.into()));
        Self::under_permission(
            [(Word::from(ANY), Node::from(DENY))].into_iter().chain(allowed).collect(),
        )
    }

    pub fn under_permission(rules: Vec<(Word, Node)>) -> Self {
        Self(vec![(Word::from(PERMISSION), Node::from(Value::Map(rules)))])
    }

    pub fn listed(items: Vec<Node>) -> Self {
        Self(vec![(PERMISSIONS.into(), Value::List(items).into())])
    }

    /// One rule of the `permissions:` list.
    pub fn item(action: &str, resource: &str, effect: &str) -> Node {
        let fields = [("action", action), ("resource", resource), ("effect", effect)];
        Value::Map(fields.map(|(key, value)| (key.into(), value.into())).into()).into()
    }

    /// The map that `ids` stand for, if they are not a list.
    pub fn among(ids: &ToolSet) -> Option<Self> {
        ids.iter().find_map(|id| Self::parse(id))
    }

    /// What a file with these rules lists.
    pub fn ids(&self) -> ToolSet {
        match self.allowed() {
            Some(names) => names.iter().map(|(name, _)| &**name).collect(),
            None => ToolSet::from_iter([self.id()]),
        }
    }

    /// The whole map as one id, even if it is a list.
    pub fn id(&self) -> ToolId {
        pairs(&self.0).into()
    }

    /// The rules after the first, if they make a list.
    pub(super) fn allowed(&self) -> Option<&[(Word, Node)]> {
        let [(key, value)] = &self.0[..] else { return None };
        let ((first, verdict), rest) = value.as_map()?.split_first()?;
        let is_name =
            |name: &str| !name.trim().is_empty() && name.trim() == name && !words::is_rules(name);
        let is_list = **key == *PERMISSION
            && **first == *ANY
            && verdict.as_str() == Some(DENY)
            && rest.iter().all(|(name, it)| it.as_str() == Some(ALLOW) && is_name(name));
        is_list.then_some(rest)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.0.iter().find(|(own, _)| **own == *key).map(|(_, value)| value)
    }

    /// The rules as the root node of a header with no other keys.
    pub fn to_node(&self) -> Node {
        Node::from(Value::Map(self.0.clone()))
    }

    /// The rules under `key`, to be edited. One word for all tools becomes a rule for `*`.
    pub fn map_mut(&mut self, key: &str) -> Option<&mut Vec<(Word, Node)>> {
        if self.get(key).is_none() {
            self.0.push((Word::from(key), Node::from(Value::Map(Vec::new()))));
            *self = Self::of_fields(std::mem::take(&mut self.0));
        }
        let (_, value) = self.0.iter_mut().find(|(own, _)| **own == *key)?;
        if value.as_str().is_some() {
            *value = Node::from(Value::Map(vec![(Word::from(ANY), value.clone())]));
        }
        if let Value::Map(rules) = &mut value.value { Some(rules) } else { None }
    }

    pub fn list_mut(&mut self, key: &str) -> Option<&mut Vec<Node>> {
        let (_, value) = self.0.iter_mut().find(|(own, _)| **own == *key)?;
        if let Value::List(rules) = &mut value.value { Some(rules) } else { None }
    }

    /// Each rule for a tool on a line of its own, as in `bash: ask`.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (key, value) in &self.0 {
            match &value.value {
                Value::Map(rules) => lines.extend(rules.chunks(1).map(pairs)),
                Value::List(rules) => lines.extend(rules.iter().map(flow)),
                _ => lines.push(format!("{key}: {}", flow(value))),
            }
        }
        lines
    }

    /// Copies each rule to the new names of its key. Only an `allow` rule drops the old name, since
    /// a tool that still has that name must stay denied.
    pub fn renamed(&self, new_names: impl Fn(&str) -> Option<Vec<String>>) -> Self {
        let mut renamed = self.clone();
        for (_, value) in &mut renamed.0 {
            if let Value::List(rules) = &mut value.value {
                *rules =
                    rules.iter().flat_map(|rule| renamed_item(rule, &new_names, rules)).collect();
            }
            let Value::Map(rules) = &mut value.value else { continue };
            let old = std::mem::take(rules);
            for (key, value) in &old {
                let names = new_names(key);
                let allows = value.as_str() == Some(ALLOW) || value.as_bool() == Some(true);
                if !allows
                    || names.as_ref().is_none_or(|names| names.iter().any(|it| **key == **it))
                {
                    rules.push((key.clone(), value.clone()));
                }
                for name in names.into_iter().flatten() {
                    if old.iter().chain(&*rules).all(|(other, _)| **other != *name) {
                        rules.push((name.as_str().into(), value.clone()));
                    }
                }
            }
        }
        renamed
    }
}

/// What `rule` becomes in [`Rules::renamed`]. `all` is the whole `permissions:` list.
fn renamed_item(
    rule: &Node,
    new_names: impl Fn(&str) -> Option<Vec<String>>,
    all: &[Node],
) -> Vec<Node> {
    let Some(names) = rule.text("action").and_then(new_names) else { return vec![rule.clone()] };
    let under = |name: &String| {
        let fields = rule.as_map().unwrap_or_default().iter();
        let fields = fields.map(|(key, it)| {
            (key.clone(), if **key == *"action" { name.as_str().into() } else { it.clone() })
        });
        Node::from(Value::Map(fields.collect()))
    };
    let is_new = |name: &&String| all.iter().all(|it| it.text("action") != Some(name));
    let kept = (rule.text("effect") != Some(ALLOW)).then(|| rule.clone());
    kept.into_iter().chain(names.iter().filter(is_new).map(under)).collect()
}

/// The part of `value` that cannot stand under `key`, and what is expected in its place.
pub fn fault<'n>(key: &str, value: &'n Node) -> Option<(&'n Node, &'static str)> {
    const ACTION: &str = "`allow`, `ask` or `deny`";
    let is_action = |it: &Node| matches!(it.as_str(), Some(ALLOW | ASK | DENY));
    let values = |map: &'n [(Word, Node)]| map.iter().map(|(_, value)| value);
    match (key, &value.value) {
        (TOOLS, Value::Map(rules)) => {
            Some((values(rules).find(|it| it.as_bool().is_none())?, "`true` or `false`"))
        }
        (TOOLS, _) => Some((value, "a map of tools to `true` or `false`")),
        (PERMISSION, Value::Map(rules)) => {
            let leaves = |it: &'n Node| it.as_map().map_or(vec![it], |it| values(it).collect());
            Some((values(rules).flat_map(leaves).find(|it| !is_action(it))?, ACTION))
        }
        (PERMISSION, _) if is_action(value) => None,
        (PERMISSION, _) => Some((value, "a map of tools to `allow`, `ask` or `deny`")),
        (PERMISSIONS, Value::List(rules)) => {
            let is_rule = |it: &Node| {
                it.is_string_map()
                    && it.get("action").and(it.get("resource")).is_some()
                    && it.get("effect").is_some_and(is_action)
            };
            Some((rules.iter().find(|it| !is_rule(it))?, "`action`, `resource` and `effect`"))
        }
        _ => Some((value, "a list of rules")),
    }
}

/// `value` as YAML on one line.
pub(super) fn flow(value: &Node) -> String {
    match &value.value {
        Value::Null => "null".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(text) => text.to_string(),
        Value::String(text) => scalar(text),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Value::Map(entries) => format!("{{{}}}", pairs(entries)),
    }
}

fn pairs(entries: &[(Word, Node)]) -> String {
    let pairs = entries.iter().map(|(key, value)| format!("{}: {}", scalar(key), flow(value)));
    pairs.collect::<Vec<_>>().join(", ")
}

/// Patterns are quoted even where YAML does not need it, as people write them.
pub(super) fn scalar(text: &str) -> String {
    if is_plain(text, "") && !text.contains([' ', '*']) {
        text.to_owned()
    } else {
        yaml::double_quoted(text)
    }
}
