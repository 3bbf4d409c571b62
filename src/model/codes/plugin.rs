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

    /// A part of a plugin is in a place or a form that its host does not read, as happens with
    /// plugins that were written for another host. The rest of the plugin loads.
    COMPATIBILITY: Warning "plugin.compatibility",
        "install the plugin's edition for this host; if it is yours, move that part";

    /// The settings switch on a plugin that is not installed, so nothing of it loads.
    NOT_INSTALLED: Warning "plugin.not_installed",
        "install the plugin, or take it out of `enabledPlugins`";

    /// A plugin's manifest names a file or a folder that the plugin does not have.
    MISSING_FILE: Warning "plugin.missing_file",
        "update or reinstall the plugin; if it is yours, correct the path";

    /// The workspace and a plugin have an agent of one name. The host offers both, and each has
    /// its own tools.
    DUPLICATE_AGENT: Info "plugin.duplicate_agent", "remove or rename the copy that you do not use";
}
