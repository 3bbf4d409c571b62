//! The result of `explain`.

use serde_json::{Value, json};

use super::doctor::style_of;
use super::page::{BOLD, Page};
use super::{Exit, Report, View};
use crate::fleet::Context;
use crate::model::{Code, Finding};
use crate::ops::explain::Explanation;

impl Report for Explanation {
    fn problems(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        match self {
            Self::One(code) => {
                page.styled(BOLD, code.id).plain(" (");
                page.styled(style_of(code.severity), code.severity).plain(")").end().gap();
                for line in lines(code) {
                    page.plain(line).end();
                }
                page.gap().plain("Remedy: ").plain(code.remedy).end();
            }
            Self::List(codes) => {
                for code in codes {
                    page.styled(style_of(code.severity), format_args!("{:8}", code.severity));
                    page.plain(code.id).end();
                }
                page.gap()
                    .next_step("To read about one", view.context.command("explain", ["CODE"]));
            }
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let codes = match self {
            Self::One(code) => std::slice::from_ref(code),
            Self::List(codes) => codes,
        };
        let described = codes.iter().map(|code| {
            json!({
                "code": code.id,
                "subsystem": code.subsystem,
                "severity": code.severity,
                "explanation": lines(code).collect::<Vec<_>>().join(" "),
                "remediation": code.remedy,
            })
        });
        json!({"codes": described.collect::<Value>()})
    }

    fn exit(&self, _: &Context) -> Exit {
        Exit::Fine
    }
}

fn lines(code: &Code) -> impl Iterator<Item = &'static str> {
    code.explanation.lines().map(str::trim)
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;
    use std::path::Path;

    use super::*;
    use crate::model::codes;

    const REFRESH: &str = "INSTA_UPDATE=always cargo test checks_page";

    fn checks_page() -> String {
        let mut page = format!(
            "# Checks\n\n\
             Every code that a finding can have, with its usual severity. `agent-doctor explain CODE` prints\n\
             the same text. This page is generated from `src/model/codes` by\n`{REFRESH}`.\n"
        );
        let mut all: Vec<_> = codes::all().collect();
        all.sort_by_key(|code| (code.subsystem, code.id));
        for family in all.chunk_by(|a, b| a.subsystem == b.subsystem) {
            _ = write!(page, "\n## {}\n", family[0].subsystem);
            for code @ Code { id, severity, remedy, .. } in family {
                let text = lines(code).collect::<Vec<_>>().join("\n");
                _ = write!(page, "\n### `{id}` ({severity})\n\n{text}\n\nRemedy: {remedy}\n");
            }
        }
        page
    }

    #[test]
    fn the_checks_page_is_current() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/checks.md");
        if std::env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
            std::fs::write(&path, checks_page()).unwrap();
        }
        let stored = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(stored == checks_page(), "docs/checks.md is stale; run `{REFRESH}`");
    }

    #[test]
    fn no_code_is_declared_twice() {
        let mut seen = std::collections::HashSet::new();
        codes::all().for_each(|code| assert!(seen.insert(code.id), "{}", code.id));
    }
}
