//! Recorded rosters, and tools that disagree with them.

codes! {
    subsystem: "mcp";

    /// A file in the store's `rosters/` is not a roster, so that server's tools cannot be checked.
    INVALID: Error "roster.invalid", "onboard the server again, or take the file back with git";

    /// An agent lists a tool that its server's roster lacks: a typo, or a tool that is gone. Hosts
    /// ignore it silently. It blocks a write that newly grants the tool.
    UNKNOWN_TOOL: Warning "roster.unknown_tool",
        "if the server has changed, `agent-doctor reconcile --live --write` records its tools anew";

    /// A group's name claims a lower tier than one of its tools seems to have, such as a deleting
    /// tool in a `read_` group. Whoever assigns the group trusts its name.
    DISHONEST_GROUP: Warning "roster.dishonest_group",
        "move the tool to a group of its tier; if it is harmless, say so with `onboard --tier`";
}
