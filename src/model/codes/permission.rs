//! The `allow`, `ask` and `deny` rules of Claude Code and Reasonix.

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

    /// Reasonix never applies a rule: it has a glob for its tool, names a whole server, or spells
    /// an MCP tool as a list of tools does. A project's `deny` also replaces all of the user's.
    NO_EFFECT: Warning "permission.no_effect", "name each tool exactly";

    /// The workspace's shared settings allow access to files outside the workspace, for everybody
    /// who opens it.
    OUTSIDE_WORKSPACE: Warning "permission.outside_workspace",
        "narrow the path, or move the rule to settings.local.json";
}
