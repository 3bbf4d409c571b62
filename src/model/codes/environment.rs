//! The programs and files that hosts, hooks and servers rely on.

codes! {
    subsystem: "environment";

    /// `git` is not on `PATH`. agent-doctor commits without it, but sharing the store needs it.
    GIT_MISSING: Info "env.git_missing", "install git to push and pull the store";

    /// There are agents or plugins for a host whose command is not on `PATH`.
    CLIENT_MISSING: Info "env.client_missing", "install it, if you mean to use them on this machine";

    /// The installed host is newer than the release that agent-doctor's list of built-in tools
    /// describes. A tool or an event that is reported as unknown may be new.
    CLIENT_NEWER: Info "env.client_newer", "update agent-doctor";

    /// A file stands where a host expects a folder, or the other way round, so nothing is read.
    WRONG_KIND: Warning "env.wrong_kind", "move it aside, or correct the path";

    /// The store or a managed agent file cannot be written, so a change to it will fail.
    NOT_WRITABLE: Warning "env.not_writable", "give yourself permission to write it";

    /// A link among agents or skills leads nowhere, so the host loads nothing from it.
    DANGLING_LINK: Warning "env.dangling_link", "point the link at its target, or remove it";

    /// The script or the `envFile` of an MCP server does not exist, so the server cannot start.
    MISSING_FILE: Warning "env.missing_file", "correct the path, or build or restore the file";

    /// A script that is the command of a hook or a server is not executable, has no `#!` line, or
    /// has one that ends in a carriage return. The system cannot start it.
    SCRIPT_CANNOT_RUN: Warning "env.script_cannot_run",
        "repair the script, or put its interpreter before it";

    /// A host turns the names of two MCP servers into one, so their tools cannot be told apart,
    /// and a grant for one may reach the other.
    SERVER_NAME_CLASH: Warning "env.server_name_clash", "rename one of the servers";

    /// A server or a group has the name of a built-in set of tools, so that name means two things.
    BUILT_IN_NAME: Warning "env.built_in_name", "give it a name of its own";
}
