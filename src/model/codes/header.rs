//! Headers that a host reads differently than their author meant.

codes! {
    subsystem: "agent";

    /// The host gives up on the header before it has the `tools:` entry, says nothing, and loads
    /// the agent with every tool. VS Code stops at a line without a key, and at text after a
    /// closing quote or bracket, as in `argument-hint: [file] [line]`. Claude Code drops the whole
    /// header of a plugin's agent if it cannot repair its YAML.
    TOOLS_LOST: Error "header.tools_lost", "put the whole value in double quotes";

    /// The host cannot read the header, and leaves the agent out without a word. Copilot CLI needs
    /// valid YAML; Claude Code repairs some faults, such as a colon in an unquoted description.
    /// Neither reads UTF-16. It is info when the host is not the file's owner.
    UNREADABLE: Error "header.unreadable", "put the whole value in double quotes";

    /// Gemini CLI does not load an agent if one name in `tools:` is not in its own spelling, or the header
    /// has a key that it does not know. A write that would add such a name is refused. OpenCode 2 skips an agent
    /// with a wrong value, such as `color: blue`, and OpenCode 1 does not start at all.
    REJECTED: Error "header.rejected", "correct or delete what is named";

    /// Gemini CLI loads a project's agent only after you have accepted the file as it is, and asks again
    /// after any edit. Until then the agent is missing, and a run without a person silently uses your own
    /// agent of that name. agent-doctor never accepts a file for you.
    AWAITS_ACCEPTANCE: Warning "header.awaits_acceptance", "start Gemini CLI in the project, and accept the agent";

    /// Gemini CLI passes over an agent file that is a symbolic link.
    LINKED: Warning "header.linked", "put the file itself there, or link the whole folder";

    /// Copilot CLI skips an agent without `description`. Claude Code skips one without `name` or
    /// `description`, unless it is in a plugin. It is info when the host is not the file's owner.
    MISSING_KEY: Warning "header.missing_key", "add the key to the header";

    /// The file starts with a UTF-8 byte order mark, as Windows PowerShell writes it. Claude Code
    /// 2.1.168 skips such an agent without a word; 2.1.358 reads it.
    BOM: Warning "header.bom", "save the file as UTF-8 without a BOM";

    /// `tools:` has no value. VS Code and Claude Code take that for no tools, and Copilot CLI does
    /// not load the agent.
    BLANK_TOOLS: Warning "header.blank_tools",
        "write `tools: []` for no tools, or delete the line for all of them";

    /// A key looks as if it restricted the agent's tools, but the host ignores it: `allowed-tools`
    /// belongs to skills and commands, and only Claude Code has `disallowedTools`. It is an error
    /// when the agent has no `tools:` entry, and so has every tool. OpenCode 1 ignores `permissions:`,
    /// and version 2 ignores `permission:` and `tools:` beside `permissions`, `disabled`, `system` or `request`.
    IGNORED_KEY: Warning "header.ignored_key", "list the agent's tools under `tools:`";

    /// A subagent of Reasonix in `.claude/skills` is Claude Code's skill too, where `allowed-tools` names
    /// what runs without a prompt.
    SHARED_FILE: Warning "header.shared_file", "to keep the two apart, copy the skill to `.reasonix/skills`";

    /// `agents:` names the subagents that this agent may call, but calling one takes the `agent`
    /// tool, which `tools:` does not grant.
    NO_DELEGATION: Warning "header.no_delegation", "add `agent` to the tools, or delete `agents:`";

    /// The prompt refers to a tool with `#tool:`, and `tools:` does not grant it. The model is told
    /// to use something that it cannot call. References inside code are not counted.
    MENTION_NOT_GRANTED: Warning "agent.mention_not_granted",
        "grant the tool, or take the reference out of the prompt";

    /// Two agents have the same name, and the host loads only one of them. Edits to the other,
    /// its tools included, have no effect. It is info when the host is not the file's owner.
    SHADOWED: Warning "agent.shadowed", "rename or delete one of the two";
}
