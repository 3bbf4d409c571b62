//! Skills, commands and instruction files: each can be read, is the one in use, and names real tools.

mod own;
mod references;

pub use own::failed_dependencies;

use crate::fleet::{Context, Fleet};
use crate::hosts::assets::{Asset, AssetReading, Assets, Kind, Status};
use crate::model::codes::{command, skill};
use crate::model::words::join;
use crate::model::{Code, Finding};

pub fn check(context: &Context, fleet: &Fleet, assets: &Assets) -> Vec<Finding> {
    let mut findings = assets.findings.clone();
    for asset in &assets.all {
        findings.extend(unreadable(asset));
        findings.extend(unused(context, asset));
        findings.extend(undescribed(asset));
        findings.extend(references::check(fleet, asset));
        findings.extend(own::check(fleet, asset));
    }
    Finding::sort(&mut findings);
    findings
}

fn unreadable(asset: &Asset) -> Option<Finding> {
    let fault = asset.fault.as_ref()?;
    let reading = asset
        .readings
        .iter()
        .find(|it| it.skill.is_none() && matches!(it.status, Status::Winner | Status::Error))?;
    let code = match asset.kind {
        Kind::Instructions => return Some(fault.clone().demoted()),
        Kind::Skill => skill::READ_FAILED,
        Kind::Command => command::READ_FAILED,
    };
    let finding = about(asset, reading, code, fault.message.clone());
    Some(Finding { line: fault.line, severity: fault.severity, ..finding })
}

/// One finding for each reason, with the hosts that have it.
fn unused(context: &Context, asset: &Asset) -> Vec<Finding> {
    let finding = |reading: &AssetReading| {
        let alike = || asset.readings.iter().filter(|it| it.status == reading.status);
        let first = alike().next()?;
        let (name, hosts) = (&first.name, join(alike().map(|it| it.host.title())));
        let (code, message) = match &reading.status {
            Status::Shadowed(winner) => {
                let winner = context.machine.mention(winner);
                let is_skill = asset.kind == Kind::Skill;
                let code = if is_skill { skill::SHADOWED } else { command::SHADOWED };
                (code, format!("in {hosts}, `{name}` is {winner} and not this file"))
            }
            Status::Disabled => {
                (skill::DISABLED, format!("the settings of {hosts} switch `{name}` off"))
            }
            Status::Winner | Status::PluginOff | Status::Error => return None,
        };
        Some(about(asset, first, code, message))
    };
    asset.readings.iter().filter_map(finding).collect()
}

fn undescribed(asset: &Asset) -> Option<Finding> {
    let header = asset.header.as_ref().filter(|_| asset.kind == Kind::Skill)?;
    let user = asset.plain_users().next()?;
    header.field("description").is_none_or(|field| field.is_blank()).then(|| {
        let message = format!("the skill `{}` has no description", user.name);
        about(asset, user, skill::MISSING_DESCRIPTION, message).on_line(1)
    })
}

fn about(asset: &Asset, reading: &AssetReading, code: &'static Code, message: String) -> Finding {
    Finding::new(code, message).named(&reading.name).in_file(&asset.path)
}
