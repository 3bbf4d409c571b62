//! The `allow`, `ask` and `deny` rules in Claude Code's settings.

codes! {
    subsystem: "permissions";

    /// A rule is empty, is not a string or does not start with a tool's name, or the rules are
    /// not a list. It neither allows nor denies anything.
    INVALID_RULE: Error "permission.invalid_rule", "write `Tool` or `Tool(specifier)`";

    /// A rule has nothing between its parentheses, so it is unclear what it covers.
    EMPTY_SPECIFIER: Error "permission.empty_specifier",
        "fill the parentheses, or drop them to cover the whole tool";

    /// A rule opens a parenthesis and does not end with the closing one, so it covers nothing.
    MALFORMED_SPECIFIER: Error "permission.malformed_specifier", "end the rule with `)`";

    /// A rule's specifier starts or ends with a blank, which may keep it from matching.
    PADDED_SPECIFIER: Warning "permission.padded_specifier", "remove the blank";

    /// A rule names a tool that the host does not have. As a `deny` rule it protects nothing.
    UNKNOWN_TOOL: Warning "permission.unknown_tool", "correct the name, or remove the rule";

    /// The workspace's shared settings allow access to files outside the workspace, for everybody
    /// who opens it.
    OUTSIDE_WORKSPACE: Warning "permission.outside_workspace",
        "narrow the path, or move the rule to settings.local.json";
}
