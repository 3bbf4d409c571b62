//! What VS Code enables for an agent.

use std::borrow::Cow;

use super::locations::CLAUDES_AGENTS;
use super::{VsCode, header, settings, tools};
use crate::frontmatter::{AgentText, Keys};
use crate::hosts::access::{
    AccessRules, Case, Cause, Claim, Dropped, Effect, Entry, List, Origin, Reading, Role, Selector,
    Terms,
};
use crate::hosts::{Place, Server, Setting, Settings, Spelling};
use crate::model::{AgentId, Roster};
use crate::syntax::Node;

/// The only tool names that VS Code understands in Claude Code's folders, with their translations.
const CLAUDES_NAMES: &[(&str, &[&str])] = &[
    ("AskUserQuestion", &["vscode/askQuestions"]),
    ("Bash", &["execute"]),
    ("Edit", &["edit/editNotebook", "edit/editFiles"]),
    ("Glob", &["search/fileSearch"]),
    ("Grep", &["search/textSearch"]),
    ("NotebookEdit", &["edit/editNotebook"]),
    ("Read", &["read/readFile", "read/getNotebookSummary"]),
    ("Task", &["agent"]),
    ("WebFetch", &["web"]),
    ("WebSearch", &["web"]),
    ("Write", &["edit/createDirectory", "edit/createFile", "edit/createJupyterNotebook"]),
];
const NESTING: &str = "chat.subagents.allowInvocationsFromSubagents";

impl AccessRules for VsCode {
    fn read<'a>(&self, text: AgentText<'a>, _: &Place<'_>) -> Reading<'a> {
        header::read(text)
    }

    fn agent_name(&self, place: &Place<'_>, keys: &Keys<'_>) -> String {
        if let Some(declared) = keys.get("name").and_then(Node::as_str) {
            return declared.to_owned();
        }
        let Some(plugin) = place.plugin else { return AgentId::of_file(place.path).to_string() };
        let (label, own) = (
            slug(&plugin.name),
            slug(&place.path.file_stem().unwrap_or_default().to_string_lossy()),
        );
        if own == label || own.starts_with(&format!("{label}:")) {
            own
        } else {
            format!("{label}:{own}")
        }
    }

    /// Its picker shows every file, and only a subagent is called by name.
    fn claims(&self, place: &Place<'_>, keys: &Keys<'_>, role: Role) -> Vec<Claim> {
        Vec::from_iter((role == Role::Subagent).then(|| Claim::Needs(self.agent_name(place, keys))))
    }

    fn terms<'a>(&self, case: &Case<'a, '_>, keys: &Keys<'_>) -> Terms<'a> {
        let servers = case.configured().map(Cow::Borrowed).collect();
        let mut terms = Terms { list: list(case.place, keys), servers, ..Terms::default() };
        terms.add_defaults(self, &[]);
        add_switches(&mut terms, &case.setup.settings);
        if case.role == Role::Subagent {
            let cause = Cause::new("role", "VS Code gives it to no subagent");
            terms.add(Effect::Deny, Selector::builtins(&["todo"]), Origin::Host, cause.clone());
            let nesting = settings::flags(&case.setup.settings, NESTING);
            if let Some(effect) = withholding(nesting.iter().map(|it| *it == Some(true))) {
                let cause = cause.with_remedy(format!("set `{NESTING}` to true"));
                terms.add(effect, Selector::builtins(&["agent/runSubagent"]), Origin::Host, cause);
            }
        } else if keys.root().text("user-invocable") == Some("false") {
            let cause =
                Cause::new("role", "`user-invocable: false` keeps it from being the main agent");
            terms.obstacle = Some(cause.at(case.place.path, keys.line_of("user-invocable")));
        }
        terms
    }

    fn drops(&self, _server: &Server, roster: &Roster) -> Dropped {
        tools::dropped(roster)
    }
}

fn list(place: &Place<'_>, keys: &Keys<'_>) -> Option<List> {
    let value = keys.tools()?;
    let written = header::entries(keys, &value)?.into_iter();
    let entries = if place.path.parent().is_some_and(|folder| folder.ends_with(CLAUDES_AGENTS)) {
        let translated = |(name, line)| {
            let ids =
                CLAUDES_NAMES.iter().filter(move |(own, _)| *own == name).flat_map(|(_, ids)| *ids);
            ids.map(move |id| Entry::meaning(name, id, line))
        };
        written.flat_map(translated).collect()
    } else {
        written.map(|(id, line)| Entry::plain(id, line)).collect()
    };
    Some(List::new(&VsCode, entries))
}

/// Some tools exist only while certain settings have certain values.
fn add_switches(terms: &mut Terms<'_>, settings: &Settings) {
    let catalogue = VsCode.catalogue();
    for tool in catalogue.tools() {
        for (key, needed) in &tool.settings {
            let default = catalogue.setting_defaults.get(key).copied();
            let is_on = |setting: &Option<Setting<'_>>| {
                setting.and_then(|it| it.value.as_bool()).or(default) == Some(*needed)
            };
            let possible = settings.possible(&[key]);
            let Some(effect) = withholding(possible.iter().map(is_on)) else { continue };
            let extent = if effect == Effect::Doubt { ", in some profiles or windows" } else { "" };
            let (origin, cause) =
                match possible.into_iter().filter(|it| !is_on(it)).flatten().last() {
                    Some(setting) => (
                        Origin::Settings,
                        setting.cause("switched_off", format!("`{key}` switches it off{extent}")),
                    ),
                    None => {
                        let message = format!("it is off by default in VS Code{extent}");
                        (Origin::Host, Cause::new("off_by_default", message))
                    }
                };
            let cause = cause.with_remedy(format!("set `{key}` to {needed}"));
            terms.add(effect, Selector::builtins(&[&tool.name]), origin, cause);
        }
    }
}

/// The effect for a tool, given whether it is on in each alternative of the settings.
fn withholding(mut is_on: impl Iterator<Item = bool> + Clone) -> Option<Effect> {
    if is_on.clone().all(|on| on) {
        None
    } else if is_on.any(|on| on) {
        Some(Effect::Doubt)
    } else {
        Some(Effect::Deny)
    }
}

/// A part of the name of a plugin's agent.
fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric() && !"_.:".contains(c));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
        .trim_matches(['-', ':', '.'])
        .to_owned()
}
