//! The settings by which Gemini CLI switches tools off for every agent.

use super::selectors::{DELEGATION, TODOS, builtin, wildcard};
use super::spelling::{MCP, prefix};
use super::{Gemini, policies, settings};
use crate::hosts::access::{Case, Cause, Effect, Origin, Selector, Terms};
use crate::hosts::{Setting, Spelling};

const NEED_APPROVAL: [&str; 8] = [
    "activate_skill",
    "list_background_processes",
    "read_background_output",
    "replace",
    "run_shell_command",
    "web_fetch",
    "write_file",
    TODOS,
];

/// Adds the settings' rules. Returns the cause if they leave no way to start an agent.
pub fn apply(terms: &mut Terms<'_>, case: &Case<'_, '_>) -> Option<Cause> {
    features(terms, case);
    policies::apply(terms, case);
    approvals(terms, case);
    let (by_core, by_exclusion) = (core(terms, case), exclusions(terms, case));
    let cause = by_core.or(by_exclusion)?;
    Some(Cause {
        message: format!("no agent can be started without `{DELEGATION}`: {}", cause.message),
        ..cause
    })
}

fn features(terms: &mut Terms<'_>, case: &Case<'_, '_>) {
    let settings = &case.setup.settings;
    let tracker = settings.flag(&["experimental", "taskTracker"], true);
    let of_variable = case.machine.var("GEMINI_MODEL").and_then(|model| model.to_str());
    let model = of_variable.or_else(|| settings.get(&["model", "name"])?.value.as_str());
    let names = Gemini.catalogue().tools().map(|tool| &*tool.name);
    let mut on: Vec<_> =
        names.filter(|name| tracker.is_some() && name.starts_with("tracker_")).collect();
    on.extend(model.is_some_and(|model| model.starts_with("gemini-2")).then_some(TODOS));
    terms.add_defaults(&Gemini, &on);
    // An alias such as `auto` may still stand for Gemini 2.
    if let Some(model) = model.filter(|it| it.starts_with("gemini-") && !it.starts_with("gemini-2"))
    {
        let cause = Cause::new(
            "other_model",
            format!("only Gemini 2 models get it, and the model is `{model}`"),
        );
        terms.add(Effect::Deny, Selector::builtins(&[TODOS]), Origin::Host, cause);
    }
    for (setting, tool) in [
        (tracker.or(settings.flag(&["useWriteTodos"], false)), TODOS),
        (settings.flag(&["general", "plan", "enabled"], false), "enter_plan_mode"),
    ] {
        if let Some(setting) = setting {
            deny(
                terms,
                Selector::builtins(&[tool]),
                setting.cause("switched_off", "a setting switches it off"),
            );
        }
    }
}

/// In an untrusted workspace only a person can approve a call, so without one such tools are hidden.
fn approvals(terms: &mut Terms<'_>, case: &Case<'_, '_>) {
    if !case.machine.is_unattended {
        return;
    }
    let Some(finding) = settings::distrust(case.machine, &case.setup.settings) else { return };
    let allowed =
        ["allowed", "core"].map(|key| case.setup.settings.items(&["tools", key])).concat();
    let names = NEED_APPROVAL.into_iter().filter(|name| !allowed.iter().any(|it| it.is(name)));
    deny(terms, Selector::Builtins(names.collect()), (&finding).into());
}

/// `tools.core` withholds whatever it does not name, MCP tools too.
fn core(terms: &mut Terms<'_>, case: &Case<'_, '_>) -> Option<Cause> {
    let setting =
        case.setup.settings.get(&["tools", "core"]).filter(|it| it.value.as_list().is_some())?;
    let entries = setting.items().filter_map(|item| item.value.as_str());
    let named: Vec<&str> =
        entries.map(|entry| entry.split_once('(').map_or(entry, |(name, _)| name)).collect();
    let is_named = |name: &str| {
        named.contains(&name) || (name == "run_shell_command" && named.contains(&"ShellTool"))
    };
    let cause =
        setting.cause("denied", "`tools.core` lacks it").with_remedy("add it to `tools.core`");
    let builtins = Gemini.catalogue().tools().map(|tool| &*tool.name);
    deny(
        terms,
        Selector::Builtins(builtins.filter(|name| !is_named(name)).collect()),
        cause.clone(),
    );
    let spared =
        named.iter().filter(|name| name.starts_with(MCP)).map(|name| (*name).to_owned()).collect();
    deny(terms, Selector::McpExcept(spared), cause.clone());
    (!is_named(DELEGATION)).then_some(cause)
}

/// The tools excluded by `tools.exclude`, and by the extensions that are on.
fn exclusions(terms: &mut Terms<'_>, case: &Case<'_, '_>) -> Option<Cause> {
    let mut undelegated = None;
    let mut exclude = |terms: &mut Terms<'_>, name: &str, cause: Cause| {
        let builtin = builtin(name);
        if builtin == Some(DELEGATION) || name == "*" {
            undelegated = Some(cause.clone());
        }
        for selector in
            builtin.map(|it| Selector::builtins(&[it])).into_iter().chain(mcp_tools(terms, name))
        {
            deny(terms, selector, cause.clone());
        }
    };
    // A string joins the list of a weaker file as one name, and the list of a stronger one replaces it.
    let values = case.setup.settings.all(&["tools", "exclude"]);
    if let Some(first_list) = values.iter().position(|it| it.value.as_list().is_some()) {
        for item in values[first_list..].iter().flat_map(|it| it.items().chain([*it])) {
            let Some(name) = item.value.as_str() else { continue };
            exclude(terms, name, excluded(item, name));
        }
    } else if let Some(&setting) = values.last()
        && setting.value.as_str().is_some_and(|it| it.contains('*'))
    {
        // With no list it is read letter by letter, and only `*` is a name among those.
        exclude(terms, "*", excluded(setting, "*"));
    }
    for plugin in case.setup.plugins().filter(|plugin| plugin.enabled) {
        let Some(manifest) = &plugin.manifest else { continue };
        for item in
            manifest.node.get("excludeTools").and_then(|it| it.as_list()).unwrap_or_default()
        {
            let Some(name) = item.as_str().filter(|name| !name.contains('*')) else { continue };
            let cause =
                Cause::new("denied", format!("the extension `{}` excludes `{name}`", plugin.name));
            exclude(
                terms,
                name,
                cause
                    .at(&manifest.source.path, manifest.line(&item.span))
                    .with_remedy("disable that extension"),
            );
        }
    }
    undelegated
}

fn excluded(item: Setting<'_>, name: &str) -> Cause {
    item.cause("denied", format!("`tools.exclude` withholds it, with `{name}`"))
        .with_remedy("take that entry out of the settings")
}

/// A name without its prefix stands for that tool of every server.
fn mcp_tools(terms: &Terms<'_>, name: &str) -> Vec<Selector> {
    if name.contains('*') {
        return wildcard(terms, name);
    }
    let prefixed = terms.servers.iter().map(|server| prefix(&server.name) + name);
    prefixed.chain(name.starts_with(MCP).then(|| name.to_owned())).map(Selector::Pattern).collect()
}

fn deny(terms: &mut Terms<'_>, selector: Selector, cause: Cause) {
    terms.add(Effect::Deny, selector, Origin::Settings, cause);
}
