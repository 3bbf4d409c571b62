//! What Reasonix offers a subagent.

use std::borrow::Cow;

use super::header::{self, Fields};
use super::spelling::{self, PROXY};
use super::{Reasonix, config, locations, names, plugins, scan, switches};
use crate::frontmatter::{AgentText, Dialect, Keys, NO_TOOLS};
use crate::hosts::access::{
    AccessRules, Case, Cause, Claim, Dropped, Entry, Flaw, List, Loading, Reading, Role, Terms,
    ToolListing,
};
use crate::hosts::folder::Folder;
use crate::hosts::{Place, Scope, Server, Speller};
use crate::model::Roster;
use crate::model::codes::header::{MISSING_KEY, SHADOWED};
use crate::model::codes::rule::RESTRICTS_NOTHING;

impl AccessRules for Reasonix {
    fn read<'a>(&self, text: AgentText<'a>, place: &Place<'_>) -> Reading<'a> {
        match header::parse(text) {
            Ok(keys) if is_plugin_agent(place) || Fields::of(&keys).is_subagent() => {
                Reading { keys, loading: Loading::AsWritten }
            }
            Ok(keys) => {
                let flaw = Flaw::new(
                    1,
                    "it is a plain skill, without `runAs: subagent`",
                    "add that to the header",
                );
                Reading { keys, loading: Loading::Skipped(Flaw { code: MISSING_KEY, ..flaw }) }
            }
            Err(flaw) if is_plugin_agent(place) => {
                Reading::partial(text, Keys::none(text.source), Some(flaw), Dialect::Skill.keys())
            }
            Err(flaw) => Reading::skipped(text, flaw),
        }
    }

    fn pitfalls(&self, _: &Place<'_>, keys: &Keys<'_>, _: Speller<'_>) -> Vec<Flaw> {
        let fields = Fields::of(keys);
        let empty = Dialect::Skill.keys().iter().find(|key| keys.get(key).is_some());
        let flaw = match (fields.tools(), empty) {
            (Some((names, span)), _) if names.contains(&PROXY) => {
                let cause =
                    format!("`{PROXY}` reaches every tool of every server, and every built-in");
                Flaw::new(
                    keys.line(span),
                    cause,
                    "take it out: an MCP tool in the list brings it along, for that tool alone",
                )
            }
            (None, Some(key)) => {
                let remedy = format!("name its tools; for none, write `{key}: [{NO_TOOLS}]`");
                Flaw::new(
                    keys.line_of(key),
                    "an empty list gives the agent every tool in Reasonix",
                    remedy,
                )
            }
            _ => return Vec::new(),
        };
        vec![Flaw { code: RESTRICTS_NOTHING, ..flaw }]
    }

    fn agent_name(&self, place: &Place<'_>, keys: &Keys<'_>) -> String {
        let name = skill_name(place, &Fields::of(keys));
        match place.plugin {
            Some(plugin) if is_plugin_agent(place) => format!("{}:agent:{name}", plugin.name),
            Some(plugin) => format!("{}:{name}", plugin.name),
            None => name,
        }
    }

    /// None, since a plain skill can shadow a subagent too. `shadowed` looks at both.
    fn claims(&self, _: &Place<'_>, _: &Keys<'_>, _: Role) -> Vec<Claim> {
        Vec::new()
    }

    fn terms<'a>(&self, case: &Case<'a, '_>, keys: &Keys<'_>) -> Terms<'a> {
        let fields = Fields::of(keys);
        let mut terms = Terms {
            list: list(case, keys, &fields),
            servers: case.configured().map(Cow::Borrowed).collect(),
            obstacle: why_not_run(case, &skill_name(case.place, &fields)),
            ..Terms::default()
        };
        switches::apply(&mut terms, case, fields.read_only().map(|span| keys.line(span)));
        terms
    }

    fn drops(&self, server: &Server, roster: &Roster) -> Dropped {
        let tools = roster.tools.iter().filter(|_| server.name.contains('/'));
        tools
            .map(|tool| (tool.name.clone(), "the name of its server has a `/`".to_owned()))
            .collect()
    }
}

fn skill_name(place: &Place<'_>, fields: &Fields) -> String {
    // A file that is kept elsewhere would be installed with its folder.
    scan::name(if place.scope == Scope::Elsewhere { place.path } else { place.relative }, fields)
}

fn is_plugin_agent(place: &Place<'_>) -> bool {
    let roots = place.plugin.map(|plugin| plugins::agent_roots(plugin, &mut Vec::new()));
    roots.iter().flatten().any(|root| place.path.starts_with(root))
}

