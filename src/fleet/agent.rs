//! One agent: its location, intent, file and baseline.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::intent::Intent;
use super::{AgentFile, FileState, Project, Snapshot};
use crate::frontmatter::Header;
use crate::hosts::{Coverage, Found, Host, Plugin, Scope, Server, ServerName, Servers, Speller};
use crate::model::{AgentId, Code, Finding, LeafSet, ToolId, Tools, codes};
use crate::store::assignments::Assignment;
use crate::store::baseline::{Baseline, Origin};

pub struct Agent {
    pub id: AgentId,
    /// `None` when a name or a plugin led to no file.
    pub path: Option<PathBuf>,
    pub host: &'static dyn Host,
    pub scope: Scope,
    pub plugin: Option<Arc<Plugin>>,
    pub origin: Option<Origin>,
    /// The project that holds its file, or else the workspace.
    pub project: Arc<Project>,
    /// The project in which its hosts are assumed to run: its own, or the workspace if that loads
    /// it.
    pub opened_in: Arc<Project>,
    /// `--agents-dir` does not leave it out.
    pub in_view: bool,
    pub file: Arc<FileState>,
    pub baseline: BaselineState,
    pub assignment: Option<Arc<Assignment>>,
    /// `None` when it is unassigned or its record has errors.
    pub(super) intent: Option<Intent>,
    /// Errors that make it unclear which file its record refers to.
    pub identity_faults: Vec<Finding>,
    /// What is wrong with its record, or with the groups that it uses.
    pub record_findings: Vec<Finding>,
    /// Errors for intent above its `max_tier`.
    pub breaches: Vec<Finding>,
    /// The servers that it is spelled for, where those are not its project's.
    pub(super) bound_servers: Option<Vec<ServerName>>,
}

/// Names an agent in every fleet of one snapshot, whatever id or record it is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AgentKey {
    File(PathBuf),
    NoFile(AgentId),
}

/// What the store has under an agent's id.
pub enum BaselineState {
    Absent,
    Own(Arc<Baseline>),
    Broken(Box<Finding>),
    /// It was, or may have been, taken from another agent.
    Foreign(Box<Finding>),
}

/// How the file compares with the intent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    InSync,
    OutOfSync,
    Missing,
    Unassigned,
    Invalid,
}

impl BaselineState {
    pub fn own(&self) -> Option<&Baseline> {
        match self {
            Self::Own(baseline) => Some(baseline),
            Self::Absent | Self::Broken(_) | Self::Foreign(_) => None,
        }
    }

    pub fn fault(&self) -> Option<&Finding> {
        match self {
            Self::Broken(finding) | Self::Foreign(finding) => Some(finding),
            Self::Absent | Self::Own(_) => None,
        }
    }
}

impl Agent {
    pub fn key(&self) -> AgentKey {
        self.path.clone().map_or_else(|| AgentKey::NoFile(self.id.clone()), AgentKey::File)
    }

    /// The id that its file gives it, without that of a plugin.
    pub fn stem(&self) -> Option<AgentId> {
        Some(self.host.quirks().stem(self.path.as_deref()?))
    }

    /// Whether it is defined in a file of settings, which is never edited.
    pub fn is_inline(&self) -> bool {
        self.file.fault().is_some_and(|fault| fault.code == codes::agent::INLINE)
    }

    /// Accepts `baseline` as this agent's own, unless it was taken from another.
    pub fn claim(&self, snapshot: &Snapshot, baseline: Arc<Baseline>) -> BaselineState {
        match (&baseline.origin, &self.origin) {
            (Some(theirs), Some(ours)) if theirs != ours && !self.is_at(snapshot, theirs) => {
                let id = &self.id;
                let message =
                    format!("the baseline of `{id}` was taken from {theirs}, not from {ours}");
                let finding = Finding::new(codes::baseline::FOREIGN, message).about(id);
                BaselineState::Foreign(finding.in_file(snapshot.context.layout.baseline(id)).into())
            }
            _ => BaselineState::Own(baseline),
        }
    }

    fn is_at(&self, snapshot: &Snapshot, origin: &Origin) -> bool {
        let Some(filepath) = origin.filepath() else { return false };
        let other = snapshot.context.stored_path(filepath);
        let identity = snapshot.file(&other).and_then(|file| file.state.identity());
        self.path.as_ref() == Some(&other)
            || (identity.is_some() && identity == self.file.identity())
    }

