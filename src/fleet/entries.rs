//! Which names may stand in a group or an assignment.

use std::collections::HashMap;

use crate::hosts::{self, Host, HostId};
use crate::model::{Finding, Group, ServerTool, Source, Word, codes};
use crate::store::Store;

/// How many bad entries of one group or record are reported.
pub const MOST_FAULTS: usize = 100;

pub struct EntryRules<'a> {
    pub store: &'a Store,
    /// For each host and group, the members that this host's agents may not be given.
    faults: HashMap<(HostId, &'a str), Vec<Finding>>,
}

impl<'a> EntryRules<'a> {
    pub fn new(store: &'a Store) -> Self {
        let mut rules = Self { store, faults: HashMap::new() };
        for &host in hosts::ALL {
            for group in store.groups().assignable() {
                let judged = group
                    .members
                    .iter()
                    .map(|member| rules.judge(member, &store.toolsets.source, host));
                let faults: Vec<_> = judged
                    .filter_map(Result::err)
                    .take(MOST_FAULTS)
                    .map(|f| f.named(&group.name))
                    .collect();
                if !faults.is_empty() {
                    rules.faults.insert((host.id(), &group.name), faults);
                }
            }
        }
        rules
    }

    /// Whether an agent of `host` may be given `entry`, which stands in `source`.
    pub fn judge(&self, entry: &Word, source: &Source, host: &dyn Host) -> Result<(), Finding> {
        let groups = self.store.groups();
        let refuse = |code, message: String| Finding::new(code, message).at(source, &entry.span);
        match groups.get(entry) {
            Some(group) if group.is_allow_list() => Err(refuse(
                codes::intent::ALLOW_LIST_USED,
                format!("`{entry}` is an allow-list, not a group to use"),
            )),
            Some(_) => Ok(()),
            None if ServerTool::parse(entry).is_some() => Ok(()),
            None if entry.contains('*') => {
                Err(refuse(codes::intent::WILDCARD, format!("`{entry}` is a wildcard, not a tool")))
            }
            None if groups.allows(entry) || host.knows(entry) => Ok(()),
            None => {
                let message = format!(
                    "`{entry}` is not a group, a server/tool leaf or a built-in of {}",
                    host.title()
                );
                let known = groups.assignable().map(|group| &*group.name).chain(host.bare_names());
                Err(refuse(codes::intent::UNKNOWN_ENTRY, message).suggesting(entry, known))
            }
        }
    }

    /// The errors, for an agent of `host`, in all the groups that `entries` include.
    pub fn faults_behind<'e>(
        &self,
        entries: impl Iterator<Item = &'e str>,
        host: &dyn Host,
    ) -> Vec<Finding> {
        if self.faults.is_empty() {
            return Vec::new();
        }
        let reached = self.store.groups().reached_from(entries);
        reached.into_iter().flat_map(|group| self.faults_of(group, host)).cloned().collect()
    }

    /// The members of `group` that no host's agent could be given.
    pub fn faults_everywhere(&self, group: &Group) -> Vec<Finding> {
        let source = &self.store.toolsets.source;
        let refusal = |member| {
            let verdicts: Option<Vec<Finding>> =
                hosts::ALL.iter().map(|&host| self.judge(member, source, host).err()).collect();
            verdicts?.into_iter().next()
        };
        group
            .members
            .iter()
            .filter_map(refusal)
            .take(MOST_FAULTS)
            .map(|fault| fault.named(&group.name))
            .collect()
    }

    fn faults_of(&self, group: &'a Group, host: &dyn Host) -> &[Finding] {
        self.faults.get(&(host.id(), &*group.name)).map_or(&[], Vec::as_slice)
    }
}
