//! The `capabilities` stage: what the hosts load beside agents and MCP servers.

mod environment;
mod hooks;
mod permissions;
mod plugins;
mod skills;

use super::Outcome;
use crate::fleet::{Context, Fleet};
use crate::hosts::assets::Assets;
use crate::hosts::hooks::Hooks;
use crate::model::{Finding, State};

pub struct Capabilities {
    pub assets: Assets,
    pub hooks: Hooks,
}

/// Everything, for `doctor`.
pub fn examine(context: &Context, fleet: &Fleet) -> (Outcome, Capabilities) {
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
                permissions::check(context),
                plugins::check(context, fleet),
                environment::check(context, fleet),
            ];
            (hooks, findings.concat())
        },
    );
    let installed = &fleet.snapshot.installed;
    let findings = [&installed.unread[..], &installed.findings, &of_assets, &of_settings].concat();
    // The environment is always there to look at.
    let outcome = Outcome { state: State::Available, findings, ..Outcome::default() };
    (outcome, Capabilities { assets, hooks })
}

/// Nothing here concerns a write, so its errors are only mentioned.
pub fn before_write(context: &Context, fleet: &Fleet) -> Outcome {
    let (Outcome { state, findings, .. }, _) = examine(context, fleet);
    let elsewhere = findings.into_iter().filter(Finding::is_error).collect();
    Outcome { state, findings: Vec::new(), elsewhere }
}
