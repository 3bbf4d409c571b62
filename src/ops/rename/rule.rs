//! What one rename makes of an entry of the store, and of an id in a host's spelling.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

use crate::frontmatter::Rules;
use crate::hosts::spelling::{Meaning, ServerName, Speller, Void, store_catalogue};
use crate::hosts::{self, Host};
use crate::model::{Groups, Leaf, ServerTool, ToolId};
use crate::ops::edit_intent::Expander;

/// The names are as the user typed them, in the spelling of any host.
pub enum Rename {
    Server {
        old: String,
        new: String,
    },
    /// With no new name, the tool is dropped.
    Tool {
        old: ToolId,
        new: Vec<ToolId>,
    },
    /// A name that is right for some hosts, corrected where it gives nothing.
    Respelling {
        old: ToolId,
        new: Vec<ToolId>,
    },
}

/// Renames, worked out for the store's leaves or for the ids of one agent's host.
pub struct Substitution<T = ToolId> {
    names: HashMap<T, Vec<T>>,
    servers: Vec<ServerForm>,
    undelimited: Vec<Undelimited>,
}

/// A server's rename for a host whose ids do not show where that name ends.
struct Undelimited {
    host: &'static dyn Host,
    /// With the old name among them.
    servers: Vec<ServerName>,
    old: String,
    new: ServerName,
}

/// One way to write the ids of a server.
struct ServerForm {
    old: String,
    new: String,
    separator: &'static str,
    /// Whether the server's name alone is an id.
    stands_alone: bool,
}

impl Substitution<Leaf> {
    pub fn in_store(renames: &[Rename], groups: &Groups) -> Self {
        let mut all = Self::empty();
        for rename in renames {
            match rename {
                Rename::Server { old, new } => {
                    let (old, new) = (old.clone(), new.clone());
                    all.servers.push(ServerForm { old, new, separator: "/", stands_alone: false });
                }
                Rename::Tool { old, new } => {
                    let olds = [old.verbatim(), mcp_leaf(old)].into_iter();
                    let olds = olds.filter(|old| groups.get(old).is_none());
                    all.add(olds.map(|old| (old, entries(new, groups))));
                }
                Rename::Respelling { .. } => {}
            }
        }
        all
    }
}

impl Substitution {
    pub fn in_files(renames: &[Rename], expander: Expander<'_>) -> Self {
        let mut all = Self::empty();
        for rename in renames {
            match rename {
                Rename::Server { old, new } => {
                    all.undelimited.extend(Undelimited::of(expander.speller, old, new));
                    let own_first = std::iter::once(&expander.speller.host).chain(hosts::ALL);
                    all.servers
                        .extend(own_first.map(|&host| ServerForm::of(expander, host, old, new)));
                }
                Rename::Respelling { old, .. } if works(expander, old) => {}
                Rename::Respelling { old, new } => all.add(as_typed(expander, old, new)),
                Rename::Tool { old, new } => {
                    all.add(translated(expander, old, new));
                    all.add(as_typed(expander, old, new));
                }
            }
        }
        all
    }
}

impl<T: Clone + Eq + Hash + Borrow<str> + From<String>> Substitution<T> {
    fn empty() -> Self {
        Self { names: HashMap::new(), servers: Vec::new(), undelimited: Vec::new() }
    }

    /// Of two rules for one id, the first counts.
    fn add(&mut self, rules: impl IntoIterator<Item = (T, Vec<T>)>) {
        rules.into_iter().for_each(|(old, new)| _ = self.names.entry(old).or_insert(new));
    }

    /// What replaces `name`, if anything does.
    pub fn of(&self, name: &str) -> Option<Vec<T>> {
        if let Some(rules) = Rules::parse(name) {
            let names_of =
                |key: &str| Some(self.of(key)?.iter().map(|it| it.borrow().to_owned()).collect());
            let renamed = rules.renamed(names_of).id();
            return (renamed != rules.id()).then(|| vec![renamed.to_string().into()]);
        }
        let is_change = |new: &Vec<T>| !matches!(&new[..], [same] if same.borrow() == name);
        match self.names.get(name) {
            Some(new) => Some(new.clone()).filter(is_change),
            None => {
                let delimited =
                    self.servers.iter().filter_map(|form| Some(vec![form.rename(name)?]));
                let all = delimited.chain(self.undelimited.iter().filter_map(|it| it.rename(name)));
                all.map(|new| new.into_iter().map(T::from).collect()).find(is_change)
            }
        }
    }

    pub fn apply(&self, name: &T) -> Vec<T> {
        self.of(name.borrow()).unwrap_or_else(|| vec![name.clone()])
    }
}

impl ServerForm {
    fn of(expander: Expander<'_>, host: &'static dyn Host, old: &str, new: &str) -> Self {
        // The configuration may have the new name already, and it decides a plugin's prefix.
        let mut servers = expander.speller.servers.to_vec();
        let renamed = expander.speller.servers.iter().filter(|server| server.key == new);
        servers.extend(renamed.map(|it| ServerName { key: old.to_owned(), ..it.clone() }));
        let speller = Speller { host, servers: &servers, ..expander.speller };
        let [old, new] = [old, new].map(|key| host.whole_server(speller, key).to_string());
        match old.strip_suffix("/*").zip(new.strip_suffix("/*")) {
            Some((old, new)) => Self {
                stands_alone: match expander.meaning(old) {
                    Meaning::Bare => expander.groups.get(old).is_none(),
                    meaning => matches!(meaning, Meaning::Server(_)),
                },
                old: old.to_owned(),
                new: new.to_owned(),
                separator: "/",
            },
            None => Self { old, new, separator: "__", stands_alone: true },
        }
    }

