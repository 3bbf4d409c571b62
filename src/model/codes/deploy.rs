//! The copies of the toolsets that VS Code loads.

codes! {
    subsystem: "deploy";

    /// A deployed copy no longer says what the store's groups say, so VS Code's tool picker offers
    /// old toolsets. This follows an edit by hand or a pull, until the next write.
    STALE: Warning "deploy.stale", "run `agent-doctor deploy --write`";

    /// A deployed copy could not be read or written, so it was left as it is. The change itself
    /// goes ahead: agent files do not depend on the copy.
    NOT_REFRESHED: Info "deploy.not_refreshed",
        "check the permissions of the file and its folder, then run `agent-doctor deploy --write`";

    /// VS Code keeps a tool ticked only if every place where the picker shows it is ticked. A tool
    /// that is also in a toolset shows twice, so ticking it or its toolset no longer changes a custom
    /// agent. Agent files do not depend on the copy.
    BLOCKS_PICKER: Info "deploy.blocks_picker", "`deploy --remove` takes the copy away";

    /// No profile of VS Code was found on this machine, so there is nowhere to deploy to.
    NO_FOLDER: Info "deploy.no_folder", "name the `prompts` folder of your profile with --dir";

    /// A file has the copy's name but was not generated from this store. Only `deploy` replaces
    /// such a file, and `undo` brings it back.
    FOREIGN_FILE: Warning "deploy.foreign_file", "to keep the file, give it another name first";

    /// A group has the name of one of VS Code's own tools or sets, and a toolset of that name would
    /// be confused with it. The group is left out of the copy; groups that include it keep its tools.
    BUILT_IN_NAME: Info "deploy.built_in_name", "to see it in VS Code, give the group another name";
}
