//! Instruction files, and the `@path` lines by which Reasonix takes other files into them.

codes! {
    subsystem: "instructions";

    /// An `@path` line names a file that is absent, empty or unreadable, so Reasonix gives the model
    /// only the line. Inside a code block it is info, since no import is meant there.
    IMPORT_UNREADABLE: Warning "instruction.import_unreadable",
        "correct the path, which starts at the importing file, or remove the line";

    /// An `@path` line names a file that is itself importing this one. Reasonix skips the line.
    IMPORT_CYCLE: Warning "instruction.import_cycle", "remove the line";

    /// An `@path` line leaves the project or, in the user's instructions, the hosts' folders in the
    /// home. Reasonix refuses it. It is info in a project's file that other hosts read too.
    IMPORT_OUTSIDE_SOURCE: Warning "instruction.import_outside_source",
        "copy the file beside the one that imports it";

    /// An `@path` line leads through a link to a place from which Reasonix refuses to import.
    IMPORT_SYMLINK_ESCAPE: Warning "instruction.import_symlink_escape",
        "put the file itself in place of the link";

    /// An instruction file is a link out of the project, or out of Reasonix's home, so Reasonix
    /// does not load it. It is info for a project's file that other hosts read too.
    DOCUMENT_SYMLINK_ESCAPE: Warning "instruction.document_symlink_escape",
        "put the file itself in place of the link";
}
