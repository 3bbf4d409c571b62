//! Plugin updates: changed lists, new or renamed agents, and blocked pulls.

codes! {
    subsystem: "agents";

    /// A new version of the agent's plugin has added tools to its list, removed some, or given it
    /// its first list. Your intent stays as it is until you decide.
    CHANGED: Info "upstream.changed", "`accept` takes the change, and `accept --decline` settles it";

    /// The agent's plugin now ships it without a list, which means every tool. `accept` never makes
    /// an agent unrestricted, so it only takes note.
    NO_LIST: Info "upstream.no_list", "`accept` settles it, and `grant` gives what the agent needs";

    /// The plugin's list differs from your intent, and neither the baseline nor the store's history
    /// says what it shipped before. Each difference may be upstream's change, or yours.
    UNKNOWN: Info "upstream.unknown", "`accept --tool` takes a difference, and `accept --decline` keeps your list";

    /// A plugin that you manage has an agent that you have neither adopted nor passed over. It is a
    /// warning if that agent has every tool.
    NEW_AGENT: Info "upstream.new_agent", "`adopt` or `restrict` manages it, and `accept AGENT --decline` leaves it alone";

    /// One agent of a plugin is gone and another is new, so it was most likely renamed.
    MOVED: Info "upstream.moved", "`accept` moves the record to the new agent";

    /// `accept` left a new tool on offer: it is above the agent's `max_tier`, or it would give back
    /// something that you took away.
    HELD_BACK: Warning "upstream.held_back", "`accept --decline` settles it";

    /// `--tool` names nothing that upstream has added to these agents or removed from them.
    NOT_OFFERED: Error "upstream.not_offered", "`check` shows what upstream changed; `grant` and `revoke` take any tool";

    /// The menu of `accept` was left without a choice.
    CANCELLED: Error "upstream.cancelled", "run it again; `--yes` skips the menu";

    /// VS Code updates a plugin by pulling its git clone, and git refuses to pull over a changed file.
    /// A git filter hides our list, and here it is missing or broken.
    BLOCKS_UPDATE: Warning "clone.blocks_update", "`assign --write` sets the filter up";

    /// One agent left a plugin and another came, under a name that is not alike. The new one would
    /// get the old one's record, with tools that it does not come with.
    UNSURE_MOVE: Warning "upstream.unsure_move", "if it is another agent, `forget` the old one first";
}
