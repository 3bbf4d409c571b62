//! The audit and the doctor's findings as one page that needs nothing else.

mod data;

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::fleet::Context;
use crate::machine::native;
use crate::model::{Finding, words};
use crate::ops::audit::Audit;
use crate::render::{DoctorReport, Exit, Page, Report, View};

pub fn to_html(audit: &Audit, doctor: &DoctorReport, context: &Context) -> String {
    // Without `<`, no name can end the element that holds the data, or open a comment in it.
    let data = data::of(audit, doctor, context).to_string().replace('<', "\\u003c");
    // The data goes in last, so that a name which looks like a slot stays as it is.
    include_str!("page.html")
        .replace("{{style}}", include_str!("page.css"))
        .replace("{{script}}", include_str!("page.js"))
        .replace("{{data}}", &data)
}

/// An audit whose page has been written.
pub struct SavedAudit {
    pub audit: Audit,
    pub path: PathBuf,
}

impl Report for SavedAudit {
    fn problems(&self) -> Vec<Finding> {
        self.audit.problems()
    }

    fn told(&self) -> Vec<Finding> {
        self.audit.told()
    }

    fn asides(&self) -> Vec<Finding> {
        self.audit.asides()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let agents = words::count(self.audit.agents.len(), "agent");
        let path = view.redaction.shown(&self.path);
        page.plain(format_args!("Wrote {path}, with {agents}.")).end();
    }

    fn fields(&self, context: &Context) -> Value {
        let mut fields = self.audit.fields(context);
        fields["html"] = json!(native(&self.path));
        fields
    }

    fn exit(&self, context: &Context) -> Exit {
        self.audit.exit(context)
    }
}
