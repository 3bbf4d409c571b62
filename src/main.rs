//! Keeps the `tools:` lists of AI agents as their owner intends them.
//!
//! `docs/architecture.md` maps the modules, each of which imports only from earlier layers.

mod change;
mod cli;
mod doctor;
mod fleet;
mod frontmatter;
mod hosts;
mod machine;
mod mcp;
mod model;
mod ops;
mod plan;
mod render;
mod server;
mod sessions;
mod store;
mod syntax;

/// A large fleet is mostly small allocations from several threads, where this is markedly faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
