//! The names that Copilot CLI shows to its model: `server-tool`.

use super::Copilot;
use crate::hosts::runtime::{KnownServer, NameMatch, RuntimeNames, after};

pub(super) const LONGEST_NAME: usize = 64;

impl RuntimeNames for Copilot {
    fn tools_called<'n>(
        &self,
        server: &'n KnownServer,
        name: &'n str,
    ) -> Vec<(NameMatch, &'n str)> {
        match after(name, server.key).and_then(|rest| rest.strip_prefix('-')) {
            Some(rest) => server.after_prefix(name, rest, name.len() == LONGEST_NAME),
            None => Vec::new(),
        }
    }
}
