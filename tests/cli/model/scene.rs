//! Three agents of three hosts, one server, and the means to look at them.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use regex::Regex;
use serde_json::json;

use super::{EVERY_TOOL, Model, Set, TIERS, Wishes};
use crate::dice::Dice;
use crate::world::{Run, World, agent_text, program};

pub const IDS: [&str; 3] = ["eng", "ops", "kit:review"];
pub const GROUPS: [&str; 3] = ["read_Db", "write_Db", "write_Db_delete"];
/// How each agent's host spells the server `Db`. VS Code does so only where it is configured.
const PREFIXES: [&str; 3] = ["db/", "db/", "mcp__Db__"];

pub struct Scene {
    pub world: World,
    pub model: Model,
    pub files: [PathBuf; 3],
    /// What the plugin came with last.
    pub shipped: Set,
    pub log: Vec<String>,
    /// The commands that have changed something.
    pub written: BTreeSet<String>,
    dice: Dice,
}

impl Scene {
    pub fn new(seed: u64) -> Self {
        let world = World::new();
        world.put(".vscode/mcp.json", json!({"servers": {"Db": {"command": "git"}}}).to_string());
        let ops = world.put(world.home.join(".copilot/agents/ops.agent.md"), agent_text("ops", ""));
        let files = [world.agent("eng", ""), ops, world.install("0", "")];
        let model = Model { agents: Default::default(), versions: vec![0; 6] };
        let (log, written) = Default::default();
        let mut scene =
            Self { world, model, files, shipped: 0, log, written, dice: Dice::new(seed) };
        let roster = scene.roster_of(&scene.model);
        scene.run(&format!("onboard Db --roster {roster} --write")).ok();
        (0..3).for_each(|agent| scene.overwrite(agent));
        scene.edit_assignments();
        scene
    }

    pub fn roll(&mut self, sides: usize) -> usize {
        self.dice.below(sides)
    }

    /// Runs the program in the workspace or, now and then, in the home folder.
    pub fn run(&mut self, line: &str) -> Run {
        let is_elsewhere = self.roll(3) == 0;
        self.log.push(format!("{}$ {line}", if is_elsewhere { "~ " } else { "" }));
        let mut command = self.world.isolated(program());
        if is_elsewhere {
            command.current_dir(&self.world.home);
        }
        self.world.finish(command.args(line.split_whitespace()).output().unwrap())
    }

    /// Saves what the server lists in `model`, and gives the path as an argument.
    pub fn roster_of(&self, model: &Model) -> String {
        let tool = |tool| {
            let description = format!("Works on the item that has number {tool} and on no other");
            json!({"name": model.name(tool), "description": description})
        };
        let tools: Vec<_> = (0..model.versions.len()).map(tool).collect();
        self.world.put(self.world.home.join("db.json"), json!(tools).to_string());
        "~/db.json".to_owned()
    }

    /// What each file lists.
    pub fn tools(&self) -> [Set; 3] {
        let id = Regex::new(r"([\w/]*?)(?:get|create|delete)_item(\d+)_v\d+").unwrap();
        [0, 1, 2].map(|agent| {
            let entry = self.world.entry(&self.files[agent]);
            let ids = id.captures_iter(&entry).map(|found| {
                // Copilot CLI ignores the case.
                let is_right = &found[1] == PREFIXES[agent] || (agent, &found[1]) == (1, "Db/");
                assert!(is_right, "MISSPELT: {entry}");
                1 << found[2].parse::<u32>().unwrap()
            });
            ids.fold(if entry.is_empty() { EVERY_TOOL } else { 0 }, |all, tool| all | tool)
        })
    }

    pub fn assigned(&self) -> [bool; 3] {
        let text = self.world.read(self.world.store.join("assignments.yaml"));
        let records = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let records: String = records.collect();
        ["eng.agent.md", "ops.agent.md", "plugin: kit"].map(|mark| records.contains(mark))
    }

    pub fn is_grouped(&self, tool: usize) -> bool {
        self.world
            .read(self.world.store.join("toolsets.toolsets.jsonc"))
            .contains(&self.model.name(tool))
    }

    /// An installer or an editor gives the agent any tools. The plugin also gets a new folder.
    pub fn overwrite(&mut self, agent: usize) {
        let chosen: Vec<_> = (0..self.model.versions.len()).filter(|_| self.roll(2) == 0).collect();
        let ids = chosen.iter().map(|&tool| PREFIXES[agent].to_owned() + &self.model.name(tool));
        let entry = format!("tools: [{}]", ids.collect::<Vec<_>>().join(", "));
        let entry = if self.roll(8) == 0 { "" } else { &entry };
        self.log.push(format!("{} is overwritten: {entry}", IDS[agent]));
        self.files[agent] = match agent {
            2 => self.world.install(&self.log.len().to_string(), entry),
            _ => self.world.put(&self.files[agent], agent_text(IDS[agent], entry)),
        };
        if agent == 2 {
            self.shipped = self.tools()[agent];
        }
        // A heal would wait for a file that is so new.
        let file = File::options().write(true).open(&self.files[agent]).unwrap();
        file.set_modified(UNIX_EPOCH).unwrap();
    }

    /// The user writes every record anew, with groups, an exception and perhaps a ceiling.
    pub fn edit_assignments(&mut self) {
        let mut text = "agents:\n".to_owned();
        for agent in 0..3 {
            let ceiling = Some(self.roll(4)).filter(|&tier| tier < 2);
            // Now and then a group is above the ceiling.
            let highest = ceiling.filter(|_| self.roll(5) > 0).unwrap_or(2);
            let groups = [0, 1, 2].map(|tier| tier <= highest && self.roll(4) > 0);
            let held = || (0..3).filter(|&tier| groups[tier]);
            let granted: Set = held().map(|tier| self.model.of_tier(tier)).sum();
            let except = Some(self.roll(6)).filter(|tool| granted & 1 << tool != 0);

            text += &match agent {
                2 => "  - plugin: kit\n    name: review\n".to_owned(),
                _ => format!("  - filepath: '{}'\n", self.files[agent].display()),
            };
            text += &format!(
                "    groups: [{}]\n",
                Vec::from_iter(held().map(|it| GROUPS[it])).join(", ")
            );
            text.extend(except.map(|tool| format!("    except: [Db/{}]\n", self.model.name(tool))));
            text.extend(ceiling.map(|tier| format!("    max_tier: {}\n", TIERS[tier])));
            let intent = granted & !except.map_or(0, |tool| 1 << tool);
            self.model.agents[agent] =
                Wishes { intent, groups, ceiling, ..self.model.agents[agent] };
        }
        self.world.put(self.world.store.join("assignments.yaml"), &text);
        self.log.push(text);
    }
}
