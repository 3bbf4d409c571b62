//! What `doctor observe` adds to the rendering of a change.

use serde_json::{Value, json};

use super::page::{BOLD, CAUTION, DIM, GOOD};
use super::{Detail, Page, View};
use crate::fleet::Context;
use crate::model::words;
use crate::ops::observe::{Cluster, Observed, Status};

impl Detail for Observed {
    fn text(&self, page: &mut Page, _: &View<'_>) {
        let findings = words::count(self.clusters.iter().map(|it| it.count).sum(), "finding");
        page.plain(format_args!("{findings} in {}.", words::count(self.reports, "report"))).end();
        for Cluster { code, detail, count, status, rule } in &self.clusters {
            page.gap().styled(BOLD, format_args!("{count}x {code}"));
            page.plain("  ").plain(detail).end().plain("  ");
            let (id, probe) = (rule["id"].as_str().unwrap_or_default(), &rule["probe"]);
            match status {
                Status::New => page.styled(GOOD, format_args!("new rule {id}")),
                Status::Present => page.styled(DIM, "already a rule"),
                Status::Incomplete => page.styled(CAUTION, "incomplete, not added"),
            };
            if probe["type"] == "" {
                page.plain(": no probe fits").end();
            } else {
                page.plain(format_args!(": {probe}")).end();
            }
        }
    }

    fn fields(&self, _: &Context) -> Value {
        json!({"reports": self.reports, "clusters": self.clusters})
    }
}
