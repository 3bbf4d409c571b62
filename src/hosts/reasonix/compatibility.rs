//! What is lost when Reasonix converts the hooks of a plugin for Claude Code or Codex.

use crate::hosts::Plugin;
use crate::hosts::hooks::{Event, Grammar, Group, Handler, HookFile};
use crate::model::codes::plugin::COMPATIBILITY;
use crate::model::words::join;
use crate::model::{Finding, Severity};
use crate::syntax::Node;

/// Claude Code's tools that have no counterpart.
const ABSENT: [&str; 4] = ["Artifact", "EnterPlanMode", "ExitPlanMode", "WebSearch"];
/// Those whose counterpart has other arguments.
const UNLIKE: [&str; 3] = ["NotebookEdit", "TaskOutput", "WebFetch"];
const REMEDY: &str = "see that the plugin can do without this; if it is yours, change the hook";

/// Takes out what Reasonix leaves out, so that no other check reports it again.
pub fn convert(mut file: HookFile, plugin: &Plugin) -> HookFile {
    let (grammar, mut notes) = (file.grammar, Vec::new());
    for fault in file.faults.drain(..) {
        notes.push(note(fault.line.unwrap_or(1), fault.message).with_remedy(fault.remedy));
    }
    file.events.retain(|event| {
        let is_taken = event.is_of(grammar) && event.name != "PostLLMCall";
        if !is_taken {
            notes.push(note(
                event.line,
                format!("Reasonix leaves out the hooks of `{}`", event.name),
            ));
        }
        is_taken
    });
    for group in file.events.iter_mut().flat_map(|event| &mut event.groups) {
        for handler in group.handlers.extract_if(.., |it| it.kind() != "command") {
            let message = format!("Reasonix leaves out hooks of type `{}`", handler.kind());
            notes.push(note(handler.line, message));
        }
    }
    for event in &file.events {
        for group in event.groups.iter().filter(|it| !it.handlers.is_empty()) {
            notes.extend(of_group(grammar, event, group));
            notes.extend(group.handlers.iter().filter_map(of_handler));
        }
    }
    file.notes = notes.into_iter().map(|it| it.named(&plugin.name).in_file(&file.path)).collect();
    file
}

/// A hook that still runs, and may well need no more than it gets, is only info.
fn of_group(grammar: &Grammar, event: &Event, group: &Group) -> Option<Finding> {
    let info = |message| Some(note(group.line, message).with_severity(Severity::Info));
    if grammar.observing.contains(&&*event.name) {
        return info(format!("in Reasonix a `{}` hook cannot keep the agent working", event.name));
    }
    if !event.is_about_tools(grammar) {
        return None;
    }
    let matcher = group.matcher.as_deref().unwrap_or_default();
    let names: Vec<_> = matcher.split('|').map(str::trim).collect();
    if names.iter().all(|name| ABSENT.contains(name)) {
        return Some(note(group.line, format!("in Reasonix the matcher `{matcher}` never fires")));
    }
    let takes_all = ["", "*", ".*"].contains(&matcher);
    let unlike = join(UNLIKE.iter().filter(|name| takes_all || names.contains(name)));
    if unlike.is_empty() {
        return None;
    }
    info(format!("Reasonix gives the hook other arguments than Claude Code does for {unlike}"))
}

fn of_handler(handler: &Handler) -> Option<Finding> {
    let message = if handler.filled("if").is_some() {
        "Reasonix ignores `if`, so the hook runs in every case"
    } else if handler.entry.get("asyncRewake").and_then(Node::as_bool) == Some(true) {
        "Reasonix ignores `asyncRewake`, and waits for the hook"
    } else {
        return None;
    };
    Some(note(handler.line, message.to_owned()))
}

fn note(line: usize, message: String) -> Finding {
    Finding::new(COMPATIBILITY, message).on_line(line).with_remedy(REMEDY)
}
