//! The command that sorts a server's tools into groups.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::Consent;
use crate::change;
use crate::cli::live::Timeout;
use crate::cli::review;
use crate::cli::terminal::{Format, Terminal};
use crate::hosts;
use crate::model::Failure;
use crate::ops;
use crate::ops::onboard::{self, Choices, Listed};
use crate::plan::Actor;
use crate::render::Exit;
use crate::render::onboard::{Onboarded, Table};

/// Long enough for `npx` to fetch a package first.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Args)]
pub struct Onboard {
    /// The server's name in a host's MCP configuration
    server: String,
    /// Take the tools from a saved `tools/list` result, and start nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["host", "timeout"])]
    roster: Option<PathBuf>,
    /// Put a tool in read, write_safe, write, delete or none; agents that hold that group gain it
    #[arg(long = "tier", value_name = "TOOL=TIER")]
    tiers: Vec<String>,
    /// Write without the review; a new tool still stays out of groups that agents hold
    #[arg(long, short)]
    yes: bool,
    /// Whose definition to use, where hosts define the server differently
    #[arg(long, value_parser = PossibleValuesParser::new(hosts::names()))]
    host: Option<String>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    consent: Consent,
}

impl Onboard {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let mut choices = Choices::parse(&self.server, &self.tiers)?;
        let listed = &self.list(terminal)?;
        terminal.diff = self.consent.diff;
        let context = &terminal.context;
        let plan = |choices: &Choices| {
            ops::plan_alone(context, Actor::Person, |fleet| onboard::edit(fleet, listed, choices))
        };

        // The review comes before the lock, which would keep other writers waiting on a person.
        let asks = self.consent.write && !self.yes && terminal.format == Format::Text;
        let reviewed = (asks && crate::cli::menu::is_possible() && !listed.roster.tools.is_empty())
            .then(|| review::review(&mut choices, plan))
            .transpose()?;
        let change = change::run(context, self.consent.mode(), terminal, || match &reviewed {
            Some(reviewed) => review::expect_as_reviewed(reviewed, plan(&choices)?),
            None => plan(&choices),
        })?;
        let table = if reviewed.is_some() { Table::Choices } else { Table::Whole };
        Ok(terminal.show(&Onboarded { change, listed, choices: &choices, table }))
    }

    fn list(&self, terminal: &mut Terminal) -> Result<Listed, Failure> {
        if let Some(path) = &self.roster {
            return Listed::saved(
                &terminal.context,
                &self.server,
                &terminal.context.machine.absolute(path),
            );
        }
        self.timeout.arm(terminal, PATIENCE);
        // Only the listing may start a server: the stages go by the roster that it gives.
        let prober = terminal.context.prober.take().expect("it was armed just now");
        let host = self.host.as_deref().and_then(hosts::by_name);
        Listed::live(&terminal.context, &prober, &self.server, host)
    }
}
