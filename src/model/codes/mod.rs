//! The registry of finding codes. A code's doc comment is its explanation, for users and in the docs.

/// Declares one family of codes, and `ALL`, the list of them.
macro_rules! codes {
    (
        subsystem: $subsystem:literal;
        $( $(#[doc = $doc:literal])+ $name:ident: $severity:ident $id:literal, $remedy:literal; )*
    ) => {
        $(
            $(#[doc = $doc])+
            pub const $name: &$crate::model::Code = &$crate::model::Code {
                id: $id,
                subsystem: $subsystem,
                severity: $crate::model::Severity::$severity,
                remedy: $remedy,
                explanation: concat!($($doc, "\n"),+),
            };
        )*
        pub(super) const ALL: &[&$crate::model::Code] = &[$($name),*];
    };
}

pub mod adopt;
pub mod agent;
pub mod baseline;
pub mod catalog;
pub mod change;
pub mod command;
pub mod config;
pub mod deploy;
pub mod dsh;
pub mod environment;
pub mod evidence;
pub mod file;
pub mod grant;
pub mod guard;
pub mod header;
pub mod hook;
pub mod instruction;
pub mod intent;
pub mod mcp;
pub mod onboard;
pub mod permission;
pub mod plugin;
pub mod policy;
pub mod probe;
pub mod project;
pub mod reconcile;
pub mod roster;
pub mod rule;
pub mod serve;
pub mod session;
pub mod skill;
pub mod spelling;
pub mod store;
pub mod tools;
pub mod upstream;
pub mod usage;
pub mod watch;
pub mod why;

use super::Code;

const FAMILIES: &[&[&Code]] = &[
    usage::ALL,
    why::ALL,
    file::ALL,
    store::ALL,
    intent::ALL,
    grant::ALL,
    policy::ALL,
    spelling::ALL,
    agent::ALL,
    plugin::ALL,
    hook::ALL,
    permission::ALL,
    environment::ALL,
    dsh::ALL,
    header::ALL,
    tools::ALL,
    baseline::ALL,
    upstream::ALL,
    adopt::ALL,
    skill::ALL,
    command::ALL,
    instruction::ALL,
    config::ALL,
    mcp::ALL,
    probe::ALL,
    roster::ALL,
    rule::ALL,
    session::ALL,
    evidence::ALL,
    onboard::ALL,
    project::ALL,
    reconcile::ALL,
    catalog::ALL,
    change::ALL,
    deploy::ALL,
    watch::ALL,
    guard::ALL,
    serve::ALL,
];

pub fn all() -> impl Iterator<Item = &'static Code> {
    FAMILIES.iter().copied().flatten().copied()
}
