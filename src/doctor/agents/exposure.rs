//! Agents that have every tool, though no record says that they should.

use foldhash::HashSet;
use rayon::prelude::*;

use super::linted::{LintedFile, Reader};
use crate::fleet::{Agent, Exposure, Fleet, Mend};
use crate::hosts::spelling::Speller;
use crate::model::codes::agent::EVERY_TOOL;
use crate::model::{Finding, Tier, words};

/// `linted` are those of `agents` that could be read, and `findings` what was found in them.
pub fn check(
    fleet: &Fleet,
    agents: &[&Agent],
    linted: &[LintedFile<'_>],
    findings: &[Finding],
) -> Vec<Finding> {
    // Working out access is slow, and most agents are beyond doubt. A lost header is always an error.
    let faulty: HashSet<_> =
        findings.iter().filter(|it| it.is_error()).map(|it| &it.path).collect();
    let plain =
        linted.par_iter().filter(|it| !faulty.contains(&it.agent.path) && has_plain_list(it));
    let plain: HashSet<_> = plain.map(|it| &it.agent.path).collect();
    let doubtful: Vec<_> = agents.iter().copied().filter(|it| !plain.contains(&it.path)).collect();
    let (context, name_of) = (fleet.context(), fleet.namer());
    let finding = |Exposure { agent, hosts, mend }| {
        let command = |verb| context.command(verb, [name_of(agent)]);
        let remedy = match mend {
            Mend::Restrict => {
                format!("run `{}`", command("restrict").option("--max-tier", Tier::Read.name()))
            }
            Mend::Assign => format!("run `{}`", command("assign")),
            Mend::Edit(remedy) => remedy,
        };
        let hosts = words::join(hosts.iter().map(|host| host.title()));
        let message = format!("`{}` has every tool in {hosts}", agent.id);
        agent.finding(EVERY_TOOL, message).with_remedy(remedy)
    };
    fleet.exposures(&doubtful).into_iter().map(finding).collect()
}

/// Whether each host that reads the file looks for its list, and finds only names of some tools there.
fn has_plain_list(linted: &LintedFile<'_>) -> bool {
    let Some(ids) = linted.listed().filter(|ids| !ids.is_empty()) else { return false };
    linted.readers().all(|&Reader { host, .. }| {
        let speller = Speller { host, ..linted.speller };
        host.rule_maps().is_none()
            && host.dialect().keys() == linted.owner.host.dialect().keys()
            && !ids.iter().any(|id| speller.is_everything(id))
    })
}
