//! Commands for a page, whose reader may paste them into a shell in any folder.

use std::path::Path;

use crate::fleet::{Context, Stores};
use crate::machine::slashed;
use crate::model::words::shell_word;
use crate::store::Layout;

const PROGRAM: &str = "agent-doctor ";

/// Rewrites the commands that were made for the current folder.
pub struct Anywhere {
    /// Pairs of what depends on the folder or names the user, and what to say instead.
    replacements: Vec<(String, String)>,
    /// They name the workspace and the store.
    flags: String,
}

impl Anywhere {
    pub fn new(context: &Context) -> Self {
        let machine = &context.machine;
        let word = |path: &Path| shell_word(&machine.portable(path)).into_owned();
        let mut pinned = context.clone();
        // From the home folder no path is shown as a relative one.
        pinned.machine.cwd.clone_from(&machine.home);
        let is_given = |flag| context.scope_flags.iter().any(|(given, _)| *given == flag);
        let is_usual = context.layout.dir == machine.absolute(Path::new(Layout::USUAL_DIR));
        let is_found = context.layout.project.is_some() && context.stores != Stores::Named;
        if !(is_given("--store") || is_usual || is_found) {
            pinned.scope_flags.push(("--store", context.layout.dir.clone()));
        }
        if !is_given("--root") {
            pinned.scope_flags.push(("--root", machine.root.clone()));
        }

        let mut replacements = vec![(flags_of(context), String::new())];
        for shown in context.paths_for_ids.get().into_iter().flat_map(|it| it.values()) {
            let path = machine.absolute(Path::new(shown));
            replacements.push((format!(" {}", shell_word(shown)), format!(" {}", word(&path))));
        }
        for start in [" ", " '"] {
            let home = format!("{start}{}/", slashed(&machine.home));
            replacements.push((home, format!("{start}~/")));
        }
        replacements.retain(|(local, _)| !local.is_empty());
        Self { replacements, flags: flags_of(&pinned) }
    }

    /// `command` without the flags that name the workspace and the store.
    pub fn short(&self, command: &str) -> String {
        let replace =
            |text: String, (local, portable): &(String, String)| text.replace(local, portable);
        self.replacements.iter().fold(command.to_owned(), replace)
    }

    pub fn whole(&self, command: &str) -> String {
        let mut command = self.short(command);
        let end_of_flags = unquoted(&command).find(|at| command[*at..].starts_with(" -- "));
        command.insert_str(end_of_flags.unwrap_or(command.len()), &self.flags);
        command
    }
}

/// Whether `text`, which a remedy quotes, is one command of ours with nothing left to fill in.
pub fn is_runnable(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || " -_./:=+~\\'".contains(c);
    let is_placeholder =
        |word: &str| word.len() > 2 && word.chars().all(|c| c.is_ascii_uppercase());
    // A quote that is left open would hide this end.
    let ended = format!("{text} ");
    text.starts_with(PROGRAM)
        && unquoted(&ended).last() == Some(text.len())
        && unquoted(text).all(|at| text[at..].starts_with(is_plain))
        && !text.split(' ').any(is_placeholder)
}

/// The places of the characters that stand outside quotes.
fn unquoted(command: &str) -> impl Iterator<Item = usize> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    command.char_indices().filter_map(move |(at, c)| {
        let is_quote = c == '\'' && !is_escaped;
        is_quoted ^= is_quote;
        is_escaped = c == '\\' && !is_quoted && !is_escaped && !cfg!(windows);
        (!is_quoted && !is_quote).then_some(at)
    })
}

/// What `context` puts after each command.
fn flags_of(context: &Context) -> String {
    context.verb("").to_string().split_off(PROGRAM.len())
}

#[cfg(all(test, unix))]
mod tests {
    use super::is_runnable;

    #[test]
    fn only_one_whole_command_is_offered() {
        for text in ["agent-doctor rename LS Glob", r"agent-doctor adopt 'it'\''s; <a>' --write"] {
            assert!(is_runnable(text), "{text}");
        }
        for text in [
            "git status",
            "agent-doctor why AGENT TOOL",
            "agent-doctor check; ls",
            r"agent-doctor check \\; ls",
            "agent-doctor check $(ls)",
            "agent-doctor adopt 'half",
        ] {
            assert!(!is_runnable(text), "{text}");
        }
    }
}
