//! Commands that print a file for a shell or an editor.

use clap::{Args, ValueEnum};
use clap_complete::Shell;

use crate::cli::terminal::Terminal;
use crate::cli::{help, manual};
use crate::model::Failure;
use crate::render::{Exit, Generated};
use crate::store::schema;

#[derive(Args)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub fn run(self, terminal: &Terminal) -> Result<Exit, Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut help::command(), "agent-doctor", &mut script);
        // For bash, the generator spells the hyphen of our name in two ways that then never match.
        let script =
            String::from_utf8_lossy(&script).replace("agent__subcmd__doctor", "agent__doctor");
        Ok(terminal.show(&Generated(script)))
    }
}

#[derive(Args)]
pub struct Man;

impl Man {
    pub fn run(self, terminal: &Terminal) -> Result<Exit, Failure> {
        let page = manual::page(&help::command()).expect("writing to memory does not fail");
        Ok(terminal.show(&Generated(String::from_utf8_lossy(&page).into_owned())))
    }
}

#[derive(Args)]
pub struct Schema {
    /// The kind of file
    name: StoreFile,
}

#[derive(Clone, Copy, ValueEnum)]
enum StoreFile {
    Assignments,
    Toolsets,
    Baseline,
    Roster,
    Checks,
}

impl Schema {
    pub fn run(self, terminal: &Terminal) -> Result<Exit, Failure> {
        let schema = match self.name {
            StoreFile::Assignments => schema::assignments(),
            StoreFile::Toolsets => schema::toolsets(),
            StoreFile::Baseline => schema::baseline(),
            StoreFile::Roster => schema::roster(),
            StoreFile::Checks => schema::checks(),
        };
        Ok(terminal.show(&Generated(format!("{schema:#}"))))
    }
}
