//! The tools that a store names against those that servers offer.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::renames::RenameKind;
use crate::model::{State, ToolId, ToolSet};

/// The differences for each server of either set, sorted by server. Only leaves are compared.
pub fn by_server(stored: &ToolSet, live: &ToolSet) -> Vec<ServerDiff> {
    let (mut stored, live) = (split(stored), split(live));
    let mut diffs = Vec::new();
    for (key, server) in live {
        diffs.push(observed(&stored.remove(&key).unwrap_or_default().tools, server));
    }
    diffs.extend(stored.into_values().map(unobserved));
    diffs.sort_by(|a, b| a.name.cmp(&b.name));
    diffs
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ServerDiff {
    /// As the live tools spell it, if there are any.
    pub name: String,
    pub state: State,
    pub new: ToolSet,
    pub gone: ToolSet,
    pub renames: Vec<Rename>,
    /// Whether the store names any tool of this server.
    pub in_store: bool,
}

/// A stored id, and the live one that it stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rename {
    pub from: ToolId,
    pub to: ToolId,
    pub kind: RenameKind,
}

#[derive(Default)]
struct Server<'a> {
    name: &'a str,
    tools: Vec<&'a str>,
}

/// The leaves of `tools` under the lower-cased name of their server.
fn split(tools: &ToolSet) -> BTreeMap<String, Server<'_>> {
    let mut servers = BTreeMap::<_, Server>::new();
    for id in tools {
        let Some(leaf) = id.leaf() else { continue };
        let server = servers.entry(leaf.server.to_lowercase()).or_default();
        server.name = leaf.server;
        server.tools.push(id);
    }
    servers
}

fn observed(stored: &[&str], server: Server) -> ServerDiff {
    let stored: ToolSet = stored.iter().copied().collect();
    let live: ToolSet = server.tools.into_iter().collect();
    let unmatched = live.without(&stored);
    // Where live ids differ only in case, the later one wins: one that the store still lacks.
    let spellings: HashMap<_, _> =
        live.iter().chain(&unmatched).map(|id| (id.to_lowercase(), id)).collect();
    let (mut gone, mut renames) = (Vec::new(), Vec::new());
    for from in stored.without(&live).iter().cloned() {
        match spellings.get(&from.to_lowercase()) {
            Some(&to) => renames.push(Rename { from, to: to.clone(), kind: RenameKind::Case }),
            None => gone.push(from),
        }
    }
    ServerDiff {
        name: server.name.to_owned(),
        state: State::Available,
        new: unmatched.without(&renames.iter().map(|rename| rename.to.clone()).collect()),
        gone: gone.into_iter().collect(),
        renames,
        in_store: !stored.is_empty(),
    }
}

/// Silence about a whole server says nothing about its tools.
fn unobserved(server: Server) -> ServerDiff {
    ServerDiff {
        name: server.name.to_owned(),
        state: State::Unknown,
        new: ToolSet::default(),
        gone: ToolSet::default(),
        renames: Vec::new(),
        in_store: true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(diff: &ServerDiff) -> String {
        let mut words = vec![format!("{} {:?}", diff.name, diff.state)];
        words.extend((!diff.in_store).then(|| "unstored".to_owned()));
        words.extend(diff.new.iter().map(|id| format!("+{id}")));
        words.extend(diff.gone.iter().map(|id| format!("-{id}")));
        words.extend(diff.renames.iter().map(|rename| format!("{}>{}", rename.from, rename.to)));
        words.join(" ")
    }

    #[test]
    fn differences() {
        for (stored, live, expected) in [
            ("db/a db/b", "db/b db/c", "db Available +db/c -db/a"),
            ("db/get", "db/Get", "db Available db/get>db/Get"),
            ("DB/a db/b", "db/a db/b", "db Available DB/a>db/a"),
            ("db/A db/a", "db/a", "db Available db/A>db/a"),
            ("db/a", "db/A db/a", "db Available +db/A"),
            ("db/AB db/ab", "db/Ab db/ab", "db Available db/AB>db/Ab"),
            ("a/x todo c/*", "b/x", "a Unknown; b Available unstored +b/x"),
            ("o/r/x o/x", "o/r/x", "o Unknown; o/r Available"),
        ] {
            let diffs = by_server(&stored.split(' ').collect(), &live.split(' ').collect());
            assert_eq!(diffs.iter().map(summary).collect::<Vec<_>>().join("; "), expected);
        }
    }
}
