//! Files that `watch` does not heal, and changes that it cannot observe.

codes! {
    subsystem: "agents";

    /// The agent's file was overwritten again after each of several heals in a row. Healing it
    /// pauses, for longer each time, so that two programs do not fight over the file.
    CONTESTED: Warning "watch.contested", "stop the program that rewrites the file; healing resumes by itself";

    /// The agent's file is as `undo` left it, so it is not healed.
    UNDONE: Info "watch.undone", "assigning or restoring the agent has it healed again";

    /// The agent's file is empty or has no header. An installer may still be writing it.
    INCOMPLETE: Error "watch.incomplete", "if the file is meant to be so, assign the agent";

    /// Another program has the agent's file open for writing. Replacing it would lose what that
    /// program writes next.
    IN_USE: Error "watch.in_use", "it is healed once that program has finished";

    /// The git repository that holds the agent's file has committed a list without some of the
    /// approved tools, as after a pull or a switch of branch. A heal would give them back.
    COMMITTED: Error "watch.committed", "adopt the agent to accept the list, or assign it to write intent";

    /// The system gives no file events, or none for one folder, so changes there go unnoticed.
    UNAVAILABLE: Error "watch.unavailable", "make the folder readable, or raise the system's limits (`fs.inotify` on Linux)";
}
