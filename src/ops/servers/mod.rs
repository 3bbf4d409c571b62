//! `onboard` and `reconcile`: bring the store in line with the tools that servers list.
//!
//! ```text
//! evidence -> comparison -> renames and drops -> sorting into tiers -> roster
//! ```
//!
//! Both take the same steps. They differ in what they do unasked: `onboard` sorts new tools, and
//! `reconcile` follows sure renames.

mod choices;
mod commands;
mod comparison;
mod edit;
mod evidence;
mod findings;
pub mod forget;
mod groups;
mod listing;
mod mentions;
mod pasted;
mod placement;
mod references;
mod report;
mod roster;
mod saved;

pub use choices::{Choice, Choices, Fate};
pub use commands::Commands;
pub use evidence::{EvidenceKind, ServerEvidence};
pub use groups::TierGroup;
pub use listing::Wanted;
pub use placement::{Placement, Sorting, Standing};
use references::References;
pub use report::{Candidate, Missing, ServerReport, Succession};
use report::{ChangedTool, Obstacle};

use super::Names;
use crate::change::Mode;
use crate::fleet::{Command, Context};
use crate::model::codes::onboard::BAD_CHOICE;
use crate::model::codes::roster::EMPTY;
use crate::model::{Failure, Finding, Leaf};
use crate::plan::{Actor, Join, Plan};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Onboard,
    Reconcile,
}

/// Every input of a plan. Planning starts no server and shows no prompt.
pub struct Request<'a> {
    pub verb: Verb,
    pub evidence: &'a ServerEvidence,
    pub choices: Choices,
    pub consent: Consent,
    pub commands: Commands,
}

/// How far the user agrees to proposals that their choices do not name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consent {
    /// To what the verb does anyway.
    Plain,
    /// Also to new tools in groups that nobody holds.
    Yes,
    /// Also to sure renames, since they see the whole change before it is written.
    Reviewing,
}

pub struct Reconciliation {
    pub source: EvidenceKind,
    pub servers: Vec<ServerReport>,
    /// Configured servers that were not started, since the store knows nothing of them.
    pub left_out: Vec<String>,
    /// What is wrong with the store or with the evidence.
    pub faults: Vec<Finding>,
    pub differences: Vec<Finding>,
    pub creates_store: bool,
    pub commands: Commands,
}

pub fn plan(
    context: &Context,
    actor: Actor,
    mode: Mode,
    request: &Request<'_>,
) -> Result<Plan<Reconciliation>, Failure> {
    // A comparison is never refused for a warning: there `--strict` only sets the exit status.
    let is_comparison = request.verb == Verb::Reconcile && mode == Mode::Preview;
    let context = &Context { strict: context.strict && !is_comparison, ..context.clone() };
    let has_two_stores = context.chosen().filter(|layout| layout.dir.exists()).count() == 2;
    let may_rename = request.follows_sure() || !request.choices.fates.is_empty();
    let plan = if request.verb == Verb::Reconcile || (has_two_stores && may_rename) {
        super::plan(context, actor, Names::default(), |fleet| {
            edit::of(fleet, request, has_two_stores && fleet.context().layout.project.is_some())
        })?
    } else {
        super::plan_alone(context, actor, |fleet| edit::of(fleet, request, false))?
    };
    plan.detail.expect_missing(request.choices.fates.keys())?;
    Ok(plan)
}

impl Verb {
    pub fn name(self) -> &'static str {
        match self {
            Self::Onboard => "onboard",
            Self::Reconcile => "reconcile",
        }
    }
}

impl Request<'_> {
    fn follows_sure(&self) -> bool {
        self.verb == Verb::Reconcile || self.consent == Consent::Reviewing
    }

    fn places_new(&self) -> bool {
        self.verb == Verb::Onboard || self.consent != Consent::Plain
    }
}

impl Reconciliation {
    pub fn sortings(&self) -> impl Iterator<Item = (&ServerReport, &Sorting)> {
        self.servers.iter().filter_map(|server| Some((server, server.sorting.as_ref()?)))
    }

    /// Whether `server` answered with no tools.
    pub fn is_empty(&self, server: &ServerReport) -> bool {
        self.faults.iter().any(|it| it.code == EMPTY && it.name() == Some(&server.name))
    }

    /// The command that follows a succession, if that needs the user's decision.
    pub fn command_for(
        &self,
        context: &Context,
        server: &ServerReport,
        succession: &Succession,
    ) -> Option<Command> {
        let Succession { from, to, obstacle, in_use, .. } = succession;
        let command = match self.source {
            EvidenceKind::Listed => {
                self.commands.settling(&server.name, [(from, Fate::Follow(to.clone()))])
            }
            // A paste cannot be repeated, so use `rename`. With a roster, `--live` confirms the new
            // name.
            EvidenceKind::Pasted if server.is_first => context.command("rename", [from, to]),
            EvidenceKind::Pasted => context.command("rename", [from, to]).flag("--live"),
        };
        (obstacle.is_some() && *in_use).then(|| command.write())
    }

    fn expect_missing<'a>(&self, named: impl Iterator<Item = &'a Leaf>) -> Result<(), Failure> {
        let missing: Vec<_> =
            self.servers.iter().flat_map(|it| &it.missing).map(|it| &it.leaf).collect();
        let fault = |leaf: &Leaf| {
            Finding::new(BAD_CHOICE, format!("`{leaf}` is not among the tools that are gone"))
                .with_remedy("`--follow` and `--drop` take a tool that the store knows and its server no longer lists")
                .suggesting(leaf, missing.iter().map(|it| it.as_str()))
        };
        let faults: Vec<_> = named.filter(|leaf| !missing.contains(leaf)).map(fault).collect();
        if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
    }
}

impl Join for Reconciliation {
    fn join(mut self, project: Self) -> Self {
        for server in project.servers {
            match self.servers.iter_mut().find(|it| it.name == server.name) {
                Some(same) => same.absorb(server),
                None => self.servers.push(server),
            }
        }
        let mut faults = self.faults.join(project.faults);
        let mut differences = self.differences.join(project.differences);
        Finding::sort(&mut faults);
        Finding::sort(&mut differences);
        Self { faults, differences, ..self }
    }
}
