//! MCP servers as the hosts' files configure them.

codes! {
    subsystem: "mcp";

    /// A server's `type` is not a transport that the host knows, so the host skips the server and
    /// agents get none of its tools. Copilot CLI alone takes `local` for `stdio`, and Claude Code
    /// alone takes `ws` and needs a `type` beside every `url`.
    INVALID_TRANSPORT: Error "mcp.invalid_transport", "set `type` to `stdio`, `http` or `sse`";

    /// A local server has no `command`, so the host has nothing to start.
    MISSING_COMMAND: Error "mcp.missing_command",
        "set `command` to the program that runs the server, with its arguments in `args`";

    /// A remote server has no `url`, so the host has nothing to connect to.
    MISSING_URL: Error "mcp.missing_url", "set `url` to the server's address";

    /// Servers stand under a key that is not read in this file, so they never start. VS Code's own
    /// `mcp.json` has them under `servers`, and every other file under `mcpServers`.
    WRONG_KEY: Warning "mcp.wrong_key", "rename the key";

    /// A local server's `command` is not installed, is not executable, or is not on `PATH`, so the
    /// server cannot start. A host that was started from the desktop may have another `PATH`.
    COMMAND_NOT_FOUND: Warning "mcp.command_not_found",
        "install the program, or set `command` to its full path";

    /// No host's configuration and no agent's header has a server of this name.
    UNKNOWN_SERVER: Error "mcp.unknown_server",
        "add the server to a host's MCP configuration, or pass a saved list with `--roster`";

    /// One name stands for servers that are started differently, and they may list different tools.
    AMBIGUOUS_SERVER: Error "mcp.ambiguous_server", "choose one with `--host`";

    /// The host checks the form of each entry, and drops one that fails without a word. Both CLIs
    /// want strings under `env`, for example, where VS Code also takes a number.
    INVALID_ENTRY: Error "mcp.invalid_entry", "correct the entry";

    /// Each host knows its own forms of variables, and passes any other on as text. VS Code has
    /// `${env:NAME}` and `${workspaceFolder}` in its own files and none in `.mcp.json`. The two CLIs
    /// have `${NAME}`.
    UNEXPANDED: Info "mcp.unexpanded_variable", "use a form that this host knows, or give it an entry of its own";
}
