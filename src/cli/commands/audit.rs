//! The command that shows who may do what.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::terminal::Terminal;
use crate::model::{Failure, Tier};
use crate::ops::audit::{self, Filter};
use crate::render::Exit;

#[derive(Args)]
pub struct Audit {
    /// Only the agents that have this tool, in any spelling, or a tool of this group
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only the agents that have a tool of this tier or a higher one
    #[arg(long, value_parser = tier_parser())]
    tier: Option<Tier>,
}

impl Audit {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let filter = Filter { tool: self.tool, tier: self.tier };
        Ok(terminal.show(&audit::run(&terminal.context, &filter)?))
    }
}

fn tier_parser() -> impl TypedValueParser<Value = Tier> {
    PossibleValuesParser::new(Tier::ALL.map(Tier::name))
        .try_map(|name| Tier::from_name(&name).ok_or("not a tier"))
}
