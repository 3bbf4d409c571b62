//! Resolves a store against a snapshot: pairs records with files, and expands their intent. No I/O.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet, HashSetExt};
use rayon::prelude::*;
use smol_str::SmolStr;

use super::file_list::Via;
use super::intent::Intent;
use super::snapshot::SeenFile;
use super::{Agent, BaselineState, Context, EntryRules, FileState, Snapshot, clash, intent};
use crate::hosts::spelling::{Speller, Viewpoint};
use crate::hosts::{self, Found, Host, Scope};
use crate::model::{AgentId, Finding, Memo, Word, codes, words};
use crate::store::Store;
use crate::store::assignments::{Assignment, EVERY_AGENT, Form, Target};
use crate::store::baseline::Origin;

pub fn agents(snapshot: &Snapshot, store: &Store) -> Vec<Agent> {
    let resolver = Resolver::new(snapshot, store);
    let (policies, records): (Vec<_>, Vec<_>) =
        store.assignments.agents.iter().partition(|record| record.is_policy());
    let mut agents: Vec<Agent> = records.par_iter().map(|it| resolver.assigned(it)).collect();
    agents.retain(|agent| !snapshot.is_foreign(agent));
    agents.extend(resolver.under_policies(&policies, &agents));

    let mut taken: HashSet<&Path> = HashSet::with_capacity(agents.len());
    taken.extend(agents.iter().filter_map(|agent| agent.path.as_deref()));
    let is_agent = |file: &&SeenFile| match file.via {
        Via::AgentsDir | Via::Search | Via::ExtraDir => true,
        Via::Name => !file.state.is_missing(),
        Via::Record => false,
    };
    let free = snapshot.files.iter().filter(|file| !taken.contains(&*file.found.path));
    let unassigned: Vec<Agent> = free.filter(is_agent).map(|it| resolver.unassigned(it)).collect();
    agents.extend(unassigned);
    clash::settle(&mut agents, store);
    agents
}

/// The id that an agent has unless a record gives it another.
pub fn natural_id(found: &Found) -> AgentId {
    let stem = found.stem();
    match &found.plugin {
        Some(plugin) => AgentId::in_plugin(&plugin.name, &stem),
        None => stem,
    }
}

struct Resolver<'a> {
    snapshot: &'a Snapshot,
    store: &'a Store,
    rules: EntryRules<'a>,
    by_plugin: HashMap<&'a str, Vec<&'a SeenFile>>,
    /// For the flat form: by full id, and by the id within a plugin.
    by_id: HashMap<AgentId, Vec<&'a SeenFile>>,
    by_stem: HashMap<AgentId, Vec<&'a SeenFile>>,
    /// Caches the intent of a plain list of groups, if it resolves without findings.
    intents: Memo<(Viewpoint, Vec<SmolStr>), Option<Intent>>,
}

impl<'a> Resolver<'a> {
    fn new(snapshot: &'a Snapshot, store: &'a Store) -> Self {
        let (by_plugin, by_id, by_stem, intents) = Default::default();
        let rules = EntryRules::new(store);
        let mut this = Self { snapshot, store, rules, by_plugin, by_id, by_stem, intents };
        let searched: &[Via] = match snapshot.context.agents_dir {
            Some(_) => &[Via::AgentsDir],
            None => &[Via::Search, Via::ExtraDir],
        };
        for file in &snapshot.files {
            if let Some(plugin) = &file.found.plugin {
                this.by_plugin.entry(&plugin.name).or_default().push(file);
            }
            if store.assignments.form == Form::Flat && searched.contains(&file.via) {
                this.by_id.entry(natural_id(&file.found)).or_default().push(file);
                this.by_stem.entry(file.found.stem()).or_default().push(file);
            }
        }
        this
    }

    fn unassigned(&self, file: &SeenFile) -> Agent {
        // Within one folder the file's name is enough, and it is what the Python tool used.
        let is_in_one_folder = self.snapshot.context.agents_dir.is_some() && file.in_view;
        let found = &file.found;
        let id = if is_in_one_folder { found.stem() } else { natural_id(found) };
        let mut agent = self.agent(id, Some(file));
        if !file.is_foreign {
            agent.baseline = self.baseline(&agent);
        }
        agent
    }

    fn assigned(&self, record: &Arc<Assignment>) -> Agent {
        self.with_record(self.locate(record, self.chosen_host(record)), record)
    }

