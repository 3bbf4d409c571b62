//! Which session logs are read.

codes! {
    subsystem: "sessions";

    /// `doctor` reads only the newest session logs, and only both ends of a large one, whose
    /// integrity it then cannot judge.
    PARTLY_READ: Info "session.partly_read", "`agent-doctor doctor session --all` reads all of them";

    /// The ids of several sessions start with what was asked for.
    AMBIGUOUS_LOG: Error "session.ambiguous_log", "give more of the id, or the path of the log";

    /// The logs of OpenCode and Reasonix are not read, so nothing is known of what their agents
    /// called or were refused. If all agents are theirs, the `sessions` stage is `unsupported`.
    UNSUPPORTED: Info "session.unsupported", "nothing needs to be done";
}
