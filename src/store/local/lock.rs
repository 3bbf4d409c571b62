//! One writer at a time. The system releases the lock however its holder ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::thread;
use std::time::{Duration, Instant};

use super::LocalFiles;
use crate::machine::Progress;
use crate::model::{Finding, codes};

const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// How long to wait before saying so. A reader that probes the lock releases it well within this.
const SILENT_WAIT: Duration = Duration::from_millis(50);

pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn acquire(local: &LocalFiles, progress: &dyn Progress) -> Result<Self, Finding> {
        let failed = |error: io::Error| {
            Finding::new(codes::change::WRITE_FAILED, format!("cannot lock the store: {error}"))
                .in_file(&local.lock)
        };
        fs::create_dir_all(&local.folder).map_err(failed)?;
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(&local.lock);
        let file = file.map_err(failed)?;
        let seconds = LONGEST_WAIT.as_secs();
        let mut note = Some(format!("waiting up to {seconds} s for another write to this store"));
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::Error(error)) => return Err(failed(error)),
                Err(TryLockError::WouldBlock) => {}
            }
            if started.elapsed() > LONGEST_WAIT {
                let message = format!("another command is still writing after {seconds} s");
                return Err(Finding::new(codes::change::BUSY, message).in_file(&local.lock));
            }
            if let Some(note) = note.take_if(|_| started.elapsed() > SILENT_WAIT) {
                progress.note(&note);
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
}

/// Runs `look` under a shared lock, or returns `None` if a write is running. Creates no file.
pub fn unless_writing<T>(local: &LocalFiles, look: impl FnOnce() -> T) -> Option<T> {
    let file = crate::machine::read::open(&local.lock).ok().map(|(file, _)| file);
    let shared = file.as_ref().map(File::try_lock_shared);
    (!matches!(shared, Some(Err(TryLockError::WouldBlock)))).then(look)
}
