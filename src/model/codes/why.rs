//! Names that `why` cannot answer for.

codes! {
    subsystem: "usage";

    /// The name is no built-in of any host, and no tool that the store, the agent's file or a
    /// probed server knows. Only a running server can say which runtime names are its own.
    UNKNOWN_TOOL: Error "why.unknown_tool", "write it as `server/tool`, or pass `--live`";

    /// Several tools fit the name. Servers share tool names, and VS Code keeps only the first 13
    /// characters of a server's title in a runtime name.
    AMBIGUOUS_TOOL: Error "why.ambiguous_tool", "name one of them as `server/tool`";
}
