//! OpenCode's built-ins: the key that decides on each, and whether a version has it.

use super::Version;
use super::config::is_on;
use super::rules::{self, Action, Rule};
use crate::frontmatter::rules::ANY;
use crate::hosts::Settings;
use crate::hosts::access::Usable;
use crate::machine::Machine;

/// Permission keys that are not tools of the catalogue. `execute` only bundles other tools.
pub const OTHER_KEYS: [&str; 5] =
    ["browser", "doom_loop", "execute", "external_directory", "plan_enter"];
/// In version 1 a subagent has these only if some rule names them.
pub const NEED_NAMING: [&str; 2] = ["task", "todowrite"];

/// A tool without a permission key of its own: `edit` decides on it.
pub const REMOVE_WORKTREE: &str = "opencode_worktree_remove";

/// `None` if `version` does not have the tool.
pub fn key(tool: &str, version: Version) -> Option<&str> {
    match (version, tool) {
        (Version::One, _) => (!tool.starts_with("opencode_")).then_some(tool),
        (Version::Two, "lsp" | "plan_exit") => None,
        (Version::Two, REMOVE_WORKTREE) => Some("edit"),
        (Version::Two, _) => Some(rules::alias(tool)),
    }
}

/// The rules that come before all others, for an agent of this name.
pub fn defaults(agent: &str, version: Version) -> Vec<Rule> {
    let (allowed, denied): (&[&str], &[&str]) = match (version, agent) {
        (Version::One, "build") => (&["question"], &[]),
        (Version::One, "plan") => (&["question", "plan_exit", "task"], &[]),
        (Version::One, "general") => (&[], &["todowrite"]),
        (Version::Two, "general") => (&[], &["question", "subagent"]),
        (_, "explore") => {
            (&["bash", "shell", "glob", "grep", "read", "webfetch", "websearch"], &[ANY])
        }
        (Version::One, "compaction") | (_, "summary" | "title") => (&[], &[ANY]),
        _ => (&[], &[]),
    };
    let withheld: &[&str] = if version == Version::One { &["question", "plan_exit"] } else { &[] };
    let denials = withheld.iter().chain(denied).map(|key| Rule::built_in(key, Action::Deny));
    let grants = allowed.iter().map(|key| Rule::built_in(key, Action::Allow));
    [Rule::built_in(ANY, Action::Allow)].into_iter().chain(denials).chain(grants).collect()
}

/// Whether the tool is there at all, and the condition that follows "only" in a sentence.
pub fn availability(
    tool: &str,
    version: Version,
    machine: &Machine,
    settings: &Settings,
) -> (Usable, &'static str) {
    let any_on = |names: &[&str]| {
        names.iter().chain(&["OPENCODE_EXPERIMENTAL"]).any(|it| is_on(machine, it))
    };
    let sure = |is_there, condition| (if is_there { Usable::Yes } else { Usable::No }, condition);
    match (version, tool) {
        (Version::One, _) if key(tool, version).is_none() => sure(false, "in version 2"),
        (Version::Two, _) if key(tool, version).is_none() => sure(false, "in version 1"),
        (Version::One, "lsp") => sure(
            any_on(&["OPENCODE_EXPERIMENTAL_LSP_TOOL"]),
            "with `OPENCODE_EXPERIMENTAL_LSP_TOOL`",
        ),
        (Version::One, "plan_exit") => sure(
            any_on(&["OPENCODE_EXPERIMENTAL_PLAN_MODE"]) && !machine.is_unattended,
            "with `OPENCODE_EXPERIMENTAL_PLAN_MODE`",
        ),
        (Version::One, "question") => sure(!machine.is_unattended, "while a person is there"),
        (Version::One, "websearch") => {
            let switches = [
                "OPENCODE_ENABLE_EXA",
                "OPENCODE_EXPERIMENTAL_EXA",
                "OPENCODE_ENABLE_PARALLEL",
                "OPENCODE_EXPERIMENTAL_PARALLEL",
            ];
            let usable = match settings.get(&["model"]).and_then(|it| it.value.as_str()) {
                _ if any_on(&switches) => Usable::Yes,
                Some(model) if !model.starts_with("opencode") => Usable::No,
                _ => Usable::Unknown,
            };
            (usable, "with its own models, or with `OPENCODE_ENABLE_EXA`")
        }
        (Version::Two, "todowrite") => sure(
            settings.flag(&["experimental", "todo"], true).is_some(),
            "with `experimental.todo`",
        ),
        (Version::Two, "websearch") => {
            sure(settings.flag(&["websearch"], false).is_none(), "while `websearch` is not off")
        }
        _ => (Usable::Yes, ""),
    }
}

/// It asks before it reads these, unless a later rule for `read` says otherwise.
pub fn secret_files() -> [Rule; 3] {
    let patterns =
        [("*.env", Action::Ask), ("*.env.*", Action::Ask), ("*.env.example", Action::Allow)];
    patterns.map(|(resource, action)| Rule {
        resource: resource.into(),
        ..Rule::built_in("read", action)
    })
}
