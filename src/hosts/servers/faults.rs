//! Why a host cannot use an entry.

use super::definition::{Definition, Transport, declared_type};
use crate::hosts::{ALL, Host};
use crate::model::Finding;
use crate::model::codes::mcp::{INVALID_TRANSPORT, MISSING_COMMAND, MISSING_URL};
use crate::syntax::Node;

const COMMON_TYPES: [&str; 5] = ["stdio", "http", "sse", "streamable-http", "streamable_http"];

/// A message names the host only where hosts differ, so that a shared fault is reported once.
pub fn of(host: &dyn Host, entry: &Node, definition: &Definition) -> Option<Finding> {
    if entry.as_map().is_none() {
        let message = format!("the server's entry is {}, so it has no `command`", entry.kind());
        return Some(Finding::new(MISSING_COMMAND, message));
    }
    transport_fault(host, entry, definition).or_else(|| match definition.transport {
        Transport::Stdio => (definition.command.is_none())
            .then(|| Finding::new(MISSING_COMMAND, "the server has no `command`")),
        Transport::Http | Transport::Sse | Transport::Other => {
            (definition.url.is_none()).then(|| Finding::new(MISSING_URL, "the server has no `url`"))
        }
    })
}

fn transport_fault(host: &dyn Host, entry: &Node, definition: &Definition) -> Option<Finding> {
    let Some(name) = declared_type(entry) else {
        let is_skipped = definition.transport != Transport::Stdio && !host.infers_remote_servers();
        return is_skipped.then(|| {
            let message = format!("{} skips a server with a `url` but no `type`", host.title());
            Finding::new(INVALID_TRANSPORT, message).with_remedy("set `type` to `http` or `sse`")
        });
    };
    let is_known_to = |host: &dyn Host| host.own_server_types().contains(&&*name);
    if COMMON_TYPES.contains(&&*name) || is_known_to(host) {
        return None;
    }
    let message = match ALL.iter().find(|other| is_known_to(**other)) {
        Some(other) => {
            format!("the server's `type` works in {}, not in {}", other.title(), host.title())
        }
        None => "the server's `type` is not a known transport".to_owned(),
    };
    Some(Finding::new(INVALID_TRANSPORT, message))
}
