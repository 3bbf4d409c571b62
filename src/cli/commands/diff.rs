//! The command that shows what a change of the project does to access.

use clap::{Args, ValueEnum};

use crate::cli::terminal::{Format, Terminal};
use crate::model::Failure;
use crate::ops;
use crate::render::{self, Exit};

#[derive(Args)]
pub struct Diff {
    /// A commit of the project; `main...` is where the current branch left main
    rev: String,

    /// The form of the report [default: text]
    #[arg(long)]
    format: Option<Form>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    Text,
    Json,
    /// For the comment of a pull request
    Markdown,
    /// For its annotations
    Github,
}

impl Diff {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        terminal.choose(self.format.map(|form| match form {
            Form::Text | Form::Markdown => Format::Text,
            Form::Json => Format::Json,
            Form::Github => Format::Github,
        }))?;
        if let Some(Form::Markdown | Form::Github) = self.format {
            terminal.use_repository_paths();
        }
        let diff = ops::diff::run(&terminal.context, &self.rev)?;
        Ok(match self.format {
            Some(Form::Markdown) => {
                terminal.show_as(&diff, |view| render::to_markdown(&diff, view))
            }
            _ => terminal.show(&diff),
        })
    }
}
