//! Runs the stages on what a write touches, and says which of their findings block it.

use super::grants::Grant;
use super::write::{Inputs, Write, WriteTarget};
use super::{Checkup, StageOutcome, agents, capabilities, catalog, intent, mcp, sessions, store};
use crate::fleet::{Agent, Context, Fleet};
use crate::model::{Finding, Stage, State};

/// What the stages said about a write.
pub struct Verdict {
    pub stages: Vec<(Stage, State)>,
    pub findings: Vec<Finding>,
    /// Those of `findings` for which the write is refused.
    pub blockers: Vec<Finding>,
    /// Faults that the stages came across, and that do not concern the write.
    pub elsewhere: Vec<Finding>,
}

impl Verdict {
    /// Merges in the verdict on the same write in the other store.
    pub fn with(self, other: Self) -> Self {
        let both = |mut own: Vec<Finding>, mut others| {
            own.append(&mut others);
            Finding::sort(&mut own);
            own
        };
        let stages = self.stages.into_iter().zip(other.stages);
        Self {
            stages: stages.map(|((stage, own), (_, other))| (stage, own.with(other))).collect(),
            findings: both(self.findings, other.findings),
            blockers: both(self.blockers, other.blockers),
            elsewhere: both(self.elsewhere, other.elsewhere),
        }
    }
}

pub fn before_write(context: &Context, write: Write<'_>) -> Verdict {
    let Write { fleet, targets, .. } = &write;
    let (((mut outcomes, mut blockers), lints), (capabilities, logs)) = rayon::join(
        || {
            rayon::join(
                || blocking(context, &write),
                || agents::before_write(context, fleet, targets),
            )
        },
        || {
            rayon::join(
                || capabilities::before_write(context, fleet),
                || sessions::before_write(context, fleet, targets),
            )
        },
    );
    if write.inputs == Inputs::Intent {
        blockers.extend(lints.iter().filter(|lint| lint.fails(context.strict)).cloned());
    }
    outcomes.extend([(Stage::Capabilities, capabilities), (Stage::Sessions, logs)]);
    let elsewhere = outcomes.iter_mut().flat_map(|(_, outcome)| outcome.elsewhere.drain(..));
    let mut elsewhere: Vec<_> = elsewhere.map(Finding::demoted).collect();
    let Checkup { stages, findings, .. } =
        Checkup::gather([write.findings, lints].concat(), outcomes);
    let is_reported = |other: &Finding| {
        findings
            .iter()
            .any(|it| (it.code, &it.path, it.line) == (other.code, &other.path, other.line))
    };
    elsewhere.retain(|finding| !is_reported(finding));
    super::checkup::dedup_settings_faults(&mut elsewhere);
    Finding::sort(&mut elsewhere);
    let stages = stages.into_iter().map(|it| (it.stage, it.state)).collect();
    Finding::sort(&mut blockers);
    Verdict { stages, findings, blockers, elsewhere }
}

/// [`Verdict::blockers`], without the checks that can only warn.
pub fn blockers(context: &Context, write: Write<'_>) -> Vec<Finding> {
    let (_, mut blockers) = blocking(context, &write);
    Finding::sort(&mut blockers);
    blockers
}

/// The faults in the store, the intent and the files of `agents`, as `check` reports them.
pub fn faults<'a>(
    context: &Context,
    fleet: &'a Fleet,
    agents: impl IntoIterator<Item = &'a Agent>,
) -> Vec<Finding> {
    let targets = WriteTarget::of_assigned(agents);
    let outcomes = vec![
        (Stage::Store, store::check(context, fleet, Inputs::Intent)),
        (Stage::Intent, intent::check_records(fleet, &targets)),
        (Stage::Agents, agents::check(context, &targets)),
    ];
    Checkup::gather(Vec::new(), outcomes).findings
}

/// The outcomes of the stages that can block a write, and the findings that do.
fn blocking(context: &Context, write: &Write<'_>) -> (Vec<(Stage, StageOutcome)>, Vec<Finding>) {
    let Write { fleet, inputs, targets, .. } = write;
    let mut outcomes = vec![
        (Stage::Store, store::check(context, fleet, *inputs)),
        (Stage::Intent, intent::check(fleet, targets)),
        (Stage::Agents, agents::check(context, targets)),
    ];
    let early = outcomes.iter().flat_map(|(_, outcome)| &outcome.findings).chain(&write.findings);
    let mut blockers: Vec<_> = early.filter(|it| it.fails(context.strict)).cloned().collect();

    let grants = Grant::all(targets);
    // `--strict` never blocks a write that only takes tools away.
    let strict = context.strict && grants.iter().any(Grant::widens);
    for (stage, mut outcome) in [
        (Stage::Mcp, mcp::before_write(context, fleet, targets, &grants)),
        (Stage::Catalog, catalog::before_write(context, &grants)),
    ] {
        if write.goes_back {
            outcome.findings = outcome.findings.into_iter().map(Finding::demoted).collect();
        } else {
            blockers.extend(outcome.findings.iter().filter(|it| it.fails(strict)).cloned());
        }
        outcomes.push((stage, outcome));
    }
    (outcomes, blockers)
}
