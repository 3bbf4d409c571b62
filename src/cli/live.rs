//! The flags that let a command start MCP servers.

use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::terminal::{Terminal, Tty};
use crate::mcp::probe::Prober;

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
    /// How long the server may take, from 1s to 60s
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
        let prober = Prober::new(self.timeout.unwrap_or(default), Arc::new(Tty));
        terminal.context.prober = Some(Arc::new(prober));
    }
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let (number, unit) = [("ms", 0.001), ("s", 1.0), ("m", 60.0)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))
        .unwrap_or((text, 1.0));
    (number.parse::<f64>().ok().map(|number| number * unit))
        .filter(|seconds| (1.0..=60.0).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or("give a time from 1s to 60s, such as `10s`")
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
