//! The stages that look for faults, on request and before every write.

mod verdict;

pub use verdict::Verdict;
