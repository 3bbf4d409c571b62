//! The disk, read once: the store, the hosts' plugins and servers, and every agent's file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet, HashSetExt};
use rayon::prelude::*;

use super::file_list::{FileList, Via};
use super::{CloneState, Context, FileState, Project};
use crate::hosts::folder::{self, Depth};
use crate::hosts::{self, Found, Host, Installed, KnownFolders, Scope};
use crate::model::{AgentId, Finding, Memo, Tools, codes};
use crate::store::Store;
use crate::store::assignments::Target;
use crate::store::baseline::Baselines;
use crate::store::local::{self, Approvals};

pub struct Snapshot {
    pub context: Context,
    pub store: Arc<Store>,
    pub installed: Arc<Installed>,
    pub baselines: Baselines,
    pub workspace: Arc<Project>,
    /// Every file that an agent may turn out to have, each path once.
    pub(super) files: Vec<SeenFile>,
    /// Listed folders that this machine lacks.
    pub absent_folders: Vec<Finding>,
    /// What could not be read, so that agents or changes may have been missed.
    pub unchecked: Vec<Finding>,
    by_path: HashMap<PathBuf, usize>,
    /// Read on first use, like the rosters: a fleet that is in sync needs neither.
    approvals: OnceLock<Approvals>,
    pub(super) clones: OnceLock<Vec<CloneState>>,
    /// The first list in the history, for each plugin agent whose baseline has no `upstream`.
    pub(super) first_lists: OnceLock<HashMap<AgentId, Tools>>,
    /// Whether another checkout is of the workspace's project.
    pub(super) related_checkouts: Memo<PathBuf, bool>,
}

pub(super) struct SeenFile {
    pub found: Found,
    pub via: Via,
    pub state: Arc<FileState>,
    pub project: Option<Arc<Project>>,
    pub in_view: bool,
    /// It is another store's agent.
    pub is_foreign: bool,
    /// Another agent of its plugin has the same file name.
    pub has_duplicate_name: bool,
}

impl Snapshot {
    /// `named` are files to take in even where no search leads to them.
    pub fn read(context: &Context, named: Vec<PathBuf>) -> Self {
        Self::read_after(context, named, None)
    }

    /// Takes from `earlier`, which is of another store, whatever that has read already.
    pub(super) fn read_after(
        context: &Context,
        named: Vec<PathBuf>,
        earlier: Option<&Self>,
    ) -> Self {
        let Context { machine, layout, .. } = context;
        let ((mut store, baselines), (installed, workspace)) = rayon::join(
            || rayon::join(|| Store::load(layout), || Baselines::load(layout)),
            || {
                if let Some(earlier) = earlier {
                    return (Arc::clone(&earlier.installed), Arc::clone(&earlier.workspace));
                }
                let workspace = Project::load(machine.clone());
                (Arc::new(hosts::survey(machine, &workspace.setups)), Arc::new(workspace))
            },
        );
        if let Some(personal) =
            context.chosen().find(|it| it.project.is_none() && layout.project.is_some())
        {
            let [_, rosters] = personal.folders();
            store.rosters.fall_back_on(rosters);
        }
        let mut snapshot = Self::without_files(context, store, baselines, installed, workspace);
        snapshot.unchecked.extend(local::interrupted(layout));
        let found = snapshot.search(&named);
        let chosen = snapshot.chosen_hosts();
        let host_of = |it: &Found| chosen.get(&it.path).copied().unwrap_or(it.host);
        snapshot.files = snapshot
            .read_files(found, earlier, |it| FileState::read(&it.path, host_of(it).dialect()));
        if let Some(dir) = &context.agents_dir {
            snapshot.narrow_view(dir, &named);
        }
        snapshot.mark_foreign(earlier);
        snapshot
    }

