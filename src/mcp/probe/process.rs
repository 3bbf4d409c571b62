//! A local server and the processes that it starts: one process group, or one job on Windows.

use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::process::{ChildStdin, ChildStdout, Command};
use tokio::time::{sleep, timeout};

use super::ProbeStage;
use super::failure::Fault;
use super::stderr::Stderr;
use crate::hosts::servers::Program;

/// How long a server has for each step of its exit.
const GRACE: Duration = Duration::from_millis(300);

pub struct Process {
    child: Box<dyn ChildWrapper>,
    stderr: Stderr,
}

impl Process {
    pub fn start(program: &Program) -> Result<(Self, ChildStdin, ChildStdout), Fault> {
        let Program { path, env, cwd, .. } = program;
        let mut command = CommandWrap::with_new(path, |command| {
            add_arguments(command, program);
            command.env_clear().envs(env).current_dir(cwd);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        command.wrap(KillOnDrop);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let mut child = command.spawn().map_err(|error| {
            Fault::at(ProbeStage::Launch, format!("cannot start `{path}`: {error}"))
        })?;
        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(Fault::closed());
        };
        Ok((Self { child, stderr: Stderr::follow(stderr) }, stdin, stdout))
    }

    /// Resolves once the server has exited with an error. A launcher may well exit with success
    /// and leave the work to its child.
    pub async fn crash(&mut self) -> Fault {
        match self.child.inner_mut().wait().await {
            Ok(status) if !status.success() => {
                // What it wrote last may not have been read yet.
                sleep(GRACE).await;
                exited(status)
            }
            _ => std::future::pending().await,
        }
    }

    pub async fn succeeds(&mut self) -> bool {
        self.child.inner_mut().wait().await.is_ok_and(|status| status.success())
    }

    /// How the server exited, if it does so shortly.
    pub async fn exit(&mut self) -> Option<Fault> {
        timeout(GRACE, self.child.inner_mut().wait()).await.ok()?.ok().map(exited)
    }

    /// Ends the whole group. The server first gets the chance to clean up after itself, as
    /// `docker run` must for its container.
    pub async fn stop(mut self) -> Stderr {
        if self.exit().await.is_none() {
            #[cfg(unix)]
            if self.child.signal(signal_hook::consts::SIGTERM).is_ok() {
                self.exit().await;
            }
        }
        _ = self.child.start_kill();
        _ = timeout(GRACE, self.child.wait()).await;
        self.stderr.drain(GRACE).await;
        self.stderr
    }
}

fn add_arguments(command: &mut Command, program: &Program) {
    #[cfg(windows)]
    if program.is_verbatim {
        command.raw_arg(program.args.join(" "));
        return;
    }
    command.args(&program.args);
}

fn exited(status: ExitStatus) -> Fault {
    Fault::new(format!("it ended without an answer ({status})"))
}
