//! Agents that have every tool, though no record says that they should.

use crate::fleet::{Agent, Exposure, Fleet, Mend};
use crate::model::codes::agent::EVERY_TOOL;
use crate::model::{Finding, Tier, words};

pub fn check(fleet: &Fleet, agents: &[&Agent]) -> Vec<Finding> {
    let (context, exposures) = (fleet.context(), fleet.exposures(agents));
    let names = fleet.names_of(exposures.iter().map(|it| it.agent));
    let finding = |(Exposure { agent, hosts, mend }, name): (Exposure<'_>, String)| {
        let command = |verb| context.command(verb, [&name]);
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
    exposures.into_iter().zip(names).map(finding).collect()
}
