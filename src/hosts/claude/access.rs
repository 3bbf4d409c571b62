//! What Claude Code offers an agent.

use std::borrow::Cow;

use super::header::DENIALS;
use super::spelling::{MCP, patterns_of};
use super::{Claude, header, servers, settings, tools};
use crate::frontmatter::{AgentText, Keys};
use crate::hosts::access::{
    AccessRules, Case, Cause, Dropped, Effect, Entry, List, Origin, Reading, Role, Rule, Selector,
    Terms, fits,
};
use crate::hosts::{Place, Scope, Server, Servers, Setting, Spelling};
use crate::model::Roster;
use crate::syntax::Node;

pub const SERVERS: &str = "mcpServers";

const CRON: &[&str] = &["CronCreate", "CronDelete", "CronList"];
const TASKS: &[&str] = &["TaskCreate", "TaskGet", "TaskList", "TaskUpdate"];
const SEARCH: &[&str] = &["Grep", "Glob"];
const MAIN_ONLY: &[&str] = &["AskUserQuestion", "EnterPlanMode", "ScheduleWakeup", "Workflow"];
const FOREGROUND_ONLY: &[&[&str]] = &[CRON, TASKS, &["ListAgents", "ReportFindings"]];

impl AccessRules for Claude {
    fn read<'a>(&self, text: AgentText<'a>, place: &Place<'_>) -> Reading<'a> {
        let in_plugin = place.plugin.is_some();
        header::read(text, in_plugin)
    }

    fn agent_name(&self, place: &Place<'_>, keys: &Keys<'_>) -> String {
        let declared = keys.get("name").and_then(Node::word).filter(|name| !name.is_empty());
        let file = || place.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let own = declared.map_or_else(file, |name| name.to_string());
        let Some(plugin) = place.plugin else { return own };
        let folders = place.relative.parent().into_iter().flatten();
        let folders: String = folders.map(|it| format!("{}:", it.to_string_lossy())).collect();
        format!("{}:{folders}{own}", plugin.name)
    }

    fn terms<'a>(&self, case: &Case<'a, '_>, keys: &Keys<'_>) -> Terms<'a> {
        let tools = keys.tools();
        let entries = tools.as_deref().and_then(|value| header::entries(keys, value));
        let entries =
            entries.map(|all| all.into_iter().map(|(id, line)| Entry::plain(id, line)).collect());
        let list = entries.map(|entries| List::new(self, entries));
        let terms = Terms {
            list,
            servers: case.configured().map(Cow::Borrowed).collect(),
            ..Terms::default()
        };
        let mut builder = TermsBuilder { case, keys, terms };
        // Each step overrides those before it.
        builder.memory();
        builder.switches();
        builder.role();
        builder.deny_rules();
        builder.own_servers();
        builder.denials();
        builder.shell();
        builder.terms
    }

    fn drops(&self, server: &Server, roster: &Roster) -> Dropped {
        tools::dropped(server, roster)
    }
}

struct TermsBuilder<'a, 'c> {
    case: &'c Case<'a, 'c>,
    keys: &'c Keys<'c>,
    terms: Terms<'a>,
}

impl TermsBuilder<'_, '_> {
    fn memory(&mut self) {
        let is_on = matches!(self.keys.root().text("memory"), Some("user" | "project" | "local"))
            && self.case.setup.settings.flag(&["autoMemoryEnabled"], false).is_none();
        if is_on && self.terms.list.is_some() {
            let cause = self.at_key(
                "memory",
                "memory",
                "`memory:` adds Read, Write and Edit, for any file",
            );
            let cause =
                cause.with_remedy(format!("delete `memory:`, or name the tool under `{DENIALS}`"));
            self.terms.add(
                Effect::Allow,
                Selector::builtins(&["Read", "Write", "Edit"]),
                Origin::Header,
                cause,
            );
        }
    }

    fn switches(&mut self) {
        let settings = &self.case.setup.settings;
        let is_set = |name: &str| {
            let of_settings = settings.get(&["env", name]).and_then(|it| it.value.word());
            matches!(
                of_settings.as_deref().or_else(|| self.case.machine.var(name)?.to_str()),
                Some("1" | "true")
            )
        };
        let mut on = Vec::new();
        if is_set("CLAUDE_CODE_ENABLE_TODO_TOOLS") || self.model().is_some_and(has_task_tools) {
            on.extend(TASKS);
        }
        on.extend(
            (cfg!(windows) || is_set("CLAUDE_CODE_USE_POWERSHELL_TOOL")).then_some("PowerShell"),
        );
        self.terms.add_defaults(&Claude, &on);

        let variables =
            [("CLAUDE_CODE_DISABLE_CRON", CRON), ("CLAUDE_CODE_DISABLE_WORKFLOWS", &["Workflow"])];
        for (name, tools) in variables.into_iter().filter(|(name, _)| is_set(name)) {
            let cause =
                Cause::new("switched_off", format!("the variable `{name}` switches it off"));
            let cause = settings.get(&["env", name]).map_or(cause.clone(), |it| it.place(cause));
            self.terms.add(Effect::Deny, Selector::builtins(tools), Origin::Settings, cause);
        }
        if let Some(setting) = settings
            .flag(&["disableWorkflows"], true)
            .or(settings.flag(&["enableWorkflows"], false))
        {
            let cause = setting.cause("switched_off", "a setting switches workflows off");
            self.terms.add(
                Effect::Deny,
                Selector::builtins(&["Workflow"]),
                Origin::Settings,
                cause,
            );
        }
    }

