//! The rules in `checks.json`, and the reports from which they are drafted.

codes! {
    subsystem: "catalog";

    /// A rule in the store's `checks.json` does not hold on this machine. The finding has the
    /// rule's severity. An error blocks a write that newly grants a tool, and no other write.
    RULE_FAILED: Error "catalog.rule_failed", "make the rule hold, or change it in checks.json";

    /// A rule names a probe that this version does not have, so it was not checked. The finding has
    /// the rule's severity: a rule that cannot run never counts as passed.
    UNKNOWN_PROBE: Error "catalog.unknown_probe", "correct the probe's `type`";

    /// A rule lacks a field or has an unusable one, so it was not checked. The other rules still
    /// are. The finding has the rule's severity, unless the fault is in the file as a whole.
    INVALID_RULE: Error "catalog.invalid_rule", "correct the rule, or remove it";

    /// A rule's probe reached no answer: its file cannot be read or is too large, or its pattern or
    /// its walk through folders ran out of time. The finding has the rule's severity.
    NOT_CHECKED: Error "catalog.not_checked",
        "make the path readable, or narrow the rule; a project's rule must look only inside the project";

    /// A file given to `doctor observe` is not a JSON report of this program or of dsh-doctor, so
    /// nothing was drafted from it. It is an error only if no report could be read at all.
    NOT_A_REPORT: Error "catalog.not_a_report", "save the output of `doctor --json`, and name that file";
}
