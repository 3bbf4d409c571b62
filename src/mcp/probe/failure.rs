//! Why a server's tools are not known.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use super::seconds;
use crate::hosts::servers::Server;
use crate::model::{Finding, codes};

/// Its texts are redacted.
#[derive(Clone, Debug)]
pub struct ProbeFailure {
    pub stage: ProbeStage,
    pub elapsed: Duration,
    pub cause: String,
    /// The last lines of the server's standard error.
    pub stderr: String,
    pub timed_out: bool,
    /// The `WWW-Authenticate` header of a refusal, for signing in. It is never shown.
    pub(super) challenge: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProbeStage {
    #[default]
    Launch,
    Authorization,
    SignIn,
    Initialize,
    ListTools,
}

impl ProbeFailure {
    pub(super) fn unstarted(cause: String) -> Self {
        let (stage, elapsed) = (ProbeStage::Launch, Duration::ZERO);
        Self { stage, elapsed, cause, stderr: String::new(), timed_out: false, challenge: None }
    }

    pub(super) fn of_sign_in(cause: String, elapsed: Duration) -> Self {
        Self { stage: ProbeStage::SignIn, elapsed, ..Self::unstarted(cause) }
    }

    pub fn finding(&self, server: &Server) -> Finding {
        let Self { stage, cause, stderr, .. } = self;
        let (name, elapsed) = (&server.name, seconds(self.elapsed));
        let mut message = format!("server `{name}` failed at {stage} after {elapsed}: {cause}");
        if !stderr.is_empty() {
            message += &format!("; its stderr ends: {}", stderr.replace('\n', " | "));
        }
        let finding = about(server, Finding::new(codes::probe::START_FAILED, message));
        match stage {
            _ if self.timed_out => finding.with_remedy(
                "if the server is only slow, allow it more time with `--timeout` (up to 60s); \
                 otherwise run it by hand to see what it waits for",
            ),
            ProbeStage::Authorization => finding.with_remedy(
                "check the entry's `headers`. `onboard` and `reconcile` sign in with `--login`, \
                 and send a variable of yours with `--header`",
            ),
            ProbeStage::SignIn => finding
                .with_remedy("try again, or use `--cached` if VS Code has signed in to the server"),
            ProbeStage::Launch => finding.with_remedy(
                "check the entry's `command` or `url`, and the variables that it uses",
            ),
            ProbeStage::Initialize | ProbeStage::ListTools => finding,
        }
    }
}

impl fmt::Display for ProbeStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Launch => "launch",
            Self::Authorization => "authorization",
            Self::SignIn => "sign-in",
            Self::Initialize => "initialize",
            Self::ListTools => "tools/list",
        })
    }
}

/// Points `finding` at the server's entry.
pub fn about(server: &Server, finding: Finding) -> Finding {
    finding.named(&server.name).in_file(&server.path).on_line(server.line)
}

/// A failure as a transport or the session sees it, not yet redacted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    /// Overrides the stage that the probe had reached.
    pub stage: Option<ProbeStage>,
    pub cause: String,
    pub challenge: Option<String>,
}

impl Fault {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { stage: None, cause: cause.to_string(), challenge: None }
    }

    pub fn at(stage: ProbeStage, cause: impl fmt::Display) -> Self {
        Self { stage: Some(stage), ..Self::new(cause) }
    }

    pub fn with_challenge(self, challenge: Option<&str>) -> Self {
        Self { challenge: challenge.map(str::to_owned), ..self }
    }

    pub fn closed() -> Self {
        Self::new("it closed the connection without an answer")
    }
}

/// The innermost error, which says what happened. The outer ones name types and addresses.
pub fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error)
}