fn list(case: &Case<'_, '_>, keys: &Keys<'_>, fields: &Fields) -> Option<List> {
    let (names, span) =
        fields.tools().filter(|(names, _)| !names.contains(&PROXY) && !names.contains(&"*"))?;
    let entry = |written: &str| Entry::meaning(written, &meant(case, written), keys.line(span));
    Some(List::new(&Reasonix, names.into_iter().map(entry).collect()))
}

/// What a name stands for in a plugin, whose own servers come first. Empty if it is nothing.
fn meant<'w>(case: &Case<'_, '_>, written: &'w str) -> Cow<'w, str> {
    let Some(plugin) = case.place.plugin.filter(|_| !names::is_glob(written)) else {
        return written.into();
    };
    let name = match spelling::translated(written) {
        Some(name) if is_plugin_agent(case.place) => name.text,
        _ => written,
    };
    let is_own =
        |it: &&Server| it.works() && it.plugin.as_ref().is_some_and(|own| own.name == plugin.name);
    let mut fitting = Vec::new();
    for server in case.configured().filter(is_own) {
        let ToolListing::Known { roster, .. } = case.knowledge.listing(server) else { continue };
        let tools = roster.tools.iter().map(|tool| tool.own_name());
        let tools = tools.filter(|tool| {
            names::in_plugin(&plugin.name, &server.name, tool).iter().any(|it| it == name)
        });
        fitting.extend(tools.map(|tool| names::capability(&server.name, tool)));
    }
    let is_void = spelling::builtin(name).is_none()
        && (fitting.len() > 1 || spelling::translated(name).is_some());
    match fitting.pop().filter(|_| fitting.is_empty()) {
        Some(only) => only.into(),
        None if is_void => "".into(),
        None => name.into(),
    }
}

fn why_not_run(case: &Case<'_, '_>, name: &str) -> Option<Cause> {
    let (settings, place) = (&case.setup.settings, case.place);
    let disabled = config::disabled_skills(settings).find(|(it, _)| *it == name);
    let depth =
        place.relative.components().count() - usize::from(place.path.ends_with(scan::SKILL_FILE));
    if case.role == Role::Main {
        Some(Cause::new("role", "Reasonix runs such a skill only as a subagent"))
    } else if let Some((_, item)) = disabled {
        Some(
            item.cause("agent_disabled", "`disabled_skills` switches it off")
                .with_remedy("take it out there"),
        )
    } else if depth > locations::most_depth(settings) {
        Some(
            Cause::new("not_loaded", "it lies deeper than `max_depth` of `[skills]`")
                .at(place.path, 1),
        )
    } else if is_excluded(case) {
        Some(
            settings
                .get(&["skills", "excluded_paths"])?
                .cause("not_loaded", "`excluded_paths` has its folder"),
        )
    } else {
        shadowed(case, name)
    }
}

fn is_excluded(case: &Case<'_, '_>) -> bool {
    let root = case.place.path.ancestors().nth(case.place.relative.components().count());
    locations::paths(case.machine, &case.setup.settings, "excluded_paths")
        .iter()
        .any(|it| Some(&**it) == root)
}

/// The first skill of a name wins. A plugin's names are its own.
fn shadowed(case: &Case<'_, '_>, name: &str) -> Option<Cause> {
    let (setup, place) = (case.setup, case.place);
    let of_scope =
        |scope| setup.folders.iter().filter(move |(own, _)| *own == scope).map(|(_, it)| it);
    let of_plugins =
        setup.plugins.iter().filter(|(it, _)| it.enabled).flat_map(|(_, folders)| folders);
    let folders: Vec<&Folder> = match place.plugin {
        Some(plugin) => {
            let agents = plugins::agent_roots(plugin, &mut Vec::new());
            let is_alike = |it: &&Folder| agents.contains(&it.path) == is_plugin_agent(place);
            of_plugins.filter(|it| it.path.starts_with(&plugin.root)).filter(is_alike).collect()
        }
        None if place.scope == Scope::Elsewhere => return None,
        None => of_scope(Scope::Workspace).chain(of_scope(Scope::User)).collect(),
    };
    let winner = folders
        .into_iter()
        .flat_map(|it| it.listed.iter().flatten())
        .find(|it| it.name == name || it.path == place.path)?;
    (winner.path != place.path).then(|| {
        let message = format!(
            "Reasonix loads {} instead, which has the same name",
            case.machine.mention(&winner.path)
        );
        Cause::new(SHADOWED.id, message).at(place.path, 1).with_remedy(SHADOWED.remedy)
    })
}
