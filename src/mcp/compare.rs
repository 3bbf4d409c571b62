//! Compares the tools that a store knows of one server with those that the server lists.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::renames::{self, Match, RenameKind};
use crate::model::{Leaf, LeafSet, Roster, RosterTool, ServerTool};

/// `named` are the leaves that the store names, which may spell the server in another case.
pub fn diff(recorded: Option<&Roster>, named: &[ServerTool], live: &Roster) -> RosterDiff {
    let (listed, named_ids) = (leaves(live), named.iter().map(|leaf| leaf.leaf()).collect());
    let on_record = recorded.map(leaves).unwrap_or_default();
    let known: LeafSet = on_record.iter().chain(&named_ids).cloned().collect();
    let (added, missing) = (listed.without(&known), known.without(&listed));
    if missing.is_empty() {
        return RosterDiff { new: added, ..RosterDiff::default() };
    }
    let old = old_tools(recorded, named, live);
    let matches = matches(old.clone(), recorded, named, live);
    let mut spellings = HashMap::<_, Vec<_>>::new();
    for id in &listed {
        spellings.entry(id.to_lowercase()).or_default().push(id);
    }
    let respelled = |from: &Leaf| {
        let all = spellings.get(&from.to_lowercase())?;
        let to = *all.iter().find(|to| added.contains(to)).or(all.first())?;
        let existed = on_record.contains(from) && on_record.contains(to);
        let (from, to, sure) = (from.clone(), to.clone(), all.len() == 1);
        Some(Pair { from, to, kind: RenameKind::Case, sure, existed })
    };
    let renamed = |from: &Leaf| {
        let Match { to, kind, sure, .. } = matches.get(from.server_tool()?.tool)?;
        let to = ServerTool { server: &live.server, tool: to }.leaf();
        let existed = known.contains(&to);
        Some(Pair { from: from.clone(), to, kind: *kind, sure: *sure, existed })
    };
    let mut pairs: Vec<_> =
        missing.iter().filter_map(|from| respelled(from).or_else(|| renamed(from))).collect();

    let settled = || pairs.iter().filter(|pair| pair.sure || pair.kind != RenameKind::Rename);
    let successors = settled().filter(|pair| pair.kind != RenameKind::Merge);
    let new = added.without(&successors.map(|pair| pair.to.clone()).collect());
    let gone = missing.without(&settled().map(|pair| pair.from.clone()).collect());
    pairs.retain(|pair| !is_followed(pair, &named_ids, &gone));
    let is_open = !gone.is_empty() || pairs.iter().any(|pair| !pair.sure);
    let candidates = if is_open { renames::candidates(&old, live) } else { BTreeMap::new() };
    RosterDiff { new, gone, pairs, candidates }
}

/// The tools of an unsure rename are also in `new` and `gone`, since the match may be wrong.
#[derive(Default)]
pub struct RosterDiff {
    pub new: LeafSet,
    pub gone: LeafSet,
    pub pairs: Vec<Pair>,
    /// What a missing tool may have become, likeliest first. Names are without their server.
    pub candidates: BTreeMap<String, Vec<String>>,
}

/// A leaf that the server lacks, and the one that stands for it.
pub struct Pair {
    pub from: Leaf,
    pub to: Leaf,
    pub kind: RenameKind,
    pub sure: bool,
    /// The store knew `to` already, as a tool of its own.
    pub existed: bool,
}

/// Whether the user has made this very rename, so that only the roster is behind.
fn is_followed(pair: &Pair, named: &LeafSet, gone: &LeafSet) -> bool {
    named.contains(&pair.to) && !named.contains(&pair.from) && !gone.contains(&pair.from)
}

fn leaves(roster: &Roster) -> LeafSet {
    roster.tools.iter().map(|tool| roster.leaf(tool)).collect()
}

