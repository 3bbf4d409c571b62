//! Baselines, and files that have drifted from them or from intent.

codes! {
    subsystem: "agents";

    /// The agent's file no longer has the tools that were last written or saved for it. A plugin
    /// reinstall or a tool picker usually did this.
    OVERWRITTEN: Warning "drift.file_overwritten", "run `agent-doctor assign` to see what writing intent back would change";

    /// The agent's file is as it was last written or saved, but the store now gives the agent
    /// something else: a group or an assignment was edited, here or by a pull.
    INTENT_CHANGED: Warning "drift.intent_changed", "run `agent-doctor assign` to see what applying it would change";

    /// The agent's file is what `save` or `restore` last settled on, and its intent says otherwise.
    SAVED: Warning "drift.saved", "edit the intent to match, or run `agent-doctor assign` to see what applying it would change";

    /// The agent's file differs from its intent, and there is no baseline to say which of them moved.
    NEVER_APPLIED: Warning "drift.never_applied", "run `agent-doctor assign` to see what applying it would change";

    /// An agent file has no entry in `assignments.yaml`, so nothing brings its tools back after
    /// they are overwritten. This fails `check` only inside `--agents-dir`.
    UNASSIGNED: Info "drift.unassigned", "`adopt` records its present tools as its intent";

    /// A file in `agent-states/` is not a baseline, so `restore` has nothing to go by.
    INVALID: Error "baseline.invalid", "assigning or saving the agent writes it anew; `restore --from` reads an earlier one";

    /// Nothing was ever written or saved for the agent, or not at the revision asked for.
    ABSENT: Error "baseline.absent", "assigning or saving the agent records one";

    /// The baseline under this id was taken from another file or plugin. It is never written into
    /// a different agent, whose tools it would replace with a stranger's.
    FOREIGN: Error "baseline.foreign", "if the agent has moved, assigning or saving it records a baseline for its new place";

    /// The write replaces a baseline that is broken, or that was taken from another agent of the
    /// same id. `undo` and the store's history still have the old one.
    REPLACED: Warning "baseline.replaced", "if these are two different agents, give each a record with its own `id:`";

    /// The baseline differs from the agent's intent, so `restore` and `assign` disagree.
    DIFFERS_FROM_INTENT: Info "baseline.differs_from_intent", "assigning the agent makes both the file and the baseline follow intent";
}
