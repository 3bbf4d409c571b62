//! Rolls a journal back or forward. Every step is safe to interrupt and repeat.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use foldhash::HashSet;

use super::disk::{DiskFile, write_failed};
use super::failure::{git_failed, unsettled};
use super::journal::{HashChange, Journal, MergeError, Step, StepKind, UndoUpdate};
use super::writer::Writer;
use crate::frontmatter::Patch;
use crate::machine::durable::{self, Flush};
use crate::machine::read::ReadError;
use crate::machine::resolve;
use crate::machine::writers::Writers;
use crate::model::codes::change::{PARTLY_RECOVERED, RECOVERED, ROLLBACK_FAILED};
use crate::model::codes::upstream::BLOCKS_UPDATE;
use crate::model::{Failure, Finding};
use crate::plan::{ApprovalChange, CloneChange};
use crate::store::Layout;
use crate::store::git::{self, Oid};
use crate::store::local::{ApprovalKey, Approvals, Stored};

/// How many changes `undo` can take back.
const RECORDS_KEPT: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Back,
    Forward,
}

/// On success, a warning for each file that had to be left as it is.
type Settled = Result<Vec<Finding>, Vec<Finding>>;

impl Writer {
    /// Settles the write that an earlier process left halfway, if there is one, and says how.
    pub fn recover(&self) -> Result<Vec<Finding>, Failure> {
        let local = &self.local;
        if !local.journal.exists() {
            // Left by a kill just after the journal went; the next journal must not inherit it.
            durable::remove(&local.prepared).map_err(|it| write_failed(&local.prepared, it))?;
            return Ok(Vec::new());
        }
        let journal = Journal::load(&local.journal)?;
        self.faults.reach("recover").map_err(|it| unsettled(vec![stuck(&local.journal, it)]))?;
        let unreadable = |error| unsettled(git_failed(error).findings);
        let (fate, settled) = if self.published().map_err(unreadable)?.is_some() {
            ("completed", self.roll_forward(&journal))
        } else if self.is_committed_by_hand(&journal).map_err(unreadable)? {
            let left = self.settle_files(&journal, Direction::Forward);
            ("completed", left.and_then(|left| Ok([left, self.roll_forward(&journal)?].concat())))
        } else {
            ("taken back", self.roll_back(&journal))
        };
        let mut findings = settled.map_err(unsettled)?;
        let extent = if findings.is_empty() { "" } else { "only partly " };
        let message = format!("an interrupted change was {extent}{fate}: {}", journal.subject);
        findings.push(Finding::new(RECOVERED, message));
        Ok(findings)
    }

    /// The journal's commit, if the branch has moved to it. A rebase may have replaced it since.
    pub fn published(&self) -> Result<Option<Oid>, git::Error> {
        let Some(commit) = self.prepared() else { return Ok(None) };
        let is_published = match &self.repo {
            Some(repo) => repo.has_contained(commit)?,
            None => noted_in(&self.local.published) == Some(commit),
        };
        Ok(is_published.then_some(commit))
    }

    fn prepared(&self) -> Option<Oid> {
        noted_in(&self.local.prepared)
    }

    /// Whether the user has committed a store file that the write had already replaced.
    fn is_committed_by_hand(&self, journal: &Journal) -> Result<bool, git::Error> {
        let Some(repo) = &self.repo else { return Ok(false) };
        let committed = repo.committed()?;
        let holds_change = |step: &Step| {
            let StepKind::Replace { before, after } = &step.kind else { return None };
            let blob = committed.get(&self.tracked_name(step)?)?;
            let head = repo.blob(blob.id).ok()?;
            Some(before.change_to(after, Some(&head), Some(repo)).ok()? == Some(head))
        };
        Ok(self.prepared().is_some()
            && journal.steps.iter().any(|it| holds_change(it) == Some(true)))
    }

    pub fn roll_back(&self, journal: &Journal) -> Settled {
        let left = self.settle_files(journal, Direction::Back)?;
        for folder in journal.folders.iter().rev() {
            // This fails, as it should, if someone has put a file there.
            let _ = fs::remove_dir(folder.expand(&self.context));
        }
        self.close(UndoUpdate::Nothing).map_err(|error| vec![stuck(&self.local.journal, error)])?;
        Ok(left)
    }

