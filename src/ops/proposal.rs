//! Gathers the parts of a change, and has the stages turn them into a plan.

use rayon::prelude::*;

use super::Row;
use crate::change::{self, AgentChange, Draft, Edit, FileChange, Plan};
use crate::doctor::{self, Basis, Target, Write};
use crate::fleet::{Agent, Context, Fleet, Selection};
use crate::machine::read::Fingerprint;
use crate::model::{AgentId, Finding, Tools, codes, words};
use crate::store::baseline::Baseline;

/// A plan with what a person needs in order to judge it. `T` is the command's own part.
pub struct Proposal<T = ()> {
    pub plan: Plan,
    pub rows: Vec<Row>,
    pub detail: T,
}

impl<T> AsRef<Plan> for Proposal<T> {
    fn as_ref(&self) -> &Plan {
        &self.plan
    }
}

impl Proposal {
    pub fn with_detail<T>(self, detail: T) -> Proposal<T> {
        Proposal { plan: self.plan, rows: self.rows, detail }
    }
}

pub(super) struct Builder<'a> {
    context: &'a Context,
    write: Write<'a>,
    pub draft: Draft,
    pub rows: Vec<Row>,
}

impl<'a> Builder<'a> {
    pub fn new(context: &'a Context, fleet: &'a Fleet, basis: Basis) -> Self {
        let write = Write { fleet, basis, targets: Vec::new(), findings: Vec::new() };
        Self { context, write, draft: Draft::default(), rows: Vec::new() }
    }

    pub fn report(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.write.findings.extend(findings);
    }

    /// Gives each agent the tools that `wanted` names, in its file and as its baseline.
    /// An agent for which it names none is only checked.
    pub fn set_tools(
        &mut self,
        selection: Selection<'a>,
        wanted: impl Fn(&Agent) -> Option<Tools> + Sync,
    ) {
        let (context, fleet) = (self.context, self.write.fleet);
        let steps: Vec<_> = (selection.agents.into_par_iter())
            .map(|agent| {
                let after = wanted(agent);
                let row = Row::new(fleet, agent, after.as_ref());
                let step = after.as_ref().map(|tools| Step::to(context, agent, tools));
                (Target { agent, after, named: selection.named }, row, step)
            })
            .collect();
        self.report(selection.findings);
        for (target, row, step) in steps {
            if let Some(step) = step {
                self.take(target.agent, step);
            }
            self.write.targets.push(target);
            self.rows.push(row);
        }
    }

    /// Makes what each file says now its agent's baseline, and leaves the file alone.
    pub fn record_files(&mut self, selection: Selection<'a>) {
        self.report(selection.findings);
        for agent in selection.agents {
            if let Some(tools) = agent.tools() {
                self.take(agent, Step::recording(self.context, agent, tools));
            }
            self.write.targets.push(Target { agent, after: None, named: selection.named });
            self.rows.push(Row::new(self.write.fleet, agent, agent.tools()));
        }
    }

    /// Sets an agent's file and its baseline each on its own, so that any drift between them stays.
    pub fn set_apart(&mut self, agent: &'a Agent, file: Option<Tools>, baseline: Option<Tools>) {
        let step =
            baseline.zip(agent.own_baseline()).map_or(Ok(Step::default()), |(tools, old)| {
                let mut new = agent.baseline_with(tools);
                new.differs_from_intent &= old.differs_from_intent;
                Step::saving(self.context, agent, new)
            });
        let Some(tools) = file else { return self.take(agent, step) };
        self.take(agent, step.map(|step| step.editing(agent, &tools)));
        self.write.targets.push(Target { agent, after: Some(tools), named: false });
    }

    fn take(&mut self, agent: &Agent, step: Result<Step, Finding>) {
        match step {
            Ok(Step { change, baseline, applied }) => {
                if let (Some(_), Err(old)) = (&baseline, &agent.baseline) {
                    let finding = Finding::new(
                        codes::baseline::REPLACED,
                        format!("{}; this replaces it", old.message),
                    );
                    self.report([finding
                        .about(&agent.id)
                        .in_file(self.context.layout.baseline(&agent.id))]);
                }
                self.draft.agents.extend(change);
                self.draft.files.extend(baseline);
                self.draft.applied.extend(applied);
            }
            Err(finding) => self.report([finding]),
        }
    }

    /// Finishes a change whose commit is named after the agents that it moves.
    pub fn finish(mut self, verb: &str) -> Proposal {
        let moved = words::some_of(self.draft.agents.iter().map(|agent| &agent.id), 3);
        self.draft.subject =
            format!("{verb}: {}", if moved.is_empty() { "update baselines" } else { &moved });
        self.validate()
    }

    pub fn finish_as(mut self, subject: impl Into<String>) -> Proposal {
        self.draft.subject = subject.into();
        self.validate()
    }

    fn validate(mut self) -> Proposal {
        let edits_groups = self.write.basis == Basis::Snapshot
            && self.draft.files.iter().any(|file| file.path == self.context.layout.toolsets);
        if self.write.basis == Basis::Intent || edits_groups {
            let notes =
                super::deploy::refresh(self.context, &self.write.fleet.store, &mut self.draft);
            self.report(notes);
        }
        self.report(change::interrupted(&self.context.layout));
        self.report(change::obstacles(&self.context.layout));
        let verdict = doctor::gate(self.context, self.write);
        Proposal { plan: Plan::new(self.draft, verdict), rows: self.rows, detail: () }
    }
}

/// One agent's share of a draft.
#[derive(Default)]
struct Step {
    change: Option<AgentChange>,
    baseline: Option<FileChange>,
    applied: Option<(AgentId, Option<Fingerprint>)>,
}

impl Step {
    fn to(context: &Context, agent: &Agent, tools: &Tools) -> Result<Self, Finding> {
        if agent.readable().is_none() {
            return Ok(Self::default());
        }
        Ok(Self::recording(context, agent, tools)?.editing(agent, tools))
    }

    fn recording(context: &Context, agent: &Agent, tools: &Tools) -> Result<Self, Finding> {
        let step = Self::saving(context, agent, agent.baseline_with(tools.clone()))?;
        Ok(Self { applied: Some(agent.approval(tools)), ..step })
    }

    fn saving(context: &Context, agent: &Agent, new: Baseline) -> Result<Self, Finding> {
        let old = agent.own_baseline();
        if old == Some(&new) {
            return Ok(Self::default());
        }
        let change = agent.path.clone().map(|path| AgentChange {
            id: agent.id.clone(),
            path,
            before: old.unwrap_or(&new).tools.clone(),
            after: new.tools.clone(),
            edit: None,
        });
        let baseline =
            FileChange::of_path(context.layout.baseline(&agent.id), Some(new.to_bytes()))?;
        Ok(Self { change, baseline, applied: None })
    }

    /// Also makes the agent's file say `tools`.
    fn editing(self, agent: &Agent, tools: &Tools) -> Self {
        let unsettled = agent.readable().filter(|file| !file.header.is_settled_on(tools));
        let (Some(file), Some(path)) = (unsettled, &agent.path) else { return self };
        let edit = Edit {
            seen: file.fingerprint,
            dialect: agent.host.dialect(),
            patch: file.header.patch(tools),
        };
        let change = AgentChange {
            id: agent.id.clone(),
            path: path.clone(),
            before: file.header.tools().clone(),
            after: tools.clone(),
            edit: Some(edit),
        };
        Self { change: Some(change), ..self }
    }
}
