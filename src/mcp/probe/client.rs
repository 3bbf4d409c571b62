//! The probe's MCP client: rmcp's default, which here also accepts the draft protocol version.

use std::borrow::Cow;

use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientResult, ErrorData, Implementation, ProtocolVersion,
    ServerNotification, ServerRequest,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{RoleClient, Service};

/// It was never published, but servers answer with it and hosts take it.
const DRAFT_VERSION: &str = "2024-10-07";

pub struct ProbeClient(ClientConfig);

impl ProbeClient {
    pub fn new() -> Self {
        let us = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        let config = ClientConfig::new(ClientCapabilities::default(), us);
        Self(config.with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE))
    }
}

impl Service<RoleClient> for ProbeClient {
    async fn handle_request(
        &self,
        request: ServerRequest,
        context: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        self.0.handle_request(request, context).await
    }

    async fn handle_notification(
        &self,
        notification: ServerNotification,
        context: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        self.0.handle_notification(notification, context).await
    }

    fn get_info(&self) -> ClientConfig {
        self.0.clone()
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        let draft = serde_json::from_value(DRAFT_VERSION.into()).ok();
        ProtocolVersion::KNOWN_VERSIONS.iter().cloned().chain(draft).collect()
    }
}
