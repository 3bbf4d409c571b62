//! The end of what a server writes to standard error.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::ChildStderr;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use crate::machine::Redactor;

const KEPT_BYTES: usize = 16 << 10;
const SHOWN_LINES: usize = 8;
/// No earlier line is added once this many bytes are shown.
const SHOWN_BYTES: usize = 400;

pub struct Stderr {
    kept: Arc<Mutex<VecDeque<u8>>>,
    reader: JoinHandle<()>,
}

impl Stderr {
    /// Reads all along, since a full pipe would stall the server.
    pub fn follow(mut pipe: ChildStderr) -> Self {
        let kept = Arc::new(Mutex::new(VecDeque::new()));
        let shared = Arc::clone(&kept);
        let reader = tokio::spawn(async move {
            let mut chunk = Vec::with_capacity(KEPT_BYTES);
            while let Ok(1..) = pipe.read_buf(&mut chunk).await {
                let mut kept = shared.lock().await;
                kept.extend(&chunk);
                chunk.clear();
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
        });
        Self { kept, reader }
    }

    pub async fn drain(&mut self, wait: Duration) {
        _ = tokio::time::timeout(wait, &mut self.reader).await;
        self.reader.abort();
    }

    /// The last lines, redacted. Stack frames are left out, as they would crowd out the error.
    pub fn tail(&self, redactor: &Redactor) -> String {
        let Ok(mut kept) = self.kept.try_lock() else {
            return String::new();
        };
        // A line that has lost its start may hold half a secret, which no redactor would know.
        let cut_lines = usize::from(kept.len() == KEPT_BYTES);
        let text = String::from_utf8_lossy(kept.make_contiguous());
        let text = redactor.secrets_only(&text);
        let lines: Vec<&str> = (text.lines().skip(cut_lines).map(str::trim))
            .filter(|line| !line.is_empty() && !line.starts_with("at "))
            .collect();
        let mut shown = String::new();
        for line in lines.iter().rev().take(SHOWN_LINES) {
            if shown.len() < SHOWN_BYTES {
                shown = format!("{}\n{shown}", redactor.text(line));
            }
        }
        shown.trim_end().to_owned()
    }
}
