//! Slash commands and prompt files.

codes! {
    subsystem: "commands";

    /// A host takes a skill or another command of the same name, so this file never runs there.
    SHADOWED: Info "command.shadowed", "rename or remove one of the two";

    /// A command's file cannot be read, or its header is never closed, so it cannot run as it is
    /// written. It is a warning when only the form of the header is in doubt.
    READ_FAILED: Error "command.read_failed",
        "make it a readable text file with any header between two `---` lines";
}
