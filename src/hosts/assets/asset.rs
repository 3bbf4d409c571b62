//! One instruction file, skill or command, and what each host makes of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Kind, Root, toml_command};
use crate::frontmatter::{Dialect, Header};
use crate::hosts::{Host, Plugin, Scope};
use crate::machine::read::{self, Limit};
use crate::model::{Finding, codes};

pub struct Asset {
    pub kind: Kind,
    pub path: PathBuf,
    pub scope: Scope,
    pub header: Option<Header>,
    /// The description of a command in TOML, which has no header.
    toml_description: Option<String>,
    /// An error if the file is of no use, a warning if only its header is in doubt.
    pub fault: Option<Finding>,
    /// One for each host that finds the file, the owner's first.
    pub readings: Vec<AssetReading>,
}

pub struct AssetReading {
    pub host: &'static dyn Host,
    pub name: String,
    pub status: Status,
    pub plugin: Option<Arc<Plugin>>,
    /// It stands in for the asset's header, if the host reads that in a way of its own.
    pub skill: Option<Skill>,
}

#[derive(Default)]
pub struct Skill {
    pub description: Option<String>,
    pub is_subagent: bool,
    /// It lies in a shared folder, and may be meant for another host.
    pub is_foreign: bool,
    /// What the header alone shows to be wrong, with lines but no file.
    pub faults: Vec<Finding>,
    /// The entries of its list that are still to be judged, each with its line.
    pub tools: Vec<(String, usize)>,
    /// The servers that it cannot do without, each with its line.
    pub servers: Vec<(String, usize)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Winner,
    /// Shadowed by the file at this path.
    Shadowed(PathBuf),
    /// Disabled by name in the host's settings.
    Disabled,
    PluginOff,
    Error,
}

impl Asset {
    pub(super) fn read(root: &Root, path: PathBuf) -> Self {
        let mut toml_description = None;
        let read = match root.kind {
            Kind::Instructions => read::open(&path).map(|_| None).map_err(|it| it.finding(&path)),
            Kind::Command if path.extension().is_some_and(|it| it == "toml") => {
                toml_command::description(&path).map(|description| {
                    toml_description = description;
                    None
                })
            }
            Kind::Skill | Kind::Command => header(&path).map(Some),
        };
        let (header, fault) = match read {
            Ok(header) => (header, None),
            Err(fault) => (None, Some(fault)),
        };
        Self {
            kind: root.kind,
            path,
            scope: root.scope,
            header,
            toml_description,
            fault,
            readings: Vec::new(),
        }
    }

    pub fn description(&self) -> Option<String> {
        match self.owners_skill() {
            Some(skill) => skill.description.clone(),
            None => self.header_description(),
        }
    }

    /// The description, as most hosts read it.
    pub fn header_description(&self) -> Option<String> {
        let in_header = || self.header.as_ref()?.field("description")?.scalar();
        let text = self.toml_description.clone().or_else(in_header);
        text.filter(|text| !text.trim().is_empty())
    }

    pub fn is_subagent(&self) -> bool {
        let context = self.header.as_ref().and_then(|header| header.field("context")?.scalar());
        context.as_deref() == Some("fork") || self.owners_skill().is_some_and(|it| it.is_subagent)
    }

    fn owners_skill(&self) -> Option<&Skill> {
        self.readings.first()?.skill.as_ref()
    }

    /// Those of [`Self::users`] that go by [`Self::header`].
    pub fn plain_users(&self) -> impl Iterator<Item = &AssetReading> {
        self.users().filter(|reading| reading.skill.is_none())
    }

    /// The readings of the hosts that use it.
    pub fn users(&self) -> impl Iterator<Item = &AssetReading> {
        self.readings.iter().filter(|reading| reading.status == Status::Winner)
    }

    pub(super) fn declared_name(&self) -> Option<String> {
        self.header.as_ref()?.name()
    }

    pub(super) fn comes_from(&self, plugin: &Plugin) -> bool {
        let mut plugins = self.readings.iter().filter_map(|reading| reading.plugin.as_ref());
        plugins.any(|it| it.root == plugin.root)
    }

    /// A host that reaches the file in two ways has one reading, the one that works.
    pub(super) fn add(&mut self, reading: AssetReading) {
        match self.readings.iter_mut().find(|it| it.host == reading.host) {
            None => self.readings.push(reading),
            Some(earlier) if earlier.status != Status::Winner => {
                if reading.status == Status::Winner {
                    *earlier = reading;
                }
            }
            Some(_) => {}
        }
    }
}

fn header(path: &Path) -> Result<Header, Finding> {
    let bytes = read::bytes(path, Limit::AGENT).map_err(|error| error.finding(path))?;
    // Every host splits `allowed-tools` as Claude Code does.
    Header::read(path, &bytes, Dialect::Words).map_err(|fault| {
        if fault.code == codes::agent::UNCLOSED_HEADER { fault } else { fault.demoted() }
    })
}
