//! Messages over a child's pipes, one a line. Unlike rmcp's reader, this one reports junk, and
//! finds a message that follows junk on the same line.

use std::sync::Arc;

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::Mutex;

use super::failure::Fault;
use super::trace::Trace;
use super::{MAX_MESSAGE, too_large};

/// How many of a line's opening braces are tried as the start of a message.
const MAX_STARTS: usize = 8;

/// Clones share the pipes, so that a second handshake reaches the same process.
#[derive(Clone)]
pub struct Pipes {
    stdin: Arc<Mutex<Option<ChildStdin>>>,
    stdout: Arc<Mutex<Lines>>,
    trace: Trace,
}

struct Lines {
    reader: BufReader<ChildStdout>,
    /// Kept here, since rmcp cancels a read whenever it has something to send.
    line: Vec<u8>,
}

impl Pipes {
    pub fn new(stdin: ChildStdin, stdout: ChildStdout, trace: Trace) -> Self {
        let lines = Lines { reader: BufReader::new(stdout), line: Vec::new() };
        Self {
            stdin: Arc::new(Mutex::new(Some(stdin))),
            stdout: Arc::new(Mutex::new(lines)),
            trace,
        }
    }

    /// Closes the server's input, which is how MCP asks it to exit.
    pub fn hang_up(&self) {
        // A write that holds the lock is stuck on a server that does not read.
        if let Ok(mut stdin) = self.stdin.try_lock() {
            stdin.take();
        }
        // A prompt has no newline, and says what a silent server waits for.
        if let Ok(lines) = self.stdout.try_lock()
            && !lines.line.starts_with(b"{")
        {
            self.trace.junk(&lines.line);
        }
    }
}

impl Transport<RoleClient> for Pipes {
    type Error = Fault;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Fault>> + Send + 'static {
        let stdin = Arc::clone(&self.stdin);
        async move {
            let mut line = serde_json::to_vec(&message).map_err(Fault::new)?;
            line.push(b'\n');
            let mut stdin = stdin.lock().await;
            let stdin = stdin.as_mut().ok_or_else(Fault::closed)?;
            stdin.write_all(&line).await.and(stdin.flush().await).map_err(|_| Fault::closed())
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let mut lines = self.stdout.lock().await;
        loop {
            // Yields, so that a flood of output cannot starve the timeout and the other servers.
            tokio::task::consume_budget().await;
            let line = self.trace.unless_broken(lines.next().await)?;
            let (junk, message) = split(&line);
            self.trace.junk(junk);
            if message.is_some() {
                return message;
            }
        }
    }

    async fn close(&mut self) -> Result<(), Fault> {
        Ok(())
    }
}

impl Lines {
    async fn next(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        let room = (MAX_MESSAGE + 1).saturating_sub(self.line.len());
        let mut reader = (&mut self.reader).take(room as u64);
        reader.read_until(b'\n', &mut self.line).await.map_err(Fault::new)?;
        let line = std::mem::take(&mut self.line);
        if line.len() > MAX_MESSAGE {
            return Err(Fault::new(too_large()));
        }
        Ok((!line.is_empty()).then_some(line))
    }
}

/// The junk at the start of a line, and the message after it.
fn split(line: &[u8]) -> (&[u8], Option<ServerJsonRpcMessage>) {
    let from = |start| {
        let (junk, rest) = line.split_at(start);
        Some((junk, Some(serde_json::from_slice(rest).ok()?)))
    };
    memchr::memchr_iter(b'{', line).take(MAX_STARTS).find_map(from).unwrap_or((line, None))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_message_is_found_after_junk() {
        let reply = r#"{"jsonrpc":"2.0","id":1,"result":{}}"#;
        for junk in ["", "ready", r#"{"level":"info"}"#, "{{ banner }} "] {
            let line = format!("{junk}{reply}\r\n");
            let (found, message) = split(line.as_bytes());
            assert_eq!((found, message.is_some()), (junk.as_bytes(), true), "{junk}");
        }
    }

    #[test]
    fn a_log_line_is_no_message() {
        let quoting = r#"{"sent":{"jsonrpc":"2.0","id":1,"result":{}}}"#;
        for line in ["ready", r#"{"level":"info","id":1}"#, "[1]", "{", quoting] {
            let (junk, message) = split(line.as_bytes());
            assert_eq!((junk, message.is_some()), (line.as_bytes(), false), "{line}");
        }
    }
}
