//! What `hook` adds to the rendering of a change.

use serde_json::{Value, json};

use super::{Detail, Page, View};
use crate::fleet::Context;
use crate::machine::native;
use crate::ops::hook::Hooks;

impl Detail for Hooks {
    fn text(&self, page: &mut Page, _: &View<'_>) {
        let Some(commands) = &self.commands else { return };
        page.plain(format_args!("From its next session on, {} runs", self.host.title())).end();
        page.plain("  at the start:     ").plain(&commands.at_session_start).end();
        page.plain("  before each tool: ").plain(&commands.before_tool).end();
    }

    fn fields(&self, _: &Context) -> Value {
        json!({"host": self.host.id(), "path": native(&self.path)})
    }
}
