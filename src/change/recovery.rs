//! Settles a journal, back or forward. Every step may be cut short and run again.

use std::fmt::Display;
use std::path::Path;
use std::{fs, io};

use super::journal::{Action, Afterwards, Journal};
use super::target::{Present, resolve, write_failed};
use super::writer::{Writer, git_failed};
use crate::machine::durable::{self, Flush};
use crate::machine::read::ReadError;
use crate::model::{Failure, FailureKind, Finding, codes};
use crate::store::git::{self, Oid};
use crate::store::local::Applied;

/// How many changes `undo` can take back.
const RECORDS_KEPT: usize = 100;

impl Writer<'_> {
    /// Settles the write that an earlier process left halfway, if there is one.
    pub fn recover(&self) -> Result<Option<Finding>, Failure> {
        let failed = |findings| Failure { kind: FailureKind::WriteFailed, findings };
        let state = &self.state;
        if !state.journal.exists() {
            // Left by a kill just after the journal went; the next journal must not inherit it.
            let removed = durable::remove(&state.prepared);
            return removed
                .map(|_| None)
                .map_err(|it| failed(vec![write_failed(&state.prepared, it)]));
        }
        let journal = Journal::load(&state.journal)?;
        self.faults.reach("recover").map_err(|it| failed(vec![stuck(&state.journal, it)]))?;
        self.repo.remove_partial_objects();
        let outcome = match self.published().map_err(git_failed)? {
            Some(_) => self.roll_forward(&journal).map(|()| "completed"),
            None => self.roll_back(&journal).map(|()| "taken back"),
        };
        let message =
            format!("an interrupted change was {}: {}", outcome.map_err(failed)?, journal.subject);
        Ok(Some(Finding::new(codes::change::RECOVERED, message)))
    }

    /// The journal's commit, if the branch has moved to it.
    pub fn published(&self) -> Result<Option<Oid>, git::Error> {
        let text = fs::read_to_string(&self.state.prepared).ok();
        let Some(commit) = text.and_then(|text| text.parse().ok()) else { return Ok(None) };
        Ok(self.repo.contains(commit)?.then_some(commit))
    }

    /// Puts back every file that still holds what the journal wrote, and leaves all others alone.
    pub fn roll_back(&self, journal: &Journal) -> Result<(), Vec<Finding>> {
        let mut findings = Vec::new();
        let mut replaced = Vec::new();
        let began_replacing = self.state.prepared.exists();
        // Staged files go first: on a full disk, putting the others back needs their space.
        for (number, step) in journal.steps.iter().enumerate() {
            let real = resolve(&step.place.path(self.layout, self.machine));
            let temp = journal.temp(number, &real);
            let spare = temp.with_extension("old.tmp");
            match durable::remove(&spare).and_then(|_| durable::remove(&temp)) {
                Ok(false) if began_replacing => replaced.push((&step.action, real, spare)),
                Ok(_) => {}
                Err(error) => findings.push(stuck(&temp, error)),
            }
        }
        for (action, real, spare) in &replaced {
            findings
                .extend(self.put_back(action, real, spare).err().map(|error| stuck(real, error)));
        }
        if !findings.is_empty() {
            return Err(findings);
        }
        for folder in journal.folders.iter().rev() {
            // This fails, as it should, if someone has put a file there.
            let _ = fs::remove_dir(folder.path(self.layout, self.machine));
        }
        let flushed = Flush::EachFile.finish(replaced.iter().map(|(_, real, _)| real.as_path()));
        let closed = flushed.and_then(|()| self.close(Afterwards::Nothing));
        closed.map_err(|error| vec![stuck(&self.state.journal, error)])
    }

    fn put_back(&self, action: &Action, real: &Path, temp: &Path) -> io::Result<()> {
        self.faults.reach("rollback")?;
        let present = match Present::read(real) {
            Ok(present) => present,
            Err(ReadError::Io(error)) => return Err(error),
            // Not a file that we wrote.
            Err(_) => return Ok(()),
        };
        let old = match (action, present.bytes.as_deref()) {
            (Action::Edit { patch, .. }, Some(bytes)) => match patch.reversed().apply(bytes) {
                Ok(old) if patch.is_applied(bytes) => Some(old),
                _ => return Ok(()),
            },
            (Action::Replace { before, after }, bytes) if after.is(bytes) => {
                before.load(&self.repo).map_err(io::Error::other)?
            }
            _ => return Ok(()),
        };
        present.replace(real, temp, old.as_deref())
    }

    /// Everything that follows the commit point.
    pub fn roll_forward(&self, journal: &Journal) -> Result<(), Vec<Finding>> {
        let align = || self.repo.align_index(&self.repo.committed()?);
        self.with_git_locks("index", align).map_err(|failure| failure.findings)?;
        self.remember(journal).map_err(|finding| vec![finding])
    }

    /// Brings the local state up to date with a finished write.
    pub fn remember(&self, journal: &Journal) -> Result<(), Finding> {
        let done = self.approve(journal).and_then(|()| self.close(journal.afterwards));
        done.map_err(|error| write_failed(&self.state.folder, error))
    }

    fn approve(&self, journal: &Journal) -> io::Result<()> {
        if journal.applied.is_empty() {
            return Ok(());
        }
        self.faults.reach("applied")?;
        let mut applied = Applied::load(self.layout);
        journal.applied.iter().for_each(|approval| applied.set(&approval.id, approval.after));
        applied.save(self.layout)
    }

    fn close(&self, afterwards: Afterwards) -> io::Result<()> {
        let state = &self.state;
        self.faults.reach("close")?;
        match afterwards {
            Afterwards::Record(number) => self.keep_record(number)?,
            Afterwards::DropRecord(number) => {
                durable::remove(&state.record(number))?;
                durable::sync(&state.records)?;
            }
            Afterwards::Nothing => {}
        }
        durable::remove(&state.journal)?;
        if state.prepared.exists() {
            // A journal that outlived `prepared` would pass for one that replaced nothing.
            durable::sync(&state.folder)?;
            fs::remove_file(&state.prepared)?;
        }
        Ok(())
    }

    fn keep_record(&self, number: u64) -> io::Result<()> {
        let state = &self.state;
        fs::create_dir_all(&state.records)?;
        for old in state.record_numbers().into_iter().rev().skip(RECORDS_KEPT - 1) {
            fs::remove_file(state.record(old))?;
        }
        fs::rename(&state.journal, state.record(number))?;
        durable::sync(&state.records)
    }
}

fn stuck(path: &Path, cause: impl Display) -> Finding {
    Finding::new(codes::change::ROLLBACK_FAILED, format!("cannot take the change back: {cause}"))
        .in_file(path)
}
