//! Just enough of an authorization server to sign in to. The test plays the user's browser.
//!
//! It exists if there is a `FOLDER/token`, whose text it issues. Requests for a client or a token are
//! recorded in `FOLDER/oauth`.

use std::{fs, io};

use serde_json::{Value, json};

use super::Server;

/// `None` for a route that is not part of signing in.
pub fn answer(
    server: &Server,
    origin: &str,
    route: &str,
    body: &[u8],
) -> io::Result<Option<Value>> {
    let Ok(token) = fs::read_to_string(server.folder.join("token")) else { return Ok(None) };
    let reply = match route {
        "GET /.well-known/oauth-authorization-server" => json!({
            "issuer": origin,
            "authorization_endpoint": format!("{origin}/authorize"),
            "token_endpoint": format!("{origin}/token"),
            "registration_endpoint": format!("{origin}/register"),
            "response_types_supported": ["code"],
            "code_challenge_methods_supported": ["S256"],
        }),
        "POST /register" => {
            let request: Value = serde_json::from_slice(body)?;
            json!({"client_id": "registered", "redirect_uris": request["redirect_uris"]})
        }
        "POST /token" => json!({"access_token": token, "token_type": "Bearer", "expires_in": 3600}),
        _ => return Ok(None),
    };
    server.record("oauth", &format!("{route} {}", String::from_utf8_lossy(body)))?;
    Ok(Some(reply))
}
