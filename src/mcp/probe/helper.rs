//! The command that prints a remote server's headers.

use std::time::Duration;

use tokio::io::AsyncReadExt;

use super::interrupt::Interrupts;
use super::process::Process;
use crate::hosts::servers::{Headers, Program};

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_OUTPUT: u64 = 1 << 20;

/// Runs the helper. An error never quotes its output, which may be a secret.
pub async fn headers(program: &Program, interrupts: &Interrupts) -> Result<Headers, &'static str> {
    let (mut process, _, stdout) = Process::start(program).map_err(|_| "it cannot be started")?;
    let run = async {
        let mut output = Vec::new();
        let is_read = stdout.take(MAX_OUTPUT).read_to_end(&mut output).await.is_ok();
        if is_read && process.succeeds().await { Ok(output) } else { Err("it failed") }
    };
    let output = tokio::select! {
        output = run => output,
        () = interrupts.arrival() => Err("it was interrupted"),
        () = tokio::time::sleep(TIMEOUT) => Err("it timed out"),
    };
    process.stop().await;
    serde_json::from_slice(&output?).map_err(|_| "it printed no JSON object of strings")
}
