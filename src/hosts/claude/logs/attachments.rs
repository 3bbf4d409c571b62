//! What Claude Code tells the model about tools and servers, and logs as it does so.

use crate::hosts::spelling::sanitized;
use crate::sessions::ServerStatus;
use crate::sessions::event::Event;
use crate::sessions::json::Field;
use crate::sessions::tally::Tally;

/// The servers that are not ready, as of the last report.
#[derive(Default)]
pub struct Attachments {
    unready: Vec<String>,
}

impl Attachments {
    pub fn read(&mut self, attachment: Field, tally: &mut Tally) {
        match attachment.get("type").text().as_deref() {
            Some("deferred_tools_delta") => {
                tools(attachment, tally);
                self.servers(attachment, tally);
            }
            Some("prompt_snapshot") => {
                for tool in names(attachment.get("tools")) {
                    tally.record(Event::Offered(&tool));
                }
            }
            _ => {}
        }
    }

    fn servers(&mut self, delta: Field, tally: &mut Tally) {
        // The log never says that a server connected, but its tools then come on offer.
        let added = delta.get("addedNames").texts();
        let with_tools: foldhash::HashSet<String> = added
            .filter_map(|tool| Some(tool.strip_prefix("mcp__")?.split_once("__")?.0.to_owned()))
            .collect();
        let is_connected = |server: &mut String| with_tools.contains(&*sanitized(server, '_'));
        for server in self.unready.extract_if(.., is_connected) {
            tally.record(Event::Server(&server, ServerStatus::Connected));
        }
        for (key, status) in [
            ("pendingMcpServers", ServerStatus::Pending),
            ("needsAuthMcpServers", ServerStatus::NeedsAuth),
            ("failedMcpServers", ServerStatus::Failed),
        ] {
            for server in names(delta.get(key)) {
                tally.record(Event::Server(&server, status));
                self.remember(server);
            }
        }
    }

    fn remember(&mut self, server: String) {
        const MOST: usize = 256;
        if self.unready.len() < MOST && !self.unready.contains(&server) {
            self.unready.push(server);
        }
    }
}

fn tools(delta: Field, tally: &mut Tally) {
    for tool in delta.get("removedNames").texts() {
        tally.record(Event::Withdrawn(&tool));
    }
    for tool in delta.get("addedNames").texts().chain(delta.get("readdedNames").texts()) {
        tally.record(Event::Offered(&tool));
    }
}

/// The items of a list of names, or of objects with a name.
fn names(list: Field<'_>) -> impl Iterator<Item = String> {
    list.items().into_iter().filter_map(|item| item.name().or_else(|| item.get("name").name()))
}
