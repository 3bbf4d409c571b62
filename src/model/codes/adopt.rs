//! Taking agents into the store, and out of it.

codes! {
    subsystem: "intent";

    /// An agent's present tools cannot be recorded so that `assign` would give the same ones back.
    /// It stays unassigned, and its file is not changed.
    NOT_ADOPTED: Error "adopt.not_adopted", "correct the file, and run `agent-doctor adopt` again";

    /// There is no record and no baseline of the agent, so there is nothing to forget.
    NOT_MANAGED: Info "forget.not_managed", "`agent-doctor check` lists the managed agents";
}
