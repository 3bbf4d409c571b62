//! Previews, remembered so that `apply` writes exactly what was shown.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};

use super::answer::Answer;
use super::{Access, Session};
use crate::change::{AgentChange, Draft, Edit, FileChange, Plan};
use crate::model::codes::serve::{STALE_PLAN, UNKNOWN_PLAN};
use crate::model::{Failure, Finding};
use crate::ops::onboard::{Choices, Listed};
use crate::ops::{self, Change, Mode, Proposal};
use crate::render::onboard::{Onboarded, Table};

const MOST_PLANS: usize = 32;

pub enum Request {
    Assign { agents: Vec<String> },
    Restore { agents: Vec<String>, from: Option<String> },
    Grant { agent: String, entries: Vec<String> },
    Revoke { agent: String, entries: Vec<String> },
    Onboard { listed: Listed, choices: Choices },
}

/// The latest previews, oldest first.
#[derive(Default)]
pub struct Plans(VecDeque<Previewed>);

struct Previewed {
    id: String,
    request: Request,
    plan: Plan,
}

impl Session {
    pub fn preview(&mut self, request: Request) -> Result<Answer, Failure> {
        let (mut answer, plan) = self.carry_out(&request, None)?;
        if self.access == Access::Write && !answer.is_error {
            answer.json["plan_id"] = self.plans.remember(request, plan).into();
        }
        Ok(answer)
    }

    pub fn apply(&mut self, id: &str) -> Result<Answer, Failure> {
        let Previewed { request, plan, .. } = self.plans.take(id)?;
        Ok(self.carry_out(&request, Some(plan.draft()))?.0)
    }

    /// Writes if there is a draft that was `shown`, and otherwise previews.
    fn carry_out(
        &self,
        request: &Request,
        shown: Option<&Draft>,
    ) -> Result<(Answer, Plan), Failure> {
        let context = &self.context;
        let change = match request {
            Request::Assign { agents } => self.run(shown, || ops::assign::propose(context, agents)),
            Request::Restore { agents, from } => {
                self.run(shown, || ops::restore::propose(context, agents, from.as_deref()))
            }
            Request::Grant { agent, entries } => {
                self.run(shown, || ops::grant::propose(context, agent, entries))
            }
            Request::Revoke { agent, entries } => {
                self.run(shown, || ops::revoke::propose(context, agent, entries))
            }
            Request::Onboard { listed, choices } => {
                let change = self.run(shown, || ops::onboard::propose(context, listed, choices))?;
                let report = Onboarded { change, listed, choices, table: Table::Whole };
                return Ok((Answer::of(&report, context), report.change.proposal.plan));
            }
        }?;
        Ok((Answer::of(&change, context), change.proposal.plan))
    }

    fn run<T>(
        &self,
        shown: Option<&Draft>,
        propose: impl Fn() -> Result<Proposal<T>, Failure>,
    ) -> Result<Change<T>, Failure> {
        let Some(shown) = shown else {
            return ops::run(&self.context, Mode::Preview, self.progress, propose);
        };
        ops::run(&self.context, Mode::Write, self.progress, || {
            let proposal = propose()?;
            // A blocked plan is refused anyway, and its own findings say more.
            if proposal.plan.cleared().is_some() {
                expect_same(shown, proposal.plan.draft())?;
                ops::ceilings::expect_kept(&self.context, shown)?;
            }
            Ok(proposal)
        })
    }
}

impl Plans {
    /// The id is random, so that one from an earlier run of the server names no plan of this one.
    fn remember(&mut self, request: Request, plan: Plan) -> String {
        if self.0.len() == MOST_PLANS {
            self.0.pop_front();
        }
        let id = format!("{:016x}", RandomState::new().hash_one(()));
        self.0.push_back(Previewed { id: id.clone(), request, plan });
        id
    }

    fn take(&mut self, id: &str) -> Result<Previewed, Finding> {
        let at = self.0.iter().position(|previewed| previewed.id == id);
        at.and_then(|at| self.0.remove(at))
            .ok_or_else(|| Finding::new(UNKNOWN_PLAN, "no open plan has this id"))
    }
}

fn expect_same(shown: &Draft, now: &Draft) -> Result<(), Finding> {
    if substance(shown) == substance(now) {
        return Ok(());
    }
    Err(Finding::new(STALE_PLAN, "the store or an agent has changed since the preview"))
}

/// All that a draft writes, and the files that it saw. The patterns name every field, so that a
/// new one cannot be overlooked.
fn substance(Draft { subject, agents, files, applied, .. }: &Draft) -> impl PartialEq {
    let agents = agents.iter().map(|AgentChange { id, path, before, after, edit }| {
        let edit = edit.as_ref().map(|Edit { seen, dialect, patch }| (seen, dialect, patch));
        (id, path, before, after, edit)
    });
    let files = files.iter().map(|FileChange { path, before, after }| (path, before, after));
    (subject, Vec::from_iter(agents), Vec::from_iter(files), applied)
}
