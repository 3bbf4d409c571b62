//! The installation and the programs that it needs, as far as their files tell.

use std::env::consts::{ARCH, OS};
use std::path::Path;

use super::super::environment::programs::numbers;
use crate::hosts::client::on_path;
use crate::hosts::dsh::{Home, Installation, KNOWN_RELEASE, file, package, version_of};
use crate::machine::Machine;
use crate::machine::read::{self, Limit};
use crate::model::codes::dsh::{NATIVE_MODULE, RUNTIME};
use crate::model::codes::environment::{CLIENT_MISSING, CLIENT_NEWER};
use crate::model::{Finding, Severity};

const ALLOW_ROOT: &str = "ignore-workspace-root-check=true";

pub fn check(machine: &Machine, home: &Home) -> Vec<Finding> {
    if home.profiles.is_empty() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    // A harness that is not started from PATH may use another Node.js.
    if on_path(machine, "dsh").is_some() {
        findings.extend(node(machine));
    }
    findings.extend(pnpm(machine, home));
    match &home.installation {
        Some(installation) => findings.extend(of_installation(installation)),
        None => {
            let message = "no installation of DeepSeek Harness was found on PATH or linked in its \
                home, so its own bundles and plugins were not checked";
            let finding = Finding::new(CLIENT_MISSING, message).named("dsh");
            findings.push(finding.with_remedy("put `dsh` on PATH, or start it once"));
        }
    }
    for profile in &home.profiles {
        let own = Some(profile.folder.join("node_modules/node-pty")).filter(|it| it.is_dir());
        let remedy = format!("run {}", profile.command(&["rebuild", "node-pty"]));
        findings.extend(own.and_then(|it| unbuilt(&it)).map(|it| it.with_remedy(remedy).demoted()));
    }
    findings
}

pub fn is_newer(installation: &Installation) -> bool {
    installation.version.as_ref().is_some_and(|it| numbers(it) > numbers(KNOWN_RELEASE))
}

fn of_installation(installation: &Installation) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(version) = installation.version.as_ref().filter(|_| is_newer(installation)) {
        let message = format!(
            "DeepSeek Harness {version} is installed; its profiles and logs are known as of \
             {KNOWN_RELEASE}"
        );
        findings.push(Finding::new(CLIENT_NEWER, message).named("dsh"));
    }
    let user = installation.package("@deepseek-ai/dsh-subprocess-local");
    let user = user.and_then(|folder| folder.canonicalize().ok());
    match package::find(user.as_ref().unwrap_or(&installation.folder), "node-pty") {
        Some(folder) => findings.extend(unbuilt(&folder)),
        None => findings.extend(user.map(|folder| {
            let message = "the installation of DeepSeek Harness lacks `node-pty`";
            Finding::new(NATIVE_MODULE, message).named("node-pty").in_file(folder)
        })),
    }
    findings
}

fn unbuilt(node_pty: &Path) -> Option<Finding> {
    let (system, module) = match OS {
        "windows" => ("win32", "conpty.node"),
        "macos" => ("darwin", "pty.node"),
        other => (other, "pty.node"),
    };
    let processor = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    let places = [&format!("prebuilds/{system}-{processor}"), "build/Release", "build/Debug"];
    let is_built =
        |place: &&str| node_pty.join(place).join(module).metadata().is_ok_and(|it| it.len() > 0);
    if places.iter().any(is_built) {
        return None;
    }
    let message = format!("`node-pty` has no `{module}` for {system}-{processor}");
    Some(Finding::new(NATIVE_MODULE, message).named("node-pty").in_file(node_pty))
}

fn pnpm(machine: &Machine, home: &Home) -> Vec<Finding> {
    let Some(program) = on_path(machine, "pnpm") else {
        if home.profiles.iter().all(|it| it.dependencies().next().is_none()) {
            return Vec::new();
        }
        let finding = Finding::new(RUNTIME, "`pnpm` is not on PATH, so `dsh plugin` cannot run");
        return vec![
            finding.named("pnpm").with_severity(Severity::Info).with_remedy("install pnpm"),
        ];
    };
    // A profile is a workspace root, where pnpm before 10 refuses to add packages by default.
    let version = version_of(&program, "pnpm").filter(|it| numbers(it) < vec![10]);
    let Some(version) = version.filter(|_| !allows_root(&machine.home)) else { return Vec::new() };
    let refusing = home.profiles.iter().filter(|profile| {
        profile.folder.join("pnpm-workspace.yaml").exists() && !allows_root(&profile.folder)
    });
    let findings = refusing.map(|profile| {
        let message = format!("pnpm {version} refuses to add a plugin to `{}`", profile.name);
        let remedy = format!("update pnpm, or add the line `{ALLOW_ROOT}` to this file");
        let finding = Finding::new(RUNTIME, message).named("pnpm").with_remedy(remedy);
        finding.in_file(profile.folder.join(".npmrc"))
    });
    findings.collect()
}

fn allows_root(folder: &Path) -> bool {
    let Ok(Some(npmrc)) = file::source(&folder.join(".npmrc")) else { return false };
    npmrc.text().lines().any(|line| line.replace([' ', '\t', '\u{FEFF}'], "") == ALLOW_ROOT)
}

fn node(machine: &Machine) -> Option<Finding> {
    let Some(program) = on_path(machine, "node") else {
        let message = "`node` is not on PATH, so DeepSeek Harness cannot start";
        return Some(Finding::new(RUNTIME, message).named("node"));
    };
    let (major, minor) = node_version(&program)?;
    if major >= 24 || (major == 22 && minor >= 19) {
        return None;
    }
    let message = format!(
        "`node` is {major}.{minor}; DeepSeek Harness needs 22 from 22.19 on, or 24 and later"
    );
    Some(Finding::new(RUNTIME, message).named("node").in_file(program))
}

/// Reads the version from the C header that most installs have. A version manager's shim has none.
fn node_version(program: &Path) -> Option<(u32, u32)> {
    let program = program.canonicalize().ok().filter(|it| it.ends_with("bin/node"))?;
    let header = program.parent()?.with_file_name("include/node/node_version.h");
    let (source, _) = read::text(&header, Limit::AGENT).ok()?;
    let number = |part: &str| -> Option<u32> {
        let (_, rest) = source.text().split_once(&format!("#define NODE_{part}_VERSION "))?;
        rest.split_whitespace().next()?.parse().ok()
    };
    Some((number("MAJOR")?, number("MINOR")?))
}
