//! The flags that let a command start MCP servers.

use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::terminal::Terminal;
use super::tty::Tty;
use crate::fleet::Command;
use crate::mcp::probe::{Credentials, Prober};

#[derive(Args)]
pub struct Live {
    /// Start or contact the configured MCP servers, and ask them for their tools
    #[arg(long)]
    pub live: bool,

    /// How long each server may take, from 1s to 60s
    #[arg(long, value_name = "TIME", value_parser = timeout, requires = "live")]
    timeout: Option<Duration>,
}

/// For a command that probes without `--live`.
#[derive(Args)]
pub struct Timeout {
    /// How long a server may take, from 1s to 60s
    #[arg(long, value_name = "TIME", value_parser = timeout)]
    timeout: Option<Duration>,
}

impl Live {
    pub fn arm(&self, terminal: &mut Terminal, default: Duration) {
        if self.live {
            Timeout { timeout: self.timeout }.arm(terminal, default);
        }
    }
}

impl Timeout {
    pub fn is_given(&self) -> bool {
        self.timeout.is_some()
    }

    pub fn arm(&self, terminal: &mut Terminal, default: Duration) {
        terminal.context.prober = Some(Arc::new(self.prober(default, Credentials::default())));
    }

    pub fn prober(&self, default: Duration, credentials: Credentials) -> Prober {
        Prober::new(self.timeout.unwrap_or(default), Arc::new(Tty), credentials)
    }

    /// `command` with this flag.
    pub fn repeated(&self, command: Command) -> Command {
        command.options("--timeout", self.timeout.map(|time| format!("{}s", time.as_secs_f64())))
    }
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    duration(text, 60.0).ok_or("give a time from 1s to 60s, such as `10s`")
}

/// A time from one second to `most_seconds`.
pub fn duration(text: &str, most_seconds: f64) -> Option<Duration> {
    let (number, unit) = [("ms", 0.001), ("s", 1.0), ("m", 60.0)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))
        .unwrap_or((text, 1.0));
    (number.parse::<f64>().ok().map(|number| number * unit))
        .filter(|seconds| (1.0..=most_seconds).contains(seconds))
        .map(Duration::from_secs_f64)
}

#[cfg(test)]
mod tests {
    use super::timeout;

    #[test]
    fn a_timeout_is_from_one_second_to_a_minute() {
        for (text, millis) in [("1s", 1000), ("5", 5000), ("2.5s", 2500), ("1500ms", 1500)] {
            assert_eq!(timeout(text).map(|time| time.as_millis()), Ok(millis), "{text}");
        }
        assert_eq!(timeout("1m"), timeout("60s"));
        for text in ["", "s", "0s", "999ms", "61s", "2m", "-5s", "NaN", "inf", "soon"] {
            assert!(timeout(text).is_err(), "{text}");
        }
    }
}
