//! Installed plugins, and the files in which hosts list them.

codes! {
    subsystem: "plugins";

    /// A file in which a host lists its plugins, their marketplaces or their settings cannot be
    /// read, or an entry in it makes no sense. The agents of those plugins may go unseen, and so
    /// unchecked.
    STATE_READ_FAILED: Error "plugin.state_read_failed",
        "repair the file, or reinstall the plugin so that its host writes the entry again";

    /// A plugin's `plugin.json` cannot be read, or its `agents` is not a list of paths inside the
    /// plugin. The host may refuse the plugin, or load other agents than its author meant.
    INVALID_MANIFEST: Error "plugin.invalid_manifest",
        "update or reinstall the plugin; if it is yours, repair its manifest";

    /// A host lists a plugin whose folder is gone, so none of its agents or servers can load.
    MISSING_ROOT: Error "plugin.missing_root", "reinstall the plugin, or uninstall it";
}
