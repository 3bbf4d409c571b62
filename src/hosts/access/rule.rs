//! The terms on which a host runs an agent, as data: a list, and rules of which the last match wins.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::Cause;
use crate::hosts::spelling::{Speller, ToolIndex};
use crate::hosts::{Host, Server};
use crate::model::{Leaf, ToolId};

#[derive(Default)]
pub struct Terms<'a> {
    /// `None` gives every tool.
    pub list: Option<List>,
    /// They come after the list, so each overrides it and the rules before it.
    pub rules: Vec<Rule>,
    /// The entries that count for this agent, those that are switched off included.
    pub servers: Vec<Cow<'a, Server>>,
    /// Why the host does not run the agent in this role.
    pub obstacle: Option<Cause>,
}

/// `tools:`, as the host has understood it.
#[derive(Default)]
pub struct List {
    entries: Vec<Entry>,
    by_id: HashMap<ToolId, usize>,
    index: OnceLock<ToolIndex<ToolId>>,
}

pub struct Entry {
    /// The id as the host interprets it, which may differ from `written`.
    pub id: ToolId,
    pub written: ToolId,
    pub line: usize,
}

pub struct Rule {
    pub effect: Effect,
    pub selector: Selector,
    pub origin: Origin,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Allow,
    /// The tool stays on offer, but some calls of it are refused or asked about.
    Limit,
    Deny,
    /// Withholds a tool because another one replaces it. This is not a problem.
    Replace,
    /// Makes an allowed tool uncertain: it depends on something that cannot be read from files.
    Doubt,
}

pub enum Selector {
    Builtins(Vec<&'static str>),
    /// A pattern over the names that [`crate::hosts::Spelling::full_name`] gives. Only `*` is
    /// special.
    Pattern(String),
    /// Every MCP tool but those that one of these ids would give in a list.
    McpExcept(Vec<String>),
    /// The tools other than built-ins that this id would give in a list.
    Given(ToolId),
    /// Every tool of the server at this index of [`Terms::servers`].
    Server(usize),
}

/// Where a rule is made, and so who can change it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Header,
    /// Another definition of the same agent.
    Namesake,
    Settings,
    Host,
}

impl Terms<'_> {
    pub fn add(&mut self, effect: Effect, selector: Selector, origin: Origin, cause: Cause) {
        self.rules.push(Rule { effect, selector, origin, cause });
    }

    /// Adds rules for the built-ins that are off by default or conditional, except `switched_on`.
    pub fn add_defaults(&mut self, host: &dyn Host, switched_on: &[&str]) {
        for tool in host.catalogue().tools().filter(|it| !switched_on.contains(&&*it.name)) {
            let (effect, kind, condition) = match (&tool.off, &tool.only) {
                (Some(condition), _) => (Effect::Deny, "off_by_default", condition),
                (_, Some(condition)) => (Effect::Doubt, "conditional", condition),
                (None, None) => continue,
            };
            let cause = Cause::new(kind, format!("{} offers it only {condition}", host.title()));
            self.add(effect, Selector::builtins(&[&tool.name]), Origin::Host, cause);
        }
    }
}

impl Entry {
    pub fn plain(id: &str, line: usize) -> Self {
        Self::meaning(id, id, line)
    }

    pub fn meaning(written: &str, id: &str, line: usize) -> Self {
        Self { id: id.into(), written: written.into(), line }
    }
}

impl List {
    pub fn new(host: &dyn Host, entries: Vec<Entry>) -> Self {
        let key = |entry: &Entry| match host.lookup_form(&entry.id) {
            Cow::Borrowed(same) if same.len() == entry.id.len() => entry.id.clone(),
            form => ToolId::from(&*form),
        };
        let by_id = entries.iter().enumerate().rev().map(|(at, it)| (key(it), at)).collect();
        Self { entries, by_id, index: OnceLock::new() }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The first entry that gives `leaf`. `speller` must be the same in every call.
    pub fn giving(&self, speller: Speller<'_>, leaf: &Leaf) -> Option<&Entry> {
        let index = self.index.get_or_init(|| {
            ToolIndex::of_ids(speller, &Vec::from_iter(self.entries.iter().map(|it| it.id.clone())))
        });
        let ids = index.for_leaf(leaf).into_iter().filter(|id| speller.grants(id, leaf));
        let first = ids.filter_map(|id| self.by_id.get(&*speller.host.lookup_form(id))).min()?;
        Some(&self.entries[*first])
    }

    /// The first entry with `id`, which must be in the host's lookup form.
    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.by_id.get(id).map(|&at| &self.entries[at])
    }
}

impl Selector {
    pub fn builtins(names: &[&'static str]) -> Self {
        Self::Builtins(names.to_vec())
    }
}

/// Whether `name` fits `pattern`, in which `*` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((first, parts)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = parts.rsplit_once('*').unwrap_or(("", parts));
    let Some(rest) = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last)) else {
        return false;
    };
    middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn only_a_star_is_special() {
        for pattern in ["*", "mcp__db__drop", "mcp__*", "*drop", "mcp__*__drop", "m*d*d*", "**"] {
            assert!(fits(pattern, "mcp__db__drop"), "{pattern}");
        }
        for pattern in ["", "mcp__db", "mcp__d?__drop", "*query", "mcp__db__drop*p", "*d*d*d*"] {
            assert!(!fits(pattern, "mcp__db__drop"), "{pattern}");
        }
    }
}
