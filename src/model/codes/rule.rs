//! Rules and lists that a host accepts, and that do less or more than they seem to.

codes! {
    subsystem: "agent";

    /// The entry looks like a restriction and leaves the agent every tool. In OpenCode everything
    /// starts allowed, so `tools: {read: true}` takes nothing away. In Reasonix an empty list is no
    /// list, and `use_capability` reaches every tool.
    RESTRICTS_NOTHING: Warning "rule.restricts_nothing", "`restrict AGENT ENTRY...` gives it only what you name";

    /// In OpenCode the last rule that matches a tool wins, so a rule for `*` cancels all above it.
    OVERRIDDEN: Warning "rule.overridden", "put the wider rule first";

    /// A rule has no effect in one version of OpenCode. Version 1 ignores `write`, `patch`, `shell` and
    /// `subagent` under `permission:`, and version 2 has a second way to fetch.
    IGNORED: Warning "rule.ignored", "write the rules under `permission:`, with the names of version 1";

    /// OpenCode makes one agent of all the definitions of a name, in its folders and in its config. In
    /// version 1 a key keeps the place that it had in the first, so the result may be far from either.
    MERGED: Warning "rule.merged", "`access AGENT` shows the result; rename one of them to keep them apart";

    /// A rule decides on more than it names. In OpenCode `db_*` also matches the tools of `db_admin`,
    /// and `write`, `edit` and `patch` are one permission.
    REACHES_FURTHER: Warning "rule.reaches_further", "name the tools";
}
