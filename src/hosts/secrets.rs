//! The secrets that hosts keep outside MCP configs: in settings, in hooks and in the environment.

use std::path::Path;

use super::servers::{Secrets, texts};
use super::{document, dsh};
use crate::machine::Machine;
use crate::syntax::{Node, Value};

/// The secrets in the JSON files at `paths`, in DeepSeek Harness's patches and in the environment.
pub fn in_settings<'a>(machine: &Machine, paths: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let mut secrets = Secrets::default();
    secrets.inherited(machine);
    for (_, root) in paths.filter_map(|path| document::read(path).ok()?) {
        collect(&root, &mut secrets);
    }
    for root in dsh::user_rows(machine) {
        collect(&root, &mut secrets);
    }
    secrets.into_values_except("")
}

/// Matches keys at any depth, so that the secrets of an entry that its host rejects are found too.
fn collect(node: &Node, secrets: &mut Secrets) {
    for item in node.as_list().unwrap_or_default() {
        collect(item, secrets);
    }
    for (key, node) in node.as_map().unwrap_or_default() {
        match (&**key, &node.value) {
            ("env" | "headers", Value::Map(pairs)) => {
                for (name, value) in pairs {
                    secrets.setting(name, value.word().as_deref().unwrap_or_default());
                }
            }
            ("url", Value::String(url)) => secrets.url(url),
            ("command" | "bash" | "powershell", Value::String(line)) => {
                secrets.arguments(&[line.to_string()]);
            }
            ("args", Value::List(_)) => secrets.arguments(&texts(Some(node)).collect::<Vec<_>>()),
            _ => collect(node, secrets),
        }
    }
}
