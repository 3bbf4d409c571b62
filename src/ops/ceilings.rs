//! What a person may do to an agent under a `max_tier`, and an agent may not.
//!
//! The `intent` stage holds intent under its ceiling. That leaves two ways round: writing a file
//! from something other than intent, and calling a tool harmless.

use super::amend::faults;
use crate::change::{AgentChange, Draft};
use crate::fleet::{Agent, Context, Fleet};
use crate::hosts::spelling::Meaning;
use crate::mcp::classify::classify;
use crate::model::codes::serve::{ABOVE_CEILING, LOWERS_TIER};
use crate::model::{Failure, Finding, Roster, RosterTool, Source, Tier, ToolId, Tools, words};
use crate::store::Store;
use crate::store::toolsets::Toolsets;
use crate::syntax::Encoding;

/// Refuses a draft that would get round a ceiling.
pub fn expect_kept(context: &Context, draft: &Draft) -> Result<(), Failure> {
    // A tier holds for the agents of every folder.
    let context = &Context { agents_dir: None, ..context.clone() };
    let before = Fleet::load(context);
    // A ceiling that cannot be read must not count as none.
    faults::expect_sound(&before.store)?;
    let capped: Vec<_> = before.agents.iter().filter_map(|it| Some((it, ceiling(it)?))).collect();
    if capped.is_empty() {
        return Ok(());
    }
    let after = Fleet::resolve(context, with_tiers_of(draft, context, before.store.clone()), &[]);
    let moves = moves(&before, &after);
    let mut faults = Vec::new();
    for (agent, ceiling) in capped {
        let is_own = |it: &&AgentChange| it.id == agent.id || Some(&it.path) == agent.path.as_ref();
        let changes = draft.agents.iter().filter(is_own);
        let above = changes.filter_map(|it| above(&after, agent, ceiling, &it.after));
        let breaches: Vec<_> = above.chain(lowered(&moves, agent, ceiling)).collect();
        match record_error(agent).filter(|_| !breaches.is_empty()) {
            Some(error) => faults.push(error.clone()),
            None => faults.extend(breaches),
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

/// The error of a record may be a misspelled ceiling, so it counts as the lowest.
fn ceiling(agent: &Agent) -> Option<Tier> {
    let written = || Some(agent.assignment.as_ref()?.max_tier.as_ref()?.0);
    record_error(agent).map(|_| Tier::Read).or_else(written)
}

fn record_error(agent: &Agent) -> Option<&Finding> {
    agent.assignment.as_ref()?.findings.iter().find(|finding| finding.is_error())
}

/// `store` with the groups and rosters that `draft` writes.
fn with_tiers_of(draft: &Draft, context: &Context, mut store: Store) -> Store {
    for (path, bytes) in draft.files.iter().filter_map(|it| Some((&it.path, it.after.as_ref()?))) {
        if *path == context.layout.toolsets {
            let encoding = Encoding::of(bytes);
            let text = encoding.decode(bytes).unwrap_or_default();
            store.toolsets = Toolsets::parse(Source::new(path, &*text), encoding);
        } else if let Ok(roster) = serde_json::from_slice::<Roster>(bytes)
            && *path == context.layout.roster(&roster.server)
        {
            store.rosters.set(roster);
        }
    }
    store
}

fn above(fleet: &Fleet, agent: &Agent, ceiling: Tier, tools: &Tools) -> Option<Finding> {
    let what = match tools.listed() {
        None => "every tool".to_owned(),
        Some(ids) => {
            let speller = fleet.speller(agent);
            let saved = agent.own_baseline().and_then(|baseline| baseline.tools.listed());
            // A roster that an agent supplied may leave out what a wildcard really covers.
            let is_new_wildcard = |id: &ToolId| {
                matches!(speller.host.interpret(speller, id), Meaning::Server(_))
                    && !saved.is_some_and(|saved| saved.contains(id))
            };
            let exceeds = |id: &ToolId| {
                let held = fleet.covered_by(speller, id);
                held.iter().any(|it| it.tier.is_none_or(|tier| tier > ceiling))
            };
            let ids = ids.iter().filter(|id| is_new_wildcard(id) || exceeds(id));
            words::some_of(ids.map(|id| format!("`{id}`")), 6)
        }
    };
    let message =
        format!("`{}` has `max_tier: {ceiling}`, but would be left with {what}", agent.id);
    (!what.is_empty()).then(|| agent.finding(ABOVE_CEILING, message))
}

/// A tool's tier before and after a change.
struct Move {
    leaf: ToolId,
    from: Tier,
    /// `None` if it is forgotten, after which it could come back at any tier.
    to: Option<Tier>,
}

fn moves(before: &Fleet, after: &Fleet) -> Vec<Move> {
    let rosters = before.store.rosters.iter().chain(after.store.rosters.iter());
    let tools = rosters.flat_map(|roster| roster.tools.iter().map(move |tool| (roster, tool)));
    let mut moves = Vec::from_iter(tools.map(|(roster, tool)| {
        let leaf = roster.leaf(tool);
        let from = before.tier_of_leaf(&leaf).unwrap_or_else(|| presumed(&roster.server, tool));
        Move { from, to: after.tier_of_leaf(&leaf), leaf }
    }));
    moves.sort_by(|a, b| a.leaf.cmp(&b.leaf));
    moves.dedup_by(|a, b| a.leaf == b.leaf);
    moves
}

/// The description and the hints of a new tool are the agent's word; only its name must be true.
fn presumed(server: &str, tool: &RosterTool) -> Tier {
    let by_name = RosterTool { name: tool.name.clone(), ..RosterTool::default() };
    classify(server, tool).tier.max(classify(server, &by_name).tier)
}

fn lowered(moves: &[Move], agent: &Agent, ceiling: Tier) -> Option<Finding> {
    let crossing = moves.iter().filter(|it| it.from > ceiling && it.to <= Some(ceiling));
    let tools = words::some_of(crossing.map(|it| format!("`{}` ({})", it.leaf, it.from)), 6);
    let message =
        format!("{tools} would no longer count as above `max_tier: {ceiling}` of `{}`", agent.id);
    (!tools.is_empty()).then(|| agent.finding(LOWERS_TIER, message))
}
