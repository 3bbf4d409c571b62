//! Names in `tools:` that give something other than they seem to.

codes! {
    subsystem: "agent";

    /// The host has no tool of this name, and ignores the entry. Hosts add tools often, so the name
    /// may be newer than this program's catalogue: list it in a group whose name starts with `_`,
    /// and it counts as known. In VS Code a bare name that resembles no built-in is info, since an
    /// extension may bring it.
    UNKNOWN: Warning "tools.unknown",
        "correct or delete it; if the tool exists, say so with `groups _known --add TOOL`";

    /// VS Code and Claude Code compare names exactly, so a built-in in another letter case, or an
    /// MCP tool with punctuation that the host replaces, gives nothing.
    MISSPELT: Warning "tools.misspelt", "write the name as the host does";

    /// An earlier name of a built-in or of a server. It still works, and may stop working with any
    /// release of the host.
    LEGACY: Info "tools.legacy", "`agent-doctor rename OLD NEW` replaces it everywhere";

    /// The host no longer has this tool. It is info when nothing is lost: the tool has no successor,
    /// or the agent has the successor already.
    REMOVED: Warning "tools.removed", "delete it";

    /// The name is another host's, such as `Read` in VS Code or `read/readFile` in Claude Code, and
    /// gives nothing here. It is info when the list also has this host's name for the tool.
    FOREIGN: Warning "tools.foreign", "delete it, since this host has no such tool";

    /// The name of the server is nearly that of a configured one. VS Code wants the key of the
    /// configuration in lower case; Claude Code wants it as it is, after the prefix of its plugin.
    SERVER_MISSPELT: Warning "tools.server_misspelt", "use the name of the configured server";

    /// No MCP configuration that the host reads from this workspace has the server, so its tools
    /// are not there. That is normal for an agent that is shared between machines, and for a server
    /// that an extension provides.
    SERVER_ABSENT: Info "tools.server_absent", "configure the server, if the agent needs it here";

    /// An MCP tool is named without its server. Copilot CLI and Claude Code grant nothing for it.
    /// VS Code grants the tool of that name on every server, so there it is info.
    BARE_TOOL: Warning "tools.bare_tool", "name the server too";

    /// This is the name of a toolset, and no host resolves those in `tools:`. Assign the group to
    /// the agent instead, and its tools are written out.
    TOOLSET: Warning "tools.toolset", "list the tools of the set instead";

    /// The host does not have this wildcard, so it matches nothing. VS Code has only `server/*`, for
    /// MCP servers, and `['*']` gives no tools there. Claude Code has `*` and `mcp__server__*`.
    WILDCARD: Warning "tools.wildcard", "name a whole set or server, or list the tools";

    /// A pattern such as `Bash(git:*)` narrows a permission rule, but not an agent. In `tools:` it
    /// grants the whole tool, and in `disallowedTools` it removes the whole tool.
    PATTERN: Warning "tools.pattern",
        "name the plain tool, and limit it with `permissions` in Claude Code's settings or with a hook";

    /// An entry of `disallowedTools` names no tool of the host, so the agent keeps what the entry
    /// was meant to take away.
    DENIES_NOTHING: Warning "tools.denies_nothing", "write the name as the host does";

    /// When no running server offers `server/tool`, Copilot CLI looks for a built-in called `tool`.
    /// So `db/execute` gives a shell, and `x/task` gives delegation, whenever that server is absent
    /// or has crashed. The runtime name `server-tool` has no such fallback, but VS Code cannot read it.
    FALLBACK: Warning "tools.builtin_fallback",
        "write it as `server-tool`; intent does that for an agent of Copilot CLI, or with `host: copilot`";

    /// VS Code sends at most 128 tools with a request. Beyond that it folds tools into groups that
    /// the model has to open first, or the request fails, unless the model can search for tools.
    TOO_MANY: Warning "tools.too_many", "take tools away, or divide the work between two agents";
}
