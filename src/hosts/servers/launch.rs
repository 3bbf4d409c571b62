//! Turns an entry into exactly what its host would start or connect to.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::definition::{Input, Transport};
use super::secrets::Secrets;
use super::variables::Variables;
use super::{Definition, Server, dotenv};
use crate::machine::read::{self, Limit};
use crate::machine::{Machine, Progress, Redactor};
use crate::model::Finding;
use crate::model::codes::mcp::COMMAND_NOT_FOUND;
use crate::model::words::shell_word;

/// The person for whom a server is started.
pub trait Console: Progress + Send {
    /// The value of `${input:id}`, or `None` if there is nobody to ask.
    fn ask(&self, server: &Server, id: &str, input: Option<&Input>) -> Option<String>;
}

pub struct Prepared {
    pub launch: Launch,
    /// Knows every secret of this launch.
    pub redactor: Redactor,
    /// The command line or the address, without secrets.
    pub announcement: String,
}

/// Holds secrets, so it has no `Debug`.
pub enum Launch {
    /// `env` is the whole environment.
    Stdio {
        program: String,
        args: Vec<String>,
        env: Environment,
        cwd: PathBuf,
    },
    Http {
        url: String,
        headers: BTreeMap<String, String>,
    },
    Sse {
        url: String,
        headers: BTreeMap<String, String>,
    },
}

type Environment = BTreeMap<OsString, OsString>;

impl Server {
    /// Starts nothing, but may ask for inputs. An error is a cause, and holds no secret.
    pub fn prepare(&self, machine: &Machine, console: &dyn Console) -> Result<Prepared, String> {
        if let Some(fault) = self.faults.first() {
            return Err(fault.message.clone());
        }
        let mut entry = Entry::new(self, machine, Some(console));
        let launch = entry.launch();
        for name in &entry.variables.unset {
            console.note(&format!("{}: the variable `{name}` is not set", self.name));
        }
        let mut secrets = entry.into_secrets();
        secrets.inherited(machine);
        let redactor = Redactor::new(machine, secrets.besides(&self.name));
        let launch = launch.map_err(|cause| redactor.credentials(&cause).into_owned())?;
        Ok(Prepared { announcement: self.announce(&launch, &redactor), launch, redactor })
    }

    /// Every secret of the entry that can be known without asking.
    pub fn secrets(&self, machine: &Machine) -> Vec<String> {
        Entry::new(self, machine, None).into_secrets().besides(&self.name)
    }

    /// Says so if the server's program is not installed. Silent where that cannot be told.
    pub fn command_finding(&self, machine: &Machine) -> Option<Finding> {
        let Definition { transport: Transport::Stdio, command: Some(written), env, .. } =
            &self.definition
        else {
            return None;
        };
        let mut entry = Entry::new(self, machine, None);
        let (command, cwd) = (entry.expand_path(written).ok()?, entry.cwd().ok()?);
        // An input that is missing matters here only if it is part of `PATH`.
        let sets_path = env.keys().any(|name| same_name(name, "PATH"));
        let env = entry.environment().ok().or_else(|| (!sets_path).then(|| inherited(machine)))?;
        if find_program(&command, &env, &cwd).is_some() {
            return None;
        }
        let redactor = Redactor::new(machine, entry.into_secrets().besides(&self.name));
        let finding = Finding::new(COMMAND_NOT_FOUND, redactor.credentials(&not_found(written)));
        Some(finding.named(&self.name).in_file(&self.path).on_line(self.line))
    }

    fn announce(&self, launch: &Launch, redactor: &Redactor) -> String {
        match launch {
            Launch::Stdio { args, .. } => {
                let words = self.definition.command.iter().chain(args);
                let words = words.map(|word| shell_word(&redactor.credentials(word)).into_owned());
                words.collect::<Vec<_>>().join(" ")
            }
            Launch::Http { url, .. } | Launch::Sse { url, .. } => redactor.credentials(url).into(),
        }
    }
}

/// One entry while its values are worked out.
struct Entry<'a> {
    server: &'a Server,
    machine: &'a Machine,
    variables: Variables<'a>,
}

impl<'a> Entry<'a> {
    fn new(server: &'a Server, machine: &'a Machine, console: Option<&'a dyn Console>) -> Self {
        Self { server, machine, variables: Variables::new(server, machine, console) }
    }

    fn launch(&mut self) -> Result<Launch, String> {
        match self.server.definition.transport {
            Transport::Stdio => self.local(),
            Transport::Http => self.remote().map(|(url, headers)| Launch::Http { url, headers }),
            Transport::Sse => self.remote().map(|(url, headers)| Launch::Sse { url, headers }),
            Transport::Other => Err("only stdio, http and sse servers can be listed".to_owned()),
        }
    }

    fn local(&mut self) -> Result<Launch, String> {
        let Definition { command, args, .. } = &self.server.definition;
        let written = command.as_deref().unwrap_or_default();
        let (command, cwd, env) = (self.expand_path(written)?, self.cwd()?, self.environment()?);
        let program = find_program(&command, &env, &cwd).ok_or_else(|| not_found(written))?;
        let args = args.iter().map(|arg| self.expand_path(arg)).collect::<Result<_, _>>()?;
        Ok(Launch::Stdio { program: program.to_string_lossy().into_owned(), args, env, cwd })
    }

