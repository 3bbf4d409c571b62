//! Commands that print a file for a pager or an editor.

use clap::{Args, ValueEnum};

use crate::cli::terminal::Terminal;
use crate::cli::{help, manual};
use crate::model::Failure;
use crate::render::{Exit, Generated};
use crate::store::schema;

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
