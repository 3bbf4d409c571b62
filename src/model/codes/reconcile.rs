//! Differences between the store and the tools that servers offer.

codes! {
    subsystem: "reconcile";

    /// A server offers a tool that no group or assignment names. Agents with a list of tools
    /// cannot use it until you grant it.
    NEW: Warning "reconcile.new", "add the tool to a group of the right tier, if you want it";

    /// The store names a tool that its server did not list. Hosts ignore unknown names, so an
    /// agent loses the tool without a word. It may have been removed, renamed or switched off.
    GONE: Warning "reconcile.gone", "remove the tool from the store, or replace it with its new name";

    /// The store spells a tool in other letter case than its server does. VS Code and Claude Code
    /// compare names exactly, so there the agent does not get the tool.
    CASE: Warning "reconcile.case_mismatch", "spell the tool in the store as the server does";

    /// The store names tools of a server of which the list shows nothing. The server may be
    /// stopped or left out of the list, so its tools were not checked.
    NOT_LISTED: Info "reconcile.server_not_listed", "start the server and include its tools in the list";

    /// The pasted text holds no id of the form `server/tool`, so there is nothing to compare.
    /// Wildcards such as `github/*` and the names of whole sets do not say which tools exist.
    NO_TOOLS: Error "reconcile.no_tools", "paste a list of tool ids, such as github/get_me";
}
