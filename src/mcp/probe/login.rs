//! Signs in to a remote server by MCP's OAuth flow. The token exists only in memory.

use std::net::IpAddr;
use std::time::Duration;

use reqwest::Url;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationRequest, AuthorizationSession,
};

use super::failure::root_cause;
use super::http::is_loopback;
use super::redirect::{Redirect, parameter};
use crate::hosts::servers::{ANY_REDIRECT, Console, Server};

/// How to sign in, as far as the command line says. It has no `Debug`, since it may hold a secret.
#[derive(Clone)]
pub struct Login {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub redirect: Option<Url>,
    /// How long the user may take.
    pub timeout: Duration,
}

/// One sign-in. Its error messages may hold any of `secrets`, so the caller must redact them.
pub struct SignIn<'a> {
    pub login: &'a Login,
    pub server: &'a Server,
    pub console: &'a dyn Console,
    pub secrets: Vec<String>,
}

impl SignIn<'_> {
    /// `challenge` is how the server at `url` refused a request without a token.
    pub async fn token(&mut self, url: &str, challenge: Option<&str>) -> Result<String, String> {
        self.secrets.extend(self.login.client_secret.clone());
        let manager = discover(url, challenge).await?;
        let address = self.redirect_url()?;
        let redirect = (Redirect::listen(address.clone()).await)
            .map_err(|error| format!("cannot listen at {address}: {error}"))?;
        let session = (AuthorizationSession::new(manager, self.request(&redirect.url)).await)
            .map_err(|(_, error)| cause(&error))?;
        let answer = self.consent(session.get_authorization_url(), &redirect).await?;
        self.secrets.extend(parameter(&answer, "code"));
        session.handle_callback_url(answer.as_str()).await.map_err(|error| cause(&error))?;
        session.auth_manager.get_access_token().await.map_err(|error| match error {
            AuthError::AuthorizationRequired | AuthError::TokenExpired => {
                "its token has expired already".to_owned()
            }
            error => cause(&error),
        })
    }

    /// A client id from the config entry is registered with its host's redirect URL, so that is
    /// used.
    fn redirect_url(&self) -> Result<Url, String> {
        if let Some(url) = &self.login.redirect {
            return Ok(url.clone());
        }
        let client = &self.server.definition.oauth;
        let is_hosts = client.id.is_some() || client.port.is_some();
        let usual = if is_hosts { self.server.host.oauth_redirect() } else { ANY_REDIRECT };
        let mut url = Url::parse(usual).map_err(|error| error.to_string())?;
        _ = url.set_port(client.port.or(url.port()));
        Ok(url)
    }

    fn request(&self, redirect: &Url) -> AuthorizationRequest {
        let client = &self.server.definition.oauth;
        let mut request = AuthorizationRequest::new(redirect.as_str())
            .with_client_name(env!("CARGO_PKG_NAME"))
            .with_initial_scope_selection()
            .with_scopes(&client.scopes);
        request.client_id = self.login.client_id.clone().or_else(|| client.id.clone());
        request.client_secret.clone_from(&self.login.client_secret);
        request
    }

    /// Opens `page` for the user, and returns the redirect URL if they consent.
    async fn consent(&self, page: &str, redirect: &Redirect) -> Result<Url, String> {
        self.console.note(&format!("To sign in to {}, open:", self.server.name));
        self.console.note(page);
        self.console
            .note("If the browser is on another machine, paste the address that it ends at.");
        self.console.open_browser(page);
        let timeout = self.login.timeout;
        let answer = (tokio::time::timeout(timeout, redirect.answer(self.console)).await)
            .map_err(|_| format!("no answer came in {timeout:?}; `--login-timeout` allows more"))?;
        let state = Url::parse(page).ok().and_then(|page| parameter(&page, "state"));
        if parameter(&answer, "state") != state {
            return Err("the redirect belongs to another sign-in: its `state` is wrong".to_owned());
        }
        match (parameter(&answer, "error"), parameter(&answer, "error_description")) {
            (None, _) => Ok(answer),
            (Some(error), None) => Err(format!("it was refused: {error}")),
            (Some(error), Some(why)) => Err(format!("it was refused: {error} ({why})")),
        }
    }
}

/// Finds the server's authorization server.
async fn discover(url: &str, challenge: Option<&str>) -> Result<AuthorizationManager, String> {
    let url =
        protected(url).ok_or("its `url` is not https, so a token would travel in the clear")?;
    super::http::install_tls();
    // Only a server inside a private network may send us to other addresses there.
    let manager = if is_private(&url) {
        AuthorizationManager::new_allowing_private_addresses(url).await
    } else {
        AuthorizationManager::new(url).await
    };
    let mut manager = manager.map_err(|error| cause(&error))?;
    let found =
        manager.resolve_metadata_from_challenge(challenge).await.map_err(|error| cause(&error))?;
    let endpoints = [&found.metadata.authorization_endpoint, &found.metadata.token_endpoint];
    if endpoints
        .into_iter()
        .chain(&found.metadata.registration_endpoint)
        .any(|it| protected(it).is_none())
    {
        return Err("its authorization server has an address that is not https".to_owned());
    }
    manager.set_metadata(found.metadata);
    Ok(manager)
}

/// Parses `url` if it is safe for a token: https, or http on loopback.
fn protected(url: &str) -> Option<Url> {
    let url = Url::parse(url).ok()?;
    (url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url))).then_some(url)
}

fn is_private(url: &Url) -> bool {
    let addresses = url.socket_addrs(|| None).unwrap_or_default();
    !addresses.is_empty()
        && addresses.iter().all(|address| match address.ip() {
            IpAddr::V4(address) => address.is_private(),
            IpAddr::V6(address) => address.is_unique_local(),
        })
}

fn cause(error: &AuthError) -> String {
    match error {
        AuthError::DiscoveryRequestFailed { .. } => format!("{error}: {}", root_cause(error)),
        AuthError::RegistrationFailed(why) => {
            let why = why.rsplit("failed: ").next().unwrap_or(why);
            format!("it registered no client ({why}); name one with `--client-id`")
        }
        _ => error.to_string(),
    }
}
