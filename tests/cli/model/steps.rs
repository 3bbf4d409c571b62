//! Each command, with what it may give each agent and what it makes of the model.

use super::scene::{GROUPS, IDS, Scene};
use super::{EVERY_TOOL, Model, Set, TIERS, Wishes};
use crate::world::{Files, Run};

pub const VERBS: [&str; 16] = [
    "assign",
    "restore",
    "grant",
    "revoke",
    "rename",
    "onboard",
    "reconcile",
    "adopt",
    "save",
    "forget",
    "fmt",
    "deploy",
    "watch",
    "restrict",
    "groups",
    "accept",
];

struct Step {
    line: String,
    /// What each agent may gain.
    allowed: [Set; 3],
    /// The model if the command goes through.
    next: Model,
    /// The agents whose file then becomes their baseline and approval.
    settles: Vec<usize>,
}

impl Scene {
    pub fn step(&mut self) {
        let agent = self.roll(3);
        match self.roll(7 + VERBS.len() + 1) {
            0..=2 => self.overwrite(agent),
            3 => self.edit_assignments(),
            4 => self.command("assign", agent),
            5 => self.command("revoke", agent),
            6 => self.command("restore", agent),
            7 => {
                self.command("adopt", 2);
                self.overwrite(2);
                self.command("accept", 2);
            }
            verb => self.command(VERBS[verb - 8], agent),
        }
    }

    fn command(&mut self, verb: &str, agent: usize) {
        let step = self.plan(verb, agent);
        let (before, bytes, was_assigned) = (self.tools(), self.world.files(), self.assigned());
        let run = self.run(&step.line);
        let after = self.judge(&step, &run, before);
        if run.code == Some(2) {
            assert!(self.world.files() == bytes, "REFUSED, YET WRITTEN: {run}");
            return;
        }
        if self.world.files() != bytes {
            self.written.insert(verb.to_owned());
        }
        if run.out.contains("agent-doctor undo") && self.roll(4) == 0 {
            // A heal of another agent may come between a change and its undo.
            let healed = Some((agent + 1) % 3).filter(|&other| verb == "grant" && other < 2);
            return self.undo(&run, bytes, healed);
        }
        self.model = step.next;
        for (at, is_assigned) in self.assigned().into_iter().enumerate() {
            let wishes = &mut self.model.agents[at];
            if is_assigned && !was_assigned[at] {
                *wishes = Wishes { intent: after[at], groups: [true; 3], ..*wishes };
            }
            if step.settles.contains(&at) && (is_assigned || verb != "assign") {
                (wishes.baseline, wishes.approval) = (after[at], after[at]);
            } else if at == agent && ["grant", "revoke", "accept"].contains(&verb) {
                // Only a file that has its intent may be settled on the way.
                let settled = if after[at] & !wishes.intent == 0 { after[at] } else { 0 };
                wishes.baseline |= settled;
                wishes.approval |= settled;
            }
        }
    }

    /// Checks what the files have gained, and gives what they list now.
    fn judge(&self, step: &Step, run: &Run, before: [Set; 3]) -> [Set; 3] {
        assert!(matches!(run.code, Some(0..=2)), "FAILED: {run}");
        let after = self.tools();
        for (agent, id) in IDS.iter().enumerate() {
            let gained = after[agent] & !before[agent];
            assert_eq!(gained & !step.allowed[agent], 0, "UNASKED GAIN of {id}: {run}");
            let may_pass = step.line.starts_with("restore") && run.err.contains("max_tier");
            let above = self.model.agents[agent].above_ceiling(gained);
            assert!(above == 0 || may_pass, "CEILING of {id} passed: {run}");
        }
        after
    }

    /// Follows the advice of `run`, perhaps after the agent `healed` is overwritten and healed.
    fn undo(&mut self, run: &Run, mut expected: Files, healed: Option<usize>) {
        if let Some(agent) = healed {
            self.overwrite(agent);
            let others = self.files.clone().map(|file| self.world.read(file));
            self.run("watch --write --once");
            for (file, old) in self.files.iter().zip(others) {
                let now = self.world.read(file);
                if now != old || *file == self.files[agent] {
                    expected.insert(file.clone(), now.into());
                }
            }
        }
        let advice = run.out.split("agent-doctor ").find(|it| it.starts_with("undo")).unwrap();
        let undone = self.run(advice.lines().next().unwrap());
        let now = self.world.files();
        let wrong: Vec<_> = now
            .keys()
            .chain(expected.keys())
            .filter(|it| now.get(*it) != expected.get(*it))
            .collect();
        assert!(wrong.is_empty(), "UNDO missed {wrong:?}: {undone}");
    }