    /// Takes the change out of each file, or puts it in, and keeps whatever else was edited since.
    fn settle_files(&self, journal: &Journal, direction: Direction) -> Settled {
        let (mut due, mut left, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        let began_replacing = self.local.prepared.exists();
        // Staged files go first: on a full disk, putting the others back needs their space.
        for (number, step) in journal.steps.iter().enumerate() {
            let real = resolve(&step.path.expand(&self.context));
            let (temp, spare) = (journal.temp(number, &real), journal.spare(number, &real));
            match remove_spare(&spare, &real, &step.kind).and_then(|_| durable::remove(&temp)) {
                Ok(true) if direction == Direction::Back => {}
                Ok(_) if began_replacing => due.push((&step.kind, real, spare)),
                Ok(_) => {}
                Err(error) => faults.push(stuck(&temp, error)),
            }
        }
        let writers = Writers::now();
        for (kind, real, spare) in &due {
            match self.settle_file(kind, direction, real, spare, &writers) {
                Ok(None) => {}
                Ok(Some(cause)) => left.push(left_alone(real, direction, &cause)),
                Err(error) => faults.push(stuck(real, error)),
            }
        }
        let flushed =
            Flush::EachFile.finish(due.iter().map(|(_, real, _)| real).map(PathBuf::as_path));
        faults.extend(flushed.err().map(|error| stuck(&self.local.journal, error)));
        if faults.is_empty() { Ok(left) } else { Err(faults) }
    }

    /// Gives the reason if the file has to be left as it is.
    fn settle_file(
        &self,
        kind: &StepKind,
        direction: Direction,
        real: &Path,
        temp: &Path,
        writers: &Writers,
    ) -> io::Result<Option<String>> {
        self.faults.reach("rollback")?;
        let file = match DiskFile::read(real) {
            Ok(file) => file,
            Err(ReadError::Io(error)) => return Err(error),
            Err(error) => return Ok(Some(error.to_string())),
        };
        match self.settled_bytes(kind, direction, file.bytes.as_deref()) {
            Ok(bytes) if bytes == file.bytes => Ok(None),
            Ok(_) if writers.has_open(real) => Ok(Some("another program is writing it".to_owned())),
            Ok(bytes) => file.replace(temp, bytes.as_deref()).map(|()| None),
            Err(cause) => Ok(Some(cause.to_string())),
        }
    }

    fn settled_bytes(
        &self,
        kind: &StepKind,
        direction: Direction,
        now: Option<&[u8]>,
    ) -> Result<Option<Vec<u8>>, MergeError> {
        match (kind, direction) {
            (StepKind::Replace { before, after }, Direction::Back) => {
                after.change_to(before, now, self.repo.as_ref())
            }
            (StepKind::Replace { before, after }, Direction::Forward) => {
                before.change_to(after, now, self.repo.as_ref())
            }
            (StepKind::Edit { patch, .. }, _) => {
                let Some(now) = now else { return Ok(None) };
                let patch = if direction == Direction::Back { &patch.reversed() } else { &**patch };
                if patch.is_applied(now) {
                    return Ok(Some(now.to_vec()));
                }
                patch.apply(now).map(Some).map_err(|_| MergeError::Conflict)
            }
        }
    }

    /// Everything that follows the commit point.
    pub fn roll_forward(&self, journal: &Journal) -> Settled {
        let names: HashSet<_> =
            journal.steps.iter().filter_map(|it| self.tracked_name(it)).collect();
        if let Some(repo) = &self.repo {
            let align = || repo.align_index(&repo.committed()?, |name| names.contains(name));
            self.with_git_locks("index", align).map_err(|failure| failure.findings)?;
        }
        self.remember(journal).map_err(|finding| vec![finding])
    }

    fn tracked_name(&self, step: &Step) -> Option<String> {
        self.context.layout.tracked_name(&step.path.expand(&self.context))
    }

    /// Brings the local state up to date with a finished write. A clone that cannot be set up is
    /// only a warning, since the agent's list matters more.
    pub fn remember(&self, journal: &Journal) -> Result<Vec<Finding>, Finding> {
        let failed = |error| write_failed(&self.local.folder, error);
        self.approve(&self.context.layout, &journal.hashes, &journal.approvals).map_err(failed)?;
        if let Some(part) = &journal.project {
            self.approve(&part.layout(&self.context), &[], &part.approvals).map_err(failed)?;
        }
        let warnings = journal.clones.iter().filter_map(install_filter).collect();
        self.close(journal.undo).map_err(failed)?;
        Ok(warnings)
    }

    fn approve(
        &self,
        layout: &Layout,
        hashes: &[HashChange],
        changes: &[ApprovalChange],
    ) -> io::Result<()> {
        if changes.is_empty() && hashes.is_empty() {
            return Ok(());
        }
        self.faults.reach("applied")?;
        let hashes =
            hashes.iter().map(|it| (ApprovalKey::legacy(&it.id), it.after.map(Stored::Hash)));
        let lists = changes.iter().map(|it| (it.key.clone(), it.after.clone().map(Stored::List)));
        Approvals::update(layout, hashes.chain(lists))
    }

    fn close(&self, undo: UndoUpdate) -> io::Result<()> {
        let local = &self.local;
        self.faults.reach("close")?;
        match (undo, self.prepared()) {
            (UndoUpdate::Record(number), Some(commit)) => {
                fs::create_dir_all(&local.undo)?;
                let mut oldest = local.undo_files().into_iter().skip(RECORDS_KEPT - 1);
                oldest.try_for_each(|file| durable::remove(&file.path).map(drop))?;
                durable::rename(&local.journal, &local.undo_path(number, commit))?;
                durable::sync(&local.undo)?;
            }
            (UndoUpdate::DropRecord(number), _) => {
                let used = local.undo_files().into_iter().find(|file| file.number == number);
                used.map(|file| durable::remove(&file.path)).transpose()?;
                durable::sync(&local.undo)?;
            }
            (UndoUpdate::Record(_) | UndoUpdate::Nothing, _) => {}
        }
        durable::remove(&local.journal)?;
        if local.prepared.exists() {
            // A journal without `prepared` would be read as one that replaced no file.
            durable::sync(&local.folder)?;
            durable::remove(&local.prepared)?;
        }
        Ok(())
    }
}

fn noted_in(path: &Path) -> Option<Oid> {
    fs::read_to_string(path).ok()?.parse().ok()
}

fn install_filter(CloneChange { root, filter, touched, .. }: &CloneChange) -> Option<Finding> {
    let error = filter.install(root, touched).err()?;
    let message =
        format!("cannot change the git filter of this clone, so its update may fail: {error}");
    Some(Finding::new(BLOCKS_UPDATE, message).in_file(root))
}

/// A file that a heal displaced gets its place back if an installer has written to it since.
fn remove_spare(spare: &Path, real: &Path, kind: &StepKind) -> io::Result<bool> {
    let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    if let (StepKind::Edit { patch, .. }, Ok(bytes)) = (kind, fs::read(spare))
        && modified(spare) > modified(real)
        && !patch.is_applied(&bytes)
        && fs::read(real).is_ok_and(|healed| is_older_version(patch, &healed, &bytes))
    {
        return durable::rename(spare, real).map(|()| true);
    }
    durable::remove(spare)
}

/// Whether `healed` has the patch, and `spare` is more than a rollback that was cut short.
fn is_older_version(patch: &Patch, healed: &[u8], spare: &[u8]) -> bool {
    patch.reversed().apply(healed).is_ok_and(|old| !old.starts_with(spare))
}

fn left_alone(path: &Path, direction: Direction, cause: &str) -> Finding {
    let risk = if direction == Direction::Back { "may still hold" } else { "may lack" };
    let message = format!("this file is left as it is, and {risk} the change: {cause}");
    Finding::new(PARTLY_RECOVERED, message).in_file(path)
}

fn stuck(path: &Path, cause: impl Display) -> Finding {
    Finding::new(ROLLBACK_FAILED, format!("cannot take the change back: {cause}")).in_file(path)
}
