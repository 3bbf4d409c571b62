//! What `watch` leaves alone, or cannot see.

codes! {
    subsystem: "agents";

    /// The agent's file was overwritten again after each of several heals in a row. Healing it
    /// pauses, for longer each time, so that two programs do not fight over the file.
    CONTESTED: Warning "watch.contested", "stop the program that rewrites the file; healing resumes by itself";

    /// The agent's file is as `undo` left it, so it is not healed.
    UNDONE: Info "watch.undone", "assigning or restoring the agent has it healed again";

    /// The system gives no file events, or none for one folder, so changes there go unnoticed.
    UNAVAILABLE: Error "watch.unavailable", "make the folder readable, or raise the system's limits (`fs.inotify` on Linux)";
}
