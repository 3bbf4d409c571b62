//! A file that the program makes from its own definitions, such as its man page.

use serde_json::{Value, json};

use super::{Exit, Page, Report, View};
use crate::fleet::Context;
use crate::model::Finding;

pub struct Generated(pub String);

impl Report for Generated {
    fn problems(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn text(&self, page: &mut Page, _: &View<'_>) {
        page.prerendered(self.0.trim_end());
    }

    fn fields(&self, _: &Context) -> Value {
        json!({"text": self.0})
    }

    fn exit(&self, _: &Context) -> Exit {
        Exit::Fine
    }
}
