//! Starts or contacts MCP servers and asks for their tools. No tool is ever called.

mod attempt;
mod client;
mod events;
mod failure;
mod helper;
mod http;
mod interrupt;
mod listing;
mod login;
mod orphans;
mod process;
mod redirect;
mod session;
mod sse;
mod stderr;
mod stdio;
mod trace;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, io, slice, thread};

use futures_util::{StreamExt, stream};

use attempt::Attempt;
pub use failure::{ProbeFailure, ProbeStage};
use interrupt::Interrupts;
pub use listing::Listing;
pub use login::Login;
use login::SignIn;
use orphans::Orphans;

use crate::hosts::servers::{Console, Headers, Launch, Prepared, Server};
use crate::machine::Machine;
use crate::model::words::count;

const AT_A_TIME: usize = 4;

/// The most bytes in one message of a server, on every transport.
const MAX_MESSAGE: usize = 8 << 20;

pub type Probed = Result<Listing, ProbeFailure>;

/// What the command line gives for this run alone.
#[derive(Default)]
pub struct Credentials {
    /// They go to every remote server that is probed, so the caller must name only one.
    pub headers: Headers,
    /// For servers that refuse a request without a token.
    pub login: Option<Login>,
}

/// A server that waits for its turn.
struct Job<'a> {
    server: &'a Server,
    prepared: Prepared,
    /// These win over the entry's and its helper's.
    headers: Headers,
}

/// The only way to start a server. There is one only when the command line asks for it.
pub struct Prober {
    timeout: Duration,
    console: Arc<dyn Console>,
    credentials: Credentials,
    /// Locked while servers run, since signal handlers and orphan reaping affect the whole process.
    results: Mutex<Vec<(Server, Probed)>>,
}

impl Prober {
    pub fn new(timeout: Duration, console: Arc<dyn Console>, credentials: Credentials) -> Self {
        Self { timeout, console, credentials, results: Mutex::default() }
    }

