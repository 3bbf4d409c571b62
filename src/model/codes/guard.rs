//! Installing the hooks with `hook`.

codes! {
    subsystem: "hooks";

    /// The file that would hold our hooks has content that we did not write.
    FOREIGN_FILE: Warning "guard.foreign_file", "`undo` brings that content back";
}
