//! `watch`, and how it is stopped.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use clap::Args;
use signal_hook::{consts, flag};

use super::hooks::GuardedHost;
use crate::change::Mode;
use crate::cli::args::project_store;
use crate::cli::terminal::{Format, Terminal};
use crate::fleet::{Context, Stores};
use crate::machine::Progress;
use crate::model::{Failure, Finding, codes};
use crate::ops;
use crate::render::{self, Exit, Redaction, Report, View};

#[derive(Args)]
pub struct Watch {
    /// Heal overwritten agents with the tools last applied on this machine; without this, only report
    #[arg(long)]
    write: bool,
    /// Make one pass and exit; silent when all is well
    #[arg(long)]
    once: bool,
    /// Answer as this host's session-start hook, and exit with 0
    #[arg(long, value_name = "HOST", requires = "once", value_parser = GuardedHost::parser())]
    hook: Option<GuardedHost>,
}

impl Watch {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        // In a hook, `--store` only says where the personal store is.
        if let (Some(_), context @ Context { stores: Stores::Named, .. }) =
            (self.hook, &mut terminal.context)
        {
            context.beside =
                project_store(&context.machine).filter(|_| context.layout.project.is_none());
            context.stores = Stores::Both;
        }
        let terminal = &*terminal;
        let mode = if self.write { Mode::Write } else { Mode::Preview };
        let stop = Stop::on_signals().map_err(|error| {
            Finding::new(codes::watch::UNAVAILABLE, format!("cannot handle signals: {error}"))
        })?;
        if self.once {
            let pass = ops::heal::once(&terminal.context, mode, terminal);
            let Some(GuardedHost { guard, .. }) = self.hook else {
                return Ok(terminal.show(&pass));
            };
            let text = terminal.plain_text(&pass);
            if !text.trim().is_empty() {
                _ = writeln!(
                    io::stdout(),
                    "{}",
                    guard.notice(&format!("agent-doctor:\n{}", text.trim_end()))
                );
            }
            return Ok(Exit::Fine);
        }
        if io::stderr().is_terminal() {
            terminal.note("Watching. Ctrl-C stops.");
        }
        let mut watch = ops::watch::Watch::new(&terminal.context, mode);
        loop {
            let pass = watch.pass(terminal)?;
            if !pass.is_quiet() {
                show_in_stream(terminal, &pass);
            }
            if stop.interrupts(|| watch.wait()) {
                return Ok(Exit::Fine);
            }
        }
    }
}

/// As JSON, each report takes one line.
fn show_in_stream(terminal: &Terminal, report: &dyn Report) {
    let Terminal { context, audience, format, .. } = terminal;
    if *format == Format::Json {
        let redaction = Redaction::new(report, context, *audience);
        _ = writeln!(
            io::stdout(),
            "{}",
            render::to_json(&View { context, redaction, diff: false })
        );
    } else {
        terminal.show(report);
    }
}

/// Ctrl-C and SIGTERM end the program at once while it is idle, and otherwise after the pass.
#[derive(Default)]
struct Stop {
    is_idle: Arc<AtomicBool>,
    is_asked: Arc<AtomicBool>,
}

impl Stop {
    fn on_signals() -> io::Result<Self> {
        let stop = Self::default();
        for signal in [consts::SIGINT, consts::SIGTERM] {
            flag::register(signal, Arc::clone(&stop.is_asked))?;
            flag::register_conditional_shutdown(signal, 0, Arc::clone(&stop.is_idle))?;
        }
        Ok(stop)
    }

    /// Runs `idle` unless a signal has come, and says whether one has.
    fn interrupts(&self, idle: impl FnOnce()) -> bool {
        self.is_idle.store(true, SeqCst);
        if !self.is_asked.load(SeqCst) {
            idle();
        }
        self.is_idle.store(false, SeqCst);
        self.is_asked.load(SeqCst)
    }
}
