//! Whether the list and the rules permit a tool.

use std::ptr;

use super::{Access, Cause, Effect, Entry, Origin, Rule, Selector, Usable, fits};
use crate::hosts::spelling::{Builtin, store_catalogue};
use crate::hosts::{Server, ServerName};
use crate::model::{Leaf, ToolId};

/// One tool as a host knows it.
#[derive(Clone, Copy)]
pub enum Tool<'t> {
    Builtin(&'static Builtin),
    /// An MCP tool, by its server's own name for it.
    Served(&'t Server, &'t str),
    /// A tool of an unconfigured server or of an extension, or an unknown name.
    Other(&'t Leaf),
}

/// What decides whether a tool is permitted.
#[derive(Clone, Copy)]
pub enum Permit<'r> {
    /// There is no list.
    Unrestricted,
    Listed(&'r Entry),
    Unlisted,
    Rule(&'r Rule),
}

impl Permit<'_> {
    pub fn usable(self) -> Usable {
        match self {
            Self::Unrestricted | Self::Listed(_) => Usable::Yes,
            Self::Unlisted => Usable::No,
            Self::Rule(rule) => match rule.effect {
                Effect::Allow | Effect::Limit => Usable::Yes,
                Effect::Doubt => Usable::Unknown,
                Effect::Deny | Effect::Replace => Usable::No,
            },
        }
    }

    /// Whether the tool is permitted or may be: an uncertain tool counts as held.
    pub fn is_held(self) -> bool {
        self.usable() != Usable::No
    }
}

impl Access<'_> {
    /// The host's tools behind `leaf`: all the built-ins that together are it, or that tool of each
    /// server that its name may mean.
    pub fn tools<'t>(&'t self, leaf: &'t Leaf) -> Vec<Tool<'t>> {
        let parts = self.speller.parts_of(leaf);
        if !parts.is_empty() {
            return parts.into_iter().map(Tool::Builtin).collect();
        }
        let halves = leaf.rsplit_once('/').filter(|_| store_catalogue().get(leaf).is_none());
        let Some((key, name)) = halves else { return vec![Tool::Other(leaf)] };
        let meant = self.host.server_meant(self.speller, key);
        let named = self.servers().filter(|it| {
            self.host.is_server(&meant, &it.server_name()) || (!it.enabled && it.name == key)
        });
        // A disabled or broken entry counts only if no working one has the name.
        let best = named.clone().map(Server::works).max();
        let served = named.filter(|it| Some(it.works()) == best).map(|it| Tool::Served(it, name));
        let served: Vec<_> = served.collect();
        if served.is_empty() { vec![Tool::Other(leaf)] } else { served }
    }

    /// Whether the list permits `tool`, ignoring the rules.
    pub fn listed(&self, tool: Tool<'_>) -> Permit<'_> {
        let Some(list) = self.list() else { return Permit::Unrestricted };
        let (host, speller, mut entries) = (self.host, self.speller, list.entries().iter());
        let entry = match tool {
            Tool::Builtin(tool) => entries.find(|it| host.interpret(speller, &it.id).gives(tool)),
            Tool::Served(server, name) => {
                let server = server.server_name();
                let exact = host.ids_for(&server, name).iter().find_map(|id| list.get(id));
                let mut patterns = entries.take_while(|_| host.quirks().has_patterns);
                exact
                    .or_else(|| patterns.find(|it| host.fits(speller, &it.id, Some(&server), name)))
            }
            Tool::Other(leaf) => {
                // Try the usual spelling first, which avoids building the list's index.
                let usual = speller.spell(leaf);
                let mut usual = usual.iter().filter_map(|id| list.get(&host.lookup_form(id)));
                usual.find(|it| speller.grants(&it.id, leaf)).or_else(|| list.giving(speller, leaf))
            }
        };
        entry.map_or(Permit::Unlisted, Permit::Listed)
    }

    pub fn permit(&self, tool: Tool<'_>) -> Permit<'_> {
        self.overrule(tool, self.listed(tool))
    }

    /// Applies the rules to the list's verdict.
    pub fn overrule<'r>(&'r self, tool: Tool<'_>, by_list: Permit<'r>) -> Permit<'r> {
        self.matching(tool).fold(by_list, |so_far, rule| match rule.effect {
            // Keep the earlier verdict if the rule changes nothing, since it explains more.
            Effect::Allow if rule.origin == Origin::Host && so_far.is_held() => so_far,
            Effect::Doubt if !so_far.is_held() => so_far,
            _ => Permit::Rule(rule),
        })
    }

    /// The tools that the header gives besides its list, each with its rule. A whole server has the
    /// tool name `*`.
    pub fn additions(&self) -> Vec<(Tool<'_>, &Rule)> {
        let mut additions = Vec::new();
        let is_added = |it: &&Rule| {
            it.effect == Effect::Allow && matches!(it.origin, Origin::Header | Origin::Namesake)
        };
        for rule in self.rules().iter().filter(is_added) {
            match &rule.selector {
                Selector::Builtins(names) => {
                    let tools =
                        self.host.catalogue().tools().filter(|it| names.contains(&&*it.name));
                    additions.extend(tools.map(|tool| (Tool::Builtin(tool), rule)));
                }
                Selector::Server(at) => {
                    additions.push((Tool::Served(&self.terms.servers[*at], "*"), rule))
                }
                Selector::Pattern(_) | Selector::McpExcept(_) | Selector::Given(_) => {}
            }
        }
        additions.retain(|(tool, _)| self.permit(*tool).is_held());
        additions
    }

    /// The ids of the rules by which another definition of the agent gives tools other than built-ins.
    pub fn merged_ids(&self) -> impl Iterator<Item = (&ToolId, &Rule)> {
        self.rules().iter().filter_map(|rule| match (&rule.selector, rule.effect, rule.origin) {
            (Selector::Given(id), Effect::Allow, Origin::Namesake) => Some((id, rule)),
            _ => None,
        })
    }

    /// Whether an edit of the `tools:` entry could permit `leaf`.
    pub fn can_be_granted(&self, leaf: &Leaf) -> bool {
        match self.permit_of(leaf) {
            Permit::Unlisted => true,
            Permit::Rule(rule) => {
                self.host.rule_maps().is_some()
                    && rule.effect == Effect::Deny
                    && rule.origin == Origin::Header
            }
            Permit::Unrestricted | Permit::Listed(_) => false,
        }
    }

    /// The rule of the agent's own header that takes `tool` away, whatever else decides.
    pub fn denial(&self, tool: Tool<'_>) -> Option<&Rule> {
        let mut own = self.matching(tool).filter(|it| it.origin == Origin::Header);
        match self.host.rule_maps() {
            Some(_) => own.last().filter(|it| it.effect == Effect::Deny),
            None => own.find(|it| it.effect == Effect::Deny),
        }
    }

    /// Whether the agent is permitted all that `leaf` stands for, or may be.
    pub fn permits(&self, leaf: &Leaf) -> bool {
        self.permit_of(leaf).is_held()
    }

    /// A leaf of several built-ins gets the strictest verdict, and a leaf of several servers the
    /// loosest.
    pub fn permit_of(&self, leaf: &Leaf) -> Permit<'_> {
        let tools = self.tools(leaf);
        let permits = tools.iter().map(|&tool| self.permit(tool));
        let decisive = match tools[..] {
            [Tool::Builtin(_), ..] => permits.min_by_key(|it| it.usable()),
            _ => permits.max_by_key(|it| it.usable()),
        };
        decisive.unwrap_or(Permit::Unlisted)
    }

    pub fn cause(&self, permit: Permit<'_>) -> Cause {
        let at_list = |kind, message: &str| Cause::new(kind, message).at(self.path, self.line);
        let key = self.host.dialect().key();
        match permit {
            Permit::Unrestricted => self.loss.clone().unwrap_or_else(|| match self.line {
                1 if self.host.rule_maps().is_some() => at_list("no_key", "no rule withholds it"),
                _ if self.host.rule_maps().is_some() => {
                    at_list("in_file", "no rule that counts withholds it")
                }
                1 => at_list(
                    "no_key",
                    &format!("the file has no `{key}:` entry, so it gives every tool"),
                ),
                _ => at_list("in_file", &format!("the file's `{key}:` entry gives every tool")),
            }),
            Permit::Listed(entry) => {
                Cause::new("in_file", format!("the file lists `{}`", entry.written))
                    .at(self.path, entry.line)
            }
            Permit::Unlisted => at_list("absent", "the file does not list it"),
            Permit::Rule(rule) => rule.cause.clone(),
        }
    }

    /// What the host calls `tool` in full. `None` where nothing says which tool it is.
    pub fn full_name(&self, tool: Tool<'_>) -> Option<String> {
        match tool {
            Tool::Builtin(tool) => Some(tool.name.clone()),
            Tool::Served(server, name) => Some(self.host.full_name(&server.server_name(), name)),
            Tool::Other(_) => None,
        }
    }

    fn matching<'r>(&'r self, tool: Tool<'_>) -> impl Iterator<Item = &'r Rule> {
        let name = std::cell::LazyCell::new(move || match tool {
            Tool::Other(leaf) => match leaf.rsplit_once('/') {
                Some((key, name)) => self.host.full_name(&ServerName::of(key), name),
                None => leaf.to_string(),
            },
            _ => self.full_name(tool).unwrap_or_default(),
        });
        self.rules().iter().filter(move |rule| match (&rule.selector, tool) {
            (Selector::Builtins(names), Tool::Builtin(tool)) => names.contains(&tool.name.as_str()),
            (Selector::Server(at), Tool::Served(server, _)) => {
                ptr::eq(&*self.terms.servers[*at], server)
            }
            (Selector::Pattern(pattern), _) => fits(pattern, &name),
            (Selector::Given(id), Tool::Served(server, tool)) => {
                let server = server.server_name();
                self.host.ids_for(&server, tool).iter().any(|own| *id == **own)
                    || self.host.fits(self.speller, id, Some(&server), tool)
            }
            (Selector::Given(id), Tool::Other(leaf)) => self.speller.grants(id, leaf),
            (Selector::McpExcept(spared), Tool::Served(server, tool)) => {
                !self.host.ids_for(&server.server_name(), tool).iter().any(|id| spared.contains(id))
            }
            _ => false,
        })
    }
}
