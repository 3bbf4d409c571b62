//! The `capabilities` stage: what the hosts load beside agents and MCP servers.

pub mod skills;

pub mod environment;
pub mod hooks;
pub mod permissions;
pub mod plugins;