    /// The agents that `policies` cover, which are those that are not among `assigned`.
    fn under_policies(&self, policies: &[&Arc<Assignment>], assigned: &[Agent]) -> Vec<Agent> {
        if policies.is_empty() {
            return Vec::new();
        }
        let taken: HashSet<_> = assigned.iter().filter_map(|it| it.path.as_deref()).collect();
        let mut ids: HashSet<_> = assigned.iter().map(|agent| agent.id.folded()).collect();
        let mut agents = Vec::new();
        for policy in policies {
            let Target::Plugin { plugin, marketplace, .. } = &policy.target else { continue };
            let files = self.in_plugin(
                plugin,
                EVERY_AGENT,
                marketplace.as_deref(),
                self.chosen_host(policy),
            );
            for file in files.into_iter().filter(|file| !taken.contains(&*file.found.path)) {
                let mut id = natural_id(&file.found);
                // The same plugin may be installed in several hosts.
                if !ids.insert(id.folded()) {
                    id = format!("{id}-{}", file.found.host.id()).as_str().into();
                }
                agents.push(self.with_record(self.agent(id, Some(file)), policy));
            }
        }
        agents
    }

    fn chosen_host(&self, record: &Assignment) -> Option<&'static dyn Host> {
        hosts::by_name(record.host.as_ref()?)
    }

    fn with_record(&self, mut agent: Agent, record: &Arc<Assignment>) -> Agent {
        let host = record.host.as_ref().map(|name| self.host(name)).transpose();
        agent.assignment = Some(Arc::clone(record));
        if let Some(host) = self.chosen_host(record) {
            agent.host = host;
            agent.file = agent.file.in_dialect(host.dialect()).map_or(agent.file, Arc::new);
        }
        agent.baseline = self.baseline(&agent);

        let expand = |agent: &Agent| {
            let mut findings = Vec::from_iter(host.clone().err());
            (intent::resolve(&self.rules, record, agent.speller(), &mut findings), findings)
        };
        let shared = if host.is_ok() { self.shared_intent(record, agent.speller()) } else { None };
        let (mut intent, mut findings) = match shared {
            Some(intent) => (Some(intent), Vec::new()),
            None => expand(&agent),
        };
        if intent.as_ref().map(|intent| &intent.tools) == agent.tools() {
            // From here on, the two lists are one in memory, and compare at once.
            if let Some((intent, listed)) = intent.as_mut().zip(agent.tools()) {
                intent.tools = listed.clone();
            }
        } else {
            // Only a file that differs could have been spelled in another folder.
            agent.bound_servers = self.snapshot.bound_servers(&agent);
            if agent.bound_servers.is_some() {
                (intent, findings) = expand(&agent);
            }
        }
        let about = |it: Finding| if it.subject.is_none() { it.about(&agent.id) } else { it };
        agent.record_findings = findings.into_iter().map(about).collect();
        agent.intent = intent.filter(|_| agent.identity_faults.is_empty());
        agent
    }

    /// Most agents have the same groups as many others, and then share the work and the memory.
    fn shared_intent(&self, record: &Assignment, speller: Speller<'_>) -> Option<Intent> {
        let Assignment { groups, except, keep, unrestricted, findings, .. } = record;
        if *unrestricted || !except.is_empty() || !keep.is_empty() || !findings.is_empty() {
            return None;
        }
        let groups = groups.iter().map(|entry| entry.text.clone()).collect();
        self.intents.get_or((speller.viewpoint(), groups), || {
            let mut findings = Vec::new();
            intent::resolve(&self.rules, record, speller, &mut findings)
                .filter(|_| findings.is_empty())
        })
    }

    fn locate(&self, record: &Assignment, host: Option<&'static dyn Host>) -> Agent {
        let (id, fitting) = match &record.target {
            Target::File(text) => {
                let path = self.snapshot.context.stored_path(text);
                let file = self.snapshot.file(&path);
                let found = || file.map(|it| it.found.host);
                let path = file.map_or(&path, |it| &it.found.path);
                (
                    host.or_else(found).unwrap_or(hosts::DEFAULT).quirks().stem(path),
                    Vec::from_iter(file),
                )
            }
            Target::Named(name) => {
                let id = AgentId::from(&**name);
                let fitting = self.by_id.get(&id).or_else(|| self.by_stem.get(&id));
                (id, fitting.cloned().unwrap_or_default())
            }
            Target::Plugin { plugin, name, marketplace } => {
                let fitting = self.in_plugin(plugin, name, marketplace.as_deref(), host);
                (AgentId::in_plugin(plugin, name), fitting)
            }
        };
        let id = record.id.as_deref().map_or(id, AgentId::from);
        let mut agent = self.agent(id, if let [only] = fitting[..] { Some(only) } else { None });
        match &record.target {
            // In every checkout of the workspace it is the same agent.
            Target::File(text) if text.starts_with("{root}") => {
                agent.origin = Some(Origin::File { filepath: text.to_string() });
            }
            Target::Named(_) => agent.in_view = true,
            Target::File(_) | Target::Plugin { .. } => {}
        }
        if fitting.len() > 1 {
            let machine = &self.snapshot.context.machine;
            let paths = words::join(fitting.iter().map(|file| machine.show(&file.found.path)));
            let message = format!("`{}` could be any of {paths}", agent.id);
            let finding = Finding::new(codes::intent::AMBIGUOUS_AGENT, message).about(&agent.id);
            let source = &self.store.assignments.source;
            agent.identity_faults.push(finding.at(source, record.target.span()));
        }
        agent
    }

    /// An agent that has neither a record nor a baseline yet.
    fn agent(&self, id: AgentId, file: Option<&SeenFile>) -> Agent {
        let Snapshot { context, workspace, .. } = self.snapshot;
        let found = file.map(|file| &file.found);
        let nowhere = || {
            let folder = context.agents_dir.as_ref().unwrap_or(&context.machine.root);
            hosts::owner(&context.machine, &folder.join(&*id))
        };
        let project = file.and_then(|file| file.project.as_ref()).unwrap_or(workspace);
        // The agent of a parent folder is judged there, unless the user says that hosts start here.
        let is_above = context.machine.root.starts_with(&project.machine.root)
            && !context.machine.root_is_given;
        let is_opened_here =
            found.is_some_and(|found| found.scope == Scope::Workspace) && !is_above;
        Agent {
            path: found.map(|found| found.path.clone()),
            host: found.map_or_else(nowhere, |found| found.host),
            scope: found.map_or(Scope::Elsewhere, |found| found.scope),
            plugin: found.and_then(|found| found.plugin.clone()),
            origin: found.map(|found| self.origin(found)),
            project: Arc::clone(project),
            opened_in: Arc::clone(if is_opened_here { workspace } else { project }),
            in_view: file.map_or(context.agents_dir.is_none(), |file| file.in_view),
            file: file.map_or_else(|| Arc::new(FileState::Missing), |file| Arc::clone(&file.state)),
            baseline: BaselineState::Absent,
            assignment: None,
            intent: None,
            identity_faults: Vec::new(),
            record_findings: Vec::new(),
            breaches: Vec::new(),
            bound_servers: None,
            id,
        }
    }

    fn origin(&self, found: &Found) -> Origin {
        match &found.plugin {
            Some(plugin) => Origin::Plugin {
                plugin: plugin.name.clone(),
                name: found.stem().to_string(),
                host: plugin.host.id().to_string(),
                marketplace: plugin.marketplace.clone(),
            },
            None => {
                let Context { machine, layout, .. } = &self.snapshot.context;
                Origin::File { filepath: layout.portable(machine, &found.path) }
            }
        }
    }

    fn baseline(&self, agent: &Agent) -> BaselineState {
        match self.snapshot.baselines.get(&agent.id) {
            Some(Ok(baseline)) => agent.claim(self.snapshot, Arc::clone(baseline)),
            Some(Err(fault)) => {
                BaselineState::Broken(Finding::clone(fault).about(&agent.id).into())
            }
            None => BaselineState::Absent,
        }
    }

    fn host(&self, name: &Word) -> Result<&'static dyn Host, Finding> {
        hosts::by_name(name).ok_or_else(|| {
            Finding::new(codes::intent::UNKNOWN_HOST, format!("`{name}` is not a host"))
                .at(&self.store.assignments.source, &name.span)
                .with_remedy(format!("write one of {}", words::join(hosts::names())))
                .suggesting(name, hosts::names())
        })
    }

    fn in_plugin(
        &self,
        plugin: &str,
        name: &str,
        marketplace: Option<&str>,
        host: Option<&dyn Host>,
    ) -> Vec<&'a SeenFile> {
        let from_marketplace = |file: &&SeenFile| {
            let own = file.found.plugin.as_ref().and_then(|it| it.marketplace.as_deref());
            marketplace.is_none() || own == marketplace
        };
        let files =
            self.by_plugin.get(plugin).into_iter().flatten().copied().filter(from_marketplace);
        let is_named = |file: &&SeenFile| name == EVERY_AGENT || *file.found.stem() == *name;
        let mut fitting: Vec<&SeenFile> = files.clone().filter(is_named).collect();
        if fitting.is_empty() {
            let header_name = |file: &SeenFile| file.state.editable()?.header.name();
            fitting = files.filter(|file| header_name(file).as_deref() == Some(name)).collect();
        }
        let Some(host) = host else { return fitting };
        // A host may also be named because it reads another's plugin, never to reach a namesake.
        if fitting.iter().any(|file| file.found.host == host) {
            fitting.retain(|file| file.found.host == host);
        } else {
            fitting.retain(|file| self.snapshot.workspace.setup(host).loads(&file.found).is_some());
        }
        fitting
    }
}
