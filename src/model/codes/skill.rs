//! Skills, and the `allowed-tools` that commands share with them.

codes! {
    subsystem: "skills";

    /// A `SKILL.md` cannot be read, or its header is never closed, so hosts cannot offer the skill
    /// as it is written. It is a warning when only the form of the header is in doubt.
    READ_FAILED: Error "skill.read_failed",
        "make it a readable text file with its header between two `---` lines";

    /// A skill that is in use has no `description`, by which a model decides when to load it.
    MISSING_DESCRIPTION: Warning "skill.missing_description",
        "add a `description:` that says what the skill does and when to use it";

    /// A host takes another skill of the same name, so edits to this one have no effect there.
    /// Claude Code prefers the user's skill; VS Code and Copilot CLI prefer the project's.
    SHADOWED: Info "skill.shadowed", "rename or remove one of the two";

    /// A host's settings switch the skill off: `disabledSkills` in Copilot CLI, `skillOverrides`
    /// in Claude Code, `disabled_skills` in Reasonix.
    DISABLED: Info "skill.disabled", "to use it, take its name out of that setting";

    /// An entry of `allowed-tools` is a broken glob, has an unclosed parenthesis, or is an MCP name
    /// with a part missing, so it approves nothing.
    TOOL_REFERENCE_INVALID: Warning "skill.tool_reference_invalid", "complete the entry, or remove it";

    /// An entry of `allowed-tools` names no server, and several recorded servers have such a tool.
    TOOL_REFERENCE_AMBIGUOUS: Warning "skill.tool_reference_ambiguous",
        "write the tool's full name, with its server";

    /// An entry of `allowed-tools` is a glob or an MCP name that matches no built-in and no recorded
    /// roster. It may well work once its server runs.
    TOOL_REFERENCE_UNVERIFIED: Info "skill.tool_reference_unverified",
        "check the spelling, or record the server's tools with `onboard`";

    /// An entry of `allowed-tools` is a plain name that no host which reads the file knows, so it
    /// approves nothing, and the user is asked when the tool that was meant runs.
    TOOL_REFERENCE_UNKNOWN: Warning "skill.tool_reference_unknown",
        "correct the name, or say that it exists with `groups _known --add TOOL`";

    /// A Reasonix skill has `auto-use: require`, and its `requires` names a server that is not
    /// configured, or is switched off.
    MCP_DEPENDENCY_MISSING: Warning "skill.mcp_dependency_missing",
        "configure the server and switch it on, or take it out of `requires`";

    /// A server that a Reasonix skill requires did not start under `--live`.
    MCP_DEPENDENCY_FAILED: Warning "skill.mcp_dependency_failed",
        "repair the server, whose own finding has the cause";
}