    fn rename(&self, id: &str) -> Option<String> {
        let rest = id.strip_prefix(&self.old)?;
        let is_tool = rest.strip_prefix(self.separator).is_some_and(|tool| !tool.contains('/'));
        (is_tool || (rest.is_empty() && self.stands_alone)).then(|| [&self.new, rest].concat())
    }
}

impl Undelimited {
    fn of(Speller { host, servers, .. }: Speller<'_>, old: &str, new: &str) -> Option<Self> {
        (!host.is_delimited()).then(|| Self {
            host,
            servers: servers.iter().cloned().chain([ServerName::of(old)]).collect(),
            old: old.to_owned(),
            new: ServerName::of(new),
        })
    }

    fn rename(&self, id: &str) -> Option<Vec<String>> {
        let speller = Speller { host: self.host, servers: &self.servers, own_plugin: None };
        match self.host.interpret(speller, id) {
            // A shortened name has lost a part of the tool's.
            Meaning::McpTool { server, tool }
                if server.written == self.old && !id.contains("...") =>
            {
                Some(vec![self.host.full_name(&self.new, tool)])
            }
            Meaning::Server(server) if server.written == self.old => {
                Some(vec![self.host.whole_server(speller, &self.new.key).to_string()])
            }
            // A pattern that starts with the server's name. It stays too if it reaches another server.
            Meaning::Several(reach) if reach.servers.iter().any(|it| it.key == self.old) => {
                let [old, new] =
                    [&self.old, &self.new.key].map(|key| self.host.whole_server(speller, key));
                let rest = id.strip_prefix(old.trim_end_matches('*'))?;
                let kept = reach.servers.iter().any(|it| it.key != self.old).then(|| id.to_owned());
                Some(kept.into_iter().chain([new.replace('*', rest)]).collect())
            }
            _ => None,
        }
    }
}

/// The rename of a leaf, in the host's spelling.
fn translated(
    expander: Expander<'_>,
    old: &ToolId,
    new: &[ToolId],
) -> Option<(ToolId, Vec<ToolId>)> {
    let old = Some(mcp_leaf(old)).filter(|old| old.server_tool().is_some())?;
    let [old] = &*expander.speller.spell(&old) else { return None };
    let is_drop = new.is_empty();
    let new = entries(new, expander.groups);
    let is_valid =
        new.iter().all(|it| it.server_tool().is_some() || expander.speller.host.knows(it));
    let new = expander.speller.translate(&new.into_iter().collect()).tools;
    (is_drop || (is_valid && !new.is_empty())).then(|| (old.clone(), new.to_vec()))
}

/// The rename as it was typed, if it makes sense for the host.
fn as_typed(expander: Expander<'_>, old: &ToolId, new: &[ToolId]) -> Option<(ToolId, Vec<ToolId>)> {
    let fits = |new: &ToolId| {
        works(expander, new)
            || expander.groups.allows(new)
            || (old.server_tool().is_some() && new.server_tool().is_some())
    };
    new.iter().all(fits).then(|| (old.clone(), new.to_vec()))
}

/// Whether `id` is known to give something in a file of this host.
pub fn works(expander: Expander<'_>, id: &str) -> bool {
    match expander.meaning(id) {
        Meaning::Nothing(why) => why == Void::ForAnotherReader,
        meaning => meaning != Meaning::Bare,
    }
}

/// Each host whose ids can be read where no server is configured.
pub fn spellers() -> impl Iterator<Item = Speller<'static>> {
    let hosts = hosts::ALL.iter().filter(|host| host.quirks().marks_mcp_tools);
    hosts.map(|&host| Speller { host, servers: &[], own_plugin: None })
}

/// `names` in the store's spelling.
fn entries(names: &[ToolId], groups: &Groups) -> Vec<Leaf> {
    let entries_of = |name: &ToolId| match store_catalogue().working(name) {
        // In the store, a set's name would be read as the group that shares it.
        Some(set) if groups.get(name).is_some() => {
            set.members().map(|it| it.entry().into()).collect()
        }
        None if ServerTool::parse(name).is_none() => {
            vec![
                spellers()
                    .find_map(|speller| speller.to_leaf(name))
                    .unwrap_or_else(|| name.verbatim()),
            ]
        }
        _ => vec![name.verbatim()],
    };
    names.iter().flat_map(entries_of).collect()
}

/// An MCP tool in the store's spelling; any other name as it is.
pub fn mcp_leaf(name: &ToolId) -> Leaf {
    let is_mcp = |speller: &Speller<'_>| matches!(speller.meaning(name), Meaning::McpTool { .. });
    spellers()
        .filter(is_mcp)
        .find_map(|speller| speller.to_leaf(name))
        .unwrap_or_else(|| name.verbatim())
}
