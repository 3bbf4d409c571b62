//! Refusals and side effects of `restrict` and `groups`.

codes! {
    subsystem: "intent";

    /// A record with `name: '*'` covers every agent of a plugin that has no record of its own. From
    /// this change on, `watch --write` applies it to new agents on this machine.
    APPLIED: Info "policy.applied", "`restrict` on the same pattern changes that, and `forget` ends it";

    /// The agent has no record of its own, so there is none to drop. Its plugin's policy covers it.
    COVERED: Error "policy.covered", "`restrict` gives it a record of its own, and `forget 'PLUGIN:*'` drops the policy";

    /// The group does not list the entry itself. It may come through a group inside it.
    NOT_A_MEMBER: Error "group.not_a_member", "`groups NAME` shows its members";

    /// The name of a group states the tier of its tools. A tool of a higher tier would count as
    /// harmless there, and so pass a `max_tier`.
    TIER_TOO_LOW: Error "group.tier_too_low", "add it to a group of its own tier; `onboard --tier` changes the tier of a server's tool";

    /// A name must be one word without `/` or `*`, so that it cannot be taken for a tool.
    BAD_NAME: Error "group.bad_name", "choose another name, such as `read_docs` or `~reviewer`";

    /// `revoke 'PLUGIN:*'` takes a tool from the agents that the plugin has now. Its policy still
    /// decides what later ones get.
    STILL_GIVES: Warning "policy.still_gives", "`restrict 'PLUGIN:*' ENTRY...` sets the policy";
}
