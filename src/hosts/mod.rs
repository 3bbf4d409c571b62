//! The programs that run agents.
