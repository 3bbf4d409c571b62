//! The flags that every command takes, resolved once into a [`Context`].

use std::path::{Path, PathBuf};

use clap::{Args, FromArgMatches, Parser};

use super::commands::Command;
use crate::fleet::{Context, Stores};
use crate::hosts;
use crate::machine::Machine;
use crate::model::{Failure, Finding, codes};
use crate::store::Layout;

const STORE_VARIABLE: &str = "AGENT_DOCTOR_STORE";

/// Keeps the tools of your AI agents as you intend them.
#[derive(Parser)]
#[command(name = "agent-doctor", version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub globals: Globals,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Options of every command")]
pub struct Globals {
    /// Only this store [default: the project's, and $AGENT_DOCTOR_STORE or ~/.copilot/agent-doctor]
    #[arg(long, global = true, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Only the project's store, .agent-doctor, which `adopt` creates
    #[arg(long, global = true, conflicts_with_all = ["toolsets", "assignments"])]
    project: bool,

    /// The workspace, or its .code-workspace file [default: the current folder, or the project that it is in]
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Work only on the agents in this folder
    #[arg(long, global = true, value_name = "DIR")]
    agents_dir: Option<PathBuf>,
    /// Use this toolsets file instead of the store's
    #[arg(long, global = true, value_name = "FILE")]
    toolsets: Option<PathBuf>,
    /// Use this assignments file instead of the store's
    #[arg(long, global = true, value_name = "FILE")]
    assignments: Option<PathBuf>,
    /// Print one JSON object, on failure too
    #[arg(long, global = true)]
    pub json: bool,
    /// Count warnings as errors
    #[arg(long, global = true)]
    strict: bool,
}

impl Globals {
    /// Those that stand among the `words` of an unfinished command line.
    pub fn among(words: &[String]) -> Self {
        let parser = Self::augment_args(clap::Command::new(""))
            .no_binary_name(true)
            .args_override_self(true);
        let (mut own, mut words) = (Vec::new(), words.iter().take_while(|word| *word != "--"));
        while let Some(word) = words.next() {
            let name = word.strip_prefix("--").and_then(|flag| flag.split('=').next());
            match parser.get_arguments().find(|arg| name.is_some() && arg.get_long() == name) {
                Some(arg) if arg.get_action().takes_values() && !word.contains('=') => {
                    own.extend(words.next().into_iter().flat_map(|value| [word, value]));
                }
                Some(_) => own.push(word),
                None => {}
            }
        }
        parser
            .try_get_matches_from(own)
            .and_then(|it| Self::from_arg_matches(&it))
            .unwrap_or_default()
    }

    pub fn context(&self) -> Context {
        let cwd = std::env::current_dir().unwrap_or_default();
        let home = std::env::home_dir().unwrap_or_else(|| cwd.clone());
        let vars = std::env::vars_os().collect();
        let program = std::env::current_exe().unwrap_or_default();
        let machine = Machine { home, program, vars, ..Machine::default() };
        let cwd = machine.respelled(dunce::simplified(&cwd).to_owned());
        let machine = Machine { root: cwd.clone(), cwd, ..machine };
        let mut scope_flags = Vec::new();
        let mut given = |flag, path: &Option<PathBuf>| {
            let path = machine.absolute(path.as_ref()?);
            scope_flags.push((flag, path.clone()));
            Some(path)
        };
        let store = given("--store", &self.store);
        let root = given("--root", &self.root);
        let agents_dir = given("--agents-dir", &self.agents_dir);
        let toolsets = given("--toolsets", &self.toolsets);
        let assignments = given("--assignments", &self.assignments);
        let machine = match root {
            Some(file) if is_workspace_file(&file) => Machine {
                root_is_given: true,
                workspace_file: Some(file.clone()),
                ..machine.at(file.parent().unwrap_or(&file))
            },
            Some(root) => Machine { root_is_given: true, ..machine.at(&root) },
            None => machine.at(hosts::workspace_above(&machine)),
        };

        let usual = || {
            machine.absolute(
                machine.var(STORE_VARIABLE).map_or(Path::new(Layout::USUAL_DIR), Path::new),
            )
        };
        let is_named = store.is_some() || toolsets.is_some() || assignments.is_some();
        let dir = store.unwrap_or_else(usual);
        let layout = match (toolsets, assignments) {
            (None, None) => Layout::at(&machine, dir),
            (toolsets, assignments) => {
                let usual = Layout::new(dir);
                let toolsets = toolsets.unwrap_or(usual.toolsets);
                Layout { toolsets, assignments: assignments.unwrap_or(usual.assignments), ..usual }
            }
        };
        let context = Context {
            agents_dir,
            strict: self.strict,
            scope_flags,
            ..Context::new(machine, layout)
        };
        if context.layout.project.is_some() || (is_named && !self.project) {
            Context { stores: Stores::Named, ..context }
        } else if self.project {
            let layout = project_store(&context.machine)
                .unwrap_or_else(|| new_project_store(&context.machine));
            Context { stores: Stores::Project, beside: Some(context.layout), layout, ..context }
        } else {
            Context { beside: project_store(&context.machine), ..context }
        }
    }

    /// A mistyped folder must not pass for an empty one.
    pub fn check(&self, context: &Context) -> Result<(), Failure> {
        if self.project {
            expect_project(context)?;
        }
        if context.machine.workspace_file.is_none() {
            existing_folders(context, "--root", self.root.as_slice())?;
        }
        existing_folders(context, "--agents-dir", self.agents_dir.as_slice()).map(drop)
    }
}

pub fn project_store(machine: &Machine) -> Option<Layout> {
    Layout::project_above(machine, if machine.root_is_given { &machine.root } else { &machine.cwd })
}

fn new_project_store(machine: &Machine) -> Layout {
    let top = machine
        .repository
        .as_ref()
        .filter(|top| !machine.root_is_given && !machine.home.starts_with(top));
    Layout::of_project(machine, top.unwrap_or(&machine.root))
}

fn expect_project(Context { machine, layout, .. }: &Context) -> Result<(), Finding> {
    let refusal = |message: &str| Finding::new(codes::usage::INVALID, message).in_file(&layout.dir);
    if layout.project.as_ref().is_some_and(|root| machine.home.starts_with(&root.path)) {
        Err(refusal("a folder that holds your home folder is no project")
            .with_remedy("run it in the project's folder"))
    } else if layout.dir.join(".git").exists() {
        let remedy = "move that folder away, and name it with `--store` to have its records moved";
        Err(refusal("this store has a git repository of its own, so it is a personal one")
            .with_remedy(remedy))
    } else {
        Ok(())
    }
}

fn is_workspace_file(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "code-workspace") && path.is_file()
}

/// The absolute paths of folders given with `flag`.
pub fn existing_folders(
    context: &Context,
    flag: &str,
    given: &[PathBuf],
) -> Result<Vec<PathBuf>, Failure> {
    let folders: Vec<PathBuf> = given.iter().map(|dir| context.machine.absolute(dir)).collect();
    let faults: Vec<Finding> = (folders.iter().filter(|dir| !dir.is_dir()))
        .map(|dir| {
            let finding = Finding::new(codes::usage::INVALID, format!("{flag} is not a folder"));
            finding.in_file(dir).with_remedy("check the path")
        })
        .collect();
    if faults.is_empty() { Ok(folders) } else { Err(faults.into()) }
}
