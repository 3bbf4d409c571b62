//! Asks a host what it offers an agent, given its file, its location and its namesakes.

use std::path::Path;

use super::{Agent, Fleet};
use crate::frontmatter::{AgentText, Keys, Rules};
use crate::hosts::access::{Access, Case, Cause, Reading, Role, Usable};
use crate::hosts::{self, Host, Place};
use crate::model::Source;

impl Fleet {
    /// What `host` offers `agent` in `role`, as its file stands.
    pub fn access<'a>(
        &'a self,
        agent: &'a Agent,
        host: &'static dyn Host,
        role: Role,
    ) -> Access<'a> {
        if let Some(text) = agent.file.text() {
            return self.access_with(agent, text, host, role);
        }
        let text = AgentText { source: &Source::default(), encoding: Default::default() };
        let mut access = self.access_with(agent, text, host, role);
        access.runs = Usable::No;
        access.obstacle = Some(agent.file.fault().map(Cause::from).unwrap_or_else(|| {
            Cause::new("file_missing", "the agent's file is missing")
                .with_remedy("bring the file back, or `forget` the agent")
        }));
        access
    }

    /// In its own host and its usual role.
    pub fn own_access<'a>(&'a self, agent: &'a Agent) -> Access<'a> {
        self.access(agent, agent.host, agent.host.quirks().usual_role())
    }

    /// The agent's access in each role in which `host` may run it. If its own host runs it in
    /// neither, both still count, since the cause may be fixed at any time.
    pub fn counted_accesses<'a>(
        &'a self,
        agent: &'a Agent,
        text: AgentText<'_>,
        host: &'static dyn Host,
    ) -> Vec<Access<'a>> {
        let mut accesses =
            Vec::from(Role::ALL.map(|role| self.access_with(agent, text, host, role)));
        if host != agent.host || accesses.iter().any(|it| it.runs != Usable::No) {
            accesses.retain(|it| it.runs != Usable::No);
        }
        accesses
    }

    /// What `host` offers `agent` in `role`, if its file had this `text`.
    pub fn access_with<'a>(
        &'a self,
        agent: &'a Agent,
        text: AgentText<'_>,
        host: &'static dyn Host,
        role: Role,
    ) -> Access<'a> {
        let mut access = self.with_case(agent, text, host, role, Access::of);
        if let Some(cause) = self.startup_failure(agent, host) {
            access = access.with_obstacle(Usable::No, cause);
        }
        match self.rival(agent, host, role) {
            Some(rival) if rival.is_sure => {
                access.with_obstacle(Usable::No, rival.cause(host.title()))
            }
            Some(rival) => access.with_obstacle(Usable::Unknown, rival.cause(host.title())),
            None => access,
        }
    }

    /// All the rules that its own host would apply to `agent` with this `text`, if that host has rules.
    pub fn rules_in_force(&self, agent: &Agent, text: AgentText<'_>) -> Option<Rules> {
        let host = agent.host;
        host.rule_maps()?;
        self.with_case(agent, text, host, Role::Main, |case, it| {
            host.rules_in_force(case, &it.keys)
        })
    }

    fn with_case<'a, T>(
        &'a self,
        agent: &'a Agent,
        text: AgentText<'_>,
        host: &'static dyn Host,
        role: Role,
        ask: impl FnOnce(&Case<'a, '_>, &Reading<'_>) -> T,
    ) -> T {
        let (project, place) = (&*agent.opened_in, agent.judged_place(host));
        let mut reading = host.read(text, &place);
        // An agent that does not load still counts by its list, since its header may be fixed at
        // any time.
        if !reading.is_loaded()
            && reading.keys.root().is_null()
            && let Some(file) = agent.readable()
        {
            reading.keys = Keys::lists_of(&file.header, host.quirks().denial_key);
        }
        let case = Case {
            machine: &project.machine,
            setup: project.setup(host),
            servers: &project.servers,
            speller: project.speller(host, place.plugin.map(|plugin| &**plugin)),
            knowledge: self,
            place: &place,
            namesakes: &self.namesakes(agent, host),
            role,
        };
        ask(&case, &reading)
    }
}

impl Agent {
    /// Where `host` finds its file, if it looks there at all.
    pub fn place(&self, host: &dyn Host) -> Option<Place<'_>> {
        self.opened_in.setup(host).place(self.path.as_deref()?, self.plugin.as_deref())
    }

    /// The hosts besides its own that load its file.
    pub fn guests(&self) -> impl Iterator<Item = &'static dyn Host> {
        let others = hosts::ALL.iter().copied().filter(|&host| host != self.host);
        others.filter(|&host| self.place(host).is_some_and(|place| place.obstacle.is_none()))
    }

    /// Its own host, and then its guests.
    pub fn readers(&self) -> impl Iterator<Item = &'static dyn Host> {
        std::iter::once(self.host).chain(self.guests())
    }

    /// How `host` parses `text` as this agent's file.
    pub fn reading<'t>(&self, host: &dyn Host, text: AgentText<'t>) -> Reading<'t> {
        host.read(text, &self.judged_place(host))
    }

    /// What the hosts that find it call it.
    pub fn host_names(&self) -> Vec<String> {
        hosts::ALL
            .iter()
            .filter(|&&host| self.place(host).is_some())
            .filter_map(|&it| self.name_in(it))
            .collect()
    }

    pub fn name_in(&self, host: &dyn Host) -> Option<String> {
        Some(host.agent_name(&self.judged_place(host), &self.reading(host, self.file.text()?).keys))
    }

    /// Its location for `host`. If no host finds the file, or its record names this host, it is
    /// treated as installed.
    pub fn judged_place(&self, host: &dyn Host) -> Place<'_> {
        if let Some(place) = self.place(host) {
            return place;
        }
        let path = self.path.as_deref().unwrap_or(Path::new(&*self.id));
        let is_chosen =
            host == self.host && self.assignment.as_ref().is_some_and(|it| it.host.is_some());
        let finder = hosts::ALL.iter().find(|&&other| !is_chosen && self.place(other).is_some());
        let obstacle = finder.map(|other| {
            let message = format!(
                "{} does not load an agent from there; {} does",
                host.title(),
                other.title()
            );
            Cause::new("not_loaded", message)
                .at(path, 1)
                .with_remedy(format!("move it to where {} looks", host.title()))
        });
        Place { obstacle, ..self.opened_in.setup(host).assume(path, self.plugin.as_ref()) }
    }
}
