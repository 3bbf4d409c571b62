//! Hooks that cannot do what their author meant, by the rules of the host that owns their file.

mod handler;
mod matcher;

use crate::fleet::Context;
use crate::hosts::hooks::{Event, HookFile, Hooks};
use crate::hosts::{self, Scope};
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::hook::{UNKNOWN_EVENT, UNTRUSTED_PROJECT};

pub fn check(context: &Context, hooks: &Hooks) -> Vec<Finding> {
    let machine = &context.machine;
    let mut findings = untrusted(machine, hooks);
    for file in hooks.active() {
        findings.extend(file.faults.iter().chain(&file.notes).cloned());
        for event in &file.events {
            let found = of_event(machine, file, event).into_iter();
            findings.extend(found.map(|it| it.named(&event.name).in_file(&file.path)));
        }
    }
    findings
}

fn of_event(machine: &Machine, file: &HookFile, event: &Event) -> Vec<Finding> {
    let mut findings = Vec::from_iter(unknown_event(file, event));
    for group in &event.groups {
        let fault = group.matcher.as_ref().and_then(|it| matcher::check(file, event, it));
        findings.extend(fault.map(|fault| fault.on_line(group.line)));
        for handler in &group.handlers {
            let fault = handler::check(machine, file, handler);
            findings.extend(fault.map(|fault| fault.on_line(handler.line)));
        }
    }
    findings
}

fn unknown_event(file: &HookFile, event: &Event) -> Option<Finding> {
    let grammar = file.grammar;
    (!event.is_of(grammar)).then(|| {
        let message = format!("{} has no event `{}`", file.host.title(), event.name);
        Finding::new(UNKNOWN_EVENT, message)
            .on_line(event.line)
            .suggesting(&event.name, grammar.events.split_whitespace())
    })
}

fn untrusted(machine: &Machine, hooks: &Hooks) -> Vec<Finding> {
    let findings = hosts::ALL.iter().filter_map(|host| {
        let mut own = hooks.active().filter(|file| file.host == *host);
        let file = own.find(|it| it.scope == Scope::Workspace && it.handlers().next().is_some())?;
        let message = format!("this workspace has hooks, but {} does not trust it", host.title());
        let finding = Finding::new(UNTRUSTED_PROJECT, message).in_file(&file.path);
        (!host.trusts_workspace(machine)?).then_some(finding)
    });
    findings.collect()
}
