//! What the hosts load, as `doctor` lists it.
