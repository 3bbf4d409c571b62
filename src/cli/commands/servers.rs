//! The flags that `onboard` and `reconcile` share, and the steps from listed tools to a change.

use std::time::Duration;

use clap::Args;
use clap::builder::PossibleValuesParser;

use crate::change::{self, Change};
use crate::cli::credentials::CredentialFlags;
use crate::cli::live::Timeout;
use crate::cli::terminal::{Format, Terminal};
use crate::cli::{menu, review};
use crate::fleet::{Command, Context};
use crate::hosts;
use crate::model::Failure;
use crate::ops::servers::{
    self, Choices, Consent, EvidenceKind, Reconciliation, Request, ServerEvidence, Wanted,
};
use crate::plan::Actor;

/// Long enough for `npx` to fetch a package first.
const TIMEOUT: Duration = Duration::from_secs(30);

/// The ids of the flags of [`ProbeFlags`] that can stand alone.
pub const PROBE_FLAGS: [&str; 4] = ["host", "timeout", "login", "headers"];

/// How servers are asked for their tools.
#[derive(Args)]
pub struct ProbeFlags {
    /// Whose definition to use, where hosts define a server differently
    #[arg(long, value_parser = PossibleValuesParser::new(hosts::names()))]
    host: Option<String>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    credentials: CredentialFlags,
}

impl ProbeFlags {
    pub fn is_given(&self) -> bool {
        self.host.is_some() || self.timeout.is_given() || self.credentials.are_given()
    }

    /// Probes the servers. The stages then use these rosters, and start nothing themselves.
    pub fn list(&self, context: &Context, wanted: Wanted<'_>) -> Result<ServerEvidence, Failure> {
        let named = if let Wanted::Named(names) = wanted { names } else { &[] };
        let prober = self.timeout.prober(TIMEOUT, self.credentials.read(&context.machine, named)?);
        ServerEvidence::live(
            context,
            &prober,
            wanted,
            self.host.as_deref().and_then(hosts::by_name),
        )
    }

    /// `command` with these flags.
    pub fn repeated(&self, command: Command) -> Command {
        self.credentials.repeated(self.timeout.repeated(command.options("--host", &self.host)))
    }
}

/// What is done with the tools.
#[derive(Args)]
pub struct ChoiceFlags {
    /// Put a tool in read, write_safe, write, delete or none; agents that hold that group gain it
    #[arg(long = "tier", value_name = "TOOL=TIER")]
    tiers: Vec<String>,
    /// Put a listed tool in the place of one that is gone, for everyone who had that
    #[arg(long = "follow", value_name = "OLD=NEW")]
    follows: Vec<String>,
    /// Take a tool that is gone out of the store and the files
    #[arg(long = "drop", value_name = "TOOL")]
    drops: Vec<String>,
    /// Sort new tools without the review; they still stay out of groups that agents hold
    #[arg(long, short)]
    pub yes: bool,
    #[command(flatten)]
    flags: super::WriteFlags,
}

/// A change, and whether the user has seen it in the review.
pub struct ReviewedChange {
    pub change: Change<Reconciliation>,
    pub was_reviewed: bool,
}

impl ChoiceFlags {
    pub fn choices(&self) -> Result<Choices<String>, Failure> {
        Choices::parse(&self.tiers, &self.follows, &self.drops)
    }

    pub fn consent(&self) -> Consent {
        if self.yes { Consent::Yes } else { Consent::Plain }
    }

    pub fn run(
        &self,
        terminal: &mut Terminal,
        request: &mut Request<'_>,
    ) -> Result<ReviewedChange, Failure> {
        terminal.diff = self.flags.diff;
        let (context, mode) = (&terminal.context, self.flags.mode());
        let plan = |request: &Request<'_>| servers::plan(context, Actor::Person, mode, request);
        // The review comes before the lock, which would keep other writers waiting on a person.
        let may_ask = self.flags.write && !self.yes && terminal.format == Format::Text;
        let reviewed =
            if may_ask && request.evidence.source == EvidenceKind::Listed && menu::is_possible() {
                review::review(request, plan)?
            } else {
                None
            };
        let change = change::run(context, mode, terminal, || match &reviewed {
            Some(reviewed) => review::expect_as_reviewed(reviewed, plan(request)?),
            None => plan(request),
        })?;
        Ok(ReviewedChange { change, was_reviewed: reviewed.is_some() })
    }
}
