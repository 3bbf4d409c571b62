//! The conversation with a server: the handshake, then every page of `tools/list`.

use std::collections::HashSet;
use std::time::Duration;

use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorCode, ErrorData, JsonRpcMessage, ListToolsRequest,
    PaginatedRequestParams, ProtocolVersion, ServerJsonRpcMessage,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService, ServiceError,
};
use rmcp::transport::{DynamicTransportError, Transport};
use rmcp::{Peer, RoleClient};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use super::client::ProbeClient;
use super::failure::Fault;
use super::trace::Trace;
use super::{ProbeStage, http};

const MAX_PAGES: usize = 2_000;
const MAX_TOOLS: usize = 10_000;
/// The most bytes in all pages together.
const MAX_LIST: usize = 16 << 20;
/// The most requests of the server, such as pings, that are answered.
const MAX_REQUESTS: usize = 100;
const CLOSE_WAIT: Duration = Duration::from_millis(500);

type Client = RunningService<RoleClient, ProbeClient>;

/// A server that has listed all of its tools.
pub struct Session {
    client: Client,
    pub title: Option<String>,
    pub has_tools_capability: bool,
    /// As the server sent them.
    pub tools: Vec<Value>,
}

impl Session {
    /// Ends the session, so that a remote server can free it.
    pub async fn close(&mut self) {
        _ = self.client.close_with_timeout(CLOSE_WAIT).await;
    }
}

/// Lists every tool or fails: part of a list would pass for tools that are gone.
pub async fn list<T>(transport: impl Fn() -> T, trace: &Trace) -> Result<Session, Fault>
where
    T: Transport<RoleClient> + 'static,
{
    trace.reach(ProbeStage::Initialize);
    let client = handshake(transport).await?;
    trace.reach(ProbeStage::ListTools);
    let info = client.peer_info();
    let has_tools_capability = info.as_ref().is_some_and(|info| info.capabilities.tools.is_some());
    let title = (info.and_then(|info| info.server_info.clone()))
        .map(|it| it.title.filter(|title| !title.is_empty()).unwrap_or(it.name));

    let mut pages = Pages::default();
    let mut cursor = None;
    loop {
        let follows_empty_cursor = cursor.as_deref() == Some("");
        let page = match request_page(&client, cursor).await {
            // Some servers end their list with an empty cursor, and refuse it when it comes back.
            Err(ServiceError::McpError(ErrorData { code: ErrorCode::INVALID_PARAMS, .. }))
                if follows_empty_cursor =>
            {
                break;
            }
            // Some servers list tools without declaring any, so every server is asked.
            Err(ServiceError::McpError(ErrorData {
                code: ErrorCode::METHOD_NOT_FOUND, ..
            })) if !has_tools_capability && pages.count == 0 => {
                break;
            }
            page => page.map_err(request_fault)?,
        };
        // Others start again from the first page.
        if follows_empty_cursor && pages.has_all_of(&page) {
            break;
        }
        cursor = pages.add(page)?;
        if cursor.is_none() {
            break;
        }
    }
    Ok(Session { client, title, has_tools_capability, tools: pages.tools })
}

/// `initialize` comes first, since an older server may hang or exit on `server/discover`.
async fn handshake<T>(transport: impl Fn() -> T) -> Result<Client, Fault>
where
    T: Transport<RoleClient> + 'static,
{
    let start = |lifecycle| {
        ProbeClient::new()
            .serve_with_lifecycle(Filtered { inner: transport(), requests: 0 }, lifecycle)
    };
    let refusal = match start(ClientLifecycleMode::Initialize).await {
        Err(ClientInitializeError::JsonRpcError(error)) => error,
        result => return result.map_err(handshake_fault),
    };
    // Servers without `initialize` refuse it with all kinds of codes.
    let preferred_versions = vec![ProtocolVersion::LATEST];
    start(ClientLifecycleMode::Discover { preferred_versions }).await.map_err(|_| refused(&refusal))
}

