//! The tools that a server listed, validated and redacted.

use std::time::Duration;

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
        let Session { title, has_tools_capability, tools, .. } = session;
        let has_entries = !tools.is_empty();
        let (tools, mut notes) = saved::tools(tools, redactor);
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
        let title = title.map(|title| redactor.evident(&title).into_owned());
        let roster = Roster::listed(&server.name, title, tools);
        Ok(Self { roster, has_tools_capability, elapsed, notes })
    }
}
