//! The home and the profiles of DeepSeek Harness. Nothing is started, and no `!!js` is evaluated.

mod code;
mod filters;
mod home;
mod packages;
mod plugins;
mod port;
mod programs;
mod rows;
mod scripts;
mod servers;
mod tools;

use std::collections::HashMap;
use std::path::Path;

use crate::hosts::dsh::{self, Home, Profile, Tree};
use crate::machine::Machine;
use crate::model::codes::dsh::PATCH_IGNORED;
use crate::model::codes::environment::WRONG_KIND;
use crate::model::{Finding, Severity};
use plugins::Plugins;

/// A tree of rows, and the profile in which it runs.
struct TreeContext<'a> {
    machine: &'a Machine,
    home: &'a Home,
    profile: &'a Profile,
    tree: &'a Tree<'a>,
    plugins: Plugins<'a>,
    is_preset: bool,
}

pub fn check(machine: &Machine) -> Vec<Finding> {
    let Some(home) = Home::read(machine) else {
        let folder = dsh::folder(machine);
        if folder.is_file() {
            return vec![Finding::new(WRONG_KIND, "this is a file, not a folder").in_file(folder)];
        }
        return Vec::new();
    };
    let mut findings = home.findings.clone();
    findings.extend(home::check(machine, &home));
    findings.extend(programs::check(machine, &home));

    // The home's patch and presets also apply to a profile that is yet to be made.
    let future = [Profile::empty(home.folder.join("profiles/web"))];
    let profiles = if home.profiles.is_empty() { &future[..] } else { &home.profiles };
    let trees: Vec<_> = profiles.iter().map(|it| Tree::of_profile(&home, it)).collect();
    findings.extend(of_entries(&home, profiles, &trees));
    for (profile, tree) in profiles.iter().zip(&trees) {
        let context = TreeContext::new(machine, &home, profile, tree, None);
        findings.extend(context.check_rows());
        findings.extend(
            [packages::check(&context), code::check(&context), port::check(&context)].concat(),
        );
    }

    // Presets run in `web`. Without that profile, the one with the fewest findings is reported.
    let has_web = profiles.iter().any(|it| it.name == "web");
    let runners = profiles.iter().filter(|it| it.name == "web" || !has_web);
    for preset in &home.presets {
        let tree = Tree::of_preset(preset);
        let folder = preset.root().path().with_file_name("");
        let check_in = |it| TreeContext::new(machine, &home, it, &tree, Some(&folder)).check_rows();
        findings.extend(runners.clone().map(check_in).min_by_key(Vec::len).unwrap_or_default());
        findings.extend(tree.findings);
    }
    findings
}

impl<'a> TreeContext<'a> {
    /// The relative names of a preset start in its own folder.
    fn new(
        machine: &'a Machine,
        home: &'a Home,
        profile: &'a Profile,
        tree: &'a Tree<'a>,
        preset: Option<&Path>,
    ) -> Self {
        let base = preset.unwrap_or(&profile.folder);
        let plugins = Plugins::resolve(home, profile, tree, base);
        Self { machine, home, profile, tree, plugins, is_preset: preset.is_some() }
    }

    fn check_rows(&self) -> Vec<Finding> {
        [rows::check(self), servers::check(self), filters::check(self)].concat()
    }
}

/// Reports the patch entries that could not be applied. Patches of a bundle or of the home serve
/// several profiles, so an entry may be meant for a row that only some of them have.
fn of_entries(home: &Home, profiles: &[Profile], trees: &[Tree]) -> Vec<Finding> {
    let shared = home.patch.as_ref().map(|it| it.root().path());
    let mut ignoring = HashMap::new();
    let mut findings = Vec::new();
    for (profile, tree) in profiles.iter().zip(trees) {
        let own = profile.patch.as_ref().map(|it| it.root().path());
        for finding in &tree.findings {
            let path = finding.path.as_deref();
            if finding.code != PATCH_IGNORED || path == own {
                findings.push(finding.clone());
            } else if path == shared {
                let count = ignoring.entry((finding.line, &finding.message)).or_insert(0);
                *count += 1;
                if *count == trees.len() {
                    findings.push(finding.clone());
                }
            } else {
                findings.push(finding.clone().with_severity(Severity::Info));
            }
        }
    }
    findings
}
