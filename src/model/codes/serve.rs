//! Calls to the MCP server.

codes! {
    subsystem: "usage";

    /// A tool of `serve` was called with an argument that is missing, unknown or of the wrong type.
    BAD_ARGUMENTS: Error "serve.bad_arguments", "follow the tool's input schema";

    /// `apply` takes the `plan_id` of a preview. An id serves once, and only in the run of the
    /// server that gave it; the oldest of many previews are forgotten.
    UNKNOWN_PLAN: Error "serve.unknown_plan", "preview the change again, and apply its `plan_id`";

    /// The change would no longer be the one that was previewed, so nobody has agreed to it.
    /// Nothing was written.
    STALE_PLAN: Error "serve.stale_plan", "preview the change again, and show the user the result";

    /// The change would leave an agent with a tool above its `max_tier`, a tool of unknown tier or
    /// a new wildcard, as an old baseline can. A person may do that; an agent may not.
    ABOVE_CEILING: Error "serve.above_ceiling",
        "ask the user to make this change on the command line";

    /// The change would lower or forget the tier of a tool, so that an agent could get it in spite
    /// of its `max_tier`. A new tool counts as at least what its name suggests, since the rest of
    /// its description comes from the caller.
    LOWERS_TIER: Error "serve.lowers_tier",
        "keep the tool at its tier, or ask the user to run `agent-doctor onboard`";
}
