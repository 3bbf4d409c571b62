//! Keeps the `tools:` lists of AI agents as their owner intends them.

mod change;
mod doctor;
mod frontmatter;
mod hosts;
mod machine;
mod mcp;
mod model;
mod store;
mod syntax;

fn main() {}
