//! A project's store must stand alone, so it gets a copy of each personal group that it comes to use.

use crate::fleet::Fleet;
use crate::hosts;
use crate::model::{AgentId, Finding, Group, Groups, Leaf, Word};
use crate::store::Store;
use crate::store::toolsets::{GroupEdit, Toolsets};

/// The prefix of the allow-lists for copied bare names. One for each agent avoids merge conflicts.
const KNOWN: &str = "_known";

/// [`Fleet::completed`], and in a project's store with the personal groups that `entries` name.
/// Without a personal store, those of the template serve. `agent` is who they are for.
pub fn completed(
    fleet: &Fleet,
    agent: Option<&str>,
    entries: &[String],
) -> Result<Option<Fleet>, Finding> {
    let (context, completed) = (fleet.context(), fleet.completed());
    let own = &completed.as_ref().unwrap_or(fleet).store;
    let is_new = |entry: &&String| own.groups().get(entry).is_none() && !is_built_in(entry);
    let new: Vec<String> = entries.iter().filter(is_new).cloned().collect();
    if context.layout.project.is_none() || new.is_empty() || own.errors().next().is_some() {
        return Ok(completed);
    }
    let Some(personal) = context.personal() else { return Ok(completed) };

    let source = Store::load(personal).completed(personal);
    let mut copier = Copier::new(source.groups(), own.toolsets.clone());
    let agents = agent.and_then(|name| fleet.select_one(name).ok()).map(|it| it.agents);
    copier.copy(agents.as_deref().and_then(<[_]>::first).map(|it| &it.id), &new)?;
    if copier.toolsets.source.text() == own.toolsets.source.text() {
        return Ok(completed);
    }
    Ok(Some(fleet.with_store(Store { toolsets: copier.toolsets, ..Store::clone(own) })))
}

pub struct Copier<'a> {
    source: &'a Groups,
    /// The project's, with the copies so far.
    pub toolsets: Toolsets,
    new: Vec<Group>,
    vouched: Vec<String>,
}

impl<'a> Copier<'a> {
    pub fn new(source: &'a Groups, toolsets: Toolsets) -> Self {
        Self { source, toolsets, new: Vec::new(), vouched: Vec::new() }
    }

    /// The entries that give in the project what `entries` give in the source.
    pub fn copy(
        &mut self,
        agent: Option<&AgentId>,
        entries: &[String],
    ) -> Result<Vec<String>, Finding> {
        let copied: Vec<String> = entries.iter().flat_map(|entry| self.entry(entry)).collect();
        // A loop and no recursion, since presets nest to any depth.
        let mut done = 0;
        while let Some(members) = self.new.get(done).map(|group| group.members.clone()) {
            let members = members.iter().flat_map(|member| self.entry(member)).collect::<Vec<_>>();
            self.new[done].members =
                distinct(members).iter().map(|it| Word::new(it, 0..0)).collect();
            done += 1;
        }
        if done > 0 {
            self.toolsets = self.toolsets.with_groups(agent, &std::mem::take(&mut self.new))?;
        }
        self.vouch(agent)?;
        Ok(distinct(copied))
    }

    /// Queues the group `entry` for copying. If its name is taken or hides a built-in, returns its
    /// tools instead.
    fn entry(&mut self, entry: &str) -> Vec<String> {
        let (source, own) = (self.source, &self.toolsets.groups);
        let (Some(group), Some(tools)) = (source.get(entry), source.tools_of(entry)) else {
            if source.allows(entry) && !own.allows(entry) && !is_built_in(entry) {
                self.vouched.push(entry.to_owned());
            }
            return vec![entry.to_owned()];
        };
        if own.tools_of(entry) == Some(tools) || self.new.iter().any(|it| *it.name == *entry) {
            return vec![entry.to_owned()];
        }
        if own.get(entry).is_some() || is_built_in(entry) {
            return tools.iter().flat_map(|tool| self.entry(tool)).collect();
        }
        self.new.push(group.clone());
        vec![entry.to_owned()]
    }

    /// Copies the groups that give `entries` their tiers, which a ceiling goes by.
    pub fn copy_tiers(&mut self, agent: &AgentId, entries: &[String]) -> Result<(), Finding> {
        let (source, own) = (self.source, &self.toolsets.groups);
        let tools = entries.iter().flat_map(|entry| match source.tools_of(entry) {
            Some(tools) => tools.to_vec(),
            None => vec![entry.as_str().into()],
        });
        let group_of = |tool: Leaf| {
            let tier = source.tier_of(&tool).filter(|_| own.tier_of(&tool).is_none())?;
            let holds =
                |it: &&Group| source.tools_of(&it.name).is_some_and(|it| it.contains(&tool));
            source.assignable().filter(|it| it.tier() == Some(tier)).find(holds)
        };
        let untiered = tools.filter(|tool| !is_built_in(tool));
        let names: Vec<_> = untiered.filter_map(group_of).map(|it| it.name.to_string()).collect();
        self.copy(Some(agent), &names).map(drop)
    }

    fn vouch(&mut self, agent: Option<&AgentId>) -> Result<(), Finding> {
        if self.vouched.is_empty() {
            return Ok(());
        }
        let name = agent.map_or(KNOWN.to_owned(), |id| {
            format!("{KNOWN}_{}", id.replace(|c: char| !c.is_alphanumeric(), "_"))
        });
        let old = self.toolsets.groups.get(&name);
        let listed = old.iter().flat_map(|group| &group.members).map(ToString::to_string);
        let members = distinct(listed.chain(self.vouched.drain(..)).collect());
        self.toolsets = match old {
            Some(_) => self.toolsets.edited(&[GroupEdit::SetMembers { name, members }])?,
            None => {
                let members = members.iter().map(|it| Word::new(it, 0..0)).collect();
                let group =
                    Group { name: Word::new(&name, 0..0), members, description: None, icon: None };
                self.toolsets.with_groups(agent, &[group])?
            }
        };
        Ok(())
    }
}

fn is_built_in(name: &str) -> bool {
    hosts::ALL.iter().any(|host| host.knows(name))
}

fn distinct(mut entries: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    entries.retain(|entry| seen.insert(entry.clone()));
    entries
}
