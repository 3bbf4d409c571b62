//! What is lost when an intent is put into one host's spelling.

codes! {
    subsystem: "intent";

    /// The agent's host has no tool that does just what the leaf does, so the agent goes without.
    /// A tool that does more, such as a shell in place of a test runner, is never substituted:
    /// grant it by its own name if you want it. What comes only through a preset is not reported.
    LEFT_OUT: Warning "spelling.left_out", "`revoke` what is left out";

    /// Copilot CLI understands only some of VS Code's built-ins. The others are written all the
    /// same, because VS Code reads the same file.
    IGNORED: Info "spelling.ignored", "nothing to do, unless the agent needs these tools in Copilot CLI";

    /// When no running server offers `server/tool`, Copilot CLI takes `tool` for the name of a
    /// built-in: `wiki/edit` then lets the agent edit local files. Where the built-in would be a
    /// shell or delegation, the leaf is written as `server-tool` instead, which has no such fallback.
    AMBIGUOUS: Warning "spelling.ambiguous", "`grant` the built-in on purpose, or `revoke` the leaf";

    /// The host replaces punctuation in the names of servers and tools, so different leaves end up
    /// with one name. The agent cannot hold one of them without the others.
    MERGED: Info "spelling.merged", "keep one spelling in the store, or rename one of the servers";
}
