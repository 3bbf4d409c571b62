//! The hosts' own configuration files.

codes! {
    subsystem: "config";

    /// A host's configuration file cannot be read or is not well formed. What it configures is
    /// unknown, and the host most likely ignores it too. The other files are still checked. The
    /// line is never quoted, since these files hold secrets.
    LOAD_FAILED: Error "config.load_failed", "check that the file can be read and is valid JSON";
}
