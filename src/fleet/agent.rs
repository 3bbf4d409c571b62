//! One agent: where it is, what it should have, what it has, and what it had.

use std::fs::Metadata;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::place::Place;
use super::surroundings::Surroundings;
use super::{Context, EntryRules, intent};
use crate::frontmatter::{self, Header, Mention};
use crate::hosts::{Found, Host, Plugin, Scope};
use crate::machine::read::{self, Fingerprint, Limit, ReadError};
use crate::model::{AgentId, Code, Finding, ToolSet, Tools, codes};
use crate::store::assignments::Assignment;
use crate::store::baseline::{Baseline, Origin};
use crate::store::local::Applied;

pub struct Agent {
    pub id: AgentId,
    /// `None` when a name or a plugin led to no file.
    pub path: Option<PathBuf>,
    pub host: &'static dyn Host,
    pub scope: Scope,
    pub plugin: Option<Arc<Plugin>>,
    pub origin: Option<Origin>,
    /// Where its assignment stands among the store's.
    pub record: Option<usize>,
    pub assignment: Option<Assignment>,
    /// Its intent in the store's spelling, without `keep`.
    pub leaves: Option<ToolSet>,
    /// As its file should spell it. `None` when it is unassigned or its intent has errors.
    pub intent: Option<Tools>,
    /// What is wrong with its record or with the groups that it uses.
    pub intent_findings: Vec<Finding>,
    pub file: FileState,
    /// An error when the one under its id is broken, or another agent's.
    pub baseline: Result<Option<Baseline>, Finding>,
}

#[expect(clippy::large_enum_variant, reason = "nearly every file is read")]
pub enum FileState {
    Read(AgentFile),
    Missing,
    /// Unreadable, or its `tools:` entry cannot be told for sure.
    Faulty(Finding),
}

pub struct AgentFile {
    pub header: Header,
    pub mentions: Vec<Mention>,
    pub fingerprint: Fingerprint,
    pub read_only: bool,
    pub(super) identity: FileIdentity,
}

/// The file against intent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    InSync,
    OutOfSync,
    Missing,
    Unassigned,
    Invalid,
}

impl Agent {
    pub(super) fn read(
        context: &Context,
        rules: &EntryRules,
        surroundings: &Surroundings,
        place: Place,
    ) -> Self {
        let Place { id, path, host, scope, plugin, origin, record, assignment, mut findings } =
            place;
        let speller = surroundings.speller(host, plugin.as_deref());
        let intent =
            assignment.as_ref().and_then(|it| intent::resolve(rules, it, speller, &mut findings));
        let (leaves, intent) = intent.map(|intent| (intent.leaves, intent.tools)).unzip();
        for finding in findings.iter_mut().filter(|finding| finding.subject.is_none()) {
            finding.subject = Some(crate::model::Subject::Agent(id.clone()));
        }
        let file = path.as_deref().map_or(FileState::Missing, |path| FileState::read(path, host));
        let mut agent = Self {
            id,
            path,
            host,
            scope,
            plugin,
            origin,
            record,
            assignment,
            leaves,
            intent,
            intent_findings: findings,
            file,
            baseline: Ok(None),
        };
        agent.baseline = Baseline::load(&context.layout, &agent.id)
            .map_err(|finding| finding.about(&agent.id))
            .and_then(|baseline| {
                baseline.map(|baseline| agent.claim(context, baseline)).transpose()
            });
        agent
    }

    /// Accepts `baseline` as this agent's own, unless it was taken from another.
    pub fn claim(&self, context: &Context, mut baseline: Baseline) -> Result<Baseline, Finding> {
        if let (Some(theirs), Some(ours)) = (&baseline.origin, &self.origin)
            && theirs != ours
            && !self.is_at(context, theirs)
        {
            let message =
                format!("the baseline of `{}` was taken from {theirs}, not from {ours}", self.id);
            let finding = Finding::new(codes::baseline::FOREIGN, message);
            return Err(finding.about(&self.id).in_file(context.layout.baseline(&self.id)));
        }
        // In a healthy fleet the two are equal, and sharing them saves their memory.
        if let Some(intent) = self.intent.as_ref().filter(|intent| **intent == baseline.tools) {
            baseline.tools = intent.clone();
        }
        Ok(baseline)
    }

    fn is_at(&self, context: &Context, origin: &Origin) -> bool {
        let Some(filepath) = origin.filepath() else { return false };
        let other = context.machine.expand(filepath, &context.layout.dir);
        self.path.as_ref() == Some(&other)
            || self
                .readable()
                .is_some_and(|file| FileIdentity::at(&other).as_ref() == Some(&file.identity))
    }