    /// With no store, and with `agents` besides the files that hosts find in the workspace.
    pub fn of_files(context: &Context, agents: &BTreeMap<PathBuf, &[u8]>) -> Self {
        let (workspace, known) =
            (Project::load(context.machine.clone()), KnownFolders::of(&context.machine));
        let (store, baselines) = Default::default();
        let installed = Arc::new(hosts::survey(&context.machine, &workspace.setups));
        let on_disk: HashMap<&Path, &Found> =
            installed.agents.iter().map(|found| (&*found.path, found)).collect();
        let find = |path: &PathBuf| {
            on_disk.get(&**path).map_or_else(|| known.at(path.clone()), |&it| it.clone())
        };
        let mut found: Vec<_> =
            agents.par_iter().map(|(path, _)| (find(path), Via::Search)).collect();
        let others = installed.agents.iter().filter(|it| !agents.contains_key(&it.path));
        let others = others.filter(|it| it.path.starts_with(&context.machine.root));
        found.extend(others.map(|it| (it.clone(), Via::Search)));
        let mut snapshot =
            Self::without_files(context, store, baselines, installed, workspace.into());
        let parse = |it: &Found| match agents.get(&it.path) {
            Some(bytes) => FileState::parse(&it.path, bytes, it.host.dialect(), None),
            None => FileState::read(&it.path, it.host.dialect()),
        };
        snapshot.by_path = found.iter().map(|(it, _)| it.path.clone()).zip(0..).collect();
        snapshot.files = snapshot.read_files(found, None, parse);
        snapshot
    }

    fn without_files(
        context: &Context,
        store: Store,
        baselines: Baselines,
        installed: Arc<Installed>,
        workspace: Arc<Project>,
    ) -> Self {
        Self {
            context: context.clone(),
            store: Arc::new(store),
            unchecked: installed.unread.iter().chain(&baselines.fault).cloned().collect(),
            installed,
            baselines,
            workspace,
            files: Vec::new(),
            absent_folders: Vec::new(),
            by_path: HashMap::default(),
            approvals: OnceLock::new(),
            clones: OnceLock::new(),
            first_lists: OnceLock::new(),
            related_checkouts: Memo::default(),
        }
    }

    pub fn approvals(&self) -> &Approvals {
        self.approvals.get_or_init(|| Approvals::load(&self.context.layout))
    }

    pub(super) fn file(&self, path: &Path) -> Option<&SeenFile> {
        self.by_path.get(path).map(|&at| &self.files[at])
    }