    /// A result for each server, in the order given. One definition is started once, however
    /// often it is asked for.
    pub fn probe(&self, machine: &Machine, servers: &[&Server]) -> Vec<Probed> {
        let mut results = self.results.lock().unwrap_or_else(PoisonError::into_inner);
        let mut ready: Vec<Job> = Vec::new();
        // Prompts come before any server starts, so that typing does not count against a timeout.
        for &server in servers {
            let mut seen =
                results.iter().map(|(seen, _)| seen).chain(ready.iter().map(|it| it.server));
            if seen.any(|seen| seen.starts_like(server)) {
                continue;
            }
            match server.prepare(machine, &*self.console) {
                Ok(prepared) => {
                    ready.push(Job { server, prepared, headers: self.credentials.headers.clone() })
                }
                Err(cause) => results.push((server.clone(), Err(ProbeFailure::unstarted(cause)))),
            }
        }
        for (server, probed) in self.run_all(machine, &ready) {
            let job = ready.iter_mut().find(|job| job.server.starts_like(&server));
            let probed = match (probed, job, &self.credentials.login) {
                (Err(refusal), Some(job), Some(login))
                    if refusal.stage == ProbeStage::Authorization =>
                {
                    self.signed_in(machine, job, login, refusal)
                }
                (probed, ..) => probed,
            };
            results.push((server, probed));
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

    /// Signs in to a server that gave this `refusal`, and asks it again.
    fn signed_in(
        &self,
        machine: &Machine,
        job: &mut Job<'_>,
        login: &Login,
        refusal: ProbeFailure,
    ) -> Probed {
        let Launch::Remote { url, .. } = &job.prepared.launch else { return Err(refusal) };
        let started = Instant::now();
        let mut sign_in =
            SignIn { login, server: job.server, console: &*self.console, secrets: Vec::new() };
        let token = on_own_thread(|| block_on(sign_in.token(url, refusal.challenge.as_deref())));
        job.prepared.hide(machine, sign_in.secrets);
        let failure = |cause: String| {
            ProbeFailure::of_sign_in(job.prepared.redactor.text(&cause), started.elapsed())
        };
        let token = token.unwrap_or_else(|error| Err(error.to_string())).map_err(failure)?;
        job.headers.retain(|name, _| !name.eq_ignore_ascii_case("authorization"));
        job.headers.insert("Authorization".to_owned(), format!("Bearer {token}"));
        match self.run_all(machine, slice::from_ref(job)).pop() {
            Some((_, Err(again))) if again.stage == ProbeStage::Authorization => {
                Err(failure(format!("the server does not take the new token: {}", again.cause)))
            }
            Some((_, probed)) => probed,
            None => Err(refusal),
        }
    }

    fn run_all(&self, machine: &Machine, jobs: &[Job<'_>]) -> Vec<(Server, Probed)> {
        if jobs.is_empty() {
            return Vec::new();
        }
        on_own_thread(|| self.run_side_by_side(machine, jobs)).unwrap_or_else(|error| {
            let failure = ProbeFailure::unstarted(format!("cannot probe: {error}"));
            jobs.iter().map(|job| (job.server.clone(), Err(failure.clone()))).collect()
        })
    }

    fn run_side_by_side(
        &self,
        machine: &Machine,
        jobs: &[Job<'_>],
    ) -> io::Result<Vec<(Server, Probed)>> {
        // Dropped in reverse: orphans are killed before a deferred signal ends this process.
        let interrupts = &Interrupts::hold()?;
        let _orphans = Orphans::adopt();
        let results = stream::iter(jobs)
            .take_while(|_| std::future::ready(!interrupts.is_pending()))
            .map(
                |job| async move { (job.server.clone(), self.run(machine, job, interrupts).await) },
            )
            .buffer_unordered(AT_A_TIME)
            .enumerate()
            .map(|(index, (server, probed))| {
                let (name, outcome) = (&server.name, outcome(&probed));
                self.console.note(&format!("[{}/{}] {name}: {outcome}", index + 1, jobs.len()));
                (server, probed)
            });
        block_on(results.collect())
    }

    async fn run(&self, machine: &Machine, job: &Job<'_>, interrupts: &Interrupts) -> Probed {
        let (server, mut prepared) = (job.server, job.prepared.clone());
        if let Launch::Remote { helper: Some(program), .. } = &job.prepared.launch {
            self.console.note(&format!("Running the `headersHelper` of {}", server.name));
            match helper::headers(program, interrupts).await {
                Ok(headers) => prepared.add_headers(machine, &headers),
                Err(cause) => self
                    .console
                    .note(&format!("{}: going on without it, since {cause}", server.name)),
            }
        }
        prepared.add_headers(machine, &job.headers);
        self.console.note(&announcement(server, &prepared));
        Attempt::new(machine, server, &prepared).run(self.timeout, interrupts).await
    }
}

/// Does `work` on a thread of its own, since the caller's may belong to a pool or another runtime.
fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let ended = thread::scope(|scope| scope.spawn(work).join());
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn block_on<T>(work: impl Future<Output = T>) -> io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // A name lookup cannot be cancelled, and is not worth waiting for.
    runtime.shutdown_background();
    Ok(result)
}

impl fmt::Debug for Prober {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prober").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

fn announcement(server: &Server, prepared: &Prepared) -> String {
    let verb = if matches!(prepared.launch, Launch::Stdio(_)) { "Starting" } else { "Contacting" };
    format!("{verb} {}: {}", server.name, prepared.announcement)
}

fn outcome(probed: &Probed) -> String {
    match probed {
        Ok(Listing { roster, elapsed, .. }) => {
            format!("{} in {}", count(roster.tools.len(), "tool"), seconds(*elapsed))
        }
        Err(ProbeFailure { stage: ProbeStage::Authorization, .. }) => "needs a sign-in".to_owned(),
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
