//! Reasonix's instruction files, and what their `@path` lines import.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::config::{self, FOLDER};
use super::locations::SHARED;
use crate::frontmatter::AgentText;
use crate::hosts::Scope;
use crate::machine::Machine;
use crate::machine::read::{self, Limit};
use crate::model::codes::instruction::{
    DOCUMENT_SYMLINK_ESCAPE, IMPORT_CYCLE, IMPORT_OUTSIDE_SOURCE, IMPORT_SYMLINK_ESCAPE,
    IMPORT_UNREADABLE,
};
use crate::model::{Finding, Severity};

const STEMS: [&str; 3] = ["REASONIX", "AGENTS", "CLAUDE"];
const MOST_DEPTH: usize = 5;

/// In the order of loading. They need not exist.
pub fn files(machine: &Machine) -> Vec<(Scope, PathBuf)> {
    let home = config::home(machine);
    let mut files = Vec::from(STEMS.map(|stem| (Scope::User, home.join(format!("{stem}.md")))));
    let folders: Vec<_> = machine.up_to_repository().collect();
    for folder in folders.into_iter().rev() {
        let scope = if folder == machine.root { Scope::Workspace } else { Scope::Elsewhere };
        for suffix in ["md", "local.md"] {
            files.extend(STEMS.map(|stem| (scope, folder.join(format!("{stem}.{suffix}")))));
        }
    }
    files
}

pub fn check(machine: &Machine) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (scope, path) in files(machine) {
        let Ok(real) = path.canonicalize() else { continue };
        let is_own = path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(STEMS[0]));
        let mut walk = Walk {
            machine,
            bounds: bounds(machine, scope),
            // What Reasonix alone refuses is no fault of a file that is meant for another host.
            of_refusal: if is_own || scope == Scope::User {
                Severity::Warning
            } else {
                Severity::Info
            },
            chain: Vec::new(),
            done: HashSet::new(),
            findings: &mut findings,
        };
        if !walk.bounds.first().is_some_and(|own| config::holds(own, &real)) {
            let message = "Reasonix does not load the file, since it links out of its folder";
            let finding = Finding::new(DOCUMENT_SYMLINK_ESCAPE, message).in_file(&path).on_line(1);
            walk.findings.push(finding.with_severity(walk.of_refusal));
        } else if let Some(text) = text_of(&path) {
            walk.follow(&path, real, &text);
        }
    }
    Finding::sort(&mut findings);
    findings
}

/// The folders from which it imports. The first holds the instruction file itself.
fn bounds(machine: &Machine, scope: Scope) -> Vec<PathBuf> {
    if scope != Scope::User {
        return vec![config::project(machine).to_owned()];
    }
    let shared = [FOLDER].iter().chain(&SHARED).map(|name| machine.home.join(name));
    [config::home(machine)].into_iter().chain(shared).collect()
}

/// The imports of one instruction file.
struct Walk<'a> {
    machine: &'a Machine,
    bounds: Vec<PathBuf>,
    of_refusal: Severity,
    /// The real paths of the files that lead to the current one, and its own.
    chain: Vec<PathBuf>,
    done: HashSet<PathBuf>,
    findings: &'a mut Vec<Finding>,
}

impl Walk<'_> {
    fn follow(&mut self, path: &Path, real: PathBuf, text: &str) {
        if self.chain.len() == MOST_DEPTH || !self.done.insert(real.clone()) {
            return;
        }
        self.chain.push(real);
        let mut is_code = false;
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            is_code ^= line.starts_with("```") || line.starts_with("~~~");
            let Some(target) = target(line) else { continue };
            if let Err(fault) =
                self.import(&self.machine.expand(target, path.parent().unwrap_or(path)))
            {
                // Reasonix takes even a decorator such as `@app.get` for an import.
                let severity = if is_code { Severity::Info } else { fault.severity };
                self.findings.push(fault.with_severity(severity).in_file(path).on_line(number));
            }
        }
        self.chain.pop();
    }

    fn import(&mut self, path: &Path) -> Result<(), Finding> {
        let shown = self.machine.mention(path);
        let fault = |code, cause: &str| {
            Finding::new(code, format!("Reasonix does not import {shown}, since {cause}"))
        };
        let Some(bound) = self.bounds.iter().find(|it| path.starts_with(it)) else {
            let cause = "it lies outside the folders that this file may import from";
            return Err(fault(IMPORT_OUTSIDE_SOURCE, cause).with_severity(self.of_refusal));
        };
        let real = path.canonicalize().map_err(|_| fault(IMPORT_UNREADABLE, "it is not there"))?;
        if !config::holds(bound, &real) {
            let cause = format!("it links out of {}", self.machine.mention(bound));
            return Err(fault(IMPORT_SYMLINK_ESCAPE, &cause).with_severity(self.of_refusal));
        }
        if self.chain.contains(&real) {
            return Err(fault(IMPORT_CYCLE, "that file leads to this one"));
        }
        if !self.done.contains(&real) {
            let text = text_of(path)
                .ok_or_else(|| fault(IMPORT_UNREADABLE, "it is empty or unreadable"))?;
            self.follow(path, real, &text);
        }
        Ok(())
    }
}

/// A line of one word that looks like a path. `@name` is taken for a mention.
fn target(line: &str) -> Option<&str> {
    let word = line.strip_prefix('@')?;
    (word.contains(['.', '/', '\\']) && !word.contains([' ', '\t'])).then_some(word)
}

fn text_of(path: &Path) -> Option<String> {
    let (source, _) = AgentText::decode(path, &read::bytes(path, Limit::AGENT).ok()?);
    let text = source.text();
    (!text.trim().is_empty()).then(|| text.to_owned())
}
