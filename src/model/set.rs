//! A sorted set of names that is cheap to clone and to compare.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Distinct items, sorted by bytes. Cloning shares the storage.
#[derive(Clone, Debug, Eq)]
pub struct Set<T>(Arc<[T]>);

impl<T: PartialEq> PartialEq for Set<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl<T: Hash> Hash for Set<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T: Clone + Ord + Deref<Target = str>> Set<T> {
    pub fn contains(&self, item: &T) -> bool {
        self.0.binary_search(item).is_ok()
    }

    /// For a word of the command line or of a file, which may be in any spelling.
    pub fn contains_word(&self, word: &str) -> bool {
        self.0.binary_search_by(|item| (**item).cmp(word)).is_ok()
    }

    pub fn with(&self, other: &Self) -> Self {
        self.iter().chain(other).cloned().collect()
    }

    pub fn without(&self, other: &Self) -> Self {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Self::default();
        }
        // Both are sorted, so one pass over each is enough.
        let mut others = &other[..];
        let is_absent = |item: &&T| loop {
            match others.first().map(|other| str::cmp(other, item)) {
                Some(Ordering::Less) => others = &others[1..],
                order => break order != Some(Ordering::Equal),
            }
        };
        let kept: Vec<&T> = self.iter().filter(is_absent).collect();
        if kept.len() == self.len() {
            return self.clone();
        }
        Self(kept.into_iter().cloned().collect())
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Deref for Set<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'a, T> IntoIterator for &'a Set<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T: Ord, Item: Into<T>> FromIterator<Item> for Set<T> {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        Self::of(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Ord> Set<T> {
    fn of(mut items: Vec<T>) -> Self {
        if !items.is_sorted_by(|a, b| a < b) {
            // The stable sort merges runs, and nearly every other input is a few sorted runs.
            items.sort();
            items.dedup();
        }
        Self(items.into())
    }
}

impl<T: Serialize> Serialize for Set<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

impl<'de, T: Ord + Deserialize<'de>> Deserialize<'de> for Set<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<T>::deserialize(deserializer).map(Self::of)
    }
}
