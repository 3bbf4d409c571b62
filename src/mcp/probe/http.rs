//! Remote servers: the HTTP client that both transports use, and streamable HTTP.

use std::error::Error;
use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, ClientBuilder, NoProxy, Proxy, StatusCode, Url, redirect};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransport, StreamableHttpClientTransportConfig, StreamableHttpError,
};

use super::failure::{Fault, root_cause};
use super::{MAX_MESSAGE, ProbeStage, too_large};
use crate::hosts::servers::Headers;
use crate::machine::Machine;

const MAX_REDIRECTS: usize = 5;

pub struct Remote {
    /// Sends the configured headers with every request, and never leaves the origin of `url`.
    pub client: Client,
    pub url: Url,
}

impl Remote {
    pub fn new(machine: &Machine, url: &str, headers: &Headers) -> Result<Self, Fault> {
        install_tls();
        let (builder, url) = destination(url)
            .ok_or_else(|| Fault::new("its `url` is not an address that can be reached here"))?;
        let mut builder = builder
            .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")))
            .default_headers(header_map(headers)?)
            .redirect(within_origin(&url))
            .referer(false)
            .no_proxy();
        let proxy = proxy_for(machine, &url)?;
        if url.scheme() == "http" && proxy.is_none() {
            // Loading the system's certificates fails where there are none.
            builder = builder.tls_certs_only([]);
        }
        if let Some(proxy) = proxy {
            builder = builder.proxy(proxy);
        }
        Ok(Self { client: builder.build().map_err(|error| request_fault(&error))?, url })
    }

    pub fn streamable(&self) -> StreamableHttpClientTransport<Client> {
        let mut config = StreamableHttpClientTransportConfig::with_uri(self.url.as_str());
        config.max_sse_event_size = MAX_MESSAGE;
        config.max_json_response_size = MAX_MESSAGE;
        // A cursor of the old session could skip tools in a new one.
        config.reinit_on_expired_session = false;
        StreamableHttpClientTransport::with_client(self.client.clone(), config)
    }
}

/// reqwest panics without a provider of cryptography, even for plain HTTP.
pub fn install_tls() {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds far sooner")]
    let provider = rustls::crypto::ring::default_provider();
    // An error says that one is installed already.
    _ = provider.install_default();
}

/// A socket or a named pipe has the path for its requests after a `#`.
fn destination(url: &str) -> Option<(ClientBuilder, Url)> {
    let url = Url::parse(url).ok()?;
    let file = percent_decode_str(url.path()).decode_utf8_lossy().into_owned();
    let builder = match url.scheme() {
        "http" | "https" => return Some((Client::builder(), url)),
        #[cfg(unix)]
        "unix" => Client::builder().unix_socket(file),
        #[cfg(windows)]
        "pipe" => Client::builder().windows_named_pipe(format!(r"\\.{}", file.replace('/', r"\"))),
        _ => return None,
    };
    let mut local = Url::parse("http://localhost").ok()?;
    local.set_path(url.fragment().unwrap_or_default());
    Some((builder, local))
}

fn header_map(headers: &Headers) -> Result<HeaderMap, Fault> {
    let header = |(name, value): (&String, &String)| {
        (HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value.trim()).ok()))
            .ok_or_else(|| Fault::new(format!("the header `{name}` is not valid in HTTP")))
    };
    headers.iter().map(header).collect()
}

/// Any header can be a credential, so a redirect to another origin is not followed at all.
fn within_origin(url: &Url) -> redirect::Policy {
    let origin = url.origin();
    redirect::Policy::custom(move |attempt| {
        let target = attempt.url().origin();
        if target != origin {
            let target = target.ascii_serialization();
            attempt.error(format!("it redirects to another origin, {target}"))
        } else if attempt.previous().len() > MAX_REDIRECTS {
            attempt.error(format!("it redirects more than {MAX_REDIRECTS} times"))
        } else {
            attempt.follow()
        }
    })
}

fn proxy_for(machine: &Machine, url: &Url) -> Result<Option<Proxy>, Fault> {
    let var = |name: &str| machine.var(name).or(machine.var(&name.to_uppercase()))?.to_str();
    let address = var(&format!("{}_proxy", url.scheme())).or(var("all_proxy"));
    let Some(address) = address.filter(|_| !is_loopback(url)) else {
        return Ok(None);
    };
    let proxy = Proxy::all(address).map_err(|_| Fault::new("the proxy's address is not valid"))?;
    Ok(Some(proxy.no_proxy(var("no_proxy").and_then(NoProxy::from_string))))
}

pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']', '.']);
    match host.parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}

pub fn status_fault(status: StatusCode) -> Fault {
    let is_denied = matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
    let stage = is_denied.then_some(ProbeStage::Authorization);
    Fault { stage, ..Fault::new(format!("it answered HTTP {status}")) }
}

pub fn request_fault(error: &reqwest::Error) -> Fault {
    match error.status() {
        Some(status) => status_fault(status),
        None if error.is_connect() => {
            Fault::at(ProbeStage::Launch, format!("cannot connect: {}", root_cause(error)))
        }
        None => Fault::new(root_cause(error)),
    }
}

pub fn streamable_fault(error: Box<dyn Error + Send + Sync>) -> Fault {
    let Some(known) = error.downcast_ref::<StreamableHttpError<reqwest::Error>>() else {
        return Fault::new(root_cause(&*error));
    };
    match known {
        StreamableHttpError::Client(error) => request_fault(error),
        StreamableHttpError::AuthRequired(refusal) => status_fault(StatusCode::UNAUTHORIZED)
            .with_challenge(Some(&refusal.www_authenticate_header)),
        StreamableHttpError::InsufficientScope(refusal) => status_fault(StatusCode::FORBIDDEN)
            .with_challenge(Some(&refusal.www_authenticate_header)),
        StreamableHttpError::ResponseBodyTooLarge { .. } => Fault::new(too_large()),
        StreamableHttpError::UnexpectedContentType(kind) => Fault::new(format!(
            "it answered with {}, not MCP",
            kind.as_deref().unwrap_or("no type")
        )),
        // rmcp gives every other status as text: `HTTP 401 Unauthorized: body`.
        StreamableHttpError::UnexpectedServerResponse(text) => (text.strip_prefix("HTTP "))
            .and_then(|rest| rest.get(..3)?.parse().ok())
            .map_or_else(|| Fault::new(text), status_fault),
        other => Fault::new(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_other_machines_are_reached_through_a_proxy() {
        let vars = [("ALL_PROXY".into(), "http://proxy.example:3128".into())].into();
        let machine = Machine { vars, ..Machine::default() };
        for (url, is_proxied) in [
            ("http://localhost:3000/mcp", false),
            ("http://app.localhost./mcp", false),
            ("https://127.8.0.1/mcp", false),
            ("http://[::1]:3000/mcp", false),
            ("http://[::ffff:127.0.0.1]/mcp", false),
            ("http://0.0.0.0:8000/mcp", false),
            ("http://localhost.example/mcp", true),
            ("https://192.0.2.1/mcp", true),
        ] {
            let proxy = proxy_for(&machine, &url.parse().unwrap()).unwrap();
            assert_eq!(proxy.is_some(), is_proxied, "{url}");
        }
    }
}