    /// The agent as the hosts' rules of loading see it in the current workspace.
    pub fn found(&self) -> Option<Found> {
        Some(Found {
            path: self.path.clone()?,
            host: self.host,
            scope: self.scope,
            plugin: self.plugin.clone(),
        })
    }

    pub fn readable(&self) -> Option<&AgentFile> {
        match &*self.file {
            FileState::Read(file) => Some(file),
            FileState::Missing | FileState::Faulty(..) => None,
        }
    }

    /// What the file says now.
    pub fn tools(&self) -> Option<&Tools> {
        self.readable().map(|file| file.header.tools())
    }

    /// What the file should say.
    pub fn intent(&self) -> Option<&Tools> {
        self.intent.as_ref().map(|intent| &intent.tools)
    }

    /// Its intent in the store's spelling, without `keep`.
    pub fn leaves(&self) -> Option<&LeafSet> {
        self.intent.as_ref().map(|intent| &intent.leaves)
    }

    /// What its baseline holds.
    pub fn saved(&self) -> Option<&Tools> {
        self.baseline.own().map(|baseline| &baseline.tools)
    }

    /// Whether it has a record or a baseline.
    pub fn is_managed(&self) -> bool {
        self.assignment.is_some() || self.saved().is_some()
    }

    /// Everything that is wrong with its intent, or worth knowing about it.
    pub fn intent_findings(&self) -> impl Iterator<Item = &Finding> {
        self.identity_faults.iter().chain(&self.record_findings).chain(&self.breaches)
    }

    pub fn intent_errors(&self) -> impl Iterator<Item = &Finding> {
        self.intent_findings().filter(|finding| finding.is_error())
    }

    pub fn speller(&self) -> Speller<'_> {
        Speller {
            servers: self.bound_servers.as_deref().unwrap_or(self.project.spelled_for(self.host)),
            ..self.local_speller()
        }
    }

    /// A speller for the servers that its project has now, for checks of what is configured.
    pub fn local_speller(&self) -> Speller<'_> {
        self.project.speller(self.host, self.plugin.as_deref())
    }

    /// What its file lists, if that can be read.
    pub fn coverage(&self) -> Option<Coverage<'_>> {
        Some(Coverage::new(self.speller(), self.tools()?))
    }

    /// The ids under its host's key for denials.
    pub fn denials(&self) -> Vec<ToolId> {
        let (Some(file), Some(key)) = (self.readable(), self.host.quirks().denial_key) else {
            return Vec::new();
        };
        file.header.names_under(key).into_iter().map(|name| ToolId::from(&*name)).collect()
    }

    /// Its header as it would be with `tools` written into it.
    pub fn header_with(&self, tools: &Tools) -> Option<Header> {
        let now = &self.file.editable()?.header;
        let bytes = now.encoding().encode(&now.patch(tools).preview(now));
        Header::read(&now.source().path, &bytes, self.host.dialect()).ok()
    }

    /// The servers that its header defines.
    pub fn own_servers(&self) -> Vec<Server> {
        let Some(file) = self.readable() else { return Vec::new() };
        let servers = Servers::of_agent(self.host, &file.header).into_iter();
        servers.map(|server| server.within(self.plugin.clone())).collect()
    }

    pub fn status(&self) -> Status {
        match (&self.assignment, self.intent()) {
            (None, _) => Status::Unassigned,
            (Some(_), None) => Status::Invalid,
            (Some(_), Some(intent)) => self.status_against(intent),
        }
    }

    pub fn status_against(&self, wanted: &Tools) -> Status {
        match &*self.file {
            FileState::Read(file) if file.header.is_settled_on(wanted) => Status::InSync,
            FileState::Read(_) => Status::OutOfSync,
            FileState::Missing => Status::Missing,
            FileState::Faulty(..) => Status::Invalid,
        }
    }

    /// A note that a baseline of `tools` will not satisfy `check`.
    pub fn baseline_mismatch(&self, tools: &Tools) -> Option<Finding> {
        if self.intent()? == tools {
            return None;
        }
        let message =
            format!("the baseline of `{}` is not its intent, so `check` will report it", self.id);
        Some(self.finding(codes::baseline::DIFFERS_FROM_INTENT, message))
    }

    /// A finding about this agent, pointing at its `tools:` entry if it has one.
    pub fn finding(&self, code: &'static Code, message: impl Into<String>) -> Finding {
        let mut finding = Finding::new(code, message).about(&self.id);
        finding.path.clone_from(&self.path);
        finding.line = self.file.editable().and_then(|AgentFile { header, .. }| {
            Some(header.source().line_at(header.tools_span()?.start).0)
        });
        finding
    }
}
