//! What Copilot CLI offers an agent.

use std::borrow::Cow;
use std::collections::HashMap;

use super::header::{self, SERVERS};
use super::runtime::LONGEST_NAME;
use super::{Copilot, locations};
use crate::frontmatter::{AgentText, Keys};
use crate::hosts::access::{
    AccessRules, Case, Cause, Claim, Dropped, Effect, Entry, List, Origin, Reading, Role, Rule,
    Selector, Supply, Terms, ToolListing, Usable,
};
use crate::hosts::{Place, Scope, Server, ServerConfigs, Servers, Spelling};
use crate::model::{Roster, words};
use crate::syntax::Node;

/// Its built-in agents, which win over custom subagents of the same name.
const BUILT_IN_AGENTS: [&str; 6] =
    ["explore", "task", "code-review", "research", "security-review", "rubber-duck"];

/// These tools are given only by their exact names, in this letter case.
const EXACT_NAMES: [&str; 2] = ["update_todo", "tool_search_tool"];

/// Its usual tools, and the one that takes their place for some models.
pub(super) const STAND_INS: [(&[&str], &str); 2] =
    [(&["create", "edit"], "apply_patch"), (&["grep"], "rg")];

impl AccessRules for Copilot {
    fn read<'a>(&self, text: AgentText<'a>, _: &Place<'_>) -> Reading<'a> {
        header::read(text)
    }

    fn agent_name(&self, place: &Place<'_>, keys: &Keys<'_>) -> String {
        let declared = keys.root().text("name").filter(|_| place.plugin.is_none());
        declared.map_or_else(|| id(place), str::to_owned)
    }

    /// A main agent can still be called by its id when another has its name. A subagent is called
    /// by its name, and the first with that name or id runs.
    fn claims(&self, place: &Place<'_>, keys: &Keys<'_>, role: Role) -> Vec<Claim> {
        let mut claims = vec![Claim::Needs(format!("id {}", id(place)))];
        if role == Role::Subagent && key_against_delegation(keys).is_none() {
            claims.push(Claim::Takes(format!("name {}", id(place))));
            claims.push(Claim::Needs(format!("name {}", self.agent_name(place, keys))));
        }
        claims
    }

    fn terms<'a>(&self, case: &Case<'a, '_>, keys: &Keys<'_>) -> Terms<'a> {
        let servers = servers(case, keys);
        let value = keys.tools();
        let written = value.as_deref().map(|value| header::entries(keys, value));
        let list = written.as_ref().and_then(|written| list(case, &servers, written));
        let mut terms =
            Terms { list, servers, obstacle: why_not_run(case, keys), rules: Vec::new() };
        terms.add_defaults(self, &[]);
        add_uncertain_fallbacks(&mut terms, case);
        let is_named = |name: &str| written.iter().flatten().any(|(id, _)| *id == name);
        let unnamed = self.catalogue().tools().filter(|tool| tool.hidden && !is_named(&tool.name));
        let cause = Cause::new(
            "off_by_default",
            "Copilot CLI offers it only where a list has its exact name",
        );
        terms.add(
            Effect::Deny,
            Selector::Builtins(unnamed.map(|it| &*it.name).collect()),
            Origin::Host,
            cause,
        );
        if case.role == Role::Subagent {
            swap_for_model(&mut terms, case, keys);
        } else {
            let cause = Cause::new("always", "Copilot CLI gives it to every main agent");
            terms.add(Effect::Allow, Selector::builtins(&["skill", "sql"]), Origin::Host, cause);
        }
        terms
    }

    /// Of tools whose names differ only in replaced characters, the last one stays.
    fn drops(&self, server: &Server, roster: &Roster) -> Dropped {
        let mut tools: Vec<_> = roster.tools.iter().collect();
        tools.retain(|tool| server.filter.withholding(tool.own_name()).is_none());
        tools.sort_by_key(|tool| tool.own_name());
        let (server, mut taken, mut dropped) =
            (server.server_name(), HashMap::new(), Dropped::new());
        for tool in tools {
            let name = self.full_name(&server, tool.own_name());
            if name.len() < LONGEST_NAME
                && let Some(earlier) = taken.insert(name, tool)
            {
                dropped.insert(
                    earlier.name.clone(),
                    format!("`{}` gets the same name", tool.own_name()),
                );
            }
        }
        dropped
    }
}

