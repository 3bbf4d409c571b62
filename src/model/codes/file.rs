//! Any file that cannot be read at all.

codes! {
    subsystem: "files";

    /// A file that is needed is missing, cannot be opened, or is not a regular file. Folders,
    /// pipes and devices are refused unread, since reading a pipe can block for ever.
    UNREADABLE: Error "file.unreadable", "check the path and its permissions";

    /// A file is larger than the limit for its kind. The limits are far above real use, so this
    /// is nearly always the wrong file.
    TOO_LARGE: Error "file.too_large", "check that this is the right file";

    /// A file is neither UTF-8 nor UTF-16, so names in it could only be guessed at.
    ENCODING: Error "file.encoding", "save the file as UTF-8";

    /// A file that a host keeps is not valid JSON, even with comments and trailing commas allowed,
    /// so nothing in it is used.
    SYNTAX: Error "file.syntax", "fix the syntax on this line or just above it";
}
