//! The logs that hosts keep of their sessions, and what they show about tools.

codes! {
    subsystem: "sessions";

    /// No log has this path or session id.
    NOT_FOUND: Error "session.not_found",
        "pass the path of a log, or run `agent-doctor doctor session --all` to list them";

    /// A log cannot be opened or decompressed, or is not a regular file. It is an error only for a
    /// log that was asked for.
    UNREADABLE: Error "session.unreadable", "check the path and its permissions";

    /// A file is empty, or does not start like a log of Claude Code, Copilot CLI, VS Code,
    /// Gemini CLI or DeepSeek Harness. It is an error only for a log that was asked for.
    UNKNOWN_FORMAT: Error "session.unknown_format", "check that this is the right file";

    /// Reading stopped partway, as it does at a damaged compressed frame. What follows is unseen.
    DAMAGED: Warning "session.damaged",
        "if the host cannot resume the session, quarantine the log: move it out of its folder";

    /// Lines in a log are not JSON. Calls on them are not counted, and VS Code and DeepSeek
    /// Harness refuse to load such a log.
    UNPARSABLE_LINE: Warning "session.unparsable_line",
        "if the host cannot resume the session, quarantine the log: move it out of its folder";

    /// A log ends in the middle of a line: the host is writing it now, or was stopped while it did.
    TORN_LINE: Info "session.torn_line", "if the session is running, look again when it has ended";

    /// Lines in a log are longer than 16 MiB and were skipped, so calls on them are not counted.
    LINE_TOO_LONG: Warning "session.line_too_long",
        "if the session is slow to resume, start a new one";

    /// A tool call has no result although the conversation went on. A model's API may reject such
    /// a history when the session is resumed. Calls at the end of a log are in flight, and are fine.
    ORPHAN_CALL: Warning "session.orphan_call",
        "if the host cannot resume the session, quarantine the log: move it out of its folder";

    /// A tool result answers a call that is nowhere in the log, so a row was lost.
    ORPHAN_RESULT: Warning "session.orphan_result",
        "if the host cannot resume the session, quarantine the log: move it out of its folder";

    /// A turn never ended although a later one began, as after a crash. The last turn may be open.
    UNCLOSED_TURN: Warning "session.unclosed_turn",
        "if the host cannot resume the session, quarantine the log: move it out of its folder";

    /// A row does not follow from the others: its parent is nowhere in the log, its sequence number
    /// is not its position, or it changes something that does not exist. A branch is not a fault,
    /// and neither is a parent that is written after its child.
    BROKEN_CHAIN: Warning "session.broken_chain",
        "if the host cannot resume the session, quarantine the log: move it out of its folder";

    /// A row repeats the id or position of an earlier one, as when history is written again. Its
    /// calls are counted once.
    REPEATED_ROW: Warning "session.repeated_row",
        "if the host cannot resume the session, quarantine the log: move it out of its folder";

    /// A row is derived from another that is missing or does not come before it, such as a
    /// compaction whose last message is not in the log.
    BROKEN_REFERENCE: Warning "session.broken_reference",
        "if the host cannot resume the session, quarantine the log: move it out of its folder";

    /// Rows are of a type or shape that agent-doctor does not know, usually from a newer host. It
    /// is a warning for VS Code and DeepSeek Harness, which refuse a log with a type unknown to them.
    UNKNOWN_TYPE: Info "session.unknown_type",
        "update agent-doctor; if the host cannot load the session, update the host too";

    /// A compressed DeepSeek Harness log is one frame. The harness lists sessions by a first frame
    /// that holds the header alone, so a log that was recompressed whole breaks the list.
    SINGLE_FRAME: Warning "session.single_frame",
        "if the host cannot list its sessions, quarantine the log: move it out of its folder";

    /// A log is so large that its host may be slow to resume it, or run out of memory.
    OVERSIZED: Info "session.oversized", "if the session is slow to resume, start a new one";

    /// A log has more than 2000 different tools, agents or servers. The rest are left out.
    TOO_MANY_NAMES: Warning "session.too_many_names", "check that this is the right file";

    /// An agent called a tool that the host did not offer it: the tool is not in its list, its
    /// server was not running, or the name is wrong. The log shows the agent as it was then.
    TOOL_UNAVAILABLE: Warning "session.tool_unavailable",
        "run `agent-doctor why AGENT TOOL` to see whether the tool is listed and live";

    /// Calls of a tool were stopped by the user or by a permission rule. A grant does not lift that.
    TOOL_DENIED: Info "session.tool_denied", "if that is not intended, check the host's permissions";

    /// Calls of a tool ran and failed. Some failures are ordinary, such as a command's exit code.
    TOOL_FAILED: Info "session.tool_failed", "read the result at this line of the log";

    /// An MCP server failed or waited for a sign-in during a session, so its tools were not offered.
    SERVER_FAILED: Warning "session.server_failed",
        "run `agent-doctor doctor --live` to see whether it starts now";

    /// A write takes away a tool that the agent used in a recent session.
    TOOL_IN_USE: Warning "session.tool_in_use", "if the agent still needs the tool, grant it";
}
