//! An agent's approval, and the servers that its list was spelled for.

use std::collections::HashSet;

use super::{Agent, Fleet, Policy, Snapshot, project};
use crate::hosts::{Scope, ServerName};
use crate::model::codes::change::BAD_APPROVALS;
use crate::model::{Finding, ToolSet, Tools};
use crate::store::baseline::Origin;
use crate::store::local::{Approval, ApprovalKey, Approvals, Binding, Callers, Stored};

impl Snapshot {
    /// The list that the user last applied to this agent's file on this machine.
    pub fn approval(&self, agent: &Agent) -> Option<Approval> {
        match self.approvals().get(&self.approval_key(agent)?) {
            Some(stored) => stored.into_list(),
            None => {
                let hash = self.approvals().get(&ApprovalKey::legacy(&agent.id))?;
                agent.list_of_hash(&hash, [agent.saved(), agent.intent(), agent.tools()])
            }
        }
    }

    pub fn has_damaged_approval(&self, agent: &Agent) -> bool {
        let approvals = self.approvals();
        match self.approval_key(agent) {
            Some(key) if approvals.has(&key) => approvals.is_damaged(&key),
            _ => approvals.is_damaged(&ApprovalKey::legacy(&agent.id)),
        }
    }

    /// By path, so that each checkout has its own. A plugin's path changes with its version.
    pub fn approval_key(&self, agent: &Agent) -> Option<ApprovalKey> {
        let Some(path) = &agent.path else {
            // Its plugin is not installed at present.
            return agent.baseline.own()?.origin.as_ref().map(ApprovalKey::of);
        };
        Some(match &agent.origin {
            Some(plugin @ Origin::Plugin { .. }) if !self.file(path)?.has_duplicate_name => {
                ApprovalKey::of(plugin)
            }
            _ => ApprovalKey::of(&Origin::File { filepath: self.context.machine.portable(path) }),
        })
    }

    /// The approvals that other workspaces have for the `{root}/` record of `agent`.
    pub fn approvals_in_other_checkouts(&self, agent: &Agent) -> Vec<(ApprovalKey, Approval)> {
        let filepath = agent.origin.as_ref().and_then(Origin::filepath);
        let Some(suffix) = filepath.and_then(|it| it.strip_prefix("{root}")) else {
            return Vec::new();
        };
        let key_of =
            |path| ApprovalKey::of(&Origin::File { filepath: self.context.machine.portable(path) });
        // A file that the snapshot has is this agent's, or has a record of its own.
        let known: HashSet<_> = self.files.iter().map(|file| key_of(&file.found.path)).collect();
        let others = self.approvals().files_ending_with(suffix).filter(|key| !known.contains(*key));
        others
            .filter_map(|key| Some((key.clone(), self.approvals().get(key)?.into_list()?)))
            .collect()
    }

    /// Every id of the agent's intent, file, baseline and approval.
    pub fn ids_of(&self, agent: &Agent) -> ToolSet {
        let approved = self.approval(agent).map(|approval| approval.tools);
        let lists = [agent.intent(), agent.tools(), agent.saved(), approved.as_ref()];
        lists.into_iter().flatten().filter_map(Tools::listed).flatten().cloned().collect()
    }

    /// The servers to spell `agent` for, if its approval binds any.
    pub(super) fn bound_servers(&self, agent: &Agent) -> Option<Vec<ServerName>> {
        let bindings = self.kept_bindings(agent);
        if bindings.is_empty() {
            return None;
        }
        let is_free = |server: &&ServerName| bindings.iter().all(|it| it.key != server.key);
        let mut servers: Vec<_> =
            agent.project.spelled_for(agent.host).iter().filter(is_free).cloned().collect();
        servers.extend(bindings.into_iter().map(|it| ServerName {
            key: it.key,
            plugin: it.plugin,
            is_shared: it.is_shared,
        }));
        Some(servers)
    }

    /// What an approval of `agent` should remember of the servers that its intent names.
    pub fn bindings(&self, agent: &Agent) -> Vec<Binding> {
        let mut bindings = self.kept_bindings(agent);
        let visible = self.visible(agent);
        let is_local = |it: &Binding| it.in_workspace || it.plugin.is_some();
        let is_wanted = |key: &str| {
            bindings.iter().all(|it| it.key != key)
                && visible.iter().any(|it| it.key == key && is_local(it))
        };
        let new: Vec<Binding> = visible.iter().filter(|it| is_wanted(&it.key)).cloned().collect();
        bindings.extend(new);
        let leaves = agent.leaves().into_iter().flatten().filter_map(|leaf| leaf.server_tool());
        bindings.retain(|it| leaves.clone().any(|leaf| leaf.server == it.key));
        bindings
    }

