//! The command line.

codes! {
    subsystem: "usage";

    /// The command line could not be understood.
    INVALID: Error "usage.invalid", "run `agent-doctor --help`";

    /// No agent has this id, path or `name:`.
    UNKNOWN_AGENT: Error "usage.unknown_agent", "`agent-doctor discover` lists the agents";

    /// Several agents answer to this name.
    AMBIGUOUS_AGENT: Error "usage.ambiguous_agent", "name one of them by its id or its path";

    /// A folder that should hold agents holds none, does not exist, or leaves assigned agents out.
    FOLDER: Info "usage.folder", "check the path";

    /// The store, or one of its two main files, does not exist.
    NO_STORE: Error "usage.no_store", "`agent-doctor init` creates it";
}
