//! Probes one server: starts or contacts it, lists its tools, and stops it.

use std::time::{Duration, Instant};

use super::failure::Fault;
use super::http::Remote;
use super::interrupt::Interrupts;
use super::process::Process;
use super::session::{self, Session};
use super::stdio::Pipes;
use super::trace::Trace;
use super::{Listing, ProbeFailure, ProbeStage, Probed, sse, too_large};
use crate::hosts::servers::{Launch, Prepared, Server, Transport};
use crate::machine::Machine;

/// How long a server that refused streamable HTTP has to show that it is a legacy one.
const LEGACY_WAIT: Duration = Duration::from_secs(3);

pub struct Attempt<'a> {
    machine: &'a Machine,
    server: &'a Server,
    prepared: &'a Prepared,
    trace: Trace,
}

impl<'a> Attempt<'a> {
    pub fn new(machine: &'a Machine, server: &'a Server, prepared: &'a Prepared) -> Self {
        Self { machine, server, prepared, trace: Trace::default() }
    }

    pub async fn run(self, timeout: Duration, interrupts: &Interrupts) -> Probed {
        let started = Instant::now();
        let mut child = None;
        let mut timed_out = false;
        let mut result = tokio::select! {
            result = self.list(&mut child) => result,
            () = interrupts.arrival() => Err(Fault::new("interrupted")),
            () = tokio::time::sleep(timeout) => {
                timed_out = true;
                Err(Fault::new(format!("timed out, with {timeout:?} allowed")))
            }
        };
        let elapsed = started.elapsed();
        let broken = self.trace.facts().broken.take();
        if let Ok(session) = &mut result {
            session.close().await;
        }
        let redactor = &self.prepared.redactor;
        let stderr = match child {
            Some((process, pipes)) => {
                pipes.hang_up();
                process.stop().await.tail(redactor)
            }
            None => String::new(),
        };
        let facts = self.trace.facts();
        let junk = facts.junk.as_deref().map(|junk| redactor.text(junk));
        let listing =
            |session| Listing::new(self.server, session, junk.as_deref(), redactor, elapsed);
        let fault = match result.and_then(listing) {
            Ok(listing) => return Ok(listing),
            Err(fault) => broken.unwrap_or(fault),
        };
        let mut cause = redactor.text(&fault.cause);
        if let Some(junk) = junk {
            cause += &format!("; it wrote something that is not MCP: {junk}");
        }
        let stage = fault.stage.unwrap_or(facts.stage);
        Err(ProbeFailure { stage, elapsed, cause, stderr, timed_out, challenge: fault.challenge })
    }

    /// Leaves a process that it starts in `child`, to be stopped even when this is cancelled.
    async fn list(&self, child: &mut Option<(Process, Pipes)>) -> Result<Session, Fault> {
        match &self.prepared.launch {
            Launch::Stdio(program) => {
                let (process, stdin, stdout) = Process::start(program)?;
                let pipes = Pipes::new(stdin, stdout, self.trace.clone());
                let (process, pipes) = child.insert((process, pipes));
                self.over_pipes(process, pipes).await
            }
            Launch::Remote { url, headers, is_legacy: false, .. } => {
                self.over_http(&Remote::new(self.machine, url, headers)?).await
            }
            Launch::Remote { url, headers, is_legacy: true, .. } => {
                let remote = Remote::new(self.machine, url, headers)?;
                let stream = sse::connect(&remote, self.trace.clone()).await?;
                session::list(|| stream.clone(), &self.trace).await
            }
        }
    }

    async fn over_pipes(&self, process: &mut Process, pipes: &Pipes) -> Result<Session, Fault> {
        let result = tokio::select! {
            biased;
            result = session::list(|| pipes.clone(), &self.trace) => result,
            // A child of the server may keep the pipes open after the server has died.
            fault = process.crash() => Err(fault),
        };
        match result {
            Err(fault) if fault == Fault::closed() => Err(process.exit().await.unwrap_or(fault)),
            result => result,
        }
    }

    async fn over_http(&self, remote: &Remote) -> Result<Session, Fault> {
        let refusal = match session::list(|| remote.streamable(), &self.trace).await {
            Err(fault) if fault.stage.is_none() && self.is_initializing() => fault,
            // rmcp drops an outsize event, and says no more than for a stream that breaks.
            Err(fault) if fault == Fault::closed() => {
                return Err(Fault::new(format!("its answer broke off, or {}", too_large())));
            }
            result => return result,
        };
        let is_legacy = self.server.definition.transport == Transport::Sse;
        let wait = if is_legacy { Duration::MAX } else { LEGACY_WAIT };
        match tokio::time::timeout(wait, sse::connect(remote, self.trace.clone())).await {
            Ok(Ok(stream)) => session::list(|| stream.clone(), &self.trace).await,
            Ok(Err(fault)) if is_legacy || fault.stage == Some(ProbeStage::Authorization) => {
                Err(fault)
            }
            _ => Err(refusal),
        }
    }

    fn is_initializing(&self) -> bool {
        self.trace.facts().stage == ProbeStage::Initialize
    }
}