/// Most of OpenAI's models get other tools for the same work.
fn swap_for_model(terms: &mut Terms<'_>, case: &Case<'_, '_>, keys: &Keys<'_>) {
    const USUAL_TOOLS: [&str; 5] = ["gpt-4.1", "gpt-5", "gpt-5-mini", "gpt-5.1", "gpt-5.2"];
    let model =
        keys.get("model").and_then(|it| it.as_list().map_or(Some(it), <[_]>::first)?.as_str());
    let Some(model) = model.filter(|it| it.starts_with("gpt-") && !USUAL_TOOLS.contains(it)) else {
        return;
    };
    for (usual, other) in STAND_INS {
        let gives = |entry: &Entry| {
            let name = Copilot.interpret(case.speller, &entry.id).name();
            name.is_some_and(|name| name.tools().any(|tool| usual.contains(&&*tool.name)))
        };
        if terms.list.as_ref().is_none_or(|list| list.entries().iter().any(gives)) {
            let message =
                format!("with `{model}`, `{other}` takes the place of {}", words::join(usual));
            let cause = Cause::new("replaced", message).at(case.place.path, keys.line_of("model"));
            terms.add(Effect::Replace, Selector::builtins(usual), Origin::Host, cause.clone());
            terms.add(Effect::Allow, Selector::builtins(&[other]), Origin::Host, cause);
        }
    }
}

fn id(place: &Place<'_>) -> String {
    let parts: Vec<_> = place.relative.iter().map(|part| part.to_string_lossy()).collect();
    let path = parts.join("--");
    let stem = path.strip_suffix(".agent.md").or(path.strip_suffix(".md")).unwrap_or(&path);
    place.plugin.map_or_else(|| stem.to_owned(), |plugin| format!("{}:{stem}", plugin.name))
}

fn why_not_run(case: &Case<'_, '_>, keys: &Keys<'_>) -> Option<Cause> {
    let name = Copilot.agent_name(case.place, keys);
    let at_key = |key: &str, message: String| {
        Cause::new("role", message).at(case.place.path, keys.line_of(key))
    };
    if name == "general-purpose"
        || (case.role == Role::Subagent && BUILT_IN_AGENTS.contains(&&*name))
    {
        return Some(
            at_key("name", format!("Copilot CLI has an agent `{name}` of its own"))
                .with_remedy("rename the agent"),
        );
    }
    if case.role == Role::Main {
        return None;
    }
    let by_settings = || {
        let items = case.setup.settings.items(&["subagents", "disabledSubagents"]);
        let item = items.iter().find(|item| item.scope == Scope::User && item.is(&name))?;
        Some(item.cause("role", "`disabledSubagents` keeps it from running as a subagent"))
    };
    key_against_delegation(keys)
        .map(|key| at_key(key, format!("`{key}` keeps it from running as a subagent")))
        .or_else(by_settings)
}

fn key_against_delegation(keys: &Keys<'_>) -> Option<&'static str> {
    let flag = |key| keys.get(key).and_then(Node::as_bool);
    match (flag("disable-model-invocation"), flag("infer")) {
        (Some(true), _) => Some("disable-model-invocation"),
        (None, Some(false)) => Some("infer"),
        _ => None,
    }
}

/// The configured servers and the agent's own. If both have a name, a main agent gets the
/// configured one, unless the user's config is unreadable or has no map of servers.
fn servers<'a>(case: &Case<'a, '_>, keys: &Keys<'_>) -> Vec<Cow<'a, Server>> {
    let mut servers: Vec<_> = case.configured().map(Cow::Borrowed).collect();
    let Some(map) = keys.get(SERVERS) else { return servers };
    let own = Servers::inline(&Copilot, keys.source(), std::slice::from_ref(map)).into_iter();
    let mut own: Vec<_> = own.map(|server| server.within(case.place.plugin.cloned())).collect();
    Copilot.switch_servers(case.machine, case.setup, &mut own);
    let users_file = locations::home(case.machine).join("mcp-config.json");
    let is_config_unusable = case.servers.mapless.contains(&users_file)
        || case.servers.findings.iter().any(|finding| finding.path.as_ref() == Some(&users_file));
    match case.role {
        Role::Main if !is_config_unusable => own.retain(|own| {
            !servers.iter().any(|it| it.name == own.name && (it.works() || it.says_disabled))
        }),
        _ => servers.retain(|it| own.iter().all(|own| own.name != it.name)),
    }
    servers.extend(own.into_iter().map(Cow::Owned));
    servers
}

