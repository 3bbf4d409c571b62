//! What Gemini CLI offers an agent.

use std::borrow::Cow;

use super::header::{self, SERVERS};
use super::{Gemini, servers, settings, switches};
use crate::frontmatter::{AgentText, Keys};
use crate::hosts::access::{
    AccessRules, Case, Cause, Dropped, Effect, Entry, List, Origin, Reading, Role, Selector, Terms,
};
use crate::hosts::servers::schema;
use crate::hosts::{Place, Server, Servers, Setting};
use crate::model::Roster;
use crate::syntax::Node;

const BUILT_IN_AGENTS: [&str; 3] = ["cli_help", "codebase_investigator", "generalist"];

impl AccessRules for Gemini {
    fn read<'a>(&self, text: AgentText<'a>, _: &Place<'_>) -> Reading<'a> {
        header::read(text)
    }

    fn agent_name(&self, place: &Place<'_>, keys: &Keys<'_>) -> String {
        let file = || place.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        keys.root().text("name").map_or_else(file, str::to_owned)
    }

    fn terms<'a>(&self, case: &Case<'a, '_>, keys: &Keys<'_>) -> Terms<'a> {
        let name = self.agent_name(case.place, keys);

        let mut terms = Terms {
            list: list(keys),
            servers: case.configured().map(Cow::Borrowed).collect(),
            ..Terms::default()
        };
        let cause = Cause::new("always", "Gemini CLI gives it to every agent");
        terms.add(Effect::Allow, Selector::builtins(&["complete_task"]), Origin::Host, cause);
        // An override of the agent loses its own servers, unless it has servers too.
        let added = case.setup.settings.all(&["agents", "overrides", &name, "mcpServers"]);
        if !added.is_empty() || case.setup.settings.get(&["agents", "overrides", &name]).is_none() {
            add_own_servers(&mut terms, case, keys, added);
        }
        let undelegated = switches::apply(&mut terms, case);
        terms.obstacle = why_not_run(case, keys, &name).or(undelegated);
        terms
    }

    fn drops(&self, _: &Server, roster: &Roster) -> Dropped {
        schema::drop_all_if_any_untyped(roster)
    }
}

fn list(keys: &Keys<'_>) -> Option<List> {
    let tools = keys.tools()?;
    let items = tools.one_or_many().iter();
    let entries: Vec<_> = items
        .filter_map(|item| Some(Entry::plain(item.as_str()?, keys.line(&item.span))))
        .collect();
    entries.iter().all(|entry| entry.id.as_str() != "*").then(|| List::new(&Gemini, entries))
}

/// Why it does not run an agent whose file it can read.
fn why_not_run(case: &Case<'_, '_>, keys: &Keys<'_>, name: &str) -> Option<Cause> {
    let settings = &case.setup.settings;
    let at_name =
        |kind, message: &str| Cause::new(kind, message).at(case.place.path, keys.line_of("name"));
    let of_setting = |setting: Setting<'_>, message: &str| {
        setting.cause("agent_disabled", message).with_remedy("change that setting")
    };
    // It fails on overridden `tools`, and for a built-in agent that ends the whole program.
    let overridden_tools = |name| {
        settings.get(&["agents", "overrides", name, "tools"]).filter(|it| !it.value.is_null())
    };
    if case.role == Role::Main {
        Some(Cause::new("role", "Gemini CLI runs agents only as subagents"))
    } else if header::is_remote(keys) {
        Some(at_name("remote", "it is a remote agent, which gets no tool from here"))
    } else if BUILT_IN_AGENTS.contains(&name) {
        Some(
            at_name("builtin_agent", "Gemini CLI has an agent of this name built in")
                .with_remedy("change its `name`"),
        )
    } else if let Some(setting) = settings.flag(&["experimental", "enableAgents"], false) {
        Some(of_setting(setting, "`experimental.enableAgents` switches every agent off"))
    } else if let Some(setting) = settings.flag(&["agents", "overrides", name, "enabled"], false) {
        Some(of_setting(setting, "`agents.overrides` switches it off"))
    } else if let Some(setting) =
        BUILT_IN_AGENTS.into_iter().chain([name]).find_map(overridden_tools)
    {
        Some(of_setting(setting, "Gemini CLI fails on these `tools` under `agents.overrides`"))
    } else {
        settings::fatal(case.machine, settings)
    }
}

/// The servers of the header, and those that the settings have `added` to this agent.
fn add_own_servers(
    terms: &mut Terms<'_>,
    case: &Case<'_, '_>,
    keys: &Keys<'_>,
    added: Vec<Setting<'_>>,
) {
    let of = |source, map: &Node| Servers::inline(&Gemini, source, std::slice::from_ref(map));
    let mut own = keys.get(SERVERS).map(|map| of(keys.source(), map)).unwrap_or_default();
    for added in added.iter().flat_map(|it| of(&it.file.source, it.value)) {
        own.retain(|server| server.name != added.name);
        own.push(added);
    }
    for server in own {
        let mut server = server.within(case.place.plugin.cloned());
        // It is merged over a configured server of its name.
        if let Some(base) = case.configured().find(|it| it.name == server.name && it.works()) {
            let filter = server.filter.and(&base.filter);
            if !server.faults.is_empty() {
                (server.definition, server.faults) = (base.definition.clone(), Vec::new());
            }
            server.filter = filter;
        }
        if let Some(cause) =
            servers::why_not_started(case.machine, &case.setup.settings, &server.name)
        {
            server.switch_off(cause);
        }
        let message =
            format!("the agent's own server `{}` comes whole, whatever `tools:` says", server.name);
        let cause = Cause::new("own_server", message).at(&server.path, server.line);
        let cause =
            cause.with_remedy("name the tool under `exclude_tools` there, or take the server out");
        if server.works() {
            terms.add(Effect::Allow, Selector::Server(terms.servers.len()), Origin::Header, cause);
        }
        terms.servers.push(Cow::Owned(server));
    }
}
