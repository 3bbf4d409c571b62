//! End-to-end tests: the real binary and real git, in a scratch home with a cleared environment.

mod adopt;
mod bytes;
mod catalog;
mod deploy;
mod discovery;
mod doctor;
mod environment;
mod errors;
mod fake;
mod grant;
mod hooks;
mod launch;
mod lint;
mod mcp_stage;
mod onboard;
mod probe;
mod recipes;
mod reconcile;
mod redaction;
mod rename;
mod sessions;
mod skills;
mod spelling;
mod transaction;
mod why;
mod world;
