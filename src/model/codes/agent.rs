//! Agent files whose `tools:` entry is ambiguous, and so is never edited.

codes! {
    subsystem: "agent";

    /// The header opens with `---` and no later line closes it. VS Code then takes the whole file
    /// for the header and other hosts see none, so there is no safe place for `tools:`.
    UNCLOSED_HEADER: Error "agent.unclosed_header",
        "add a line with only `---` after the header's last key";

    /// Hosts see a header only if the file's first line is exactly `---`. This file has something
    /// like a header that they pass over, which leaves the agent with every tool.
    MISPLACED_HEADER: Error "agent.misplaced_header", "make `---` alone the file's first line";

    /// The header is not a series of `key: value` lines: it is a list, one `{...}` mapping, or has
    /// lines that end in a bare carriage return. No entry of it can be changed alone.
    HEADER_FORM: Error "agent.header_form", "write the header as one `key: value` a line";

    /// The header has two `tools:` keys. VS Code obeys the first and Claude Code the last.
    DUPLICATE_TOOLS: Error "agent.duplicate_tools", "delete one of the two entries";

    /// A quote or a bracket is not closed where its value ends, so hosts disagree on whether the
    /// `tools:` entry is part of that value and on where the entry stops.
    UNCLOSED_VALUE: Error "agent.unclosed_value", "close it, or put the whole value in quotes";

    /// `tools:` holds something other than a list of names or names separated by commas. Hosts
    /// disagree on the rest: given a mapping, VS Code grants every tool and Claude Code none.
    TOOLS_FORM: Error "agent.tools_form", "write the entry as `tools: [first, second]`";

    /// The rules of an OpenCode agent are not valid YAML, or not of the form that it asks for. Version 1
    /// then gives the agent every tool, or does not start at all; version 2 drops the agent.
    RULES_FORM: Error "agent.rules_form",
        "write `permission:` with one `TOOL: allow`, `ask` or `deny` a line, and `\"*\"` in quotes";

    /// The agent is defined in OpenCode's JSON config. `audit`, `access` and `why` answer for it,
    /// and nothing is written to that file.
    INLINE: Info "agent.inline", "to manage it, move it to a file in `agents/` beside the config";

    /// The tools depend on a YAML anchor, alias, tag or merge key. VS Code takes those as literal
    /// text while other hosts resolve them, and an edit could change another key as well.
    TOOLS_INDIRECT: Error "agent.tools_indirect", "write the names out: `tools: [first, second]`";

    /// Without a space after its colon, `tools:` is not a key. Hosts do not see the list, so the
    /// agent has every tool or does not load.
    TOOLS_UNSPACED: Error "agent.tools_unspaced", "put a space after `tools:`";

    /// A host gives the agent all its tools and those of every server, future ones included. The file
    /// has no `tools:`, has a wildcard, or has a header that the host gives up on. It never fails
    /// `doctor`, but it leads the report. `unrestricted: true` in the agent's record says that this is
    /// meant, and `adopt` records that for an agent without a list.
    EVERY_TOOL: Info "agent.every_tool",
        "`restrict AGENT --max-tier read` cuts it to the tools that only read, and `adopt AGENT` accepts it as it is";
}
