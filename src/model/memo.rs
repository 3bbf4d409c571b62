//! A cache for work that many agents have in common, shared between threads.

use std::hash::Hash;
use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;

pub struct Memo<K, V> {
    known: RwLock<HashMap<K, V>>,
    most: usize,
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// One that may live as long as the program: it starts over when it is full.
    pub fn bounded() -> Self {
        Self { most: 4096, ..Self::default() }
    }

    /// No lock is held while `make` runs, so two threads may both run it.
    pub fn get_or(&self, key: K, make: impl FnOnce() -> V) -> V {
        if let Some(value) = self.known.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return value.clone();
        }
        let value = make();
        let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= self.most {
            known.clear();
        }
        known.entry(key).or_insert(value).clone()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { known: RwLock::default(), most: usize::MAX }
    }
}

/// Holds each distinct value once. It is for values whose clones share their storage.
pub type Pool<T> = Memo<T, T>;

impl<T: Eq + Hash + Clone> Pool<T> {
    pub fn share(&self, value: T) -> T {
        self.get_or(value.clone(), || value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bounded_one_forgets_only_when_it_is_full() {
        let memo = Memo::bounded();
        (0..memo.most).for_each(|key| _ = memo.get_or(key, || "first"));
        assert_eq!(memo.get_or(0, || "second"), "first");
        memo.get_or(memo.most, || "first");
        assert_eq!(memo.get_or(0, || "second"), "second");
    }
}