    fn remote(&mut self) -> Result<(String, BTreeMap<String, String>), String> {
        let Definition { url, headers, .. } = &self.server.definition;
        let url = self.variables.expand(url.as_deref().unwrap_or_default())?.trim().to_owned();
        let scheme = url.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        if !matches!(scheme.as_deref(), Some("http" | "https")) {
            return Err("`url` does not start with http:// or https://".to_owned());
        }
        let headers = headers.iter().map(|(name, value)| {
            Ok((name.clone(), self.variables.expand(value)?.trim().to_owned()))
        });
        Ok((url, headers.collect::<Result<_, String>>()?))
    }

    fn cwd(&mut self) -> Result<PathBuf, String> {
        let written =
            self.server.definition.cwd.as_ref().filter(|_| self.server.launching.obeys_cwd);
        let Some(written) = written else { return Ok(self.base().to_owned()) };
        let cwd = self.machine.expand(&self.variables.expand(written)?, self.base());
        if cwd.is_dir() { Ok(cwd) } else { Err(format!("`cwd` is no folder: {}", cwd.display())) }
    }

    /// The folder in which the server starts unless it names one, and that its paths start from.
    fn base(&self) -> &'a Path {
        let plugin = self.server.plugin.as_ref().filter(|it| it.host.starts_servers_in_plugin());
        plugin.map_or(self.server.root(self.machine), |plugin| &plugin.root)
    }

    /// Ours, then what a plugin is told, then `envFile`, then `env`.
    fn environment(&mut self) -> Result<Environment, String> {
        let mut env = inherited(self.machine);
        env.extend(self.variables.of_plugin().map(|(name, root)| (name.into(), root.into())));
        let mut set = |name: &str, value: Option<String>| {
            if cfg!(windows) {
                env.retain(|other, _| !other.eq_ignore_ascii_case(name));
            }
            env.remove(OsStr::new(name));
            env.extend(value.map(|value| (name.into(), value.into())));
        };
        for (name, value) in self.env_file()? {
            set(&name, Some(value));
        }
        for (name, value) in &self.server.definition.env {
            set(name, value.as_deref().map(|value| self.variables.expand(value)).transpose()?);
        }
        Ok(env)
    }

    fn env_file(&mut self) -> Result<Vec<(String, String)>, String> {
        let Some(written) = &self.server.definition.env_file else { return Ok(Vec::new()) };
        let path = self.machine.expand(&self.variables.expand(written)?, self.base());
        match read::text(&path, Limit::AGENT) {
            Ok((source, _)) => Ok(dotenv::parse(source.text())),
            Err(error) => Err(format!("cannot read the `envFile` {}: {error}", path.display())),
        }
    }

    /// Expands variables, and a leading `~/`.
    fn expand_path(&mut self, written: &str) -> Result<String, String> {
        let text = self.variables.expand(written)?;
        let in_home = text
            .strip_prefix("~/")
            .filter(|_| self.server.launching.expands_home)
            .map(|rest| self.machine.home.join(rest));
        Ok(in_home.map_or(text, |path| path.to_string_lossy().into_owned()))
    }

    /// Goes through the whole entry, so that a fault in one value hides no secret in another.
    fn into_secrets(mut self) -> Secrets {
        self.variables.stop_asking();
        let Definition { command, args, env, url, headers, .. } = &self.server.definition;
        let from_file = self.env_file().unwrap_or_default();
        let mut expand = |text: &String| self.variables.expand(text).unwrap_or(text.clone());
        let mut secrets = Secrets::default();
        let env = env.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        env.chain(headers).for_each(|(name, value)| secrets.setting(name, &expand(value)));
        from_file.iter().for_each(|(name, value)| secrets.setting(name, value));
        url.iter().for_each(|url| secrets.url(&expand(url)));
        secrets.arguments(&command.iter().chain(args).map(expand).collect::<Vec<_>>());
        secrets.and(self.variables.secrets)
    }
}

fn inherited(machine: &Machine) -> Environment {
    machine.vars.clone().into_iter().collect()
}

/// Windows ignores the case of a variable's name.
pub(super) fn same_name(a: &str, b: &str) -> bool {
    if cfg!(windows) { a.eq_ignore_ascii_case(b) } else { a == b }
}

/// Searches the server's own `PATH`. On Windows this also finds `npx` as `npx.cmd`.
fn find_program(command: &str, env: &Environment, cwd: &Path) -> Option<PathBuf> {
    let path = env.iter().find(|(name, _)| same_name(&name.to_string_lossy(), "PATH"));
    which::which_in(command, path.map(|(_, folders)| folders), cwd).ok()
}

/// Names the first word alone: the rest may be arguments, and those may be secrets.
fn not_found(command: &str) -> String {
    match command.trim().split_once([' ', '\t', '=']) {
        Some((first, _)) => {
            format!("the command `{first} …` was not found; arguments belong in `args`")
        }
        None if command.contains(['/', '\\']) => {
            format!("the command `{command}` was not found, or is not executable")
        }
        None => format!("the command `{command}` was not found on PATH"),
    }
}
