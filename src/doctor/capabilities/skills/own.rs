//! Skills in hosts that have their own skill parser, and the servers that those skills require.

use super::references;
use crate::fleet::{Fleet, Probes};
use crate::hosts::assets::{Asset, AssetReading, Assets, Skill};
use crate::model::codes::skill::{
    MCP_DEPENDENCY_FAILED, MCP_DEPENDENCY_MISSING, MISSING_DESCRIPTION, SHADOWED,
};
use crate::model::{Finding, Severity};

pub fn check(fleet: &Fleet, asset: &Asset) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (reading, skill) in skills(asset) {
        let mut found = [skill.faults.clone(), references::of_own(fleet, reading, skill)].concat();
        if asset.plain_users().next().is_some() {
            // The header is already checked for other hosts, so only this host's extra faults stay.
            let is_described = asset.header_description().is_some();
            found.retain(|it| {
                it.code == SHADOWED || (it.code == MISSING_DESCRIPTION && is_described)
            });
        }
        if skill.is_foreign || asset.readings.len() > 1 {
            found.iter_mut().for_each(|it| it.severity = Severity::Info);
        }
        for (name, line) in &skill.servers {
            if fleet.servers().of(reading.host).all(|it| it.name != *name) {
                let title = reading.host.title();
                let message = format!(
                    "the skill requires `{name}`, and {title} has no such server switched on"
                );
                found.push(Finding::new(MCP_DEPENDENCY_MISSING, message).on_line(*line));
            }
        }
        findings.extend(found.into_iter().map(|it| it.named(&reading.name).in_file(&asset.path)));
    }
    findings
}

/// The skills that require a server which has just failed to start.
pub fn failed_dependencies(fleet: &Fleet, assets: &Assets, probes: &Probes) -> Vec<Finding> {
    let mut findings = Vec::new();
    for asset in &assets.all {
        for (reading, skill) in skills(asset) {
            for (name, line) in &skill.servers {
                let server = fleet.servers().of(reading.host).find(|it| it.name == *name);
                let mut failed = probes.iter().filter(|(_, probed)| probed.is_err());
                if server.is_some_and(|server| failed.any(|(it, _)| it.is_same_as(server))) {
                    let message = format!("the skill requires `{name}`, which did not start");
                    let finding = Finding::new(MCP_DEPENDENCY_FAILED, message).named(&reading.name);
                    findings.push(finding.in_file(&asset.path).on_line(*line));
                }
            }
        }
    }
    findings
}

fn skills(asset: &Asset) -> impl Iterator<Item = (&AssetReading, &Skill)> {
    asset.users().filter_map(|reading| Some((reading, reading.skill.as_ref()?)))
}
