//! Sorting a server's tools into tiered groups.

codes! {
    subsystem: "mcp";

    /// `--tier` takes `TOOL=TIER`: a tool that the server lists, and one of `read`, `write_safe`,
    /// `write` and `delete`, or `none` to keep the tool out of the server's groups. `--follow`
    /// and `--drop` take a tool that is gone. With several servers, a tool is written `SERVER/TOOL`.
    BAD_CHOICE: Error "onboard.bad_choice", "run the command without that flag to see the tools";

    /// The server's name cannot be part of a `server/tool` id: it is empty, or holds `*`, a control
    /// code or outer spaces. In a group it would mean something else.
    BAD_NAME: Error "onboard.bad_name", "give the server another name in the host's configuration";

    /// A tool has changed since it was approved, and now seems to do more than its group's name
    /// says. It stays where it is until you move it.
    OUTGROWN: Warning "onboard.outgrown", "move it with `onboard --tier`";

    /// A tool was taken out of the server's groups or moved up a tier, but one of your own groups
    /// still lists it at a lower tier. Agents that hold that group keep the tool.
    STILL_LISTED: Warning "onboard.still_listed", "take it out of that group with `groups NAME --remove TOOL`";

    /// The review ended without consent, or what it showed is no longer true. Nothing was written.
    NOT_REVIEWED: Error "onboard.not_reviewed", "run the command again";
}
