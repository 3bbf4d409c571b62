//! Starts or contacts MCP servers and asks for their tools. No tool is ever called.

mod attempt;
mod events;
mod failure;
mod http;
mod interrupt;
mod listing;
mod process;
mod session;
mod sse;
mod stderr;
mod stdio;
mod strays;
mod trace;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, io, thread};

use futures::{StreamExt, stream};

use attempt::Attempt;
pub use failure::{ProbeFailure, ProbeStage};
use interrupt::Interrupts;
pub use listing::Listing;
use strays::Strays;

use crate::hosts::servers::{Console, Launch, Prepared, Server};
use crate::machine::Machine;
use crate::model::words::count;

const AT_A_TIME: usize = 4;

/// The most bytes in one message of a server, on every transport.
const MAX_MESSAGE: usize = 8 << 20;

pub type Probed = Result<Listing, ProbeFailure>;

/// The only way to start a server. There is one only when the command line asks for it.
pub struct Prober {
    timeout: Duration,
    console: Arc<dyn Console>,
    /// Locked for as long as servers run, since signals and strays concern the whole process.
    results: Mutex<Vec<(Server, Probed)>>,
}

impl Prober {
    pub fn new(timeout: Duration, console: Arc<dyn Console>) -> Self {
        Self { timeout, console, results: Mutex::default() }
    }

    /// A result for each server, in the order given. One definition is started once, however
    /// often it is asked for.
    pub fn probe(&self, machine: &Machine, servers: &[&Server]) -> Vec<Probed> {
        let mut results = self.results.lock().unwrap_or_else(PoisonError::into_inner);
        let mut ready: Vec<(&Server, Prepared)> = Vec::new();
        // Every question is asked before anything starts, so that typing costs no server its time.
        for &server in servers {
            let mut seen = results.iter().map(|(seen, _)| seen).chain(ready.iter().map(|it| it.0));
            if seen.any(|seen| seen.starts_like(server)) {
                continue;
            }
            match server.prepare(machine, &*self.console) {
                Ok(prepared) => ready.push((server, prepared)),
                Err(cause) => results.push((server.clone(), Err(ProbeFailure::unstarted(cause)))),
            }
        }
        if !ready.is_empty() {
            results.extend(self.run_apart(machine, &ready));
        }
        let result_of = |server: &&Server| {
            let mut probed = results.iter().find(|(seen, _)| seen.starts_like(server))?.1.clone();
            if let Ok(listing) = &mut probed {
                listing.roster.source = Some(server.source(machine));
            }
            Some(probed)
        };
        servers.iter().filter_map(result_of).collect()
    }

    /// Runs on a thread of its own, since the caller's may belong to a pool or another runtime.
    fn run_apart(&self, machine: &Machine, ready: &[(&Server, Prepared)]) -> Vec<(Server, Probed)> {
        let ended = thread::scope(|scope| scope.spawn(|| self.run(machine, ready)).join());
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).unwrap_or_else(|error| {
            let failure = ProbeFailure::unstarted(format!("cannot probe: {error}"));
            ready.iter().map(|&(server, _)| (server.clone(), Err(failure.clone()))).collect()
        })
    }

    fn run(
        &self,
        machine: &Machine,
        ready: &[(&Server, Prepared)],
    ) -> io::Result<Vec<(Server, Probed)>> {
        // Dropped in reverse: strays are ended before a signal that was held back ends us.
        let interrupts = &Interrupts::hold()?;
        let _strays = Strays::adopt();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let results = stream::iter(ready)
            .take_while(|_| std::future::ready(!interrupts.is_pending()))
            .map(|&(server, ref prepared)| async move {
                self.console.note(&announcement(server, prepared));
                let attempt = Attempt::new(machine, server, prepared);
                (server.clone(), attempt.run(self.timeout, interrupts).await)
            })
            .buffer_unordered(AT_A_TIME)
            .enumerate()
            .map(|(index, (server, probed))| {
                let (name, outcome) = (&server.name, outcome(&probed));
                self.console.note(&format!("[{}/{}] {name}: {outcome}", index + 1, ready.len()));
                (server, probed)
            });
        let results = runtime.block_on(results.collect());
        // A name lookup cannot be cancelled, and is not worth waiting for.
        runtime.shutdown_background();
        Ok(results)
    }
}

impl fmt::Debug for Prober {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prober").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

fn announcement(server: &Server, prepared: &Prepared) -> String {
    let verb =
        if matches!(prepared.launch, Launch::Stdio { .. }) { "Starting" } else { "Contacting" };
    format!("{verb} {}: {}", server.name, prepared.announcement)
}

fn outcome(probed: &Probed) -> String {
    match probed {
        Ok(Listing { roster, elapsed, .. }) => {
            format!("{} in {}", count(roster.tools.len(), "tool"), seconds(*elapsed))
        }
        Err(ProbeFailure { stage, elapsed, .. }) => {
            format!("failed at {stage} after {}", seconds(*elapsed))
        }
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.1}s", time.as_secs_f64())
}

fn too_large() -> String {
    format!("it sent a message of more than {} MiB", MAX_MESSAGE >> 20)
}
