//! One plan, applied all or nothing.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::disk::write_failed;
use super::failure::{git_failed, rolled_back, unsettled};
use super::fault::Faults;
use super::journal::Journal;
use super::replacement::Replacement;
use super::writer::Writer;
use super::{Receipt, message, outline};
use crate::machine::durable::{self, Flush};
use crate::machine::read::Fingerprint;
use crate::machine::writers::Writers;
use crate::model::{Failure, Finding, codes};
use crate::plan::{Actor, Writes};
use crate::store::git::{self, Oid, Prepared, TrackedFiles, Update};

/// Fewer files than this are not worth a second thread.
const FILES_PER_THREAD: usize = 16;
/// For work that mostly waits for the disk: a flush does, and a rename while the old file is freed.
const WAITING_THREADS: usize = 12;

pub struct Transaction<'a> {
    writer: &'a Writer,
    writes: &'a Writes,
    actor: Actor,
    /// One for each step of the journal.
    targets: Vec<Replacement<'a>>,
    updates: Vec<Update<'a>>,
    journal: Journal<'a>,
}

impl<'a> Transaction<'a> {
    pub fn new(
        writer: &'a Writer,
        writes: &'a Writes,
        actor: Actor,
        committed: &TrackedFiles,
    ) -> Result<Self, Failure> {
        let targets = outline::targets(writes)?;
        let (journal, updates) = outline::journal_and_updates(writer, writes, &targets, committed);
        Ok(Self { writer, writes, actor, targets, updates, journal })
    }

    pub fn run(self) -> Result<Receipt, Failure> {
        let (writer, journal) = (self.writer, &self.journal);
        if self.targets.is_empty() {
            let findings = writer.remember(journal).map_err(rolled_back)?;
            return Ok(Receipt { findings, ..Receipt::default() });
        }
        let commit = self.commit().or_else(|failure| self.settle(failure))?;
        let findings = writer
            .roll_forward(journal)
            .unwrap_or_else(|faults| faults.into_iter().map(unfinished).collect());
        let id = git::short(commit);
        Ok(Receipt {
            commit: writer.repo.as_ref().map(|_| id.clone()),
            id: Some(id),
            hand_edits: None,
            findings,
        })
    }

    /// Rolls back, unless the branch has moved and only flushing it failed.
    fn settle(&self, Failure { kind, findings }: Failure) -> Result<Oid, Failure> {
        let rollback = match self.writer.published() {
            Ok(Some(commit)) => return Ok(commit),
            Ok(None) => self.writer.roll_back(&self.journal),
            Err(error) => Err(git_failed(error).findings),
        };
        Err(match rollback {
            Ok(left) => Failure { kind, findings: [findings, left].concat() },
            Err(stuck) => unsettled([findings, stuck].concat()),
        })
    }

    /// Every step up to the commit point.
    fn commit(&self) -> Result<Oid, Failure> {
        let Writer { faults, local, repo, .. } = self.writer;
        let files = Files { targets: &self.targets, journal: &self.journal, faults };
        self.write_own("journal", &local.journal, || self.journal.save(&local.journal))?;
        for folder in &self.journal.folders {
            let folder = folder.expand(&self.writer.context);
            self.write_own("folder", &folder, || create_folder(&folder))?;
        }
        // Everything that needs much disk space is written before the first rename, so a full disk
        // fails early.
        let has_commit = repo.is_some();
        let (staged, commit) = thread::scope(|scope| {
            let staging = scope.spawn(|| files.stage(has_commit));
            let commit = self.write_objects();
            (staging.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), commit)
        });
        let (staged, commit) = (staged.map_err(rolled_back)?, commit?);
        let id = match &commit {
            Some(commit) => commit.id,
            None => git::blob_id(self.journal.token.as_bytes()).map_err(git_failed)?,
        };
        let note_in = |path| durable::replace(path, |out| write!(out, "{id}"));
        self.write_own("prepare", &local.prepared, || note_in(&local.prepared))?;
        let replaced =
            if self.actor == Actor::Watcher { files.displace() } else { files.replace() };
        replaced.and_then(|()| files.verify(&staged)).map_err(rolled_back)?;
        match repo.as_ref().zip(commit) {
            Some((repo, commit)) => {
                self.writer.with_git_locks("commit", || repo.publish(&commit))?
            }
            None => self.write_own("commit", &local.published, || note_in(&local.published))?,
        }
        Ok(id)
    }

    fn write_objects(&self) -> Result<Option<Prepared>, Failure> {
        let Writer { context, repo: Some(repo), .. } = self.writer else { return Ok(None) };
        let message = message::for_change(&context.machine, self.writes);
        self.writer.with_new_objects("objects", || repo.prepare(&self.updates, &message)).map(Some)
    }

    fn write_own(
        &self,
        step: &str,
        path: &Path,
        write: impl FnOnce() -> std::io::Result<()>,
    ) -> Result<(), Failure> {
        let written = self.writer.faults.reach(step).and_then(|()| write());
        written.map_err(|error| rolled_back(write_failed(path, error)))
    }
}

