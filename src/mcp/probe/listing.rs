//! What a server listed, made fit to show and to record.

use std::time::Duration;

use serde_json::Value;

use super::failure::{Fault, about};
use super::session::Session;
use crate::hosts::servers::Server;
use crate::machine::Redactor;
use crate::mcp::saved;
use crate::model::{Finding, Roster, codes};

#[derive(Clone, Debug)]
pub struct Listing {
    /// The whole list, without the launch's secrets.
    pub roster: Roster,
    pub has_tools_capability: bool,
    pub elapsed: Duration,
    /// Junk among the messages, and malformed tools.
    pub notes: Vec<Finding>,
}

impl Listing {
    pub(super) fn new(
        server: &Server,
        session: Session,
        junk: Option<&str>,
        redactor: &Redactor,
        elapsed: Duration,
    ) -> Result<Self, Fault> {
        let Session { title, has_tools_capability, mut tools, .. } = session;
        for fields in tools.iter_mut().filter_map(Value::as_object_mut) {
            // A tool under another name would look like one that is gone.
            let described = fields.iter_mut().filter(|(key, _)| *key != "name");
            described.for_each(|(_, value)| scrub(value, redactor));
        }
        let has_entries = !tools.is_empty();
        let (tools, mut notes) = saved::tools(tools);
        if has_entries && tools.is_empty() {
            return Err(Fault::new("no entry of its list is a tool with a usable `name`"));
        }
        for note in &mut notes {
            note.message = redactor.text(&note.message);
        }
        notes.extend(junk.map(|junk| {
            let message =
                format!("server `{}` wrote something that is not MCP: {junk}", server.name);
            Finding::new(codes::probe::JUNK_OUTPUT, message)
        }));
        let notes = notes.into_iter().map(|note| about(server, note)).collect();
        let title = title.map(|title| redactor.secrets_only(&title).into_owned());
        let roster = Roster { server: server.name.clone(), title, tools };
        Ok(Self { roster, has_tools_capability, elapsed, notes })
    }
}

/// The depth is bounded by the JSON parser's own limit.
fn scrub(value: &mut Value, redactor: &Redactor) {
    match value {
        Value::String(text) => *text = redactor.secrets_only(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(|item| scrub(item, redactor)),
        Value::Object(fields) => fields.values_mut().for_each(|field| scrub(field, redactor)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
