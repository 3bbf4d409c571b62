"""An MCP server that is its own authorization server, both from the official SDK.

It runs in the SDK's environment: `oauth_server.py PORT BEHAVIOUR TOKEN`. Nobody has to consent.
"""

import secrets
import sys
import time

from mcp.server import MCPServer  # type: ignore[import-not-found]
from mcp.server.auth.provider import (  # type: ignore[import-not-found]
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    construct_redirect_uri,
)
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions  # type: ignore[import-not-found]
from mcp.shared.auth import OAuthClientInformationFull as Client  # type: ignore[import-not-found]
from mcp.shared.auth import OAuthToken

PORT, BEHAVIOUR, TOKEN = sys.argv[1:]
ORIGIN = f"http://127.0.0.1:{PORT}"
SCOPES = ["tools"]


def deadline(behaviour: str) -> int:
    """An hour ahead, or an hour ago if the server has this behaviour."""
    return int(time.time()) + (-3600 if BEHAVIOUR == behaviour else 3600)


class Provider:
    def __init__(self) -> None:
        known = Client(
            client_id="known",
            client_secret="client-secret-of-known",
            token_endpoint_auth_method="client_secret_basic",
            redirect_uris=["http://localhost:8123/callback"],
            scope=" ".join(SCOPES),
        )
        self.clients = {"known": known}
        self.codes: dict[str, AuthorizationCode] = {}
        self.issued: AccessToken | None = None

    async def get_client(self, client_id: str) -> Client | None:
        return self.clients.get(client_id)

    async def register_client(self, client_info: Client) -> None:
        self.clients[client_info.client_id] = client_info

    async def authorize(self, client: Client, params: AuthorizationParams) -> str:
        if BEHAVIOUR == "refuses":
            raise AuthorizeError("access_denied", "the user said no")
        code = secrets.token_hex()
        self.codes[code] = AuthorizationCode(
            code=code,
            client_id=client.client_id,
            expires_at=deadline("expired-code"),
            **params.model_dump(exclude={"state"}),
        )
        state = "another" if BEHAVIOUR == "wrong-state" else params.state
        return str(construct_redirect_uri(str(params.redirect_uri), code=code, state=state, iss=ORIGIN))

    async def load_authorization_code(self, client: Client, code: str) -> AuthorizationCode | None:
        return self.codes.pop(code, None)

    async def exchange_authorization_code(self, client: Client, code: AuthorizationCode) -> OAuthToken:
        self.issued = AccessToken(
            token=TOKEN,
            client_id=client.client_id,
            scopes=code.scopes,
            resource=code.resource,
            expires_at=deadline("expired-token"),
        )
        return OAuthToken(access_token=TOKEN, expires_in=3600)

    async def load_access_token(self, token: str) -> AccessToken | None:
        return self.issued if token == TOKEN else None


def list_notes() -> str:
    """List the notes."""
    return ""


settings = AuthSettings(
    issuer_url=ORIGIN,
    resource_server_url=f"{ORIGIN}/mcp",
    validate_token_resource=True,
    required_scopes=SCOPES,
    client_registration_options=ClientRegistrationOptions(enabled=BEHAVIOUR != "closed", default_scopes=SCOPES),
)
server = MCPServer("notes", auth_server_provider=Provider(), auth=settings)
server.add_tool(list_notes)
server.run("streamable-http", port=int(PORT))