/// The steps that work on all targets at once. No thread holds more than one file.
struct Files<'a> {
    targets: &'a [Replacement<'a>],
    journal: &'a Journal<'a>,
    faults: &'a Faults,
}

impl Files<'_> {
    fn stage(&self, has_commit: bool) -> Result<Vec<Option<Fingerprint>>, Finding> {
        // A commit's objects are written meanwhile, by one thread that needs a core to itself.
        let threads = match self.flush() {
            Flush::FileSystems => rayon::current_num_threads() - usize::from(has_commit),
            Flush::EachFile | Flush::Drive => WAITING_THREADS,
        };
        let stage = |number, target: &Replacement| target.stage(&self.temp(number), self.flush());
        let staged = self.with_threads(threads, || self.each("stage", stage))?;
        self.sync().map(|()| staged)
    }

    fn replace(&self) -> Result<(), Finding> {
        let replace = |number, target: &Replacement| target.replace(&self.temp(number));
        self.with_threads(WAITING_THREADS, || self.each("replace", replace))?;
        self.sync()
    }

    /// Replaces the files so that none loses what another program has just begun to write.
    fn displace(&self) -> Result<(), Finding> {
        let spare = |number: usize| self.journal.spare(number, &self.targets[number].real);
        let mut outcome = self
            .each("replace", |at, target| target.displace(&self.temp(at), &spare(at)))
            .map(drop);
        outcome = outcome.and(self.each("release", |_, _| Ok(())).map(drop));
        let writers = Writers::now();
        for (number, target) in self.targets.iter().enumerate() {
            outcome = outcome.and(target.release(&spare(number), &writers));
        }
        outcome.and_then(|()| self.sync())
    }

    fn verify(&self, staged: &[Option<Fingerprint>]) -> Result<(), Finding> {
        self.each("verify", |number, target| target.verify(staged[number])).map(drop)
    }

    fn each<T: Send>(
        &self,
        step: &str,
        action: impl Fn(usize, &Replacement) -> Result<T, Finding> + Sync,
    ) -> Result<Vec<T>, Finding> {
        let targets = self.targets.par_iter().enumerate().with_min_len(FILES_PER_THREAD);
        let outcomes = targets.map(|(number, target)| {
            self.faults.reach(step).map_err(|error| target.failed(error))?;
            action(number, target)
        });
        outcomes.collect()
    }

    /// With a few files, or if no thread can be started, `work` has the usual threads.
    fn with_threads<T: Send>(&self, most: usize, work: impl FnOnce() -> T + Send) -> T {
        let useful = self.targets.len() / FILES_PER_THREAD;
        let pool = ThreadPoolBuilder::new().num_threads(most.min(useful).max(1));
        match (useful > 1).then(|| pool.build()) {
            Some(Ok(pool)) => pool.install(work),
            Some(Err(_)) | None => work(),
        }
    }

    fn sync(&self) -> Result<(), Finding> {
        self.flush().finish(self.targets.iter().map(|target| &*target.real)).map_err(|error| {
            Finding::new(
                codes::change::WRITE_FAILED,
                format!("cannot flush the files to disk: {error}"),
            )
        })
    }

    fn flush(&self) -> Flush {
        Flush::for_batch(self.targets.len())
    }

    fn temp(&self, number: usize) -> PathBuf {
        self.journal.temp(number, &self.targets[number].real)
    }
}

fn create_folder(folder: &Path) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    Flush::EachFile.finish([folder])
}

/// A failure after the commit point. The journal stays, so the next write completes the rest.
fn unfinished(cause: Finding) -> Finding {
    let message = format!("the change is committed, but tidying up failed: {}", cause.message);
    Finding { path: cause.path, ..Finding::new(codes::change::INTERRUPTED, message) }
}
