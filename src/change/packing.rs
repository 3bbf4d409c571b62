//! The housekeeping that follows a commit.

use super::writer::Writer;

impl Writer<'_> {
    /// Packs git's objects if that is due, and then unlocks the store. A failure loses nothing
    /// and is not the write's; the next commit tries again.
    pub fn pack_objects(self) {
        if let Ok(redundant) = self.repo.repack()
            && self.faults.reach("packed").is_ok()
        {
            redundant.remove();
        }
    }
}
