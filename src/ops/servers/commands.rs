//! Builds the follow-up commands of a run, with the same verb and the same source of tools.

use super::{Choice, Choices, Fate};
use crate::fleet::Command;
use crate::hosts::runtime::ToolName;
use crate::model::Leaf;

#[derive(Clone)]
pub struct Commands {
    /// The command that was run, without its servers and its choices.
    pub flags: Command,
    pub servers: Vec<String>,
    pub is_for_all: bool,
}

impl Commands {
    /// For the same servers.
    pub fn again(&self, choices: &Choices) -> Command {
        let command =
            self.servers.iter().fold(self.flags.clone(), |command, name| command.arg(name));
        let command = if self.is_for_all { command.flag("--all") } else { command };
        let only = if let [only] = &self.servers[..] { Some(&**only) } else { None };
        with_choices(command, only, choices)
    }

    pub fn placing<'a>(
        &self,
        server: &str,
        tiers: impl IntoIterator<Item = (&'a Leaf, Choice)>,
    ) -> Command {
        let tiers = tiers.into_iter().map(|(tool, choice)| (tool.clone(), choice)).collect();
        with_choices(self.about(server), Some(server), &Choices { tiers, ..Choices::default() })
    }

    pub fn settling<'a>(
        &self,
        server: &str,
        fates: impl IntoIterator<Item = (&'a Leaf, Fate)>,
    ) -> Command {
        let fates = fates.into_iter().map(|(tool, fate)| (tool.clone(), fate)).collect();
        with_choices(self.about(server), Some(server), &Choices { fates, ..Choices::default() })
    }

    /// For one of the servers, under the name that the user gave it.
    pub fn about(&self, server: &str) -> Command {
        self.flags.clone().arg(if let [only] = &self.servers[..] { only } else { server })
    }
}

/// The tools of the `only` server of a command need no prefix.
fn with_choices(mut command: Command, only: Option<&str>, choices: &Choices) -> Command {
    let word = |leaf: &Leaf| match leaf.server_and_name() {
        (server, name) if server == only => name.to_owned(),
        _ => leaf.to_string(),
    };
    for (tool, choice) in &choices.tiers {
        command = command.option("--tier", &format!("{}={choice}", word(tool)));
    }
    for (old, fate) in &choices.fates {
        command = match fate {
            Fate::Follow(new) => {
                command.option("--follow", &format!("{}={}", word(old), new.server_and_name().1))
            }
            Fate::Drop => command.option("--drop", &word(old)),
            Fate::Wait => command,
        };
    }
    command
}
