//! Turns an entry into exactly what its host would start or connect to.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::definition::{Input, Transport};
use super::prepared::{Environment, Headers, Launch, Prepared, Program};
use super::secrets::Secrets;
use super::variables::{Variables, same_name};
use super::{Definition, Provided, Server, dotenv};
use crate::machine::read::{self, Limit};
use crate::machine::redact::names_a_secret;
use crate::machine::{Machine, Progress, Redactor, native};
use crate::model::Finding;
use crate::model::codes::mcp::COMMAND_NOT_FOUND;
use crate::model::words::shell_word;

const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// Interaction with the user while a server is started.
pub trait Console: Progress + Send {
    /// The value of a variable that the host would ask for, or `None` if there is nobody to ask.
    fn ask(&self, server: &Server, id: &str, input: Option<&Input>) -> Option<String>;

    /// Shows a page in the person's browser, if they have one here.
    fn open_browser(&self, _url: &str) {}

    /// A line that the person has entered since the last call.
    fn typed_line(&self) -> Option<String> {
        None
    }
}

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
        if self.definition.headers_helper.is_some() && self.provided.helper.is_none() {
            console.note(&format!(
                "{}: {} does not run its `headersHelper` here",
                self.name,
                self.host.title()
            ));
        }
        let mut secrets = entry.into_secrets();
        secrets.inherited(machine);
        let secrets = secrets.into_values_except(&self.name);
        let redactor = Redactor::new(machine, secrets.clone());
        let launch = launch.map_err(|cause| redactor.credentials(&cause).into_owned())?;
        self.make_data_folder()?;
        Ok(Prepared { announcement: self.announce(&launch, &redactor), launch, redactor, secrets })
    }

    /// Every secret of the entry that can be known without asking.
    pub fn secrets(&self, machine: &Machine) -> Vec<String> {
        Entry::new(self, machine, None).into_secrets().into_values_except(&self.name)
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
        let redactor = Redactor::new(machine, entry.into_secrets().into_values_except(&self.name));
        let finding = Finding::new(COMMAND_NOT_FOUND, redactor.credentials(&not_found(written)));
        Some(finding.named(&self.name).in_file(&self.path).on_line(self.line))
    }

    /// The host creates this folder before it starts the server, which may rely on it.
    fn make_data_folder(&self) -> Result<(), String> {
        let Some((name, folder)) = &self.provided.data_folder else { return Ok(()) };
        if !self.definition.values().any(|value| value.contains(name)) {
            return Ok(());
        }
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot create the folder of `{name}`: {error}"))
    }

    fn announce(&self, launch: &Launch, redactor: &Redactor) -> String {
        match launch {
            Launch::Stdio(Program { args, .. }) => {
                let words = self.definition.command.iter().chain(args);
                let words = words.map(|word| shell_word(&redactor.credentials(word)).into_owned());
                words.collect::<Vec<_>>().join(" ")
            }
            Launch::Remote { url, .. } => redactor.credentials(url).into(),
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
            Transport::Http | Transport::Sse => self.remote(),
            Transport::Other => Err("only stdio, http and sse servers can be listed".to_owned()),
        }
    }

    fn local(&mut self) -> Result<Launch, String> {
        let Definition { command, args, .. } = &self.server.definition;
        let written = command.as_deref().unwrap_or_default();
        let (command, cwd, env) = (self.expand_path(written)?, self.cwd()?, self.environment()?);
        let program = find_program(&command, &env, &cwd).ok_or_else(|| not_found(written))?;
        let args = args.iter().map(|arg| self.expand_path(arg)).collect::<Result<_, _>>()?;
        Ok(Launch::Stdio(Program { path: native(&program), args, is_verbatim: false, env, cwd }))
    }

    fn remote(&mut self) -> Result<Launch, String> {
        let Server { definition, launch_rules, .. } = self.server;
        let url =
            self.variables.expand(definition.url.as_deref().unwrap_or_default())?.trim().to_owned();
        match url.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase()).as_deref() {
            Some("http" | "https") => {}
            Some("unix" | "pipe") if launch_rules.socket_urls => {}
            _ => return Err("`url` does not start with http:// or https://".to_owned()),
        }
        let mut headers = Headers::new();
        for (name, value) in &definition.headers {
            headers.insert(name.clone(), self.variables.expand(value)?.trim().to_owned());
        }
        let is_legacy = definition.transport == Transport::Sse && !launch_rules.prefers_streamable;
        Ok(Launch::Remote { helper: self.helper(&url)?, url, headers, is_legacy })
    }

    fn helper(&mut self, url: &str) -> Result<Option<Program>, String> {
        let server = self.server;
        let (Some(written), Some(setting)) =
            (&server.definition.headers_helper, &server.provided.helper)
        else {
            return Ok(None);
        };
        // Elsewhere its variables are left to the shell.
        let script =
            if server.plugin.is_some() { self.variables.expand(written)? } else { written.clone() };
        let mut env = self.hosts_environment();
        env.retain(|name, _| setting.is_own || !names_a_secret(&name.to_string_lossy()));
        let told =
            setting.variables.into_iter().zip([server.host.server_key(server), url.to_owned()]);
        env.extend(told.map(|(name, value)| (name.into(), value.into())));
        let (path, args) = if cfg!(windows) {
            ("cmd.exe", vec![format!("/d /s /c \"{script}\"")])
        } else {
            ("/bin/sh", vec!["-c".to_owned(), script])
        };
        let (path, cwd) = (path.to_owned(), setting.cwd.clone());
        Ok(Some(Program { path, args, is_verbatim: cfg!(windows), env, cwd }))
    }

    fn cwd(&mut self) -> Result<PathBuf, String> {
        let written =
            self.server.definition.cwd.as_ref().filter(|_| self.server.launch_rules.obeys_cwd);
        let Some(written) = written else { return Ok(self.base().to_owned()) };
        let cwd = self.machine.expand(&self.variables.expand(written)?, self.base());
        if cwd.is_dir() { Ok(cwd) } else { Err(format!("`cwd` is no folder: {}", cwd.display())) }
    }

    /// The folder in which the server starts unless it names one, and that its paths start from.
    fn base(&self) -> &'a Path {
        let plugin = self.server.plugin.as_ref().filter(|it| it.host.starts_servers_in_plugin());
        match plugin {
            Some(plugin) => &plugin.root,
            None if self.server.launch_rules.starts_in_home => &self.machine.home,
            None => self.server.root(self.machine),
        }
    }

    /// This process's environment, plus the host's variables and those for a plugin's folder.
    fn hosts_environment(&self) -> Environment {
        let mut env = inherited(self.machine);
        env.extend(
            self.server.provided.env.iter().map(|(name, value)| (name.into(), value.into())),
        );
        env.extend(self.variables.of_plugin().map(|(name, folder)| (name.into(), folder.into())));
        env
    }

    /// The host's environment, overridden by `envFile` and then by `env`.
    fn environment(&mut self) -> Result<Environment, String> {
        let mut env = self.hosts_environment();
        let Provided { server_env, data_folder, .. } = &self.server.provided;
        env.extend(
            server_env.iter().chain(data_folder).map(|(name, folder)| (name.into(), folder.into())),
        );
        let inherited_path = path_of(&env)
            .filter(|_| self.server.launch_rules.appends_path)
            .map(|it| it.to_string_lossy().into_owned());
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
            let value = value.as_deref().map(|value| self.variables.expand(value)).transpose()?;
            match (&inherited_path, value) {
                (Some(first), Some(more)) if name.eq_ignore_ascii_case("PATH") => {
                    set("PATH", Some(format!("{first}{PATH_SEPARATOR}{more}")))
                }
                (_, value) => set(name, value),
            }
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
            .filter(|_| self.server.launch_rules.expands_home)
            .map(|rest| self.machine.home.join(rest));
        Ok(in_home.map_or(text, |path| native(&path)))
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

/// Searches the server's own `PATH`. On Windows this also finds `npx` as `npx.cmd`.
fn find_program(command: &str, env: &Environment, cwd: &Path) -> Option<PathBuf> {
    which::which_in(command, path_of(env), cwd).ok()
}

fn path_of(env: &Environment) -> Option<&OsStr> {
    let path = env.iter().find(|(name, _)| same_name(&name.to_string_lossy(), "PATH"));
    path.map(|(_, folders)| &**folders)
}

/// Names the first word alone: the rest may be arguments, and those may be secrets.
pub fn not_found(command: &str) -> String {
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
