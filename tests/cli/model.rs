//! Random sequences of every writing command, with reinstalls, hand edits and heals between them.
//!
//! After each step, no agent has gained a tool that the model does not allow it, none has passed
//! its ceiling, and every id is spelled as its host needs it. `undo` must return the bytes.
//! `MODEL_SEEDS=N` runs more sequences, and `AGENT_DOCTOR` names another program.

mod scene;
mod steps;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use scene::Scene;

const STEPS: usize = 40;

/// A set of tools, one bit for each. A tool keeps its number through renames.
type Set = u64;
/// What a file without a `tools:` key has.
const EVERY_TOOL: Set = Set::MAX;
/// Lowest first. A tool's tier is its number modulo three.
const TIERS: [&str; 3] = ["read", "write", "delete"];

/// The most that the user has asked for, for one agent.
#[derive(Clone, Copy, Default)]
struct Wishes {
    intent: Set,
    baseline: Set,
    approval: Set,
    /// For each tier, whether the agent may hold that group, and so gain what joins it.
    groups: [bool; 3],
    ceiling: Option<usize>,
}

#[derive(Clone)]
struct Model {
    agents: [Wishes; 3],
    /// How often each tool has been renamed.
    versions: Vec<u32>,
}

impl Model {
    fn of_tier(&self, tier: usize) -> Set {
        (0..self.versions.len()).filter(|tool| tool % 3 == tier).map(|tool| 1 << tool).sum()
    }

    fn name(&self, tool: usize) -> String {
        format!("{}_item{tool}_v{}", ["get", "create", "delete"][tool % 3], self.versions[tool])
    }
}

impl Wishes {
    fn above_ceiling(&self, tools: Set) -> Set {
        let is_above = |tool: &usize| self.ceiling.is_some_and(|ceiling| tool % 3 > ceiling);
        tools & (0..64).filter(is_above).map(|tool| 1 << tool).sum::<Set>()
    }
}

#[test]
fn no_agent_gains_a_tool_unasked_and_undo_returns_the_bytes() {
    let seeds = std::env::var("MODEL_SEEDS").map_or(5, |it| it.parse().unwrap());
    let mut written = BTreeSet::new();
    let mut failed = Vec::new();
    for seed in 1..=seeds {
        let mut scene = Scene::new(seed);
        if catch_unwind(AssertUnwindSafe(|| (0..STEPS).for_each(|_| scene.step()))).is_err() {
            eprintln!("seed {seed}:\n{}\n", scene.log.join("\n"));
            failed.push(seed);
        }
        written.append(&mut scene.written);
    }
    assert_eq!(failed, [0; 0], "the seeds that failed");
    let idle: Vec<_> = steps::VERBS.iter().filter(|verb| !written.contains(**verb)).collect();
    assert!(idle.is_empty(), "these never wrote anything: {idle:?}");
}
