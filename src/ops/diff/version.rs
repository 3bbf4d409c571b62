//! One version of a project, as its hosts would see it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::inputs::{Inputs, is_config, plugin_folder};
use crate::fleet::{Agent, Context, Fleet, Snapshot};
use crate::hosts::access::Role;
use crate::hosts::{self, folder};
use crate::machine::{Machine, real, slashed};
use crate::model::Finding;
use crate::model::codes::file::UNREADABLE;
use crate::store::git::Files;
use crate::store::{Layout, Store};

pub struct Version<'a> {
    /// It has no store, so that no roster in a change can hide what that change grants.
    pub fleet: Fleet,
    /// The project's, for its tiers.
    pub store: Store,
    /// The files of the hosts, apart from agents.
    pub configs: BTreeMap<&'a str, &'a [u8]>,
    pub unread: &'a [Finding],
    files: &'a Files,
    inputs: &'a Inputs,
    top: &'a Path,
    /// Holds a copy of the configs, which the hosts' rules read from disk.
    _scratch: TempDir,
}

impl<'a> Version<'a> {
    pub fn of(files: &'a Files, inputs: &'a Inputs, top: &'a Path) -> Result<Self, Finding> {
        let failed = |error| {
            let message =
                format!("cannot keep a temporary copy of the project's settings: {error}");
            Finding::new(UNREADABLE, message)
                .with_remedy("set TMPDIR to a folder that you can write to")
        };
        let scratch = TempDir::new().map_err(failed)?;
        let base = real(scratch.path());
        let root = base.join("project");
        fs::create_dir_all(root.join(".git")).map_err(failed)?;
        let (mut agents, mut configs) = (BTreeMap::new(), BTreeMap::new());
        let plugins: Vec<_> = files.bytes.keys().filter_map(|it| plugin_folder(it)).collect();
        for (name, bytes) in &files.bytes {
            let path = root.join(name);
            if inputs.is_agent(name) {
                agents.insert(path.clone(), &bytes[..]);
                // A plugin's agents are found by listing its folders.
                if !plugins.iter().any(|folder| name.starts_with(folder)) {
                    continue;
                }
            }
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&path, bytes))
                .map_err(failed)?;
            configs.extend(is_config(name).then_some((&**name, &bytes[..])));
        }
        let machine =
            Machine { home: base.join("home"), cwd: root.clone(), ..Machine::default() }.at(&root);
        let layout = Layout::of_project(&machine, &root);
        let store = Store::load(&layout);
        let fleet = Fleet::of(Snapshot::of_files(&Context::new(machine, layout), &agents));
        Ok(Self {
            fleet,
            store,
            configs,
            unread: &files.unread,
            files,
            inputs,
            top,
            _scratch: scratch,
        })
    }

    /// A file that no host finds counts if a store lists it, or if its name says that it is an agent
    /// and no link leads to it.
    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.fleet.agents.iter().filter(|agent| {
            let (name, is_found) =
                (self.name_of(agent), hosts::ALL.iter().any(|&it| agent.place(it).is_some()));
            is_found
                || self.inputs.is_listed(&name)
                || (folder::is_suffixed(Path::new(&name)) && !self.files.linked.contains(&name))
        })
    }

    /// Tells agents from plain notes, since some hosts load every Markdown file in the folder.
    pub fn is_meant_as_agent(&self, agent: &Agent) -> bool {
        agent.path.as_deref().is_some_and(folder::is_suffixed)
            || agent.file.editable().is_none_or(|it| it.header.exists())
    }

    /// The path of its file from the top, with `/`.
    pub fn name_of(&self, agent: &Agent) -> String {
        let inside = agent.path.as_deref().and_then(|path| path.strip_prefix(self.root()).ok());
        slashed(inside.unwrap_or(Path::new("")))
    }

    /// All that its access depends on besides the configs: its place, its header and its rivals.
    pub fn access_inputs<'s>(&'s self, agent: &'s Agent) -> impl PartialEq + use<'a, 's> {
        let contests = hosts::ALL.iter().flat_map(|&host| Role::ALL.map(|role| (host, role)));
        let rivals =
            contests.map(|(host, role)| self.fleet.rival(agent, host, role).map(|it| it.is_sure));
        let text = agent.file.text().map(|it| (it.source.text(), it.encoding));
        (self.name_of(agent), text, rivals.collect::<Vec<_>>())
    }

    /// Where a file of this version is in the checkout.
    pub fn real(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.root())
            .map_or_else(|_| path.to_owned(), |inside| self.top.join(inside))
    }

    fn root(&self) -> &Path {
        &self.fleet.context().machine.root
    }
}
