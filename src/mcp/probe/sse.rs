//! The legacy HTTP+SSE transport, which rmcp lacks: answers come on one event stream, whose
//! `endpoint` event says where to post requests.

use std::collections::VecDeque;
use std::sync::Arc;

use reqwest::header::{ACCEPT, CONTENT_TYPE, WWW_AUTHENTICATE};
use reqwest::{Client, RequestBuilder, Response, Url};
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::Mutex;

use super::events::{Event, Parser, TooLarge};
use super::failure::Fault;
use super::http::{Remote, request_fault, status_fault};
use super::trace::Trace;
use super::{MAX_MESSAGE, too_large};

const EVENT_STREAM: &str = "text/event-stream";

/// Clones share the stream.
#[derive(Clone)]
pub struct Connection {
    client: Client,
    endpoint: Url,
    stream: Arc<Mutex<Stream>>,
    trace: Trace,
}

struct Stream {
    response: Response,
    parser: Parser,
    ready: VecDeque<Event>,
}

pub async fn connect(remote: &Remote, trace: Trace) -> Result<Connection, Fault> {
    let response = send(remote.client.get(remote.url.clone()).header(ACCEPT, EVENT_STREAM)).await?;
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    if !kind.is_some_and(|kind| kind.to_ascii_lowercase().starts_with(EVENT_STREAM)) {
        return Err(Fault::new("its answer is not an event stream"));
    }
    let mut stream = Stream { response, parser: Parser::new(MAX_MESSAGE), ready: VecDeque::new() };
    let address = stream.next("endpoint").await?.ok_or_else(Fault::closed)?;
    let endpoint = (stream.response.url().join(address.trim()).ok())
        .filter(|endpoint| endpoint.origin() == remote.url.origin())
        .ok_or_else(|| Fault::new("it asks for requests to be sent to another origin"))?;
    let stream = Arc::new(Mutex::new(stream));
    Ok(Connection { client: remote.client.clone(), endpoint, stream, trace })
}

impl Transport<RoleClient> for Connection {
    type Error = Fault;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Fault>> + Send + 'static {
        let request = self.client.post(self.endpoint.clone()).json(&message);
        async move { send(request).await.map(drop) }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let mut stream = self.stream.lock().await;
        loop {
            let data = self.trace.unless_broken(stream.next("message").await)?;
            match serde_json::from_str(&data) {
                Ok(message) => return Some(message),
                Err(_) => self.trace.junk(data.as_bytes()),
            }
        }
    }

    async fn close(&mut self) -> Result<(), Fault> {
        Ok(())
    }
}

impl Stream {
    /// The data of the next event of this name.
    async fn next(&mut self, name: &str) -> Result<Option<String>, Fault> {
        loop {
            tokio::task::consume_budget().await;
            match self.ready.pop_front() {
                Some(event) if event.name == name => return Ok(Some(event.data)),
                Some(_) => continue,
                None => {}
            }
            let chunk = self.response.chunk().await.map_err(|error| request_fault(&error))?;
            let Some(chunk) = chunk else {
                return Ok(None);
            };
            self.ready =
                self.parser.feed(&chunk).map_err(|TooLarge| Fault::new(too_large()))?.into();
        }
    }
}

async fn send(request: RequestBuilder) -> Result<Response, Fault> {
    let response = request.send().await.map_err(|error| request_fault(&error))?;
    if response.status().is_success() {
        return Ok(response);
    }
    let challenge = response.headers().get(WWW_AUTHENTICATE).and_then(|it| it.to_str().ok());
    Err(status_fault(response.status()).with_challenge(challenge))
}
