//! Warns before a secret within a tool's id, as in `Bash(curl -u me:pw)`, is committed.

use std::cell::LazyCell;

use super::target::Target;
use crate::fleet::Fleet;
use crate::model::{Finding, Tools, codes};

/// The id cannot be cleaned, since `restore` has to write it back as it is.
pub fn check(fleet: &Fleet, targets: &[Target<'_>]) -> Vec<Finding> {
    let redactor = LazyCell::new(|| fleet.redactor());
    let check = |Target { before, after, new, .. }: &Target<'_>| {
        let lists = [(before.intent(), after.intent()), (before.saved(), new.baseline.as_ref())];
        let changed = lists.into_iter().filter(|(old, new)| old != new);
        let mut ids = changed.flat_map(|(old, new)| {
            let (old, new) = (old.and_then(Tools::listed), new.and_then(Tools::listed));
            let patterns = new.into_iter().flatten().filter(|id| id.has_pattern());
            patterns.filter(move |id| !old.is_some_and(|old| old.contains(id)))
        });
        let shown = ids.find_map(|id| Some(redactor.evident(id)).filter(|shown| *shown != **id))?;
        let message = format!(
            "`{shown}` of `{}` seems to hold a secret, which the store would keep",
            after.id
        );
        Some(after.finding(codes::change::SECRET_IN_LIST, message))
    };
    targets.iter().filter_map(check).collect()
}
