//! `doctor session`: what logs show, each read to its end.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::doctor::sessions::{LogBatch, LogEvidence};
use crate::fleet::{Context, Fleet};
use crate::hosts;
use crate::hosts::logs::with_subagents;
use crate::machine::Machine;
use crate::model::{Finding, State, codes, words};
use crate::sessions::{Digest, Extent};

pub enum WhichLogs {
    Newest,
    /// A path, a session's id, or the start of one.
    Named(PathBuf),
    All,
}

pub struct Sessions {
    pub state: State,
    pub logs: Vec<Digest>,
    /// In their stable order.
    pub findings: Vec<Finding>,
}

pub fn run(context: &Context, choice: &WhichLogs) -> Sessions {
    let machine = &context.machine;
    let asked = match choice {
        WhichLogs::Named(name) => match named(machine, name) {
            Ok(paths) => paths,
            Err(finding) => {
                return Sessions {
                    state: State::Unavailable,
                    logs: Vec::new(),
                    findings: vec![finding],
                };
            }
        },
        WhichLogs::Newest | WhichLogs::All => Vec::new(),
    };
    let paths: Vec<PathBuf> = match choice {
        WhichLogs::Named(_) => asked.iter().cloned().flat_map(with_subagents).collect(),
        WhichLogs::Newest => newest(machine).into_iter().flat_map(with_subagents).collect(),
        WhichLogs::All => hosts::logs::find(machine).into_iter().map(|log| log.path).collect(),
    };
    let fleet = Fleet::load(context);
    let reading = LogBatch::of(&fleet, paths.iter().map(|path| (&**path, Extent::Whole)).collect());
    let state = reading.state();
    let evidence = LogEvidence::of(context, &fleet, reading.digests);
    let mut findings = evidence.findings(context);
    findings.extend(reading.failures.into_iter().map(|failure| {
        let was_asked = failure.path.as_ref().is_some_and(|path| asked.contains(path));
        if was_asked { failure } else { failure.demoted() }
    }));
    Finding::sort(&mut findings);
    Sessions { state, logs: evidence.into_digests(), findings }
}

/// The main log of the session that was last written to.
fn newest(machine: &Machine) -> Option<PathBuf> {
    // Asking for several makes the search look into more folders.
    let path = hosts::logs::newest(machine, 32).into_iter().next()?.path;
    Some(hosts::logs::main_of(&path).unwrap_or(path))
}

/// VS Code may keep two logs of one session.
fn named(machine: &Machine, name: &Path) -> Result<Vec<PathBuf>, Finding> {
    let path = machine.absolute(name);
    if path.symlink_metadata().is_ok() || name.components().count() > 1 {
        return Ok(vec![path]);
    }
    let (name, mut logs) = (name.to_string_lossy(), hosts::logs::find(machine));
    let is_exact = logs.iter().any(|log| log.id == name);
    logs.retain(|log| if is_exact { log.id == name } else { log.id.starts_with(&*name) });
    let ids: BTreeSet<&str> = logs.iter().map(|log| &*log.id).collect();
    match ids.len() {
        0 => {
            let message = format!("`{name}` is neither a file nor the id of a session");
            Err(Finding::new(codes::session::NOT_FOUND, message))
        }
        1 => Ok(logs.into_iter().map(|log| log.path).collect()),
        _ => {
            let message = format!("`{name}` could be any of {}", words::some_of(ids, 8));
            Err(Finding::new(codes::evidence::AMBIGUOUS_LOG, message))
        }
    }
}
