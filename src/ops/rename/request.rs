//! Parses the arguments of `rename` into a [`Rename`].

use super::RenameScope;
use super::rule::{Rename, Substitution, spellers, works};
use crate::fleet::{Agent, Fleet};
use crate::hosts;
use crate::hosts::runtime::ToolName;
use crate::hosts::spelling::{Meaning, Void, store_catalogue};
use crate::model::codes::grant::{BAD_NAME, NOT_FOUND, STILL_INTENDED};
use crate::model::{Finding, ServerTool, ToolId, ToolSet, Tools};
use crate::ops::edit_intent::Expander;

pub fn interpret(
    fleet: &Fleet,
    scope: RenameScope<'_>,
    old: &str,
    new: &[String],
) -> Result<Rename, Finding> {
    if let [new] = new
        && let Some(rename) = as_server(fleet, scope, old, new)?
    {
        return Ok(rename);
    }
    let new: Vec<ToolId> = match new {
        [] => current_names(old)?,
        _ => new.iter().map(|name| name.as_str().into()).collect(),
    };
    new.iter().try_for_each(|name| expect_tool(fleet, name))?;
    let is_misspelt = |agent: &Agent| {
        let expander = Expander::of(fleet, agent);
        ids(agent).any(|id| id == old)
            && matches!(
                expander.speller.meaning(old),
                Meaning::Nothing(Void::Foreign { .. } | Void::WrongCase { .. })
            )
            && new.iter().all(|name| works(expander, name))
    };
    let is_respelling = scope.agents(fleet).any(is_misspelt) && !is_unknown_to_hosts(fleet, old);
    let old = old.into();
    Ok(if is_respelling { Rename::Respelling { old, new } } else { Rename::Tool { old, new } })
}

pub fn is_in_use(fleet: &Fleet, scope: RenameScope<'_>, old: &str) -> bool {
    names(fleet, scope).iter().any(|name| name == old || name.server_and_name().0 == Some(old))
}

/// Why a rename changed nothing.
pub fn not_found(fleet: &Fleet, scope: RenameScope<'_>, old: &str) -> Finding {
    let groups = fleet.store.groups();
    let names = names(fleet, scope);
    let refusal = |message: String| Finding::new(NOT_FOUND, message).named(old);
    if groups.get(old).is_some() && !scope.agents(fleet).flat_map(ids).any(|id| id == old) {
        return refusal(format!("`{old}` is a group, not a tool or a server"))
            .with_remedy("rename a group by hand, in the toolsets file and the assignments");
    }
    if names.contains_word(old) {
        return refusal(format!("`{old}` is in use, but nowhere that this rename would change it"))
            .with_remedy(format!(
                "spell the new name as the agent's host does, or {}",
                STILL_INTENDED.remedy
            ));
    }
    let servers = names.iter().filter_map(|name| name.server_and_name().0);
    refusal(format!("`{old}` is in no group, assignment, baseline or agent file"))
        .suggesting(old, names.iter().map(ToolId::as_str).chain(servers))
}

/// `Some` if `old` is written as a server somewhere.
fn as_server(
    fleet: &Fleet,
    scope: RenameScope<'_>,
    old: &str,
    new: &str,
) -> Result<Option<Rename>, Finding> {
    let (old, new) = old.strip_suffix("/*").zip(new.strip_suffix("/*")).unwrap_or((old, new));
    let is_builtin =
        |name| store_catalogue().has_set(name) || store_catalogue().working(name).is_some();
    if is_builtin(old) || new.contains('*') {
        return Ok(None);
    }
    let rename = [Rename::Server { old: old.to_owned(), new: new.to_owned() }];
    let in_file = |agent: &Agent| {
        let expander = Expander::of(fleet, agent);
        let substitution = Substitution::in_files(&rename, expander);
        let is_sure = |id: &str| id != old || matches!(expander.meaning(id), Meaning::Server(_));
        ids(agent).any(|id| substitution.of(id).is_some() && is_sure(id))
    };
    let is_of_server = |name: &ToolId| name.server_tool().is_some_and(|leaf| leaf.server == old);
    if !names(fleet, scope).iter().any(is_of_server) && !scope.agents(fleet).any(in_file) {
        return Ok(None);
    }
    if is_builtin(new) || ServerTool::parse(&format!("{new}/tool")).is_none() {
        return Err(Finding::new(
            BAD_NAME,
            format!("`{old}` is a server, and `{new}` cannot name one"),
        ));
    }
    Ok(rename.into_iter().next())
}

fn current_names(old: &str) -> Result<Vec<ToolId>, Finding> {
    let current = spellers().find_map(|speller| match speller.meaning(old) {
        Meaning::Legacy(name) => Some(name.current.to_vec()),
        _ => None,
    });
    current.ok_or_else(|| {
        Finding::new(
            BAD_NAME,
            format!("`{old}` is not a legacy name, so its new name is not known"),
        )
        .with_remedy("give the new name after the old one")
    })
}

fn expect_tool(fleet: &Fleet, name: &str) -> Result<(), Finding> {
    if name != "*"
        && (!is_unknown_to_hosts(fleet, name)
            || ServerTool::parse(name).is_some()
            || fleet.store.groups().allows(name))
    {
        return Ok(());
    }
    let known = spellers().flat_map(|speller| speller.host.bare_names());
    let finding = Finding::new(BAD_NAME, format!("`{name}` is not a tool of any host"));
    Err(finding.with_remedy("write it as server/tool").suggesting(name, known))
}

/// Whether `name` gives no tool in any host.
fn is_unknown_to_hosts(fleet: &Fleet, name: &str) -> bool {
    hosts::ALL.iter().all(|host| host.catalogue().working(name).is_none())
        && !spellers()
            .any(|speller| works(Expander { groups: fleet.store.groups(), speller }, name))
}

/// Every name that the rename might reach.
fn names(fleet: &Fleet, scope: RenameScope<'_>) -> ToolSet {
    let members = fleet.store.groups().iter().flat_map(|group| &group.members);
    let records = scope.agents(fleet).filter_map(|agent| agent.assignment.as_ref());
    let entries = records.flat_map(|record| record.groups.iter().chain(&record.except));
    let names = members.chain(entries).map(|word| &**word).chain(scope.agents(fleet).flat_map(ids));
    names.collect::<std::collections::HashSet<_>>().into_iter().collect()
}

/// Whatever is written for `agent` in its host's spelling.
fn ids(agent: &Agent) -> impl Iterator<Item = &str> {
    let lists = agent.tools().into_iter().chain(agent.saved());
    let kept = agent.assignment.iter().flat_map(|record| &record.keep).map(|id| &**id);
    lists.filter_map(Tools::listed).flatten().map(ToolId::as_str).chain(kept)
}