/// The recorded tools and, by name alone, those that the store names besides.
fn old_tools(recorded: Option<&Roster>, named: &[ServerTool], live: &Roster) -> Roster {
    let named: BTreeSet<&str> = named.iter().map(|leaf| leaf.tool).collect();
    let mut old = recorded.cloned().unwrap_or_else(|| Roster::named(&live.server, []));
    // A listed tool that a roster lacks is new to that roster, even if a group has it by now.
    let is_old = |name: &&str| {
        recorded.is_none_or(|roster| live.tool(name).is_none() && roster.tool(name).is_none())
    };
    old.tools.extend(Roster::named("", named.into_iter().filter(is_old)).tools.to_vec());
    old
}

/// The renames and merges, keyed by the old tool's name.
fn matches(
    mut old: Roster,
    recorded: Option<&Roster>,
    named: &[ServerTool],
    live: &Roster,
) -> HashMap<String, Match> {
    let listed: HashSet<&str> = live.tools.iter().map(|tool| &*tool.name).collect();
    let named: BTreeSet<&str> = named.iter().map(|leaf| leaf.tool).collect();
    let by_name = |old: &Roster| -> HashMap<_, _> {
        renames::find(old, live).into_iter().map(|it| (it.from.clone(), it)).collect()
    };
    let mut found = by_name(&old);

    // After a rename that was not followed, the roster holds both names, the new one unapproved.
    let is_unapproved = |tool: &RosterTool| {
        tool.tier.is_none() && listed.contains(&*tool.name) && !named.contains(&*tool.name)
    };
    if old.tools.iter().any(is_unapproved) {
        old.tools.retain(|tool| !is_unapproved(tool));
        let is_open = |from: &String| found.get(from).is_none_or(|it| it.kind == RenameKind::Merge);
        let was_recorded = |it: &Match| recorded.is_some_and(|old| old.tool(&it.to).is_some());
        let mut earlier = by_name(&old);
        earlier.retain(|from, it| is_open(from) && was_recorded(it));
        found.extend(earlier);
    }

    // Once the user has followed it, the store names the new one and no longer the old.
    old.tools.retain(|tool| !listed.contains(&*tool.name) && !named.contains(&*tool.name));
    old.tools.retain(|tool| !found.contains_key(&tool.name));
    if !old.tools.is_empty() {
        found
            .extend(by_name(&old).into_iter().filter(|(_, it)| it.sure && named.contains(&*it.to)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences() {
        for (recorded, named, live, expected) in [
            ("", "db/a db/b", "b c", "+db/c -db/a"),
            ("a b", "", "b c", "+db/c -db/a"),
            ("a b", "db/a", "a b", ""),
            ("", "db/get", "Get", "db/get>db/Get"),
            ("", "DB/a db/b", "a b", "DB/a>db/a"),
            ("", "db/A db/a", "a", "db/A>db/a"),
            ("A a", "db/A", "a", "db/A>db/a(existed)"),
            ("", "db/a", "A a", "+db/A"),
            ("", "db/AB db/ab", "Ab ab", "db/AB>db/Ab(unsure)"),
            ("get_row", "db/get_row", "get-row", "db/get_row>db/get-row"),
            ("get_row get-row", "db/get_row", "get-row", "db/get_row>db/get-row(existed)"),
            ("get_row", "db/get-row", "get-row", ""),
            ("get_row get-row", "db/get-row", "get-row", ""),
        ] {
            let roster = |names: &str| Roster::named("db", names.split_whitespace());
            let recorded = (!recorded.is_empty()).then(|| roster(recorded));
            let named: Vec<_> = named.split(' ').filter_map(ServerTool::parse).collect();
            let RosterDiff { new, gone, pairs, .. } =
                diff(recorded.as_ref(), &named, &roster(live));
            let mut words: Vec<_> = new.iter().map(|id| format!("+{id}")).collect();
            words.extend(gone.iter().map(|id| format!("-{id}")));
            words.extend(pairs.iter().map(|Pair { from, to, sure, existed, .. }| {
                let doubt = if *sure { "" } else { "(unsure)" };
                format!("{from}>{to}{doubt}{}", if *existed { "(existed)" } else { "" })
            }));
            assert_eq!(words.join(" "), expected);
        }
    }
}
