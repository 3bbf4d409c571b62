//! How to reach one server, as its entry says it.

use std::collections::BTreeMap;

use crate::syntax::Node;

/// An entry with its variables unexpanded. Equal definitions under one name are one server.
///
/// Any value may be a secret, so this has neither `Debug` nor `Serialize`.
#[derive(Clone, PartialEq, Eq)]
pub struct Definition {
    pub transport: Transport,
    pub command: Option<String>,
    pub args: Vec<String>,
    /// `None` takes a variable out of the server's environment.
    pub env: BTreeMap<String, Option<String>>,
    pub env_file: Option<String>,
    pub cwd: Option<String>,
    pub url: Option<String>,
    pub headers: BTreeMap<String, String>,
    /// A shell command that prints more headers.
    pub headers_helper: Option<String>,
    pub oauth: OAuthClient,
    /// Those of the file's `inputs` that the entry uses, by id.
    pub inputs: BTreeMap<String, Input>,
}

/// What an entry says about signing in.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct OAuthClient {
    /// The id of a client that is already registered.
    pub id: Option<String>,
    /// The port of its registered redirect URI.
    pub port: Option<u16>,
    pub scopes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Stdio,
    Http,
    Sse,
    /// A transport that probes do not support, even if a host does.
    Other,
}

/// A value that VS Code asks its user for, in place of `${input:id}`.
#[derive(Clone, PartialEq, Eq)]
pub struct Input {
    pub description: Option<String>,
    pub default: Option<String>,
    pub is_password: bool,
    /// What to pick from; empty for free text.
    pub options: Vec<String>,
}

impl Definition {
    pub(super) fn read(entry: &Node, inputs: &BTreeMap<String, Input>) -> Self {
        let pairs = |key| {
            let pairs = entry.get(key).and_then(Node::as_map).unwrap_or_default();
            pairs.iter().map(|(name, value)| (name.to_string(), text(value)))
        };
        let mut definition = Self {
            transport: Transport::of(entry),
            command: filled(entry, "command"),
            args: texts(entry.get("args")).collect(),
            env: pairs("env").collect(),
            env_file: filled(entry, "envFile"),
            cwd: filled(entry, "cwd"),
            url: filled(entry, "url"),
            headers: pairs("headers").filter_map(|(name, value)| Some((name, value?))).collect(),
            headers_helper: filled(entry, "headersHelper"),
            oauth: OAuthClient::of(entry),
            inputs: BTreeMap::new(),
        };
        let used = definition.input_ids().filter_map(|id| inputs.get_key_value(id));
        definition.inputs = used.map(|(id, input)| (id.clone(), input.clone())).collect();
        definition
    }

    /// Every value that may contain a variable.
    pub(super) fn values(&self) -> impl Iterator<Item = &String> {
        let single = [&self.command, &self.env_file, &self.cwd, &self.url];
        let optional = single.into_iter().chain(self.env.values()).flatten();
        optional.chain(&self.args).chain(self.headers.values())
    }

    fn input_ids(&self) -> impl Iterator<Item = &str> {
        let openings = self.values().flat_map(|value| value.split("${input:").skip(1));
        openings.filter_map(|rest| Some(rest.split_once('}')?.0))
    }
}

impl Transport {
    fn of(entry: &Node) -> Self {
        match declared_type(entry).as_deref() {
            None if filled(entry, "command").is_none() && entry.get("url").is_some() => Self::Http,
            None | Some("stdio" | "local") => Self::Stdio,
            Some("http" | "streamable-http" | "streamable_http") => Self::Http,
            Some("sse") => Self::Sse,
            Some(_) => Self::Other,
        }
    }
}

impl OAuthClient {
    fn of(entry: &Node) -> Self {
        let field = |key| filled(entry.get("oauth")?, key);
        let scopes = field("scopes").unwrap_or_default();
        Self {
            id: field("clientId").or_else(|| filled(entry, "oauthClientId")),
            port: field("callbackPort").and_then(|port| port.parse().ok()),
            scopes: scopes.split_whitespace().map(str::to_owned).collect(),
        }
    }
}

impl Input {
    /// The `inputs` that stand beside a map of servers.
    pub(super) fn all_in(parent: &Node) -> BTreeMap<String, Self> {
        let inputs = parent.get("inputs").and_then(Node::as_list).unwrap_or_default();
        inputs.iter().filter_map(|node| Some((filled(node, "id")?, Self::read(node)))).collect()
    }

    fn read(node: &Node) -> Self {
        let options = node.get("options").and_then(Node::as_list).unwrap_or_default();
        Self {
            description: filled(node, "description"),
            default: node.get("default").and_then(text),
            is_password: node.get("password").and_then(Node::as_bool) == Some(true),
            options: options.iter().filter_map(|it| text(it.get("value").unwrap_or(it))).collect(),
        }
    }
}

/// The entry's `type`, trimmed and in lower case.
pub(super) fn declared_type(entry: &Node) -> Option<String> {
    filled(entry, "type").map(|name| name.trim().to_lowercase())
}

fn filled(map: &Node, key: &str) -> Option<String> {
    map.get(key).and_then(text).filter(|value| !value.trim().is_empty())
}

/// The scalars of a list.
pub(in crate::hosts) fn texts(list: Option<&Node>) -> impl Iterator<Item = String> {
    list.and_then(Node::as_list).unwrap_or_default().iter().filter_map(text)
}

/// A scalar as it is written.
pub(in crate::hosts) fn text(node: &Node) -> Option<String> {
    node.as_bool().map(|flag| flag.to_string()).or_else(|| Some(node.word()?.to_string()))
}