    /// The session's model. A subagent's `model:` does not change it.
    fn model(&self) -> Option<&str> {
        let own = self
            .keys
            .root()
            .text("model")
            .filter(|it| self.case.role == Role::Main && *it != "inherit");
        own.or_else(|| self.case.setup.settings.get(&["model"])?.value.as_str())
    }

    fn role(&mut self) {
        if self.case.role == Role::Main {
            return;
        }
        let mut tools = MAIN_ONLY.to_vec();
        if self.unless_in_plugin("permissionMode").and_then(Node::as_str) != Some("plan") {
            tools.push("ExitPlanMode");
        }
        let cause = Cause::new("role", "Claude Code gives it to no subagent");
        self.terms.add(Effect::Deny, Selector::Builtins(tools), Origin::Host, cause);
        if self
            .keys
            .get("background")
            .is_some_and(|it| it.as_bool() == Some(true) || it.as_str() == Some("true"))
        {
            let cause =
                self.at_key("background", "role", "a subagent in the background does not get it");
            self.terms.add(
                Effect::Deny,
                Selector::Builtins(FOREGROUND_ONLY.concat()),
                Origin::Host,
                cause,
            );
        }
    }

    /// A rule for a whole tool withholds it. One with a specifier only refuses some calls.
    fn deny_rules(&mut self) {
        let name = Claude.agent_name(self.case.place, self.keys);
        for rule in self.case.setup.settings.items(&["permissions", "deny"]) {
            let Some(text) = rule.value.as_str() else { continue };
            let whole = text.strip_suffix("(*)").filter(|it| !it.starts_with(MCP)).unwrap_or(text);
            let patterns = if whole.contains('(') { Vec::new() } else { patterns_of(whole) };
            let names_agent =
                ["Agent", "Task"].iter().any(|tool| text == format!("{tool}({name})"));
            if self.case.role == Role::Subagent
                && (names_agent || patterns.iter().any(|it| fits(it, "Agent")))
            {
                self.terms.obstacle = Some(denied(
                    rule,
                    format!(
                        "`{text}` under `permissions.deny` keeps it from running as a subagent"
                    ),
                ));
            }
            for pattern in patterns {
                let message = format!("`permissions.deny` withholds it, with `{text}`");
                let cause = denied(rule, message);
                let is_spared = |tool: &&str| {
                    fits(&pattern, tool)
                        && self.terms.list.as_ref().is_some_and(|it| it.get(tool).is_some())
                };
                let spared = Selector::Builtins(SEARCH.iter().copied().filter(is_spared).collect());
                self.terms.add(Effect::Deny, Selector::Pattern(pattern), Origin::Settings, cause);
                let cause = rule.cause(
                    "listed_search",
                    format!(
                        "it is offered since the file lists it, though `{text}` refuses each call"
                    ),
                );
                self.terms.add(Effect::Allow, spared, Origin::Host, cause);
            }
        }
    }

    fn own_servers(&mut self) {
        let items = self.keys.get(SERVERS).and_then(Node::as_list).unwrap_or_default();
        for item in items {
            let mut added = Vec::new();
            if let Some(name) = item.as_str() {
                let is_named = |it: &Cow<'_, Server>| it.name == name && it.plugin.is_none();
                let servers = self.terms.servers.iter().enumerate();
                added.extend(
                    servers
                        .filter(|(_, it)| is_named(it) && self.unless_in_plugin(SERVERS).is_some())
                        .map(|(at, _)| at),
                );
            } else if let Some(server) = self.inline_server(item) {
                if self.case.role == Role::Main && server.works() {
                    self.terms.servers.retain(|it| it.name != server.name || it.plugin.is_some());
                }
                added.extend(server.works().then_some(self.terms.servers.len()));
                self.terms.servers.push(Cow::Owned(server));
            }
            if self.case.role != Role::Subagent {
                continue;
            }
            for at in added {
                let server = &mut self.terms.servers[at];
                // Only the user's own agent can start a disabled server by naming it.
                let is_projects =
                    item.as_str().is_some() && self.case.place.scope == Scope::Workspace;
                if !server.enabled && !is_projects {
                    server.to_mut().switch_on(servers::DISABLED);
                }
                let message = format!(
                    "`{SERVERS}` gives a subagent all of `{}`, whatever `tools:` says",
                    server.name
                );
                let cause = Cause::new("own_server", message)
                    .at(self.case.place.path, self.keys.line(&item.span));
                let cause = cause.with_remedy(format!(
                    "name the tool under `{DENIALS}`, or take the server out of `{SERVERS}`"
                ));
                self.terms.add(Effect::Allow, Selector::Server(at), Origin::Header, cause);
            }
        }
    }

