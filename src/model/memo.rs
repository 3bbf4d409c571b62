//! A cache for work that many agents have in common, shared between threads.

use std::hash::Hash;
use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;

pub struct Memo<K, V>(RwLock<HashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// No lock is held while `make` runs, so two threads may both run it.
    pub fn get_or(&self, key: K, make: impl FnOnce() -> V) -> V {
        if let Some(value) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return value.clone();
        }
        let value = make();
        self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(value).clone()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

/// Holds each distinct value once. It is for values whose clones share their storage.
pub type Pool<T> = Memo<T, T>;

impl<T: Eq + Hash + Clone> Pool<T> {
    pub fn share(&self, value: T) -> T {
        self.get_or(value.clone(), || value)
    }
}
