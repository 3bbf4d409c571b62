//! The result of `init`.

use serde_json::Value;

use super::page::{GOOD, Page};
use super::{Exit, Report, View};
use crate::change::{Change, Outcome};
use crate::fleet::Context;
use crate::model::Finding;

pub struct Initialised(pub Change);

impl Report for Initialised {
    fn problems(&self) -> Vec<Finding> {
        self.0.problems()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let Outcome::Applied(_) = self.0.outcome else { return self.0.text(page, view) };
        let Context { machine, layout, .. } = view.context;
        let created = &self.0.plan.writes().files;
        for file in created {
            page.styled(GOOD, "Created ").plain(machine.show(&file.path)).end();
        }
        if created.is_empty() {
            page.plain(format_args!("There is a store in {} already.", machine.show(&layout.dir)))
                .end();
        }
        page.next_step("To manage your agents as they are now", view.context.verb("adopt").write());
    }

    fn fields(&self, context: &Context) -> Value {
        self.0.fields(context)
    }

    fn exit(&self, context: &Context) -> Exit {
        self.0.exit(context)
    }
}