    /// The agent as the hosts' rules of loading see it.
    pub fn found(&self) -> Option<Found> {
        Some(Found {
            path: self.path.clone()?,
            host: self.host,
            scope: self.scope,
            plugin: self.plugin.clone(),
        })
    }

    pub fn readable(&self) -> Option<&AgentFile> {
        match &self.file {
            FileState::Read(file) => Some(file),
            FileState::Missing | FileState::Faulty(_) => None,
        }
    }

    /// What the file says now.
    pub fn tools(&self) -> Option<&Tools> {
        self.readable().map(|file| file.header.tools())
    }

    pub fn own_baseline(&self) -> Option<&Baseline> {
        self.baseline.as_ref().ok()?.as_ref()
    }

    /// A baseline of this agent that holds `tools`.
    pub fn baseline_with(&self, tools: Tools) -> Baseline {
        let groups =
            |assignment: &Assignment| assignment.groups.iter().map(ToString::to_string).collect();
        Baseline {
            name: self.id.clone(),
            differs_from_intent: self.intent.as_ref().is_some_and(|intent| *intent != tools),
            tools,
            assignment: self.assignment.as_ref().map(groups),
            origin: self.origin.clone(),
        }
    }

    pub fn status(&self) -> Status {
        match (&self.assignment, &self.intent) {
            (None, _) => Status::Unassigned,
            (Some(_), None) => Status::Invalid,
            (Some(_), Some(intent)) => self.status_against(intent),
        }
    }

    pub fn status_against(&self, wanted: &Tools) -> Status {
        match &self.file {
            FileState::Read(file) if file.header.is_settled_on(wanted) => Status::InSync,
            FileState::Read(_) => Status::OutOfSync,
            FileState::Missing => Status::Missing,
            FileState::Faulty(_) => Status::Invalid,
        }
    }

    /// The record that the user gave `tools` to this very agent on this machine.
    pub fn approval(&self, tools: &Tools) -> (AgentId, Option<Fingerprint>) {
        let place = match &self.origin {
            Some(plugin @ Origin::Plugin { .. }) => plugin.to_string().into(),
            _ => self.path.clone().unwrap_or_default().into_os_string(),
        };
        (self.id.clone(), Some(Applied::fingerprint(place.as_encoded_bytes(), tools)))
    }

    pub fn is_approved(&self, applied: &Applied, tools: &Tools) -> bool {
        applied.get(&self.id) == self.approval(tools).1
    }

    /// A note that a baseline of `tools` will not satisfy `check`.
    pub fn at_odds_with(&self, tools: &Tools) -> Option<Finding> {
        self.intent.as_ref().filter(|intent| *intent != tools)?;
        let message =
            format!("the baseline of `{}` is not its intent, so `check` will report it", self.id);
        Some(self.finding(codes::baseline::DIFFERS_FROM_INTENT, message))
    }

    /// A finding about this agent, pointing at its `tools:` entry if it has one.
    pub fn finding(&self, code: &'static Code, message: impl Into<String>) -> Finding {
        let mut finding = Finding::new(code, message).about(&self.id);
        finding.path.clone_from(&self.path);
        finding.line = self.readable().and_then(|AgentFile { header, .. }| {
            Some(header.source().line_at(header.tools_span()?.start).0)
        });
        finding
    }
}

impl FileState {
    fn read(path: &Path, host: &dyn Host) -> Self {
        let (bytes, metadata) = match read::bytes_and_metadata(path, Limit::AGENT) {
            Ok(read) => read,
            Err(ReadError::Missing) => return Self::Missing,
            Err(error) => return Self::Faulty(error.finding(path)),
        };
        match Header::read(path, &bytes, host.dialect()) {
            Ok(header) => Self::Read(AgentFile {
                mentions: frontmatter::mentions(&bytes, &header),
                header,
                fingerprint: Fingerprint::of(&bytes),
                read_only: metadata.permissions().readonly(),
                identity: FileIdentity::of(path, &metadata),
            }),
            Err(finding) => Self::Faulty(finding),
        }
    }
}

/// Equal for two paths that lead to one file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum FileIdentity {
    #[cfg(unix)]
    Inode {
        device: u64,
        inode: u64,
    },
    RealPath(PathBuf),
}

impl FileIdentity {
    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|metadata| Self::of(path, &metadata))
    }

    #[cfg_attr(not(unix), expect(unused_variables))]
    fn of(path: &Path, metadata: &Metadata) -> Self {
        // Hard links are separate files to us, since replacing one leaves the other.
        #[cfg(unix)]
        if metadata.nlink() == 1 {
            return Self::Inode { device: metadata.dev(), inode: metadata.ino() };
        }
        Self::RealPath(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }
}
