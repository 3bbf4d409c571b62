//! The toolsets and assignments files, as far as each can be judged alone.

codes! {
    subsystem: "store";

    /// A file of the store is not valid YAML or JSONC. Nothing in it is used, since a guess at
    /// what it means could grant the wrong tools.
    SYNTAX: Error "store.syntax", "fix the syntax on this line or just above it";

    /// A file of the store holds the markers that git leaves when a merge or a pull conflicts.
    /// Only you can say which side is meant.
    CONFLICT: Error "store.conflict",
        "keep the lines you want, delete the `<<<<<<<`, `=======` and `>>>>>>>` lines, and commit";

    /// A key is not part of the file's format. It is nearly always a typo, and to skip a misspelt
    /// `except` would grant what you meant to take away.
    UNKNOWN_KEY: Error "store.unknown_key", "remove the key";

    /// A group, an agent or a key is written twice. Most readers keep the last one silently,
    /// so an edit to the first would have no effect.
    DUPLICATE_KEY: Error "store.duplicate_key", "merge the two into one";

    /// A value is blank or of the wrong kind, such as one name where a list belongs. A blank is
    /// not read as "no tools": that is written `[]`.
    BAD_VALUE: Error "store.bad_value", "correct the value";

    /// A record does not say which agent it is for or what that agent gets, or it says so in two
    /// ways that contradict each other.
    BAD_RECORD: Error "store.bad_record",
        "give the record `filepath:`, or both `plugin:` and `name:`";

    /// The assignments file has both forms: records under `agents:`, and flat `name: [groups]`
    /// entries beside them. A file has one form or the other.
    MIXED_FORMS: Error "store.mixed_forms",
        "move it under `agents:` as a record with `filepath:` and `groups:`";

    /// The assignments cannot be edited so that only the intended record changes, usually because
    /// other records share its values through a YAML anchor. Every edit is read back and compared
    /// before it is offered, and nothing is written when the two differ.
    ASSIGNMENTS_NOT_EDITABLE: Error "store.assignments_not_editable",
        "make this change by hand, then run `agent-doctor assign`";

    /// A flat `name: [groups]` entry cannot hold a path, `keep`, `except` or `unrestricted`. When an
    /// edit needs one of them, every entry becomes a record. Comments stay, and no agent's tools change.
    BECOMES_RECORDS: Info "store.becomes_records", "nothing to do; `agent-doctor undo` takes it back";

    /// A group includes itself, directly or through others. Every group of the cycle then holds
    /// the tools of all of them, which is seldom what was meant.
    GROUP_CYCLE: Warning "store.group_cycle", "remove one of the references";
}
