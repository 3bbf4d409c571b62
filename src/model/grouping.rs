//! Grouping that keeps the order, so that reports are stable.

use std::hash::Hash;

use foldhash::HashMap;

/// The items that share a key, in the order in which each key first appears. No group is empty.
pub fn grouped<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut positions) = (Vec::<Vec<T>>::new(), HashMap::default());
    for item in items {
        let at = *positions.entry(key(&item)).or_insert(groups.len());
        match groups.get_mut(at) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}
