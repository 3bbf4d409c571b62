//! Writing a change, taking it back, and the store's git repository.

codes! {
    subsystem: "change";

    /// Only one command writes to a store at a time. Another held it for longer than this one
    /// waits. The lock ends with the process that holds it, so there is never a file to delete.
    BUSY: Error "change.busy", "run the command again when the other one has finished";

    /// A file was changed by something else between being read and being replaced, often by an
    /// editor or an installer. Its new content was kept, and the whole change was taken back.
    RACED: Error "change.raced", "run the command again";

    /// Two parts of one change would write different things into one file, which happens when
    /// two agents are links to the same file.
    SHARED_FILE: Error "change.shared_file", "give both the same tools, or assign only one of them";

    /// A file could not be written, or did not read back as it was written. The whole change was
    /// taken back.
    WRITE_FAILED: Error "change.write_failed",
        "check the free space and the folder's permissions, then run the command again";

    /// The change could not be committed to the store. The files were put back, so that they and
    /// the history agree.
    COMMIT_FAILED: Error "change.commit_failed",
        "check the free space and the permissions of the store's .git, then run the command again";

    /// A write stopped halfway, so some files may hold the change and others not. Each file is
    /// whole. The next write first takes the change back, or completes it if it was committed.
    INTERRUPTED: Warning "change.interrupted",
        "run any command with --write, such as `agent-doctor assign --write`";

    /// An earlier write had stopped halfway. It has now been taken back, or completed if it was
    /// already committed. Whatever was written to its files since has been kept.
    RECOVERED: Info "change.recovered", "`agent-doctor check` shows where the agents stand";

    /// An earlier write had stopped halfway, and one of its files has been edited since in the same
    /// lines. The rest was taken back. That file was left as it is, and may still hold the change.
    PARTLY_RECOVERED: Warning "change.partly_recovered",
        "look at the file; `agent-doctor check` shows where the agents stand";

    /// The agent's file has other names. A write replaces the file in one step, so that it is never
    /// seen half written, and the other names then keep the old content. A heal leaves such a file.
    HARD_LINK: Warning "change.hard_link", "to keep them one file, make the other names symbolic links";

    /// A tool's id holds what looks like a password or a token. Intent and baselines keep ids as they
    /// stand, so it would be committed to the store, and shared by a push.
    SECRET_IN_LIST: Warning "change.secret_in_list",
        "take the secret out of the agent's file first; after a write, treat it as leaked";

    /// The lists that were applied on this machine cannot be read, so no agent counts as approved.
    /// The next write starts them anew, and keeps the old file beside them as `*.unreadable`. If
    /// only one agent's entry is damaged, the finding names that agent, and the others still count.
    BAD_APPROVALS: Error "change.bad_approvals",
        "`agent-doctor assign --write` approves the intent of each agent anew";

    /// A file could not be put back after a write failed or stopped. The journal of that write is
    /// kept, and every later write tries again before it does anything else.
    ROLLBACK_FAILED: Error "change.rollback_failed",
        "remove the cause, then run any command with --write";

    /// The journal of a write, or the record that `undo` goes by, cannot be read. Both are local
    /// files in the store's git folder.
    BAD_RECORD: Error "change.bad_record", "delete the file, then run `agent-doctor check`";

    /// `undo` takes back changes that were made on this machine, up to the last 100. It never
    /// takes back a pulled commit, a hand edit or `init`.
    NOTHING_TO_UNDO: Error "undo.nothing",
        "to reach a baseline from another machine or from long ago, find its commit with `log` and pass it to `restore --from`";

    /// The lines that the change wrote have been changed again since. Taking it back would lose that
    /// later edit. If they are an agent's, `undo COMMIT` takes back the rest and leaves that file.
    UNDO_CONFLICT: Error "undo.conflict",
        "take the later edit back, then undo again";

    /// The agent's `tools:` entry has been overwritten since the change, often by a reinstall. It is
    /// left as it is, while the intent, the baseline and the approval are taken back.
    UNDO_FILE_CHANGED: Warning "undo.file_changed", "`agent-doctor check` shows where the agent stands";

    /// An agent file that the last change edited no longer exists. The rest of the change can
    /// still be taken back.
    UNDO_FILE_GONE: Warning "undo.file_gone", "if the file comes back, run `agent-doctor check`";

    /// The store's git repository cannot be read, so no change could be recorded.
    GIT_BROKEN: Error "git.broken", "run `git fsck` in the store";

    /// A git repository is sound, but in a form that this program cannot use: reftable, SHA-256
    /// ids, or a split or sparse index.
    GIT_UNSUPPORTED: Error "git.unsupported", "convert it with git";

    /// Git must pass a file of the store through a clean filter, such as one that encrypts. This
    /// program starts no filter, and would commit the plain text.
    GIT_FILTER: Error "git.filter", "take the `filter` attribute off the store's files";

    /// The store is in the middle of a merge, rebase or similar, or has unresolved conflicts.
    /// A commit now would record a state that nobody has chosen.
    GIT_UNFINISHED: Error "git.unfinished", "run `git status` in the store, and finish or abort";

    /// One of git's lock files is in the store. Either git is running there, or it crashed and
    /// left the file behind.
    GIT_LOCKED: Error "git.locked", "if git is not running in the store, delete the file";

    /// The store is not on a branch, so a commit would be lost at the next checkout.
    GIT_DETACHED: Error "git.detached", "switch the store to a branch";

    /// Each change adds a few objects to the store's repository, and this program never deletes or
    /// repacks any. They only take space.
    GIT_UNPACKED: Info "git.unpacked", "run `git gc` in the store";

    /// A revision names no commit in the store's history.
    UNKNOWN_REVISION: Error "git.unknown_revision", "`agent-doctor log` lists the commits";
}