/// `None` if it gives every tool.
fn list(
    case: &Case<'_, '_>,
    servers: &[Cow<'_, Server>],
    written: &[(&str, usize)],
) -> Option<List> {
    let mut entries = Vec::new();
    for &(id, line) in written {
        if id == "*" {
            return None;
        }
        entries.extend(has_effect(id).then(|| Entry::plain(id, line)));
        if let Some(other) =
            fallback(id).filter(|_| serving(case, servers, id).is_none_or(|it| it.awaits_approval))
        {
            entries.push(Entry::meaning(id, other, line));
        }
    }
    Some(List::new(&Copilot, entries))
}

/// Whether `id` has any effect: `powershell` needs Windows, and some names the exact case.
fn has_effect(id: &str) -> bool {
    let is = |name: &str| id.eq_ignore_ascii_case(name);
    !id.is_empty()
        && (cfg!(windows) || !is("powershell"))
        && EXACT_NAMES.iter().all(|name| !is(name) || id == *name)
}

/// The id that Copilot CLI falls back to when no running server has `server/tool`.
pub(super) fn fallback(id: &str) -> Option<&str> {
    let (_, tool) = id.rsplit_once('/').filter(|(server, _)| !server.is_empty())?;
    let is = |name: &str| tool.eq_ignore_ascii_case(name);
    let may_be_known =
        Copilot.catalogue().get(tool).is_some_and(|it| !it.is_hidden()) || tool.contains('-');
    let is_reached = may_be_known && has_effect(tool) && !EXACT_NAMES.into_iter().any(is);
    is_reached.then_some(if is("edit") { "editFiles" } else { tool })
}

/// Marks fallbacks as uncertain where they apply only to unattended runs, which skip the servers of
/// an untrusted folder.
fn add_uncertain_fallbacks(terms: &mut Terms<'_>, case: &Case<'_, '_>) {
    let entries = terms.list.as_ref().map_or(&[][..], List::entries);
    let (doubtful, sure): (Vec<_>, Vec<_>) = entries.iter().partition(|it| {
        it.id != it.written && serving(case, &terms.servers, &it.written).is_some()
    });
    let gives = |entry: &Entry, tool| Copilot.interpret(case.speller, &entry.id).gives(tool);
    for entry in doubtful {
        let tools = Copilot.catalogue().tools();
        let only =
            tools.filter(|tool| gives(entry, tool) && !sure.iter().any(|it| gives(it, tool)));
        let message = format!(
            "the folder is not trusted, so a run without a person takes `{}` for `{}`",
            entry.written, entry.id
        );
        let cause = Cause::new("untrusted", message)
            .at(case.place.path, entry.line)
            .with_remedy("add the folder to `trustedFolders`");
        let selector = Selector::Builtins(only.map(|tool| &*tool.name).collect());
        terms.rules.push(Rule { effect: Effect::Doubt, selector, origin: Origin::Host, cause });
    }
}

/// The server that has the tool `id`. One that is configured is taken to run.
fn serving<'s>(
    case: &Case<'_, '_>,
    servers: &'s [Cow<'_, Server>],
    id: &str,
) -> Option<&'s Server> {
    let id = Copilot.lookup_form(id);
    servers.iter().map(|it| &**it).filter(|server| server.works()).find(|server| {
        let rest =
            id.strip_prefix(&server.name.to_ascii_lowercase()).and_then(|it| it.strip_prefix('/'));
        let Some(written) = rest else { return false };
        let name = match case.knowledge.listing(server) {
            ToolListing::Known { roster, .. } => roster
                .tools
                .iter()
                .map(|tool| tool.own_name())
                .find(|name| name.eq_ignore_ascii_case(written)),
            ToolListing::Failed(_) | ToolListing::Unknown => None,
        };
        Supply::of_server(server, name.unwrap_or(written), case.knowledge).usable() != Usable::No
    })
}
