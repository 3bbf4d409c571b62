//! MCP servers as they behave when they are asked for their tools.

codes! {
    subsystem: "mcp";

    /// A server did not give its whole list of tools, so nothing is concluded about them. The
    /// stage says how far it got: `launch` (starting or connecting), `authorization`, `sign-in`,
    /// `initialize` (the handshake) or `tools/list`. A host is likely to fail in the same way, unless it waits
    /// longer or has signed in to the server.
    START_FAILED: Error "mcp.start_failed",
        "run the server by hand or in the MCP inspector, and fix what it reports";

    /// A server wrote something other than MCP messages where those go, such as a banner or a log
    /// line on standard output. Its tools were listed all the same, but a host may drop the
    /// connection or miss an answer.
    JUNK_OUTPUT: Warning "mcp.junk_output", "have the server write its logs to standard error";
}
