//! Recorded rosters, and tools that disagree with them.

codes! {
    subsystem: "mcp";

    /// A file in the store's `rosters/` is not a roster, so that server's tools cannot be checked.
    INVALID: Error "roster.invalid", "onboard the server again, or take the file back with git";

    /// A server answered and says that it has tools, but lists none. It may need credentials, or an
    /// argument that switches its tools on.
    NO_TOOLS: Warning "mcp.no_tools", "check the server's arguments and environment";

    /// An agent lists a tool that its server's roster lacks: a typo, or a tool that is gone. Hosts
    /// ignore it silently. It blocks a write that newly grants the tool.
    UNKNOWN_TOOL: Warning "roster.unknown_tool",
        "if the server has changed, `agent-doctor reconcile --live --write` records its tools anew";

    /// A group's name claims a lower tier than one of its tools seems to have, such as a deleting
    /// tool in a `read_` group. Whoever assigns the group trusts its name.
    DISHONEST_GROUP: Warning "roster.dishonest_group",
        "move the tool to a group of its tier, with `onboard SERVER --tier TOOL=TIER`";

    /// The file given as `--roster` holds no list of tools. It may be a `tools/list` result, the
    /// JSON-RPC reply around one, the bare list, or a recorded roster.
    NOT_A_LIST: Error "roster.not_a_list",
        "save the result of `tools/list`, as the MCP inspector shows it";

    /// A server listed no tools. That is more often a missing credential or argument than the truth, so
    /// nothing is recorded and no tool counts as gone.
    EMPTY: Warning "roster.empty",
        "check the server's arguments and environment; `forget --server NAME` drops a server from the store";

    /// A saved list was given under a name that no host and no store has, or one that is close to the
    /// name of another server. A roster under a mistyped name would check nothing.
    UNKNOWN_NAME: Warning "roster.unknown_name", "correct the name, or add `--yes` if it is right";

    /// The tools were taken from a host's cache, and the server may have changed since. The cache does
    /// not date its lists, so the age is that of its file.
    CACHED: Info "roster.cached", "for a newer list, restart the server in that host, or leave out `--cached`";

    /// No host has kept a list of this server's tools, for this workspace or for the user. VS Code
    /// keeps one once it has started the server, and saves it within a minute or when it closes.
    NOT_CACHED: Error "roster.not_cached", "start the server in VS Code, in this workspace, and try again";

    /// A host's cache was written before the recorded roster, and lacks tools that the roster has. They are
    /// more likely new than gone, so the cache is not used.
    CACHE_OUTDATED: Error "roster.cache_outdated", "restart the server in that host, or leave out `--cached`";

    /// A host's cache of tool lists is damaged, is being written, or has a form that is not known.
    CACHE_UNREADABLE: Warning "roster.cache_unreadable", "close the host and try again, or leave out `--cached`";

    /// A saved list is one page of several. The tools on the other pages would seem to be gone.
    INCOMPLETE: Error "roster.incomplete",
        "put the tools of every page in one list, and remove `nextCursor`";

    /// A server lists a tool that cannot be granted by name: the name is missing, comes twice, or
    /// would read as another server's tool or as a wildcard. The other tools are used.
    SKIPPED_TOOL: Warning "roster.skipped_tool", "ask the server's authors to rename the tool";

    /// A tool's description or schema held a password, a token or a value from a server's
    /// configuration. The roster has `[redacted]` in its place, since the store may be shared.
    SECRET_REMOVED: Info "roster.secret_removed",
        "the server shows it to every agent that has the tool, so consider changing it";

    /// The server lists the tool, but this host offers it to no agent. Claude Code and VS Code
    /// check each input schema, and every host loses tools whose names it makes alike.
    DROPPED_TOOL: Info "mcp.dropped_tool", "ask the server's authors to correct it";
}
