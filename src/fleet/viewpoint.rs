//! How a host reads tool names outside an agent's file.

use super::Fleet;
use crate::hosts::{Host, Plugin, Speller};

impl Fleet {
    pub fn speller_of<'a>(
        &'a self,
        host: &'static dyn Host,
        plugin: Option<&'a Plugin>,
    ) -> Speller<'a> {
        self.surroundings.speller(host, plugin)
    }
}
