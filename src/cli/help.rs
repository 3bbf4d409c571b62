//! `--help`: the everyday commands, then the rest by job, with examples.

use std::fmt::Write;

use clap::{Command, CommandFactory};

use super::args::Cli;

const JOBS: [(&str, &[&str]); 7] = [
    ("Every day", &["doctor", "adopt", "check", "assign", "grant", "revoke", "restrict", "why"]),
    ("See who may do what", &["discover", "access", "audit", "diff", "explain"]),
    ("Follow plugin updates", &["accept", "hook", "watch", "guard"]),
    ("Follow MCP servers", &["onboard", "reconcile", "rename"]),
    ("Go back", &["log", "undo", "save", "restore"]),
    ("Look after the store", &["init", "groups", "forget", "fmt", "deploy"]),
    ("Set up a shell, an editor or an agent", &["completions", "man", "schema", "serve"]),
];

/// The arguments, and what they do. Each is shown in the help of the command that it starts with.
const EXAMPLES: &[(&str, &str)] = &[
    ("adopt --write", "Manage every agent with the tools that it has now"),
    ("check", "See which files have drifted"),
    ("assign --write", "Put them right"),
    ("grant review read_github --write", "Give an agent a group of tools"),
    ("onboard github", "Preview tiered groups for a server"),
    ("why review github/issue_read", "Find out why an agent cannot use a tool"),
    ("adopt review --write", "Accept what one file says as its intent"),
    ("adopt --project --write", "Keep the intent of this project's agents in its own repository"),
    ("diff main...", "See what this branch does to access"),
    ("diff origin/main --strict --format github", "For CI: fail if an agent gains a tool"),
    ("check --strict --json", "For CI: fail on warnings too"),
    ("assign review --diff", "Preview the change of one file"),
    ("revoke review web/fetch --write", "Take one tool away"),
    (
        "restrict 'engflow:*' read_files --write",
        "Give a plugin's agents one group, future ones too",
    ),
    ("restrict review --max-tier read", "Preview cutting an agent to the tools that only read"),
    ("restrict '*' --with-every-tool --max-tier read", "The same for all that have every tool"),
    ("groups read_docs --add web/fetch --write", "Create or extend a group"),
    ("accept --write", "Take what the plugins' updates changed, and keep your own changes"),
    ("accept 'engflow:*' --tool web/fetch", "Preview taking one tool that an update added"),
    ("accept review --decline --write", "Keep your list, and settle the offer"),
    ("hook claude --write", "Heal and guard in every session of Claude Code"),
    ("restore --all --write", "Put the baselines back after a reinstall"),
    ("onboard github --write", "Review the groups, and record them"),
    ("onboard linear --login", "Sign in to a remote server first"),
    ("onboard --all --write", "Every configured server, in one review"),
    ("reconcile --live", "Ask the servers what is new, gone or renamed"),
    ("reconcile --live --write", "Review an upgrade, and settle it"),
    ("rename github/get_issue github/issue_read", "Preview a tool's new name everywhere"),
    ("doctor --all", "Show what does not fit on one screen"),
    ("doctor --live", "Also start the MCP servers"),
    ("doctor session", "See what the newest session was refused"),
    ("audit --tier delete", "List the agents that can delete"),
    ("undo --write", "Take the last change back"),
    ("watch --write", "Heal agents that an installer overwrites"),
    ("completions zsh", "Print the script for zsh"),
    ("schema assignments", "Print the schema of assignments.yaml"),
];
/// The first examples are a tour, which the program's own help shows.
const TOUR: usize = 6;

const CLOSING: &str = "Without a command, it says what matters most and what to do next.\n\
    A command that takes --write only previews without it. `agent-doctor help COMMAND` says more.";

/// The whole command line. Clap has no groups of commands, so their list stands in a template.
pub fn command() -> Command {
    let root = Cli::command();
    let header = *root.get_styles().get_header();
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n\
         {{before-help}}{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    let (jobs, tour) = (jobs(&root), examples(&root, &EXAMPLES[..TOUR]));
    root.help_template(template)
        .before_help(jobs)
        .after_help(format!("{tour}\n\n{CLOSING}"))
        .mut_subcommands(with_examples)
}

fn jobs(root: &Command) -> String {
    let (header, literal) = (root.get_styles().get_header(), root.get_styles().get_literal());
    let width = root.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or_default();
    let section = |(job, names): (&str, &[&str])| {
        let mut text = format!("{header}{job}:{header:#}");
        for command in names.iter().filter_map(|name| root.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned());
            _ = write!(
                text,
                "\n  {literal}{name:width$}{literal:#}  {}",
                about.unwrap_or_default()
            );
        }
        text
    };
    JOBS.map(section).join("\n\n")
}

fn with_examples(command: Command) -> Command {
    let is_own = |(line, _): &(&str, &str)| line.split(' ').next() == Some(command.get_name());
    let own: Vec<_> = EXAMPLES.iter().copied().filter(is_own).collect();
    if own.is_empty() {
        return command;
    }
    let text = examples(&command, &own);
    command.after_help(text)
}

fn examples(command: &Command, examples: &[(&str, &str)]) -> String {
    let header = command.get_styles().get_header();
    let width = examples.iter().map(|(line, _)| line.len()).max().unwrap_or_default();
    let mut text = format!("{header}Examples:{header:#}");
    for (line, purpose) in examples {
        _ = write!(text, "\n  agent-doctor {line:width$}  # {purpose}");
    }
    text
}
