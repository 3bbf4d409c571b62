//! Refusals and side effects of `grant`, `revoke` and `rename`.

codes! {
    subsystem: "intent";

    /// The agent has what was to be granted, so its intent stays as it is.
    ALREADY_HELD: Info "grant.already_held", "nothing needs to be done";

    /// Nothing of the entry exists in the agent's host. A tool that does the same work and more,
    /// such as a shell for running tests, is only ever granted by name.
    UNREACHABLE: Error "grant.unreachable", "grant a tool that this host has";

    /// No group lists the tool, but one lists a name that is nearly the same. Hosts ignore a
    /// misspelt name silently.
    LIKELY_TYPO: Warning "grant.likely_typo", "check the spelling";

    /// The agent's `disallowedTools` withholds the tool whatever `tools:` says, and only `tools:`
    /// is ever edited.
    DISALLOWED: Warning "grant.disallowed", "take it out of `disallowedTools` by hand";

    /// The file will list the tool, but a setting, a filter or the host itself withholds it. It is
    /// info unless a rule in the settings does.
    WITHHELD: Warning "grant.withheld", "`why` says what would change that";

    /// Another host loads the same file and reads an entry otherwise. In VS Code, `Bash` gives all
    /// of `execute`. In Copilot CLI, `db/execute` is a shell while there is no such tool.
    WIDER_ELSEWHERE: Info "grant.wider_elsewhere", "`access AGENT` shows each host's reading; `max_tier` makes this an error";

    /// The host has one permission for several tools, so an agent has all of them or none. In OpenCode,
    /// `edit` decides on both changing a file and creating one.
    JOINT: Info "grant.joint", "nothing needs to be done";

    /// The agent had no assignment, so the tools in its file became its intent first.
    ADOPTED: Info "grant.adopted", "its record is in assignments.yaml; `forget` drops it again";

    /// The agent's file differed from its intent before this change. The whole intent is written,
    /// so more may change than was asked for.
    DRIFT_APPLIED: Warning "grant.drift_applied", "to keep what the file says, `adopt` the agent first";

    /// The agent's intent is unrestricted, but its file has a `tools:` list. To apply the intent
    /// would delete the list, and so give every tool.
    REMOVES_LIST: Error "grant.removes_list", "`adopt` the agent first";

    /// The host has one id for two tools, such as `item.list` and `item_list`, and only one of them
    /// is in the agent's intent. No list can give the one without the other.
    SPELLED_ALIKE: Error "grant.spelled_alike", "`grant` both tools by name, or `revoke` both";

    /// The change was checked, and would give an agent a tool that was not asked for, or leave it one
    /// that was revoked.
    UNPROVEN: Error "grant.unproven", "`restrict AGENT ENTRY...` sets the whole intent instead";

    /// The agent's intent does not give what was to be revoked, so it stays as it is.
    NOT_HELD: Info "revoke.not_held", "nothing needs to be done";

    /// Another key of the header gives the tool whatever `tools:` says, and only `tools:` is ever
    /// edited. Claude Code's `memory:` adds Read, Write and Edit, and its `mcpServers:` gives a
    /// subagent whole servers.
    OUT_OF_REACH: Error "revoke.out_of_reach", "change the line that is named";

    /// The list no longer gives the tool, but a host still offers it: another host that reads the
    /// file in its own way, or one that gives the tool to every agent.
    STAYS_ELSEWHERE: Info "revoke.stays_elsewhere", "`access AGENT` shows each host's reading";

    /// The agent has no `tools:` list, so it has every tool, present and future. No list can say
    /// "all but one", and to write any list would take away much more.
    UNRESTRICTED: Error "revoke.unrestricted", "`restrict` gives the agent a list, or cuts it to a tier";

    /// The tool comes through a wildcard, and nothing records which other tools that stands for.
    THROUGH_WILDCARD: Error "revoke.through_wildcard",
        "revoke the wildcard, then grant the tools that the agent should keep";

    /// The tool came through a wildcard, which is replaced by the other tools of the server's
    /// recorded roster. Tools that the server adds later no longer come with it.
    UNFOLDED: Info "revoke.unfolded", "`reconcile --live` shows new tools, and `grant` gives them";

    /// The agent's file differed from its intent before this change. `revoke` never adds to a
    /// file, so it takes out what was named and leaves the other differences.
    DRIFT_STAYS: Info "revoke.drift_stays", "`assign` applies the intent, and `adopt` accepts the file";

    /// A shell was revoked, but the agent has another tool that runs any command.
    SHELL_STAYS: Warning "revoke.shell_stays", "revoke the other shells too";

    /// The revoked group includes another group that the agent is given in its own right.
    STAYS: Info "revoke.stays", "revoke that group too";

    /// The old name is in no group, record, baseline or agent file that the rename applies to.
    NOT_FOUND: Error "rename.not_found", "check the spelling";

    /// The new name is missing, or is not a name of the same kind as the old one.
    BAD_NAME: Error "rename.bad_name", "give a tool for a tool, and a server for a server";

    /// The rename would give tools that the old name did not. That takes a `grant`.
    GRANTS_MORE: Error "rename.grants_more", "rename it to what it stands for, and `grant` the rest";

    /// The new name is of a higher tier than the old one, so its holders may do more harm.
    HIGHER_TIER: Warning "rename.higher_tier", "revoke it first from agents that should not have it";

    /// The new name is in use already, so the two become one tool. Who had the old one gains it,
    /// and who had an `except` on either loses both.
    MERGES: Warning "rename.merges", "grant or revoke it afterwards where that is not meant";

    /// An agent's file keeps the old name, because its intent gives it in a way that this rename
    /// does not reach. To change the file alone would be drift.
    STILL_INTENDED: Warning "rename.still_intended",
        "rename it as the store spells it, without --agent, or use `revoke` and `grant`";

    /// `disallowedTools` holds the old name, and only `tools:` is ever edited. Under its new name
    /// the tool would no longer be withheld. The same goes for a pattern in OpenCode's rules that
    /// only the old name matches.
    DENIAL_LOST: Error "rename.denial_lost", "add the new name to `disallowedTools` first, or `revoke` it";
}
