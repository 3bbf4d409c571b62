//! The tools that `read-only` and the config withhold from a subagent, whatever its list says.

use super::{Reasonix, config, names};
use crate::frontmatter::NO_TOOLS;
use crate::hosts::access::{Case, Cause, Effect, Origin, Selector, Terms, ToolListing};
use crate::hosts::{Setting, Spelling};

/// Those that `[tools] enabled` chooses among.
const CORE: &str = "bash code_index compress create_goal delete_range delete_symbol edit_file get_goal glob grep ls \
    move_file multi_edit notebook_edit present read_file todo_write update_goal view_image web_fetch write_file";
/// What a read-only agent may have. Its shell runs only commands that read.
const READING: &str = "ask bash browser_download browser_screenshot browser_snapshot browser_tabs code_index compress \
    docs get_goal glob grep history list_sessions ls lsp_definition lsp_diagnostics lsp_hover lsp_references memory \
    present read_file read_only_skill read_only_task read_session read_skill view_image web_fetch web_search";
/// Each starts the built-in subagent of its name.
const BUILT_IN_AGENTS: [&str; 4] = ["explore", "research", "review", "security_review"];

/// `read_only` is the line of that key, if it is on.
pub fn apply(terms: &mut Terms<'_>, case: &Case<'_, '_>, read_only: Option<usize>) {
    let settings = &case.setup.settings;
    let always = Cause::new("always", "Reasonix gives it to every subagent that is not read-only");
    terms.add(Effect::Allow, Selector::builtins(&[NO_TOOLS]), Origin::Host, always);
    let has_browser = settings.flag(&["browser", "enabled"], true).is_some();
    terms.add_defaults(&Reasonix, &builtins(|name| has_browser && name.starts_with("browser_")));

    let mut deny = |setting: Option<Setting<'_>>, key: &str, is_gone: &dyn Fn(&str) -> bool| {
        let Some(setting) = setting else { return };
        let cause = setting
            .cause("denied", format!("`{key}` in the config withholds it"))
            .with_remedy("change that setting");
        terms.add(Effect::Deny, Selector::Builtins(builtins(is_gone)), Origin::Settings, cause);
    };
    let runs_skill = |name: &str| {
        BUILT_IN_AGENTS.contains(&name) || ["run_skill", "read_only_skill"].contains(&name)
    };
    let enabled: Vec<_> = config::texts(settings, &["tools", "enabled"])
        .map(|it| if it == "Bash" { "bash" } else { it })
        .collect();
    let disabled: Vec<_> = config::disabled_skills(settings).map(|(name, _)| name).collect();
    let depth = ["agent", "max_subagent_depth"];
    deny(settings.get(&["tools", "enabled"]).filter(|_| !enabled.is_empty()), "enabled", &|name| {
        is_among(name, CORE) && !enabled.contains(&name)
    });
    deny(settings.flag(&["lsp", "enabled"], false), "enabled", &|name| name.starts_with("lsp_"));
    deny(
        settings.flag(&["skills", "disable_implicit_invocation"], true),
        "disable_implicit_invocation",
        &|name| runs_skill(name) || name == "read_skill",
    );
    deny(settings.get(&["skills", "disabled_skills"]), "disabled_skills", &|name| {
        BUILT_IN_AGENTS.contains(&name) && disabled.contains(&&*name.replace('_', "-"))
    });
    deny(
        settings.get(&depth).filter(|_| config::number(settings, &depth) == Some(1)),
        depth[1],
        &|name| runs_skill(name) || ["task", "read_only_task"].contains(&name),
    );

    // A denied built-in stays on offer, but an MCP tool is only ever reached by a call.
    for rule in settings.get(&["permissions", "deny"]).into_iter().flat_map(Setting::items) {
        let Some(name) =
            rule.value.as_str().filter(|it| it.starts_with(names::MCP) && !names::is_glob(it))
        else {
            continue;
        };
        let cause = rule
            .cause("denied", "a `deny` rule refuses every call of it")
            .with_remedy("take that rule out");
        terms.add(Effect::Deny, Selector::Given(name.into()), Origin::Settings, cause);
    }
    if let Some(line) = read_only {
        only_reading(terms, case, line);
    }
}

/// An MCP tool stays only if its server says that it reads, and not that it destroys.
fn only_reading(terms: &mut Terms<'_>, case: &Case<'_, '_>, line: usize) {
    let cause = |kind, message| {
        Cause::new(kind, message)
            .at(case.place.path, line)
            .with_remedy("take `read-only` out of the header")
    };
    let mut rules =
        vec![(Effect::Deny, Selector::Builtins(builtins(|name| !is_among(name, READING))))];
    for (at, server) in terms.servers.iter().enumerate() {
        let ToolListing::Known { roster, .. } = case.knowledge.listing(server) else {
            rules.push((Effect::Doubt, Selector::Server(at)));
            continue;
        };
        let writers = roster.tools.iter().filter(|it| {
            it.annotations.read_only != Some(true) || it.annotations.destructive == Some(true)
        });
        rules.extend(writers.map(|it| {
            (Effect::Deny, Selector::Given(names::runtime(&server.name, it.own_name()).into()))
        }));
    }
    for (effect, selector) in rules {
        let cause = match effect {
            Effect::Doubt => cause(
                "conditional",
                "a read-only agent gets it only if its server says that it reads",
            ),
            _ => cause("read_only", "the agent is `read-only`"),
        };
        terms.add(effect, selector, Origin::Header, cause);
    }
}

fn builtins(is_wanted: impl Fn(&str) -> bool) -> Vec<&'static str> {
    Reasonix.catalogue().tools().map(|tool| &*tool.name).filter(|name| is_wanted(name)).collect()
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|it| it == name)
}
