//! Hooks: what a host runs when an event occurs.

codes! {
    subsystem: "hooks";

    /// A settings or hook file is not valid JSON, or its `hooks` do not have the shape that the
    /// host reads. Those hooks do not run, and a hook that guards something guards nothing.
    MALFORMED_SETTINGS: Error "hook.malformed_settings",
        "repair the JSON; under `hooks`, each event holds a list such as `[{\"hooks\": [{\"type\": \"command\", \"command\": \"...\"}]}]`";

    /// A hook says nothing to do: it lacks the `command`, `url`, `prompt` or `tool` of its type.
    MISSING_COMMAND: Error "hook.missing_command", "add it, or remove the hook";

    /// A hook's `type` is not one that its host has, so the hook does not run.
    UNKNOWN_TYPE: Warning "hook.unknown_type", "use a type that the host has, such as `command`";

    /// A `matcher` is not a valid regular expression, so its hooks never run. Reasonix takes RE2,
    /// and the other hosts JavaScript's syntax.
    INVALID_MATCHER: Error "hook.invalid_matcher",
        "repair the pattern, or list tools as in `Edit|Write`";

    /// A `matcher`, or a name in it, fits no tool. It is held against the tool's name alone, and
    /// by letter case: `bash`, `mcp__server` and `Bash(echo *)` never fire in Claude Code.
    MATCHER_NEVER_FIRES: Warning "hook.matcher_never_fires", "name the tool as its host does";

    /// Hooks stand under an event that their host does not have, so they never run.
    UNKNOWN_EVENT: Warning "hook.unknown_event", "use one of the host's events";

    /// A hook has a command only for another platform, or asks for a shell that is not installed.
    /// It does not run on this machine.
    SHELL_UNAVAILABLE: Error "hook.shell_unavailable",
        "add a command for this platform, or install the shell";

    /// A hook reads a variable that its host does not set for it, such as `CLAUDE_PLUGIN_ROOT`
    /// outside a plugin. The shell puts nothing in its place.
    UNDEFINED_PAYLOAD_VAR: Warning "hook.undefined_payload_var",
        "read the event as JSON from standard input";

    /// The script that a hook starts does not exist, so the hook fails each time.
    MISSING_SCRIPT: Warning "hook.missing_script", "correct the path, or restore the script";

    /// The `contextFile` of a Reasonix hook does not exist, so the model never gets its text.
    MISSING_CONTEXT_FILE: Error "hook.missing_context_file", "correct the path, or restore the file";

    /// The workspace has hooks, and the host's own records say that it is not trusted. The host
    /// may hold them back until it is.
    UNTRUSTED_PROJECT: Info "hook.untrusted_project",
        "read the hooks, then start the host here and trust the folder";
}