    /// The hosts that records name for their files, where those read another entry than `tools:`.
    fn chosen_hosts(&self) -> HashMap<PathBuf, &'static dyn Host> {
        let chosen = self.store.assignments.agents.iter().filter_map(|record| {
            let host =
                hosts::by_name(record.host.as_ref()?).filter(|it| it.dialect().keys().len() > 1)?;
            let Target::File(text) = &record.target else { return None };
            Some((self.context.stored_path(text), host))
        });
        chosen.collect()
    }

    /// Lists the files to read, and notes the place of each in `by_path`.
    fn search(&mut self, named: &[PathBuf]) -> Vec<(Found, Via)> {
        let mut folders = Vec::new();
        for listed in &self.store.assignments.discover_dirs {
            let dir = self.context.stored_path(listed);
            if matches!(dir.try_exists(), Ok(false)) {
                let message = format!("there is no folder `{listed}` on this machine");
                let finding = Finding::new(codes::usage::FOLDER, message);
                self.absent_folders.push(finding.at(&self.store.assignments.source, &listed.span));
            } else {
                folders.push((dir, Via::Search));
            }
        }
        let Context { machine, agents_dir, extra_dirs, .. } = &self.context;
        folders.extend(extra_dirs.iter().map(|dir| (dir.clone(), Via::ExtraDir)));

        let (known, installed) = (KnownFolders::of(machine), &self.installed.agents);
        let mut list = FileList::with_capacity(installed.len());
        if let Some(dir) = agents_dir {
            let of_hosts: HashMap<_, _> = installed.iter().map(|it| (&it.path, it)).collect();
            for path in folder::scan(dir, Depth::TopLevel, &mut self.unchecked) {
                match of_hosts.get(&path) {
                    Some(found) => list.add_found(found, Via::AgentsDir),
                    None => list.add_path(path, Via::AgentsDir, &known),
                }
            }
        }
        installed.iter().for_each(|found| list.add_found(found, Via::Search));
        for (dir, via) in folders {
            let paths = folder::scan(&dir, Depth::Recursive, &mut self.unchecked);
            paths.into_iter().for_each(|path| list.add_path(path, via, &known));
        }
        let (saved, of_records) = self.stored_paths(&list);
        let named = named.iter().cloned().chain(saved);
        named.for_each(|path| list.add_path(path, Via::Name, &known));
        of_records.into_iter().for_each(|path| list.add_path(path, Via::Record, &known));
        self.by_path = list.by_path;
        list.files
    }

    /// The paths that the store names and `list` lacks: those of baselines that were saved without
    /// a record, and those of records and their baselines.
    fn stored_paths(&self, list: &FileList) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let (mut saved, mut of_records) = (Vec::new(), Vec::new());
        // Only its records lead a project's store to a file, since only they are confined.
        for baseline in self.baselines.iter().filter(|_| self.context.layout.project.is_none()) {
            let texts = if baseline.assignment.is_none() { &mut saved } else { &mut of_records };
            texts.extend(baseline.origin.as_ref().and_then(|origin| origin.filepath()));
        }
        for record in &self.store.assignments.agents {
            if let Target::File(text) = &record.target {
                of_records.push(text);
            }
        }
        // A baseline nearly always names its file as its record does.
        let mut seen = HashSet::with_capacity(of_records.len());
        of_records.retain(|text| seen.insert(*text));
        let [mut saved, of_records] = [saved, of_records].map(|texts| {
            let paths = texts.into_par_iter().map(|text| self.context.stored_path(text));
            paths.filter(|path| !list.by_path.contains_key(path)).collect::<Vec<_>>()
        });
        saved.sort();
        (saved, of_records)
    }

    fn read_files(
        &self,
        found: Vec<(Found, Via)>,
        earlier: Option<&Self>,
        state_of: impl Fn(&Found) -> FileState + Sync,
    ) -> Vec<SeenFile> {
        let seen_earlier = |found: &Found| earlier?.file(&found.path);
        let (machine, known) = (&self.context.machine, KnownFolders::of(&self.context.machine));
        let root_of = |found: &Found| {
            let root =
                known.project_of(machine, found).filter(|_| seen_earlier(found).is_none())?;
            // A setting of this workspace may name a folder that lies deeper.
            let is_inside = found.scope == Scope::Workspace && root.starts_with(&machine.root);
            Some(if is_inside { &machine.root } else { root }.to_owned())
        };
        let roots: Vec<Option<PathBuf>> = found.par_iter().map(|(it, _)| root_of(it)).collect();
        let load = |root: &PathBuf| {
            if *root == machine.root {
                return Arc::clone(&self.workspace);
            }
            Arc::new(Project::load(machine.at(root)))
        };
        let distinct: HashSet<&PathBuf> = roots.iter().flatten().collect();
        let projects: HashMap<_, _> = distinct.into_par_iter().map(|it| (it, load(it))).collect();

        let in_plugin = |found: &Found| Some((found.plugin.as_ref()?.root.clone(), found.stem()));
        let mut seen = HashSet::default();
        let names = self.installed.agents.iter().filter_map(in_plugin);
        let duplicates: HashSet<_> = names.filter(|name| !seen.insert(name.clone())).collect();

        let read = |((found, via), root): ((Found, Via), &Option<PathBuf>)| SeenFile {
            state: match seen_earlier(&found) {
                Some(file) => Arc::clone(&file.state),
                None => Arc::new(match self.installed.inline.get(&found.path) {
                    Some(note) => FileState::inline(note),
                    None => state_of(&found),
                }),
            },
            project: match seen_earlier(&found) {
                Some(file) => file.project.clone(),
                None => root.as_ref().map(|root| Arc::clone(&projects[root])),
            },
            in_view: true,
            is_foreign: false,
            has_duplicate_name: !duplicates.is_empty()
                && in_plugin(&found).is_some_and(|it| duplicates.contains(&it)),
            found,
            via,
        };
        found.into_par_iter().zip(&roots).map(read).collect()
    }

    /// Leaves in view the files that are in `dir` by any path, and those that were named.
    fn narrow_view(&mut self, dir: &Path, named: &[PathBuf]) {
        let real_dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
        let listed = self.files.iter().filter(|file| file.via == Via::AgentsDir);
        let linked: HashSet<_> = listed.filter_map(|it| it.state.identity().cloned()).collect();
        self.files.par_iter_mut().for_each(|file| {
            let path = &file.found.path;
            let real_folder = || path.parent()?.canonicalize().ok();
            file.in_view = path.starts_with(dir)
                || named.contains(path)
                || file.state.identity().is_some_and(|identity| linked.contains(identity))
                || real_folder().is_some_and(|folder| folder.starts_with(&real_dir));
        });
    }
}
