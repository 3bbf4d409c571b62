//! Flags for signing in to a remote server. Secrets come from variables, never from arguments.

use std::time::Duration;

use clap::Args;
use reqwest::Url;

use super::live::duration;
use crate::fleet::Command;
use crate::machine::Machine;
use crate::mcp::probe::{Credentials, Login};
use crate::model::Finding;
use crate::model::codes::usage::INVALID;

const LOGIN_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Args)]
#[command(next_help_heading = "Remote servers")]
pub struct CredentialFlags {
    /// Sign in with a browser where a server asks for it; the token is kept for this run only
    #[arg(long)]
    login: bool,
    /// Sign in as this registered client [default: the entry's, or a new one]
    #[arg(long, value_name = "ID", requires = "login")]
    client_id: Option<String>,
    /// The environment variable that holds the client's secret
    #[arg(long, value_name = "VARIABLE", requires = "login")]
    client_secret: Option<String>,
    /// The address on this machine that the client is registered with
    #[arg(long, value_name = "URL", requires = "login", value_parser = redirect)]
    redirect: Option<Url>,
    /// How long signing in may take, from 1s to 60m [default: 5m]
    #[arg(long, value_name = "TIME", requires = "login", value_parser = timeout)]
    login_timeout: Option<Duration>,
    /// Send a header whose value is in this environment variable
    #[arg(long = "header", value_name = "NAME=VARIABLE")]
    headers: Vec<String>,
}

impl CredentialFlags {
    pub fn are_given(&self) -> bool {
        self.login || !self.headers.is_empty()
    }

    /// `servers` are those that the command line names.
    pub fn read(&self, machine: &Machine, servers: &[String]) -> Result<Credentials, Finding> {
        let is_personal =
            self.client_id.is_some() || self.client_secret.is_some() || !self.headers.is_empty();
        if is_personal && servers.len() != 1 {
            let message = "`--header`, `--client-id` and `--client-secret` are for one server";
            return Err(
                Finding::new(INVALID, message).with_remedy("name that server, and no other")
            );
        }
        let mut credentials = Credentials::default();
        for header in &self.headers {
            let (name, variable) = header.split_once('=').unwrap_or_default();
            credentials
                .headers
                .insert(name.to_owned(), secret(machine, "--header NAME=VARIABLE", variable)?);
        }
        if self.login {
            let client_secret =
                self.client_secret.as_ref().map(|it| secret(machine, "--client-secret", it));
            credentials.login = Some(Login {
                client_id: self.client_id.clone(),
                client_secret: client_secret.transpose()?,
                redirect: self.redirect.clone(),
                timeout: self.login_timeout.unwrap_or(LOGIN_TIMEOUT),
            });
        }
        Ok(credentials)
    }

    /// `command` with these flags.
    pub fn repeated(&self, command: Command) -> Command {
        (if self.login { command.flag("--login") } else { command })
            .options("--client-id", &self.client_id)
            .options("--client-secret", &self.client_secret)
            .options("--redirect", &self.redirect)
            .options("--header", &self.headers)
    }
}

/// The error does not repeat `variable`, which may be the secret itself by mistake.
fn secret(machine: &Machine, flag: &str, variable: &str) -> Result<String, Finding> {
    let value = machine.var(variable).and_then(|value| value.to_str());
    value.map(|value| value.trim().to_owned()).ok_or_else(|| {
        Finding::new(INVALID, format!("`{flag}` names no environment variable that is set"))
            .with_remedy("export the value, and give the variable's name without a `$`")
    })
}

fn redirect(text: &str) -> Result<Url, &'static str> {
    let is_local = |url: &Url| {
        url.scheme() == "http"
            && matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
    };
    (Url::parse(text).ok().filter(is_local))
        .ok_or("give an address on this machine, such as `http://127.0.0.1:8080/callback`")
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    duration(text, 3600.0).ok_or("give a time from 1s to 60m, such as `10m`")
}
