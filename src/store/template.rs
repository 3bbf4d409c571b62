//! The files that a new store starts with.
