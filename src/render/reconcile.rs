//! The result of `reconcile`.

use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use super::{Exit, Report, View};
use crate::fleet::Context;
use crate::model::{Finding, State, ToolId};
use crate::ops::reconcile::Reconciliation;

impl Report for Reconciliation {
    fn problems(&self) -> Vec<Finding> {
        self.faults.clone()
    }

    fn told(&self) -> Vec<Finding> {
        self.differences.clone()
    }

    fn text(&self, page: &mut Page, _: &View<'_>) {
        let (seen, unseen): (Vec<_>, Vec<_>) =
            self.servers.iter().partition(|s| s.state == State::Available);
        for server in seen {
            let same = server.new.is_empty() && server.gone.is_empty() && server.renames.is_empty();
            page.gap().styled(BOLD, &server.name);
            page.plain(if same {
                "  matches the store"
            } else if server.in_store {
                ""
            } else {
                "  not in the store"
            })
            .end();
            for (style, label, tools) in
                [(GOOD, "  NEW   ", &server.new), (BAD, "  GONE  ", &server.gone)]
            {
                if !tools.is_empty() {
                    page.styled(style, label).list(tools.iter().map(ToolId::as_str)).end();
                }
            }
            for rename in &server.renames {
                page.styled(CAUTION, "  CASE  ")
                    .plain(format_args!("{} -> {}", rename.from, rename.to))
                    .end();
            }
        }
        if !unseen.is_empty() {
            page.gap()
                .styled(DIM, "Not in the text, so not compared: ")
                .list(unseen.iter().map(|s| &*s.name))
                .end();
        }
    }

    fn fields(&self, _: &Context) -> Value {
        json!({"servers": self.servers})
    }

    fn exit(&self, context: &Context) -> Exit {
        Exit::Attention.if_any_fails(self.differences.iter().chain(&self.faults), context)
    }
}