/// The result as JSON: rmcp's own `list_tools` fails a whole page for one malformed tool.
async fn request_page(
    peer: &Peer<RoleClient>,
    cursor: Option<String>,
) -> Result<Value, ServiceError> {
    let params = PaginatedRequestParams::default().with_cursor(cursor);
    let request = ClientRequest::ListToolsRequest(ListToolsRequest::with_param(params));
    let result = peer.send_request(request).await?;
    serde_json::to_value(result).map_err(|_| ServiceError::UnexpectedResponse)
}

#[derive(Default)]
struct Pages {
    tools: Vec<Value>,
    /// Hashed, since a cursor can be as long as a message.
    cursors: HashSet<u128>,
    bytes: usize,
    count: usize,
}

impl Pages {
    fn has_all_of(&self, page: &Value) -> bool {
        let is_known = |tool: &Value| self.tools.iter().any(|known| known["name"] == tool["name"]);
        page["tools"]
            .as_array()
            .is_some_and(|tools| !tools.is_empty() && tools.iter().all(is_known))
    }

    /// Takes a page's tools, and gives the cursor of the next.
    fn add(&mut self, mut page: Value) -> Result<Option<String>, Fault> {
        self.count += 1;
        self.bytes += page.to_string().len();
        let Some(Value::Array(tools)) = page.get_mut("tools") else {
            return Err(Fault::new("its answer has no list of `tools`"));
        };
        let is_empty = tools.is_empty();
        self.tools.append(tools);
        if self.tools.len() > MAX_TOOLS {
            return Err(Fault::new(format!("it lists more than {MAX_TOOLS} tools")));
        }
        if self.bytes > MAX_LIST {
            return Err(Fault::new(format!("its list is larger than {} MiB", MAX_LIST >> 20)));
        }
        let cursor = match page.get("nextCursor") {
            None | Some(Value::Null) => return Ok(None),
            Some(Value::String(cursor)) if cursor.is_empty() && is_empty => return Ok(None),
            Some(Value::String(cursor)) => cursor,
            Some(_) => return Err(Fault::new("its `nextCursor` is not a string")),
        };
        if !cursor.is_empty() && !self.cursors.insert(xxh3_128(cursor.as_bytes())) {
            return Err(Fault::new("its pages go in a circle: it gave one cursor twice"));
        }
        if self.count >= MAX_PAGES {
            return Err(Fault::new(format!("its list has not ended after {MAX_PAGES} pages")));
        }
        Ok(Some(cursor.clone()))
    }
}

/// Drops notifications and excess requests, since rmcp starts a task for every message.
struct Filtered<T> {
    inner: T,
    requests: usize,
}

impl<T: Transport<RoleClient>> Transport<RoleClient> for Filtered<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            let message = self.inner.receive().await?;
            match message {
                JsonRpcMessage::Notification(_) => continue,
                JsonRpcMessage::Request(_) if self.requests == MAX_REQUESTS => continue,
                JsonRpcMessage::Request(_) => self.requests += 1,
                _ => {}
            }
            return Some(message);
        }
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.inner.close().await
    }
}

fn handshake_fault(error: ClientInitializeError) -> Fault {
    match error {
        ClientInitializeError::TransportError { error, .. } => transport_fault(error),
        ClientInitializeError::ConnectionClosed(_) => Fault::closed(),
        ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
            let versions: Vec<&str> = server_supported.iter().map(|it| it.as_str()).collect();
            Fault::new(format!("it speaks an unknown version of MCP: {}", versions.join(", ")))
        }
        ClientInitializeError::ExpectedInitResponse(_)
        | ClientInitializeError::ExpectedInitResult(_) => {
            Fault::new("its answer is not the result of `initialize`")
        }
        other => Fault::new(other),
    }
}

fn request_fault(error: ServiceError) -> Fault {
    match error {
        ServiceError::McpError(error) => refused(&error),
        ServiceError::TransportSend(error) => transport_fault(error),
        ServiceError::TransportClosed => Fault::closed(),
        other => Fault::new(other),
    }
}

fn transport_fault(error: DynamicTransportError) -> Fault {
    error.error.downcast::<Fault>().map_or_else(http::streamable_fault, |fault| *fault)
}

fn refused(error: &ErrorData) -> Fault {
    Fault::new(format!("it answered with error {}: {}", error.code.0, error.message))
}
