//! The `capabilities` stage: what the hosts load beside agents and MCP servers.

mod dsh;
mod environment;
mod hooks;
mod plugins;
mod skills;

pub use skills::failed_dependencies;

use super::StageOutcome;
use crate::fleet::{Context, Fleet};
use crate::hosts;
use crate::hosts::assets::Assets;
use crate::hosts::hooks::Hooks;
use crate::model::{Finding, State};

pub struct Capabilities {
    pub assets: Assets,
    pub hooks: Hooks,
}

/// Everything, for `doctor`.
pub fn examine(context: &Context, fleet: &Fleet) -> (StageOutcome, Capabilities) {
    let (machine, plugins) = (&context.machine, fleet.plugins());
    let ((assets, of_assets), (hooks, of_settings)) = rayon::join(
        || {
            let assets = Assets::load(machine, plugins);
            let findings = skills::check(context, fleet, &assets);
            (assets, findings)
        },
        || {
            let hooks = Hooks::load(machine, plugins);
            let findings = [
                hooks::check(context, &hooks),
                hosts::ALL.iter().flat_map(|host| host.check_settings(machine)).collect(),
                plugins::check(fleet),
                environment::check(context, fleet),
                dsh::check(machine),
            ];
            (hooks, findings.concat())
        },
    );
    let installed = &fleet.snapshot.installed;
    let findings = [&installed.unread[..], &installed.findings, &of_assets, &of_settings].concat();
    // The environment can always be checked, so this stage is never unavailable.
    let outcome = StageOutcome { state: State::Available, findings, ..StageOutcome::default() };
    (outcome, Capabilities { assets, hooks })
}

/// Nothing here concerns a write, so its errors are only mentioned.
pub fn before_write(context: &Context, fleet: &Fleet) -> StageOutcome {
    let (StageOutcome { state, findings, .. }, _) = examine(context, fleet);
    let elsewhere = findings.into_iter().filter(Finding::is_error).collect();
    StageOutcome { state, findings: Vec::new(), elsewhere }
}
