//! One pass of `watch`.

use serde_json::{Value, json};

use super::json::AgentRow;
use super::{Exit, Page, Report, View, delta, news};
use crate::fleet::Context;
use crate::model::{Finding, Severity};
use crate::ops::heal::Pass;

impl Report for Pass {
    fn problems(&self) -> Vec<Finding> {
        let of_write = self.healed.iter().flat_map(|change| change.findings());
        let mut problems = self.faults.clone();
        problems.extend(of_write.filter(|finding| !self.faults.contains(finding)));
        problems.extend(self.drifted.iter().map(|(_, why)| why.clone()));
        problems
    }

    fn findings_in_text(&self) -> Vec<Finding> {
        self.news.findings.clone()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        for change in &self.healed {
            change.text(page, view);
        }
        for (row, _) in &self.drifted {
            let is_healed =
                self.healed.iter().flat_map(|it| &it.plan.rows).any(|it| it.id == row.id);
            let remark = if is_healed {
                "still differs from its intent"
            } else {
                "out of sync, not written"
            };
            delta::rows(page, view.context, &[row], remark);
        }
        news::text(page, view.context, &self.news);
    }

    fn fields(&self, context: &Context) -> Value {
        let unwritten = || json!({"written": false, "commit": null, "files": [], "stages": []});
        let mut fields = self.healed.first().map_or_else(unwritten, |it| it.fields(context));
        let healed = self.healed.iter().flat_map(|change| &change.plan.rows);
        let rows = healed.clone().chain(self.drifted.iter().map(|(row, _)| row));
        fields["agents"] = json!(rows.map(AgentRow::of).collect::<Vec<_>>());
        fields["healed"] = json!(healed.map(|row| &row.id).collect::<Vec<_>>());
        fields
    }

    /// Never above 1, since a hook that exits with 2 blocks in some hosts.
    fn exit(&self, _: &Context) -> Exit {
        let mut left = self.faults.iter().chain(self.drifted.iter().map(|(_, why)| why));
        if left.all(|it| it.severity == Severity::Info) { Exit::Fine } else { Exit::Attention }
    }
}
