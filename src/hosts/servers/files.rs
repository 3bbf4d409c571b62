//! The files that an entry names, as far as they resolve without prompting for inputs.

use std::path::PathBuf;

use super::Server;
use super::definition::Transport;
use super::variables::Variables;
use crate::hosts::hooks::CommandLine;
use crate::machine::Machine;

#[derive(Default)]
pub struct NamedFiles {
    /// The command, if it is a path.
    pub program: Option<PathBuf>,
    /// What an interpreter is told to run.
    pub script: Option<PathBuf>,
    pub env_file: Option<PathBuf>,
}

impl Server {
    pub fn named_files(&self, machine: &Machine) -> NamedFiles {
        let definition = &self.definition;
        let (Transport::Stdio, Some(program)) = (definition.transport, &definition.command) else {
            return NamedFiles::default();
        };
        let mut variables = Variables::new(self, machine, None);
        let mut expand = |text: &str| variables.expand(text).ok().filter(|it| !it.contains('$'));
        let plugin = self.plugin.as_ref().filter(|it| it.host.starts_servers_in_plugin());
        let base = plugin.map_or(self.root(machine), |plugin| &plugin.root);
        let cwd = expand(
            definition.cwd.as_deref().filter(|_| self.launch_rules.obeys_cwd).unwrap_or("."),
        )
        .map(|it| machine.expand(&it, base));
        let line = CommandLine { program: program.clone(), args: definition.args.clone() };
        let in_cwd = |text: String| Some(machine.expand(&text, cwd.as_ref()?));
        NamedFiles {
            program: expand(program).filter(|it| it.contains('/')).and_then(in_cwd),
            script: line.script().and_then(&mut expand).and_then(in_cwd),
            env_file: (definition.env_file.as_deref().and_then(&mut expand))
                .map(|text| machine.expand(&text, base)),
        }
    }
}
