//! Remembers the ids in a log of any length in a few megabytes.

use foldhash::{HashMap, HashSet};

/// How many ids are remembered at least. It is what a table of 2^18 slots holds.
const GENERATION: usize = 229_376;

/// The most pending items, such as unanswered calls, that are tracked at once.
pub const MOST_PENDING: usize = 50_000;

/// A 64-bit hash of an id. About one in 30 million logs of a million ids has a collision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u64);

impl Id {
    pub fn of(text: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
    }

    /// The hash of this id combined with `text`.
    pub fn and(self, text: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), self.0))
    }
}

/// A bounded set of ids, which drops the oldest generation when it is full.
#[derive(Default)]
pub struct Ids {
    young: HashSet<Id>,
    old: HashSet<Id>,
    has_forgotten: bool,
}

impl Ids {
    /// Returns whether `id` is new.
    pub fn insert(&mut self, id: Id) -> bool {
        if self.young.len() == GENERATION {
            self.has_forgotten |= !self.old.is_empty();
            std::mem::swap(&mut self.young, &mut self.old);
            self.young.clear();
        }
        !self.old.contains(&id) && self.young.insert(id)
    }

    pub fn contains(&self, id: Id) -> bool {
        self.young.contains(&id) || self.old.contains(&id)
    }

    /// Whether `id` is sure not to have been inserted.
    pub fn never_had(&self, id: Id) -> bool {
        !self.has_forgotten && !self.contains(id)
    }
}

/// Inserts `value` unless `id` is already there or the map is full.
pub fn insert_pending<V>(pending: &mut HashMap<Id, V>, id: Id, value: V) {
    if pending.len() < MOST_PENDING {
        pending.entry(id).or_insert(value);
    }
}
