//! Every byte that a plan changes.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use smol_str::SmolStr;

use super::target::Target;
use super::{Action, ApprovalChange, CloneChange, Edit, approvals, clones, policies, upstream};
use crate::doctor::Inputs;
use crate::fleet::{Agent, Fleet};
use crate::frontmatter::Patch;
use crate::machine::read::{self, Fingerprint, Limit, ReadError};
use crate::model::{AgentId, Finding, Pool, Source, Tools, codes, words};
use crate::store::baseline::Baseline;
use crate::store::deployed::{self, Outdated};
use crate::syntax::Encoding;

#[derive(Debug, Default, PartialEq)]
pub struct Writes {
    /// The commit's subject, such as "assign: eng, review".
    pub subject: String,
    /// Only the agents whose file or baseline changes.
    pub agents: Vec<AgentChange>,
    /// Whole files. Those that are the store's own are committed.
    pub files: Vec<FileChange>,
    pub approvals: Vec<ApprovalChange>,
    pub clones: Vec<CloneChange>,
    pub history: History,
    pub project: Option<super::ProjectPart>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AgentChange {
    pub id: AgentId,
    pub path: PathBuf,
    pub before: Tools,
    pub after: Tools,
    /// With none only the baseline moves, and `before` and `after` are the baseline's.
    pub splice: Option<Splice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Splice {
    /// The whole file, when it was read.
    pub seen: Fingerprint,
    pub patch: Patch,
}

/// `None` is an absent file.
#[derive(Clone, Debug, PartialEq)]
pub struct FileChange {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// Whether a change can be undone, or is itself an undo.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum History {
    #[default]
    Undoable,
    Permanent,
    /// It takes back the record of this number.
    Undoes(u64),
}

impl History {
    pub fn is_undo(self) -> bool {
        matches!(self, Self::Undoes(_))
    }
}

impl FileChange {
    /// Gives the file at `path` this content, or removes it, unless it is so already.
    pub fn of_path(path: PathBuf, after: Option<Vec<u8>>) -> Result<Option<Self>, Finding> {
        let before = Self::content(&path)?;
        Ok((before != after).then_some(Self { path, before, after }))
    }

    /// What the file at `path` holds now.
    pub fn content(path: &Path) -> Result<Option<Vec<u8>>, Finding> {
        match read::bytes(path, Limit::DOCUMENT) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(ReadError::Missing) => Ok(None),
            Err(error) => Err(error.finding(path)),
        }
    }

    /// Gives a file that was read as `source` a new text in its old encoding, unless it is the same.
    pub fn of_text(source: &Source, encoding: Encoding, text: &str) -> Option<Self> {
        (text != source.text()).then(|| Self {
            path: source.path.clone(),
            before: Some(encoding.encode(source.text())),
            after: Some(encoding.encode(text)),
        })
    }
}

impl Writes {
    /// The writes of `edit`, with notes on them and errors for files that could not be read.
    pub(super) fn of<T: Sync>(edit: &Edit<'_, T>, targets: &[Target<'_>]) -> (Self, Vec<Finding>) {
        let (fleet, mut findings) = (edit.before, Vec::new());
        let mut writes =
            Self { files: edit.files.clone(), history: edit.history, ..Self::default() };
        let texts = Pool::default();
        let of_target = |target| match (splice(target, &texts), baseline(fleet, target)) {
            (None, Ok(None)) => None,
            (spliced, baseline) => Some((target, spliced, baseline)),
        };
        let parts: Vec<_> = targets.par_iter().filter_map(of_target).collect();
        for (Target { after: agent, new, .. }, spliced, baseline) in parts {
            let baseline = baseline.unwrap_or_else(|fault| {
                findings.push(fault.about(&agent.id));
                None
            });
            let saved = new.baseline.as_ref().filter(|_| baseline.is_some());
            if saved.is_some() {
                findings.extend(replaced(fleet, agent));
            }
            writes.agents.extend(spliced.or_else(|| baseline_only(agent, saved?)));
            writes.files.extend(baseline);
        }
        writes.agents.extend(edit.reversal.baselines.iter().cloned());
        writes.approvals = approvals::changes(edit, targets);
        if !writes.approvals.is_empty() {
            findings.extend(policies::notes(edit, &writes.approvals));
            findings.extend(fleet.snapshot.approvals().fault.clone().map(Finding::demoted));
        }

        let (clones, warnings) = clones::changes(fleet, targets, &writes);
        writes.clones = clones;
        findings.extend(warnings);

        let layout = &fleet.context().layout;
        if edit.inputs == Inputs::Intent || edit.files.iter().any(|it| it.path == layout.toolsets) {
            findings.extend(writes.refresh_deployed(edit.after()));
        }
        let moved = words::some_of(writes.agents.iter().map(|agent| &agent.id), 3);
        let moved = if moved.is_empty() { "update baselines" } else { &moved };
        writes.subject = format!("{}: {}", edit.verb, edit.object.as_deref().unwrap_or(moved));
        if words::has_pattern(&writes.subject) {
            writes.subject = fleet.redactor().evident(&writes.subject).into_owned();
        }
        (writes, findings)
    }

