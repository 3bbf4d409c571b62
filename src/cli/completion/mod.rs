//! Completes a command line with clap's engine.
//!
//! The scripts are ours. Clap's break a word at its colon in bash, quote nothing, and have
//! PowerShell evaluate the line.

mod line;
mod values;

use std::ffi::OsString;

use clap_complete::{CompletionCandidate, Shell, engine};

use super::args::Globals;
use super::help;
use crate::render::clean;
use line::Line;

pub fn script(shell: Shell) -> String {
    match shell {
        Shell::Bash => include_str!("script.bash").to_owned(),
        Shell::Zsh => include_str!("script.zsh").to_owned(),
        Shell::Fish => include_str!("script.fish").to_owned(),
        Shell::PowerShell => include_str!("script.ps1").to_owned(),
        _ => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut help::command(), "agent-doctor", &mut script);
            String::from_utf8_lossy(&script).into_owned()
        }
    }
}

/// A line for each way to finish the last word of `text`. For bash it is what replaces `tail`; for
/// the others it is the whole word, a tab and a description.
pub fn answer(shell: Shell, text: &str, tail: &str) -> String {
    let line = Line::split(text, shell);
    let head = Line::split(text.strip_suffix(tail).unwrap_or(text), shell);
    let row = |candidate: CompletionCandidate| {
        // A name with control codes cannot be typed, and must not reach the terminal.
        let value =
            candidate.get_value().to_str().filter(|it| clean(it) == *it && !it.contains('\t'))?;
        if shell == Shell::Bash {
            return Some(format!("{}\n", head.escape(value.strip_prefix(&head.current)?)));
        }
        let help = candidate.get_help().map(ToString::to_string).unwrap_or_default();
        Some(format!("{value}\t{}\n", clean(help.lines().next().unwrap_or_default())))
    };
    candidates(&line).into_iter().filter_map(row).collect()
}

fn candidates(Line { words, current, .. }: &Line) -> Vec<CompletionCandidate> {
    let context = Globals::among(words).context();
    let cwd = context.machine.cwd.clone();
    let mut command = values::offered_by(help::command(), context);
    let args = words.iter().chain([current]).map(OsString::from).collect();
    let mut found =
        engine::complete(&mut command, args, words.len(), Some(&cwd)).unwrap_or_default();
    // The engine falls back on what is hidden. That is right for dot files, which have no id.
    found.retain(|it| !it.is_hide_set() || it.get_id().is_none());
    // Flags would bury the names, so they wait for a hyphen.
    let is_name = |it: &CompletionCandidate| !it.get_value().as_encoded_bytes().starts_with(b"-");
    if found.iter().any(is_name) {
        found.retain(is_name);
    }
    found
}
