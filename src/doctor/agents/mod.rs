//! The `agents` stage: each file can be read and edited safely, and means to its host what it says.

mod ceiling;
mod exposure;
mod header;
mod judge;
mod keys;
mod linted;
mod names;
mod problem;
mod reach;
mod shadow;
mod unreadable;

use rayon::prelude::*;

use super::{StageOutcome, WriteTarget};
use crate::fleet::{Agent, Context, Fleet};
use crate::frontmatter::Header;
use crate::model::{Finding, Severity, codes};
use linted::LintedFile;

/// How many files make a batch, where a whole fleet at once would take much memory.
const AT_ONCE: usize = 1024;

/// The faults that prevent editing the files.
pub fn check(context: &Context, targets: &[WriteTarget<'_>]) -> StageOutcome {
    StageOutcome::over(
        targets.len(),
        targets.iter().filter_map(|it| obstacle(context, it)).collect(),
    )
}

/// Every check on every agent's file as it is.
pub fn examine(context: &Context, fleet: &Fleet) -> StageOutcome {
    let has_file = |agent: &&Agent| !agent.file.is_missing();
    let agents: Vec<_> = fleet.in_view().filter(has_file).collect();
    let files: Vec<_> = agents.par_iter().filter_map(|it| LintedFile::now(it)).collect();
    let mut findings = lint(context, fleet, &files, Severity::Info);
    findings.par_extend(files.par_iter().flat_map_iter(|it| ceiling::check(fleet, it)));
    findings.extend(agents.iter().copied().filter_map(|it| unreadable::check(fleet, it)));
    findings.extend(exposure::check(fleet, &agents, &files, &findings));
    StageOutcome::over(agents.len(), findings)
}

/// The checks on what the files that a write changes will say, as warnings.
pub fn before_write(context: &Context, fleet: &Fleet, targets: &[WriteTarget<'_>]) -> Vec<Finding> {
    // Each file is parsed as it will be, and a whole fleet of those would double the memory.
    let of_batch = |targets: &[WriteTarget<'_>]| {
        let headers: Vec<_> =
            targets.par_iter().filter_map(|it| Some((it.agent, new_header(it)?))).collect();
        let files =
            headers.par_iter().filter_map(|(agent, header)| LintedFile::with(agent, header));
        lint(context, fleet, &files.collect::<Vec<_>>(), Severity::Warning)
    };
    targets.chunks(AT_ONCE).flat_map(of_batch).map(Finding::demoted).collect()
}

/// `None` if the write leaves it as it is.
fn new_header(WriteTarget { agent, after, .. }: &WriteTarget<'_>) -> Option<Header> {
    let tools = after.as_ref()?;
    agent.readable().filter(|file| !file.header.is_settled_on(tools))?;
    agent.header_with(tools)
}

/// The findings of at least the severity `least`. Checks skip the work that gives only lesser ones.
fn lint(
    context: &Context,
    fleet: &Fleet,
    files: &[LintedFile<'_>],
    least: Severity,
) -> Vec<Finding> {
    if files.is_empty() {
        return Vec::new();
    }
    shadow::prepare(fleet, files);
    let of_file =
        |it| [header::check(it), keys::check(it), reach::check(it), shadow::check(fleet, it)];
    let mut findings = names::check(context, fleet, files, least);
    findings.par_extend(files.par_iter().flat_map_iter(of_file).flatten_iter());
    findings.retain(|finding| finding.severity <= least);
    findings
}

fn obstacle(
    context: &Context,
    WriteTarget { agent, after, .. }: &WriteTarget<'_>,
) -> Option<Finding> {
    if let (Some(file), Some(tools)) = (agent.file.editable(), after) {
        let is_stuck = file.read_only && !file.header.is_settled_on(tools);
        let message = || format!("the file of `{}` is read-only", agent.id);
        return is_stuck.then(|| agent.finding(codes::intent::READ_ONLY, message()));
    }
    Some(unreadable::with_fix(context, agent, agent.file.fault()?.clone()))
}
