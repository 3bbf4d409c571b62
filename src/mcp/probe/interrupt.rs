//! Defers Ctrl-C and similar signals while servers run. Each server has its own process group,
//! which the terminal's signals do not reach, so we have to stop the servers first.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::{consts, flag, low_level};

#[cfg(unix)]
const SIGNALS: &[i32] = &[consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[consts::SIGINT, consts::SIGTERM];

const POLL: Duration = Duration::from_millis(25);

/// Handlers cannot be uninstalled, so these emulate the default action while no server runs.
static HANDLERS: LazyLock<io::Result<Handlers>> = LazyLock::new(Handlers::install);

/// When this is dropped, a signal that arrived in the meantime ends the program.
pub struct Interrupts(&'static Handlers);

struct Handlers {
    idle: Arc<AtomicBool>,
    /// The number of the signal, or zero.
    pending: Arc<AtomicUsize>,
}

impl Interrupts {
    pub fn hold() -> io::Result<Self> {
        let handlers = HANDLERS.as_ref().map_err(io::Error::other)?;
        handlers.idle.store(false, SeqCst);
        Ok(Self(handlers))
    }

    pub fn is_pending(&self) -> bool {
        self.0.pending.load(SeqCst) != 0
    }

    pub async fn arrival(&self) {
        while !self.is_pending() {
            tokio::time::sleep(POLL).await;
        }
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        self.0.idle.store(true, SeqCst);
        if self.is_pending() {
            _ = low_level::emulate_default_handler(self.0.pending.load(SeqCst) as i32);
        }
    }
}

impl Handlers {
    fn install() -> io::Result<Self> {
        let handlers = Self { idle: Arc::new(AtomicBool::new(true)), pending: Arc::default() };
        for &signal in SIGNALS {
            flag::register_usize(signal, Arc::clone(&handlers.pending), signal as usize)?;
            flag::register_conditional_default(signal, Arc::clone(&handlers.idle))?;
        }
        Ok(handlers)
    }
}
