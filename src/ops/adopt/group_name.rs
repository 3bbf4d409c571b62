//! The name of a new shared group, after what its tools are for.
//!
//! A tier prefix sets the tier of every leaf in the group, so only built-ins that all read get one.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{Taken, slug};
use crate::fleet::{Fleet, Held};
use crate::model::{AgentId, LeafSet, Tier};

/// Such as `coder`, `read_files` or `github_issues`. If that is taken, its users tell it apart.
pub fn name_for(fleet: &Fleet, leaves: &LeafSet, users: &[AgentId], taken: &mut Taken) -> String {
    let tools: Vec<_> = leaves.iter().map(|leaf| fleet.hold(leaf)).collect();
    let (served, builtins): (Vec<_>, Vec<_>) = tools.iter().partition(|it| it.server.is_some());
    let servers: BTreeSet<_> =
        served.iter().filter_map(|it| short_name(it.server.as_deref()?)).collect();
    let mut extras = Vec::from_iter(servers);
    let name = if builtins.is_empty() {
        let subject = common_noun(&served).unwrap_or_else(|| "tools".to_owned());
        without_tier(format!("{}_{subject}", listed(&extras).unwrap_or_else(|| "mcp".to_owned())))
    } else {
        let has = |set: &str| builtins.iter().any(|it| set_of(it) == set);
        let runs = builtins.iter().any(|it| set_of(it) == "execute" && it.tier != Some(Tier::Read));
        let only_reads = served.is_empty() && builtins.iter().all(|it| it.tier == Some(Tier::Read));
        extras.extend(["web", "browser"].into_iter().filter(|set| has(set)).map(str::to_owned));
        let role = match (has("edit"), runs) {
            _ if only_reads => "read_files",
            (true, true) => "coder",
            (true, false) => "writer",
            (false, true) => "inspector",
            (false, false) => "assistant",
        };
        match listed(&extras) {
            Some(extras) if only_reads && !has("read") && !has("search") => {
                format!("read_{extras}")
            }
            Some(extras) => format!("{role}_with_{extras}"),
            None => role.to_owned(),
        }
    };
    let by_users = families(users).map(|family| format!("{name}_for_{family}"));
    let mut names = std::iter::once(name.clone()).chain(by_users);
    names.find(|name| taken.take(name)).unwrap_or_else(|| taken.numbered(&format!("{name}_")))
}

/// The set of a built-in, as the store spells it.
fn set_of(held: &Held) -> &str {
    held.tool.server_tool().map_or("", |leaf| leaf.server)
}

/// `github` for `io.github.github/github-mcp-server`.
fn short_name(server: &str) -> Option<String> {
    let mut parts = server.rsplit(['/', '.']).map(|part| {
        let part = slug(part, '_');
        let words = part.split('_').filter(|word| !["mcp", "server"].contains(word));
        words.collect::<Vec<_>>().join("_")
    });
    parts.find(|name| !name.is_empty())
}

/// The first two; more would make the name too long to type.
fn listed(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| names[..names.len().min(2)].join("_and_"))
}

/// The word that the names of all the tools have, in the plural if any has that.
fn common_noun(tools: &[&Held]) -> Option<String> {
    let words = |held: &&Held| {
        let name = slug(held.tool.server_tool().map_or("", |leaf| leaf.tool), '_');
        name.split('_').map(str::to_owned).collect::<Vec<_>>()
    };
    let names: Vec<_> = tools.iter().map(words).collect();
    let is_shared = |word: &&String| {
        names.iter().all(|name| {
            name.iter().any(|it| it.trim_end_matches('s') == word.trim_end_matches('s'))
        })
    };
    // The first word of a name is mostly its verb, or the name of the server.
    names
        .iter()
        .flat_map(|name| name.iter().skip(1))
        .filter(is_shared)
        .max_by_key(|word| word.len())
        .cloned()
}

/// What most of `users` have in common: their plugin, and the first word of their names.
fn families(users: &[AgentId]) -> impl Iterator<Item = String> {
    let plugin = |id: &AgentId| Some(slug(id.split_once(':')?.0, '_'));
    let word = |id: &AgentId| {
        let name = id.rsplit(':').next()?;
        Some(name.split(|c: char| !c.is_alphabetic()).next()?.to_lowercase())
    };
    [majority(users, plugin), majority(users, word)].into_iter().flatten()
}

fn majority(users: &[AgentId], value: impl Fn(&AgentId) -> Option<String>) -> Option<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    users.iter().filter_map(value).for_each(|it| *counts.entry(it).or_default() += 1);
    counts
        .into_iter()
        .find(|(it, count)| !it.is_empty() && 2 * count > users.len())
        .map(|(it, _)| it)
}

/// A server may be called `read-later`.
fn without_tier(name: String) -> String {
    if Tier::of_group(&name).is_some() { format!("mcp_{name}") } else { name }
}
