//! VS Code as an installed program.

use super::VsCode;
use crate::hosts::Server;
use crate::hosts::client::Client;

impl Client for VsCode {
    fn program(&self) -> &'static str {
        "code"
    }

    fn package(&self) -> &'static str {
        "Code"
    }

    fn is_graphical(&self) -> bool {
        true
    }

    fn server_prefix(&self, server: &Server) -> String {
        server.name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
    }
}
