//! OpenCode's MCP servers, under `mcp` in its config.

use std::collections::BTreeMap;

use super::{OpenCode, Version, config};
use crate::hosts::access::Cause;
use crate::hosts::servers::{LaunchRules, Reader, Server, ServerConfigs, Shape};
use crate::hosts::{Setting, Setup};
use crate::machine::Machine;
use crate::model::Word;
use crate::syntax::{Node, Value};

/// Version 2's place for servers, within `mcp`.
pub const SERVERS: &str = "servers";
const ENABLED: &str = "enabled";
/// In an entry that has been brought into the common shape, why the host does not take it.
const FAULT: &str = "fault";

/// A server so far, and the last place that defined it.
struct Entry<'a> {
    name: &'a Word,
    section: Setting<'a>,
    fields: Vec<(Word, Node)>,
}

impl ServerConfigs for OpenCode {
    fn read_servers(&self, _: &Machine, setup: &Setup, reader: &mut Reader<'_>) {
        let (version, mut entries) =
            (config::assumed(&setup.settings), BTreeMap::<&str, Entry<'_>>::new());
        for section in setup.settings.all(&["mcp"]) {
            for (name, value) in in_section(section.value, version) {
                let is_switch = value.get("type").is_none() && value.get(ENABLED).is_some();
                let fields = value.as_map().unwrap_or_default().to_vec();
                match entries.get_mut(&**name) {
                    Some(old) if version == Version::One => {
                        merge(&mut old.fields, fields);
                        if !is_switch {
                            (old.name, old.section) = (name, section);
                        }
                    }
                    Some(_) if fault(&value).is_some() => {}
                    _ => _ = entries.insert(name, Entry { name, section, fields }),
                }
            }
        }
        for Entry { name, section, fields } in entries.into_values() {
            let entry = Node::from(Value::Map(fields));
            // A switch may be for a server of another project.
            if entry.as_map().is_none_or(|fields| fields.len() != 1) || entry.get(ENABLED).is_none()
            {
                reader.entries(
                    &section.file.source,
                    section.scope,
                    None,
                    &[(name.clone(), common(&entry))],
                );
            }
        }
    }

    fn review_entry(&self, entry: &Node, _: Shape, server: &mut Server) {
        server.launch_rules = LaunchRules { tagged_variables: true, ..LaunchRules::LITERAL };
        if let Some(fault) = entry.text(FAULT) {
            server.refuse(fault);
        }
        if entry.get(ENABLED).and_then(Node::as_bool) == Some(false) {
            let cause = Cause::new("server_disabled", format!("`{}` is switched off", server.name));
            server.switch_off(
                cause.at(&server.path, server.line).with_remedy("enable it in OpenCode's config"),
            );
        }
    }
}

/// What is wrong with an entry. It follows "since" in a sentence.
pub fn fault(entry: &Node) -> Option<&'static str> {
    let is = |key, fits: fn(&Node) -> bool| entry.get(key).is_none_or(fits);
    match entry.text("type") {
        Some("local") if !entry.get("command").is_some_and(Node::is_string_list) => {
            Some("`command` is not one list of the program and its arguments")
        }
        Some("local") if !is("environment", Node::is_string_map) => {
            Some("a value under `environment` is not a string")
        }
        Some("remote") if entry.text("url").is_none() => Some("there is no `url`"),
        Some("remote") if !is("headers", Node::is_string_map) => {
            Some("a value under `headers` is not a string")
        }
        Some("local" | "remote") if !is(ENABLED, |it| it.as_bool().is_some()) => {
            Some("`enabled` is not `true` or `false`")
        }
        Some("local" | "remote") => None,
        _ => Some("`type` is not `local` or `remote`"),
    }
}

/// The entries of one file, the stronger last, each with `enabled` as `version` takes it.
fn in_section(section: &Node, version: Version) -> Vec<(&Word, Node)> {
    let with_switch = |entry: &Node, is_native: bool| {
        let (enabled, disabled) =
            (entry.get(ENABLED).cloned(), entry.get("disabled").and_then(Node::as_bool));
        let by_disabled = Some(Node::from(Value::Bool(disabled != Some(true))));
        let switch = match version {
            Version::One if is_native || disabled.is_some() => enabled.or(by_disabled),
            Version::Two if is_native => by_disabled,
            _ => enabled,
        };
        let others = entry.as_map().unwrap_or_default().iter().filter(|(key, _)| **key != *ENABLED);
        Node::from(Value::Map(
            others.cloned().chain(switch.map(|it| (Word::from(ENABLED), it))).collect(),
        ))
    };
    let is_group =
        |(name, value): &&(Word, Node)| **name == *SERVERS && value.get("type").is_none();
    let (groups, plain): (Vec<_>, Vec<_>) =
        section.as_map().unwrap_or_default().iter().partition(is_group);
    let native = groups.into_iter().flat_map(|(_, it)| it.as_map().unwrap_or_default());
    let native = native.map(|(name, it)| (name, with_switch(it, true)));
    let plain = plain.into_iter().map(|(name, it)| (name, with_switch(it, false)));
    match version {
        Version::One => {
            native.filter(|(name, _)| section.get(name).is_none()).chain(plain).collect()
        }
        Version::Two => plain.chain(native).collect(),
    }
}

fn merge(fields: &mut Vec<(Word, Node)>, later: Vec<(Word, Node)>) {
    for (key, value) in later {
        match (fields.iter_mut().find(|(own, _)| own.text == key.text), value) {
            (
                Some((_, Node { value: Value::Map(own), .. })),
                Node { value: Value::Map(later), .. },
            ) => merge(own, later),
            (Some((_, own)), value) => *own = value,
            (None, value) => fields.push((key, value)),
        }
    }
}

/// The entry as other hosts write it.
fn common(entry: &Node) -> Node {
    let is_remote = entry.text("type") == Some("remote");
    let (program, args) = match entry.get("command") {
        Some(Node { value: Value::List(words), .. }) => {
            (words.first().cloned(), words.get(1..).unwrap_or_default())
        }
        other => (other.cloned(), &[][..]),
    };
    let same =
        ["cwd", "url", "headers", "oauth", ENABLED].map(|key| (key, entry.get(key).cloned()));
    let changed = [
        (
            "type",
            Some(Node::from(if is_remote || (program.is_none() && entry.get("url").is_some()) {
                "http"
            } else {
                "stdio"
            })),
        ),
        ("command", program),
        ("args", Some(Node::from(Value::List(args.to_vec())))),
        ("env", entry.get("environment").cloned()),
        (FAULT, fault(entry).map(Node::from)),
    ];
    let fields =
        same.into_iter().chain(changed).filter_map(|(key, value)| Some((Word::from(key), value?)));
    Node::from(Value::Map(fields.collect()))
}