    /// Adds VS Code's copies of the toolsets that are out of date. Nothing returned blocks a write.
    fn refresh_deployed(&mut self, fleet: &Fleet) -> Vec<Finding> {
        let (context, mut notes) = (fleet.context(), Vec::new());
        for copy in deployed::outdated(&context.machine, &context.layout, &fleet.store) {
            match copy {
                Ok(copy) if self.files.iter().any(|file| file.path == copy.path) => {}
                Ok(Outdated { path, present, wanted }) if deployed::can_replace(&path) => {
                    self.files.push(FileChange {
                        path,
                        before: Some(present),
                        after: Some(wanted),
                    });
                }
                Ok(copy) => {
                    let message = "the deployed copy is out of date, but cannot be written";
                    notes.push(
                        Finding::new(codes::deploy::NOT_REFRESHED, message).in_file(copy.path),
                    );
                }
                Err(note) => notes.push(note),
            }
        }
        notes
    }
}

fn splice(
    Target { after: agent, action, new, .. }: &Target<'_>,
    texts: &Pool<SmolStr>,
) -> Option<AgentChange> {
    let (file, tools) = (agent.file.editable()?, new.file.as_ref()?);
    let patch = match action {
        Action::Revert(patch, _) => Patch::clone(patch),
        _ if file.header.is_settled_on(tools) => return None,
        _ => file.header.patch(tools).sharing(texts),
    };
    Some(AgentChange {
        id: agent.id.clone(),
        path: agent.path.clone()?,
        before: file.header.tools().clone(),
        after: tools.clone(),
        splice: Some(Splice { seen: file.fingerprint, patch }),
    })
}

fn baseline_only(agent: &Agent, tools: &Tools) -> Option<AgentChange> {
    let (before, after) = (agent.saved().unwrap_or(tools).clone(), tools.clone());
    Some(AgentChange {
        id: agent.id.clone(),
        path: agent.path.clone()?,
        before,
        after,
        splice: None,
    })
}

fn baseline(fleet: &Fleet, target: &Target<'_>) -> Result<Option<FileChange>, Finding> {
    let Target { before, after: agent, action, new, .. } = target;
    let path = |agent: &Agent| fleet.context().layout.baseline(&agent.id);
    let is_carried = matches!(action, Action::Carry(_));
    let tools = match (action, &new.baseline) {
        (Action::Forget, _) if fleet.owns_baseline(before) => {
            return FileChange::of_path(path(before), None);
        }
        (Action::Heal, _) => {
            let Some(old) = agent.baseline.own() else { return Ok(None) };
            let new =
                Baseline { upstream: upstream::settled(fleet, target, &old.tools), ..old.clone() };
            return if new == *old {
                Ok(None)
            } else {
                FileChange::of_path(path(agent), Some(new.to_bytes()))
            };
        }
        (_, None) => return Ok(None),
        // In a flat store, `--agents-dir` can part a record from its file. The record speaks for both.
        _ if is_carried && agent.assignment.is_none() && !fleet.owns_baseline(before) => {
            return Ok(None);
        }
        (_, Some(tools)) if is_carried || agent.file.editable().is_some() => tools,
        _ => return Ok(None),
    };
    let old = agent.baseline.own();
    let groups = agent.assignment.as_ref().map(|record| &record.groups);
    let mut baseline = Baseline {
        name: agent.id.clone(),
        tools: tools.clone(),
        assignment: groups.map(|groups| groups.iter().map(ToString::to_string).collect()),
        // A baseline that only lags behind a pending intent was not saved against it.
        differs_from_intent: agent.intent().is_some_and(|intent| intent != tools)
            && (!is_carried || old.is_some_and(|old| old.differs_from_intent)),
        origin: agent.origin.clone().or_else(|| old?.origin.clone()),
        upstream: None,
    };
    // A baseline of release 0.1.0 gets its upstream with the first change, and not before.
    let is_idle = target.asked.settled.is_none() && before.tools() == Some(tools);
    if !is_idle || old != Some(&baseline) {
        baseline.upstream = upstream::settled(fleet, target, tools);
    }
    if old == Some(&baseline) {
        return Ok(None);
    }
    FileChange::of_path(path(agent), Some(baseline.to_bytes()))
}

fn replaced(fleet: &Fleet, agent: &Agent) -> Option<Finding> {
    let message = format!("{}; this replaces it", agent.baseline.fault()?.message);
    let finding = Finding::new(codes::baseline::REPLACED, message).about(&agent.id);
    Some(finding.in_file(fleet.context().layout.baseline(&agent.id)))
}
