//! Shell completion: the script, and the answers that it asks for.

use std::io::{self, Write};

use clap::Args;
use clap_complete::Shell;

use crate::cli::completion;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::render::{Exit, Generated};

#[derive(Args)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub fn run(self, terminal: &Terminal) -> Result<Exit, Failure> {
        Ok(terminal.show(&Generated(completion::script(self.shell))))
    }
}

// The line comes in the environment, since Windows PowerShell mangles quotes in arguments.
#[derive(Args)]
pub struct Complete {
    shell: Shell,
    /// The command line up to the cursor
    #[arg(long, env = "AGENT_DOCTOR_LINE")]
    line: String,
    /// The end of it that bash will replace
    #[arg(long, env = "AGENT_DOCTOR_TAIL", default_value = "")]
    tail: String,
}

impl Complete {
    pub fn run(self) -> Exit {
        let answer = completion::answer(self.shell, &self.line, &self.tail);
        _ = io::stdout().write_all(answer.as_bytes());
        Exit::Fine
    }
}
