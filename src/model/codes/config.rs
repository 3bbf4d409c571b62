//! The hosts' own configuration files.

codes! {
    subsystem: "config";

    /// In a workspace that it does not trust, Gemini CLI loads none of the project's agents and starts no
    /// server. Without a person, it does not start at all.
    UNTRUSTED: Warning "config.untrusted_workspace", "start Gemini CLI there, and trust the folder";

    /// A host's configuration file cannot be read or is not well formed. What it configures is
    /// unknown, and the host most likely ignores it too. The other files are still checked. The
    /// line is never quoted, since these files hold secrets.
    LOAD_FAILED: Error "config.load_failed", "check that the file can be read and is valid JSON";

    /// The host reads this file more strictly than an editor does, and ignores all of it without a
    /// word: its servers, deny rules and hooks. A comment or a trailing comma is enough for most
    /// files of the two CLIs.
    IGNORED: Warning "config.ignored", "correct the file";

    /// The file or the setting holds something that the host does not look for there.
    NEVER_READ: Warning "config.never_read", "move it to where the host reads it";
}
