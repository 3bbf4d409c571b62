//! The names that Claude Code shows to its model, which are those of its lists.

use super::Claude;
use super::spelling::MCP;
use crate::hosts::runtime::{KnownServer, NameMatch, RuntimeNames, after};
use crate::model::ServerTool;

impl RuntimeNames for Claude {
    fn tools_called<'n>(
        &self,
        server: &'n KnownServer,
        name: &'n str,
    ) -> Vec<(NameMatch, &'n str)> {
        let Some(body) = name.strip_prefix(MCP) else { return Vec::new() };
        let in_plugin = server.plugin.map(|plugin| format!("plugin_{plugin}_{}", server.key));
        let prefixes = in_plugin.as_deref().into_iter().chain([server.key]);
        let rests = prefixes.filter_map(|prefix| after(body, prefix)?.strip_prefix("__"));
        rests.flat_map(|rest| server.after_prefix(name, rest, false)).collect()
    }

    fn spelled_out<'n>(&self, name: &'n str) -> Option<ServerTool<'n>> {
        let (server, tool) = name.strip_prefix(MCP)?.split_once("__")?;
        Some(ServerTool { server, tool })
    }
}
