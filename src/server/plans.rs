//! Previews, remembered so that `apply` writes exactly what was shown.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::slice;

use super::answer::Answer;
use super::{Permission, Session};
use crate::change::{self, Change, Mode};
use crate::fleet::Fleet;
use crate::model::codes::serve::{STALE_PLAN, UNKNOWN_PLAN};
use crate::model::{Failure, Finding, Tier};
use crate::ops;
use crate::ops::servers::{self, Choices, Commands, Consent, ServerEvidence, Verb};
use crate::plan::{Actor, Edit, Join, Plan, Writes};
use crate::render::servers::{Onboarded, Table};

const MOST_PLANS: usize = 32;

pub enum Request {
    Assign { agents: Vec<String> },
    Restore { agents: Vec<String>, from: Option<String> },
    Grant { agent: String, entries: Vec<String> },
    Revoke { agent: String, entries: Vec<String> },
    Restrict { agent: String, entries: Vec<String>, max_tier: Option<Tier> },
    Accept(ops::accept::Request),
    EditGroup { name: String, add: Vec<String>, remove: Vec<String> },
    Onboard { server: String, evidence: ServerEvidence, choices: Choices },
}

/// The latest previews, oldest first.
#[derive(Default)]
pub struct Plans(VecDeque<Previewed>);

struct Previewed {
    id: String,
    request: Request,
    writes: Writes,
}

impl Session {
    pub fn preview(&mut self, request: Request) -> Result<Answer, Failure> {
        let (mut answer, writes) = self.carry_out(&request, None)?;
        if self.permission == Permission::Write && !answer.is_error {
            answer.json["plan_id"] = self.plans.remember(request, writes).into();
        }
        Ok(answer)
    }

    pub fn apply(&mut self, id: &str) -> Result<Answer, Failure> {
        let Previewed { request, writes, .. } = self.plans.take(id)?;
        Ok(self.carry_out(&request, Some(&writes))?.0)
    }

    /// Writes what was `shown`, or else previews.
    fn carry_out(
        &self,
        request: &Request,
        shown: Option<&Writes>,
    ) -> Result<(Answer, Writes), Failure> {
        let change = match request {
            Request::Assign { agents } => {
                self.run(shown, agents, |it| Ok(ops::assign::edit(it, agents, &[])))
            }
            Request::Restore { agents, from } => {
                self.run(shown, agents, |it| ops::restore::edit(it, agents, &[], from.as_deref()))
            }
            Request::Grant { agent, entries } => {
                self.run(shown, slice::from_ref(agent), |it| ops::grant::edit(it, agent, entries))
            }
            Request::Revoke { agent, entries } => {
                self.run(shown, slice::from_ref(agent), |it| ops::revoke::edit(it, agent, entries))
            }
            Request::Restrict { agent, entries, max_tier } => {
                self.run(shown, slice::from_ref(agent), |it| {
                    ops::restrict::edit(it, agent, ops::restrict::Among::All, entries, *max_tier)
                })
            }
            Request::EditGroup { name, add, remove } => self.change(shown, || {
                ops::edit_group::plan(&self.context, Actor::Agent, name, add, remove)
            }),
            Request::Accept(request) => {
                let change =
                    self.run(shown, &request.names, |it| ops::accept::edit(it, request))?;
                return Ok((Answer::of(&change, &self.context), change.plan.into_writes()));
            }
            Request::Onboard { server, evidence, choices } => {
                // Suggested commands probe the server, since they cannot repeat this call's list.
                let commands = Commands {
                    flags: self.context.verb("onboard"),
                    servers: vec![server.clone()],
                    is_for_all: false,
                };
                let request = servers::Request {
                    verb: Verb::Onboard,
                    evidence,
                    choices: choices.clone(),
                    consent: Consent::Plain,
                    commands,
                };
                let change = self.change(shown, || {
                    servers::plan(&self.context, Actor::Agent, Mode::Write, &request)
                })?;
                let report = Onboarded { change, choices, table: Table::Whole };
                return Ok((Answer::of(&report, &self.context), report.change.plan.into_writes()));
            }
        }?;
        Ok((Answer::of(&change, &self.context), change.plan.into_writes()))
    }

    fn run<T: Join + Sync>(
        &self,
        shown: Option<&Writes>,
        names: &[String],
        edit: impl Fn(&Fleet) -> Result<Edit<'_, T>, Failure>,
    ) -> Result<Change<T>, Failure> {
        self.change(shown, || ops::plan(&self.context, Actor::Agent, names.into(), &edit))
    }

    fn change<T>(
        &self,
        shown: Option<&Writes>,
        plan: impl Fn() -> Result<Plan<T>, Failure>,
    ) -> Result<Change<T>, Failure> {
        let mode = if shown.is_some() { Mode::Write } else { Mode::Preview };
        change::run(&self.context, mode, self.progress, || {
            let plan = plan()?;
            // A blocked plan is refused anyway, and its own findings say more.
            if !plan.is_blocked() && shown.is_some_and(|shown| shown != plan.writes()) {
                let message = "the store or an agent has changed since the preview";
                return Err(Finding::new(STALE_PLAN, message).into());
            }
            Ok(plan)
        })
    }
}

impl Plans {
    /// The id is random, so that one from an earlier run of the server names no plan of this one.
    fn remember(&mut self, request: Request, writes: Writes) -> String {
        if self.0.len() == MOST_PLANS {
            self.0.pop_front();
        }
        let id = format!("{:016x}", RandomState::new().hash_one(()));
        self.0.push_back(Previewed { id: id.clone(), request, writes });
        id
    }

    fn take(&mut self, id: &str) -> Result<Previewed, Finding> {
        let at = self.0.iter().position(|previewed| previewed.id == id);
        at.and_then(|at| self.0.remove(at))
            .ok_or_else(|| Finding::new(UNKNOWN_PLAN, "no open plan has this id"))
    }
}
