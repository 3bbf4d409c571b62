//! Names from a log, made safe to show and bounded in length and number.

use foldhash::HashMap;

use super::ids::Id;
use crate::machine::Redactor;

/// The longest name that is kept, in characters.
const LONGEST: usize = 200;
const MOST: usize = 2000;

/// `name` without secrets and control characters, cut if it is long.
pub fn clean(name: &str, redactor: &Redactor) -> String {
    let name = redactor.secrets_only(name);
    let mut chars = name.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut clean: String = chars.by_ref().take(LONGEST).collect();
    clean.extend(chars.next().map(|_| '…'));
    clean
}

/// Entries in the order in which they were first named.
pub struct Table<T> {
    positions: HashMap<Id, usize>,
    pub entries: Vec<T>,
    pub has_overflowed: bool,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { positions: HashMap::default(), entries: Vec::new(), has_overflowed: false }
    }
}

impl<T> Table<T> {
    /// Where the entry for `id` is, unless it is new and the table is full.
    pub fn position(&mut self, id: Id, new: impl FnOnce() -> T) -> Option<usize> {
        if let Some(&position) = self.positions.get(&id) {
            return Some(position);
        }
        if self.entries.len() == MOST {
            self.has_overflowed = true;
            return None;
        }
        self.positions.insert(id, self.entries.len());
        self.entries.push(new());
        Some(self.entries.len() - 1)
    }
}

impl<V: Copy> Table<(String, V)> {
    pub fn set(&mut self, name: &str, value: V, redactor: &Redactor) {
        if let Some(position) = self.position(Id::of(name), || (clean(name, redactor), value)) {
            self.entries[position].1 = value;
        }
    }
}