    /// The approval's bindings that still hold. One ends when its server, unless a workspace's, is
    /// replaced by another of the same name.
    fn kept_bindings(&self, agent: &Agent) -> Vec<Binding> {
        if self.has_project(agent) {
            return Vec::new();
        }
        let approval = self.approval_key(agent).and_then(|key| self.approvals().get(&key));
        let bindings =
            approval.and_then(Stored::into_list).map(|it| it.servers).unwrap_or_default();
        let visible = if bindings.is_empty() { Vec::new() } else { self.visible(agent) };
        let holds = |key: &str| {
            let mut old = bindings.iter().filter(|it| it.key == key);
            visible.iter().all(|it| it.key != key)
                || old.any(|it| it.in_workspace || visible.contains(it))
        };
        bindings.iter().filter(|it| holds(&it.key)).cloned().collect()
    }

    /// The servers that the current folder shows to an agent without a project of its own.
    fn visible(&self, agent: &Agent) -> Vec<Binding> {
        let servers = project::spelled_for(&self.workspace.servers, agent.host)
            .filter(|_| !self.has_project(agent));
        let bindings = servers.map(|(server, ServerName { key, plugin, is_shared })| Binding {
            key,
            plugin,
            is_shared,
            in_workspace: server.scope == Scope::Workspace,
        });
        bindings.collect()
    }

    /// The names by which `guard` will recognise the agent.
    pub fn callers(&self, agent: &Agent) -> Option<Callers> {
        let hosts = agent.readers().filter(|host| host.guard().is_some());
        let names = hosts.filter_map(|host| Some((host.id().to_string(), agent.name_in(host)?)));
        let project = self
            .has_project(agent)
            .then(|| self.context.machine.portable(&agent.project.machine.root));
        // A file that no host finds cannot be the agent that one runs.
        let callers = Callers { id: Some(agent.id.clone()), project, names: names.collect() };
        let is_found = agent.readers().any(|host| agent.place(host).is_some());
        (is_found && !callers.names.is_empty()).then_some(callers)
    }

    fn has_project(&self, agent: &Agent) -> bool {
        let file = agent.path.as_deref().and_then(|path| self.file(path));
        file.is_some_and(|file| file.project.is_some())
    }
}

impl Fleet {
    /// One finding if the whole file is unreadable, or else one for each damaged entry that is in use.
    pub(super) fn approval_faults(&self) -> Vec<Finding> {
        let (context, approvals) = (self.context(), self.snapshot.approvals());
        if !approvals.has_damage() {
            return approvals.fault.iter().cloned().collect();
        }
        let fault = |name: &str, verb| {
            let message = format!(
                "cannot read what was approved for `{name}`, so it is neither healed nor guarded"
            );
            // A pull may have widened its intent or baseline since, so the user sees a preview first.
            let remedy = format!("review `{}`, then add `--write`", context.command(verb, [name]));
            let finding = Finding::new(BAD_APPROVALS, message).with_remedy(remedy);
            finding.in_file(Approvals::path(&context.layout))
        };
        let mut faults = Vec::new();
        for agent in self.in_view().filter(|it| it.is_managed() && it.file.editable().is_some()) {
            if self.snapshot.has_damaged_approval(agent) {
                let verb = if agent.assignment.is_some() { "assign" } else { "restore" };
                faults.push(fault(&context.name_for(&agent.id), verb).about(&agent.id));
            }
        }
        for policy in self.policies().filter(Policy::has_damaged_approval) {
            if policy.installed_plugin().is_some() {
                faults.push(fault(&policy.pattern(), "assign"));
            }
        }
        faults
    }
}

impl Agent {
    /// The one of `candidates` that a hash of release 0.1.0 stands for.
    pub fn list_of_hash<'t>(
        &self,
        hash: &Stored,
        candidates: impl IntoIterator<Item = Option<&'t Tools>>,
    ) -> Option<Approval> {
        let path = self.path.as_deref()?;
        let is_it = |tools: &&Tools| Stored::legacy(self.origin.as_ref(), path, tools) == *hash;
        candidates.into_iter().flatten().find(is_it).cloned().map(Approval::of)
    }
}
