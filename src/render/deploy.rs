//! What `deploy` adds to the rendering of a change.

use serde_json::{Value, json};

use super::{Detail, Page, View};
use crate::fleet::Context;
use crate::machine::native;
use crate::model::words;
use crate::ops::deploy::Deployment;

impl Detail for Deployment {
    fn text(&self, page: &mut Page, _: &View<'_>) {
        if self.is_removal {
            let folders = words::count(self.copies.len(), "folder");
            page.plain(format_args!("A deployed copy is in {folders}.")).end();
        } else if !self.copies.is_empty() {
            let toolsets = words::count(self.toolsets.len(), "toolset");
            let folders = words::count(self.copies.len(), "folder");
            page.plain(format_args!("{toolsets} for VS Code, in {folders}.")).end();
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let copies: Vec<_> = self.copies.iter().map(|path| native(path)).collect();
        json!({"copies": copies, "toolsets": self.toolsets})
    }
}
