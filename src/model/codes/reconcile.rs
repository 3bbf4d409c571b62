//! Differences between the store and the tools that servers offer.

codes! {
    subsystem: "reconcile";

    /// A server offers a tool that no group or assignment names. Agents with a list of tools
    /// cannot use it until you grant it.
    NEW: Warning "reconcile.new", "if you want it, `groups NAME --add TOOL` puts it in a group";

    /// The store names a tool that its server did not list. Hosts ignore unknown names, so an
    /// agent loses the tool without a word. It may have been removed, renamed or switched off.
    GONE: Warning "reconcile.gone", "remove the tool from the store, or replace it with its new name";

    /// The store spells a tool in other letter case than its server does. VS Code and Claude Code
    /// compare names exactly, so there the agent does not get the tool.
    CASE: Warning "reconcile.case_mismatch", "spell the tool in the store as the server does";

    /// A server lists a tool under a new name. Agents that have the old name have lost the tool.
    RENAMED: Warning "reconcile.renamed", "add --write to follow the rename";

    /// A tool seems to live on under another name, but to follow it could grant what nobody
    /// approved: the match is unsure, or the other tool does more, or was there before.
    NOT_FOLLOWED: Warning "reconcile.not_followed", "if it is right, follow it with `--follow OLD=NEW`";

    /// A tool's annotations, description or schema differ from the recorded roster. Models follow
    /// descriptions, so a server can change what an approved tool does without a new name.
    CHANGED: Warning "reconcile.changed", "read the change in the preview; --write records it";

    /// A tool has changed so that it now belongs in a higher tier than the one it was given.
    /// Agents that hold it may do more harm than their groups say.
    RISKIER: Warning "reconcile.tier_rose", "move it with `--tier TOOL=TIER`, or revoke it";

    /// An agent's prompt refers to a tool that its server does not list. Prompts are never edited.
    STALE_MENTION: Warning "reconcile.stale_mention", "correct the prompt by hand";

    /// The store names a server that is not configured on this machine, or is switched off, so its
    /// tools were not checked.
    NOT_CONFIGURED: Info "reconcile.server_not_configured",
        "configure the server, or pass its saved list with --roster SERVER=FILE";

    /// A configured server was not started, because the store neither names it nor has its roster.
    LEFT_OUT: Info "reconcile.server_left_out", "`agent-doctor onboard` puts its tools into groups";

    /// A pasted runtime name fits no known server, or fits several tools. Hosts shorten names, so
    /// it is left out rather than guessed.
    UNRESOLVED: Warning "reconcile.unresolved_name", "paste it as server/tool";

    /// The store names tools of a server of which the list shows nothing. The server may be
    /// stopped or left out of the list, so its tools were not checked.
    NOT_LISTED: Info "reconcile.server_not_listed", "start the server and include its tools in the list";

    /// The pasted text holds no id of the form `server/tool`, so there is nothing to compare.
    /// Wildcards such as `github/*` and the names of whole sets do not say which tools exist.
    NO_TOOLS: Error "reconcile.no_tools", "paste a list of tool ids, such as github/get_me";
}
