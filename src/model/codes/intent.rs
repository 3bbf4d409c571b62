//! Assignments that do not say clearly which file gets which tools.

codes! {
    subsystem: "intent";

    /// An entry is not a group, a `server/tool` leaf, a built-in that the agent's host knows, or a
    /// name that a `_` group allows. Hosts ignore such names silently, so it is refused here. In a
    /// group that no agent uses it is only a warning.
    UNKNOWN_ENTRY: Error "intent.unknown_entry", "write a tool as server/tool; `groups NAME --add TOOL` creates a group, and `groups _known --add NAME` allows a bare name";

    /// A wildcard would grant whatever the server adds tomorrow, unreviewed.
    WILDCARD: Error "intent.wildcard", "name the tools or their groups; `onboard` makes groups of a server's tools";

    /// A group whose name starts with `_` only vouches for bare tool names. It cannot be assigned,
    /// or be part of another group.
    ALLOW_LIST_USED: Error "intent.allow_list_used", "name the tools themselves, or put them in an ordinary group";

    /// An `except` entry takes nothing away, so the agent may hold a tool that it was meant to lose.
    /// It is an error when the entry looks like a typo of a tool that the agent would get.
    EXCEPT_UNUSED: Warning "intent.except_unused", "correct the entry or remove it";

    /// An `except` entry names a tool that the agent would still get, through a wildcard, a
    /// built-in set or a legacy name. Hosts have no way to subtract from those.
    EXCEPT_DEFEATED: Error "intent.except_defeated", "replace the wider entry with the tools that should stay";

    /// The agent's host has none of the tools that its intent names. Writing `tools: []` would
    /// hide that.
    NOTHING_LEFT: Error "intent.nothing_left", "give the agent tools that its host has";

    /// `host:` is not `vscode`, `copilot`, `claude`, `gemini`, `opencode` or `reasonix`.
    UNKNOWN_HOST: Error "intent.unknown_host", "correct it, or remove it to go by where the file is";

    /// Two agents have one id, ignoring case. They would share a baseline.
    DUPLICATE_ID: Error "intent.duplicate_id", "give one of the records an `id:` of its own";

    /// Two records lead to the same file, perhaps through a link, and would overwrite each other.
    DUPLICATE_FILE: Error "intent.duplicate_file", "remove one of the records";

    /// A name fits several agent files.
    AMBIGUOUS_AGENT: Error "intent.ambiguous_agent", "tell plugins apart with `host:` or `marketplace:`; otherwise use `filepath:` or --agents-dir";

    /// An assigned agent has no file and never had a baseline, which is most likely a typo.
    FILE_NOT_FOUND: Error "intent.file_not_found", "correct the name or the path, or `forget` the agent";

    /// An agent that has a baseline has no file: it is on another branch or machine, or its plugin
    /// is not installed. It blocks a write only when it is named, or under `--strict`.
    FILE_MISSING: Warning "intent.file_missing", "bring the file back, or `forget` the agent";

    /// The agent's intent holds a tool above its `max_tier`, or it is unrestricted. A wildcard or a
    /// set counts as all that it covers.
    ABOVE_CEILING: Error "intent.above_max_tier", "`revoke` the tool, or set another ceiling with `restrict AGENT --max-tier TIER`";

    /// The agent has a `max_tier`, and a tool of its intent has no tier: no tiered group holds it,
    /// and no roster or catalogue lists it. It could do anything, so the ceiling refuses it.
    UNKNOWN_TIER: Error "intent.unknown_tier", "`onboard` its server, or put the tool in a tiered group with `groups NAME --add TOOL`";

    /// The agent's file is marked read-only. Replacing it would defeat that mark.
    READ_ONLY: Error "intent.file_read_only", "make the file writable";

    /// The agent has no entry in `assignments.yaml`, so there is no intent to write.
    UNASSIGNED: Error "intent.unassigned", "`adopt` records its present tools as its intent";

    /// The agent gets tools above its `max_tier` from outside its list: from `memory:` or
    /// `mcpServers:`, or because its host does not see the list. No write can change that, so it
    /// blocks none.
    BEYOND_LIST: Error "intent.above_ceiling_beyond_list", "change the line that is named";
}