    fn inline_server(&self, item: &Node) -> Option<Server> {
        if item.as_map()?.len() != 1 {
            return None;
        }
        let Case { place, machine, .. } = self.case;
        let server =
            Servers::inline(&Claude, self.keys.source(), std::slice::from_ref(item)).pop()?;
        let mut server = server.within(place.plugin.cloned());
        if place.scope == Scope::Workspace && !settings::is_trusted(machine) {
            server.switch_off(self.at_key(
                SERVERS,
                "untrusted",
                "the folder is not trusted, so the agent's own servers do not start",
            ));
        }
        if let Some(cause) = servers::policy(&self.case.setup.settings, &server) {
            server.switch_off(cause);
        }
        Some(server)
    }

    fn denials(&mut self) {
        let entries = self.keys.get(DENIALS).and_then(|value| header::entries(self.keys, value));
        for (id, line) in entries.into_iter().flatten() {
            let cause = Cause::new("disallowed", format!("`{DENIALS}` withholds it, with `{id}`"))
                .at(self.case.place.path, line)
                .with_remedy(format!("take `{id}` out of `{DENIALS}` in the agent's file"));
            for pattern in Claude.denial_patterns(id) {
                self.terms.add(
                    Effect::Deny,
                    Selector::Pattern(pattern),
                    Origin::Header,
                    cause.clone(),
                );
            }
        }
    }

    /// Denying Bash also denies Monitor, and having Bash replaces Grep and Glob.
    fn shell(&mut self) {
        let denies_bash =
            |rule: &&Rule| matches!(&rule.selector, Selector::Pattern(it) if fits(it, "Bash"));
        let denial =
            self.terms.rules.iter().find(denies_bash).map(|it| (it.origin, it.cause.clone()));
        let search = Selector::builtins(SEARCH);
        let has_bash =
            denial.is_none() && self.terms.list.as_ref().is_none_or(|it| it.get("Bash").is_some());
        if has_bash {
            let cause = Cause::new(
                "replaced",
                "beside Bash, Claude Code leaves out Grep and Glob; the agent searches with Bash",
            );
            // This is confirmed only on Linux.
            let effect = if cfg!(target_os = "linux") { Effect::Replace } else { Effect::Doubt };
            self.terms.add(effect, search, Origin::Host, cause);
        } else if self.terms.list.is_none()
            && denial.as_ref().is_some_and(|(origin, _)| *origin == Origin::Header)
        {
            let cause = self.at_key(DENIALS, "replaced", "without a list, Claude Code leaves out Grep and Glob, even where Bash is disallowed");
            self.terms.add(
                Effect::Deny,
                search,
                Origin::Host,
                cause.with_remedy("name the agent's tools under `tools:`"),
            );
        }
        if let Some((_, cause)) = denial {
            let cause =
                Cause { message: "it goes with Bash, which is withheld".to_owned(), ..cause };
            self.terms.add(Effect::Deny, Selector::builtins(&["Monitor"]), Origin::Host, cause);
        }
    }

    /// The value of a key that is ignored in plugins: `None` for a plugin's agent.
    fn unless_in_plugin(&self, key: &str) -> Option<&Node> {
        self.keys.get(key).filter(|_| self.case.place.plugin.is_none())
    }

    fn at_key(&self, key: &str, kind: &'static str, message: &str) -> Cause {
        Cause::new(kind, message).at(self.case.place.path, self.keys.line_of(key))
    }
}

fn denied(rule: Setting<'_>, mut message: String) -> Cause {
    if rule.scope == Scope::Workspace && rule.file.source.path.ends_with("settings.json") {
        message += ", unless Claude Code starts in a subfolder";
    }
    rule.cause("denied", message).with_remedy("take that rule out of the settings")
}

fn has_task_tools(model: &str) -> bool {
    let model = model.to_lowercase();
    let families = ["claude-3", "claude-sonnet-4", "claude-opus-4", "claude-haiku-4"];
    families.iter().any(|family| model.contains(family)) && !model.contains("claude-opus-4-8")
}
