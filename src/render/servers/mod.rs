//! The results of `onboard` and `reconcile`.

mod json;
mod onboard;
mod reconcile;
mod steps;
mod table;

pub use onboard::Onboarded;
pub use reconcile::Reconciled;
pub use table::{Table, holders, name_width, reason, tier_meaning};
