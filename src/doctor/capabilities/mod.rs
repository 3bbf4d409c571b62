//! The `capabilities` stage: what the hosts load beside agents and MCP servers.

pub mod skills;
