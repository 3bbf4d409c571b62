//! A progress line on the terminal, shown during long work.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// Quicker work shows nothing.
const TICK: Duration = Duration::from_millis(500);

static LINE: Mutex<Line> = Mutex::new(Line { is_wanted: false, columns: 0 });

struct Line {
    is_wanted: bool,
    /// How much of it is on the screen.
    columns: usize,
}

pub fn start(work: &str) {
    if !io::stderr().is_terminal() {
        return;
    }
    let (work, started) = (work.to_owned(), Instant::now());
    lock().is_wanted = true;
    // If no thread can be started, the work runs without a progress line.
    _ = thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(TICK);
            let mut line = lock();
            if !line.is_wanted {
                return;
            }
            line.draw(&format!("Running {work}: {:.1} s", started.elapsed().as_secs_f32()));
        }
    });
}

/// Erases the line for good. Results and prompts come after this.
pub fn stop() {
    let mut line = lock();
    line.erase();
    line.is_wanted = false;
}

/// Prints `message` where the line was; the line comes back below it.
pub fn say(message: &str) {
    let mut line = lock();
    line.erase();
    _ = writeln!(io::stderr(), "{message}");
}

fn lock() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Line {
    fn draw(&mut self, text: &str) {
        // A line that wrapped could not be erased.
        let size = terminal_size::terminal_size_of(io::stderr());
        let room = size.map_or(text.len(), |(width, _)| usize::from(width.0).saturating_sub(1));
        self.columns = text.len().min(room);
        _ = write!(io::stderr(), "\r{text:.0$}", self.columns);
    }

    /// Overwrites the line with spaces, which works on every terminal.
    fn erase(&mut self) {
        if self.columns > 0 {
            _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.columns));
            self.columns = 0;
        }
    }
}