    fn plan(&mut self, verb: &str, agent: usize) -> Step {
        let (id, tool) = (IDS[agent], self.roll(self.model.versions.len()));
        let (entry, tools, tier) = match self.roll(3) {
            0 => (GROUPS[tool % 3].to_owned(), self.model.of_tier(tool % 3), Some(tool % 3)),
            _ => (format!("Db/{}", self.model.name(tool)), 1 << tool, None),
        };
        let confined = ["", " --agents-dir ~/.copilot/agents"][self.roll(2)];
        let (mut next, mut allowed, mut settles) = (self.model.clone(), [0; 3], Vec::new());
        let (has, wishes) = (self.tools()[agent], &mut next.agents[agent]);
        let arguments = match verb {
            "assign" if self.roll(2) == 0 => {
                (allowed, settles) = (self.model.agents.map(|it| it.intent), vec![0, 1, 2]);
                String::new()
            }
            "assign" | "restore" | "save" | "adopt" => {
                match verb {
                    "assign" => allowed[agent] = wishes.intent,
                    "restore" => allowed[agent] = wishes.baseline,
                    "adopt" => *wishes = Wishes { intent: has, groups: [true; 3], ..*wishes },
                    _ => {}
                }
                settles.push(agent);
                id.to_owned()
            }
            "grant" => {
                wishes.intent |= tools;
                tier.into_iter().for_each(|tier| wishes.groups[tier] = true);
                allowed[agent] = wishes.intent;
                format!("{id} {entry}")
            }
            "revoke" => {
                for list in [&mut wishes.intent, &mut wishes.baseline, &mut wishes.approval] {
                    *list &= !tools;
                }
                format!("{id} {entry}")
            }
            "restrict" => {
                let groups = [0, 1, 2].map(|it| Some(it) == tier);
                *wishes = Wishes { intent: tools, groups, ..*wishes };
                allowed[agent] = tools;
                settles.push(agent);
                format!("{id} {entry}")
            }
            "accept" => {
                // Only a plugin ships anything, and never every tool at once.
                wishes.intent |=
                    if agent == 2 && self.shipped != EVERY_TOOL { self.shipped } else { 0 };
                allowed[agent] = wishes.intent;
                id.to_owned()
            }
            "groups" => {
                allowed =
                    self.model.agents.map(|it| if it.groups[tool % 3] { 1 << tool } else { 0 });
                let verb = ["--add", "--remove"][usize::from(self.is_grouped(tool))];
                for (wishes, gain) in next.agents.iter_mut().zip(allowed) {
                    for list in [&mut wishes.intent, &mut wishes.baseline, &mut wishes.approval] {
                        *list |= gain;
                    }
                }
                format!("{} {verb} Db/{}", GROUPS[tool % 3], self.model.name(tool))
            }
            "forget" => {
                *wishes = Wishes::default();
                id.to_owned()
            }
            "watch" => {
                allowed = self.model.agents.map(|it| it.approval);
                "--once".to_owned()
            }
            "rename" | "reconcile" => return self.plan_rename(verb, tool, confined),
            "onboard" => return self.plan_onboard(confined),
            "deploy" => "--dir ~/prompts".to_owned(),
            _ => {
                let toolsets = self.world.store.join("toolsets.toolsets.jsonc");
                self.world.put(&toolsets, self.world.read(&toolsets).replace("\": [", "\":  ["));
                String::new()
            }
        };
        let consent = if verb == "save" { "" } else { " --write" };
        Step { line: format!("{verb} {arguments}{consent}"), allowed, next, settles }
    }

    /// The server renames a tool, and the user follows that by hand or with `reconcile`.
    fn plan_rename(&mut self, verb: &str, tool: usize, confined: &str) -> Step {
        let mut next = self.model.clone();
        next.versions[tool] += 1;
        let (old, new) = (self.model.name(tool), next.name(tool));
        let line = if verb == "rename" {
            // `rename` gives no tool that the recorded roster lacks.
            let roster = self.world.store.join("rosters/Db.json");
            self.world.put(
                &roster,
                self.world.read(&roster).replacen(
                    "\"tools\": [",
                    &format!(
                        "\"tools\": [{{\"name\": \"{new}\", \"tier\": \"{}\"}},",
                        TIERS[tool % 3]
                    ),
                    1,
                ),
            );
            format!("rename Db/{old} Db/{new}{confined} --write")
        } else {
            format!("reconcile --roster Db={}{confined} --write", self.roster_of(&next))
        };
        Step { line, allowed: [0; 3], next, settles: Vec::new() }
    }

    /// The server gets a tool, and the user puts it into the group of its tier.
    fn plan_onboard(&mut self, confined: &str) -> Step {
        let (mut next, tool) = (self.model.clone(), self.model.versions.len());
        next.versions.push(0);
        let allowed = next.agents.map(|it| if it.groups[tool % 3] { 1 << tool } else { 0 });
        for (wishes, gain) in next.agents.iter_mut().zip(allowed) {
            for list in [&mut wishes.intent, &mut wishes.baseline, &mut wishes.approval] {
                *list |= gain;
            }
        }
        let (roster, choice) =
            (self.roster_of(&next), format!("{}={}", next.name(tool), TIERS[tool % 3]));
        let line = format!("onboard Db --roster {roster} --tier {choice}{confined} --write");
        Step { line, allowed, next, settles: Vec::new() }
    }
}
