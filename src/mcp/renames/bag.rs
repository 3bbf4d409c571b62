//! Sets of words in which a rare word counts for more than a common one.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::words::Key;

/// Sorted by key, each with its weight.
#[derive(Default)]
pub struct Bag {
    words: Vec<(Key, f64)>,
    weight: f64,
}

/// Weighs each word by how few of `bags` have it.
pub fn weigh(bags: Vec<&mut Bag>) {
    let mut weights = HashMap::<Key, f64>::default();
    for word in bags.iter().flat_map(|bag| bag.keys()) {
        *weights.entry(word).or_default() += 1.0;
    }
    for count in weights.values_mut() {
        *count = (1.0 + bags.len() as f64 / *count).ln();
    }
    for bag in bags {
        for (word, weight) in &mut bag.words {
            *weight = weights[word];
        }
        bag.weight = bag.words.iter().map(|(_, weight)| weight).sum();
    }
}

impl FromIterator<Key> for Bag {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut keys = Vec::from_iter(keys);
        keys.sort_unstable();
        keys.dedup();
        Self { weight: keys.len() as f64, words: keys.into_iter().map(|key| (key, 1.0)).collect() }
    }
}

impl Bag {
    pub fn keys(&self) -> impl ExactSizeIterator<Item = Key> {
        self.words.iter().map(|(key, _)| *key)
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn has(&self, word: Key) -> bool {
        self.weight_of(word) > 0.0
    }

    pub fn weight_of(&self, word: Key) -> f64 {
        match self.words.binary_search_by_key(&word, |(key, _)| *key) {
            Ok(at) => self.words[at].1,
            Err(_) => 0.0,
        }
    }

    pub fn without(&self, skipped: &[Key]) -> Self {
        let mut words = self.words.clone();
        words.retain(|(key, _)| !skipped.contains(key));
        Self { weight: words.iter().map(|(_, weight)| weight).sum(), words }
    }

    /// From 0 for nothing in common to 1 for the same words. `None` if both are empty.
    pub fn likeness(&self, other: &Self) -> Option<f64> {
        let total = self.weight + other.weight;
        (total > 0.0).then(|| 2.0 * self.shared(other) / total)
    }

    /// The share of this bag that `other` has too.
    pub fn share_in(&self, other: &Self) -> f64 {
        if self.is_empty() { 1.0 } else { self.shared(other) / self.weight }
    }

    fn shared(&self, other: &Self) -> f64 {
        let (mut own, mut theirs, mut sum) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (self.words.get(own), other.words.get(theirs)) {
            let order = a.0.cmp(&b.0);
            if order == Ordering::Equal {
                sum += a.1;
            }
            own += usize::from(order.is_le());
            theirs += usize::from(order.is_ge());
        }
        sum
    }
}
