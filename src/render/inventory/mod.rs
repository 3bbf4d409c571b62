//! What the hosts load, as `doctor` lists it.

pub mod assets;

pub mod hooks;
