//! A project's own store, and `diff`.

codes! {
    subsystem: "project";

    /// A project's store comes with a clone from anyone, so it may name only markdown files inside
    /// its own checkout. It has no links, no plugins and no flat entries.
    OUTSIDE: Error "project.outside",
        "write `filepath: '{root}/PATH'` for a file of the project, and keep other agents in your own store";

    /// A project's store lists an agent for which your own store has a record too. The project's
    /// counts, and yours is not used, its ceiling included.
    OVERRIDES: Warning "project.overrides", "`forget` the agent in your own store";

    /// Your own store and the project's each have a group of this name. They are separate groups.
    NAMESAKE_GROUP: Info "project.namesake_group", "add `--project` to edit the project's";

    /// Git ignores the project's store, so colleagues would not get it.
    IGNORED: Warning "project.ignored", "add the line `!.agent-doctor/` to `.gitignore`";

    /// `diff` needs a git repository that has the revision.
    NO_REVISION: Error "project.no_revision", "name a branch, a tag or a commit of the project";

    /// An agent can use tools that it could not use at the revision.
    GAINED: Warning "project.access_gained", "make sure that it needs them";

    /// An agent can no longer use tools that it could use at the revision.
    LOST: Info "project.access_lost", "make sure that its prompt does without them";

    /// A server has the same name as at the revision, but another command, address or setting. Its
    /// tools may differ, which no file tells.
    SERVER_CHANGED: Info "project.server_changed", "make sure that it is still the server that you trust";

    /// A file that may bear on access cannot be read, or is a submodule or a link that leaves the
    /// project.
    NOT_COMPARED: Warning "project.not_compared", "review this file yourself";
}
