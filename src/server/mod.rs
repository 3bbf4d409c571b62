//! An MCP server on standard input and output, through which an agent diagnoses its own tools.

mod answer;
mod call;
mod changes;
mod plans;
mod questions;
mod tools;

use std::error::Error;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Mutex;

use crate::fleet::Context;
use crate::machine::Progress;
use plans::Plans;
use tools::Entry;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    ReadOnly,
    Write,
}

/// The state kept between calls. Nothing that was read from disk is reused.
struct Session {
    context: Context,
    progress: &'static dyn Progress,
    permission: Permission,
    plans: Plans,
}

struct Server {
    permission: Permission,
    tools: Vec<Entry>,
    /// Calls take turns, in the order of their arrival.
    session: Arc<Mutex<Session>>,
}

/// Answers until standard input closes.
pub fn serve(
    context: &Context,
    permission: Permission,
    progress: &'static dyn Progress,
) -> Result<(), Box<dyn Error>> {
    let context = Context { prober: None, ..context.clone() };
    let session = Session { context, progress, permission, plans: Plans::default() };
    let session = Arc::new(Mutex::new(session));
    let server = Server { permission, tools: tools::offered(permission), session: session.clone() };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let ended = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => _ = running.waiting().await?,
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(error.into()),
        }
        // Wait for a write in progress to finish.
        drop(session.lock().await);
        Ok(())
    });
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    ended
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let writing = match self.permission {
            Permission::ReadOnly => "This server cannot write: give the user the command to run.",
            Permission::Write => {
                "Show the user a preview, and `apply` it only when they ask for that."
            }
        };
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("agent-doctor", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!(
                "Diagnoses the `tools:` lists of agent files. Begin with `why` for one tool, \
                 `check` for drift, or `doctor` for anything else. Each result lists `issues`, \
                 each with a `remediation`. {writing}"
            ))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(|it| it.tool.clone()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(&Entry { run, .. }) = self.tools.iter().find(|it| it.tool.name == request.name)
        else {
            return Err(ErrorData::invalid_params(format!("no tool `{}`", request.name), None));
        };
        let mut session = self.session.clone().lock_owned().await;
        if call.ct.is_cancelled() {
            return Err(ErrorData::invalid_request("the call was cancelled", None));
        }
        // On a thread of its own, so that pings are answered while a write waits for the lock.
        let arguments = request.arguments.unwrap_or_default();
        let result = tokio::task::spawn_blocking(move || run(arguments, &mut session)).await;
        result.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}
