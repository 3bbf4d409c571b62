//! The home and the profiles of DeepSeek Harness.

codes! {
    subsystem: "dsh";

    /// DeepSeek Harness needs Node.js 22 from 22.19 on, or 24 and later, and pnpm 10 to manage
    /// plugins. Versions are read from the files beside a program, which is never started.
    RUNTIME: Warning "dsh.runtime", "install Node.js 24, and put it first on PATH";

    /// `node-pty` is absent or has no native module for this system. DeepSeek Harness loads it as
    /// it starts.
    NATIVE_MODULE: Error "dsh.native_module", "reinstall `@deepseek-ai/dsh`";

    /// A `.env` file sets a variable that DeepSeek Harness takes only from the environment that
    /// starts it, such as `PATH`, a proxy or any `DSH_*`. It then refuses to start.
    RESERVED_VARIABLE: Error "dsh.reserved_variable",
        "delete the line, and export the variable in your shell instead";

    /// Another program listens on the port of the web interface. Only Linux tells this without a
    /// socket.
    PORT_TAKEN: Warning "dsh.port_taken", "stop that program, or start dsh with `--port`";

    /// A folder among the profiles has no `package.json`, so it is no profile. `web` and
    /// `headless` get one when they first start.
    NO_MANIFEST: Warning "dsh.no_manifest", "restore its `package.json`, or delete the folder";

    /// A profile lists a bundle that neither it nor the installation has, so it does not start.
    BUNDLE_MISSING: Error "dsh.bundle_missing", "install it, or take it out of `dsh.profile.bundles`";

    /// A package in a profile's bundles names no patch under `dsh.bundle.patch`, or lacks that
    /// file, so the profile does not start.
    NOT_A_BUNDLE: Error "dsh.not_a_bundle",
        "install a release that is a bundle, or take it out of `dsh.profile.bundles`";

    /// A profile's `dependencies` and its `node_modules` disagree, or a local dependency is gone.
    /// The next install changes what runs, or fails.
    STALE_DEPENDENCY: Warning "dsh.stale_dependency", "install the profile's dependencies again";

    /// A profile has its own copy of a package of DeepSeek Harness. Its plugins get that copy and
    /// the harness the other, and the two do not know each other's objects.
    SECOND_CORE: Warning "dsh.second_core",
        "remove the plugin that depends on it, or replace the folder with a link to the installation's";

    /// An entry of a patch or a preset has a form that DeepSeek Harness refuses.
    INVALID_ROW: Error "dsh.invalid_row", "correct the entry";

    /// Two rows of one list have the same `id`, so the profile does not start. A row that is
    /// switched off counts too.
    DUPLICATE_ID: Error "dsh.duplicate_id",
        "give it another `id`; to change the first row, write the entry without `insert`";

    /// An entry of a patch changes nothing: no earlier row has its `id`, that row has another
    /// `name`, or it inserts into a row that is no group. The profile still starts.
    PATCH_IGNORED: Warning "dsh.patch_ignored", "correct the `id`; a new row belongs under `- insert:`";

    /// The `name` of a row leads to no module, so the profile does not start.
    UNRESOLVED_PLUGIN: Error "dsh.unresolved_plugin", "correct the `name`, or set `disabled: true` on the row";

    /// A `toolFilter` names a tool that no row provides. One such name, in `allow` or in `deny`,
    /// fails every delegation to that subagent. Names are exact, with no wildcards. It is a warning
    /// where a plugin may add tools that cannot be seen.
    UNKNOWN_TOOL: Error "dsh.unknown_tool", "take the name out of the filter";

    /// The code of two plugins registers an adapter for one model provider. The second to do so
    /// fails, and the profile with it.
    PROVIDER_CLASH: Warning "dsh.provider_clash", "remove one of the two, or set `disabled: true` on its row";

    /// A plugin's code uses the service `settings` without injecting it. `ctx.settings` then
    /// throws, and `ctx.get` gives nothing until the service is ready.
    SERVICE_NOT_INJECTED: Warning "dsh.service_not_injected",
        "update the plugin, or set `inject: [settings]` on its row in the profile's patch";

    /// A plugin's server code injects a package of the browser. It waits for that in vain, and the
    /// profile does not start.
    CLIENT_SERVICE: Error "dsh.client_service",
        "update or remove the plugin; if it is yours, move the name to `dsh.client.inject` in its `package.json`";

    /// A plugin's browser code provides a service whose name is taken, which keeps the web
    /// interface from loading.
    SERVICE_CLASH: Warning "dsh.service_clash", "update or remove the plugin; if it is yours, rename the service";
}
