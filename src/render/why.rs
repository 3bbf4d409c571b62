//! The result of `why`.

use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use super::{Exit, Report, View};
use crate::fleet::Context;
use crate::model::{Finding, State};
use crate::ops::why::{Answer, Half};

impl Report for Answer {
    fn problems(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn text(&self, page: &mut Page, _: &View<'_>) {
        let (style, verb) = match (self.is_usable(), self.live) {
            (true, State::Available) => (GOOD, "can use"),
            (true, _) => (CAUTION, "is allowed to use"),
            (false, _) => (BAD, "cannot use"),
        };
        page.styled(BOLD, &self.agent).plain(format_args!(" ({}) ", self.host.title()));
        page.styled(style, verb).plain(" ").styled(BOLD, &self.tool).end().gap();

        let (style, word) = if self.listed { (GOOD, "yes") } else { (BAD, "no") };
        page.plain("Listed: ").styled(style, word).end();
        reasons(page, self, Half::Listed);
        let (style, word) = match self.live {
            State::Available => (GOOD, "yes"),
            State::Unavailable => (BAD, "no"),
            State::CollectionFailed => (BAD, "the probe failed"),
            _ => (CAUTION, "unknown"),
        };
        page.plain("Live: ").styled(style, word).end();
        reasons(page, self, Half::Live);

        if self.reasons.iter().any(|reason| reason.half == Half::Fix) {
            let lead = if self.fix.is_some() {
                "Before you fix it:"
            } else {
                "No command can list it yet:"
            };
            page.gap().plain(lead).end();
            reasons(page, self, Half::Fix);
        }
        if let Some(fix) = &self.fix {
            page.gap().next_step("To list it", fix);
        }
    }

    fn fields(&self, _: &Context) -> Value {
        json!({
            "agent": self.agent,
            "host": self.host.id(),
            "tool": self.tool,
            "leaves": self.leaves,
            "listed": self.listed,
            "via": self.via,
            "live": self.live,
            "reasons": self.reasons,
            "fix": self.fix.as_ref().map(ToString::to_string),
        })
    }

    fn exit(&self, _: &Context) -> Exit {
        if self.is_usable() { Exit::Fine } else { Exit::Attention }
    }
}

fn reasons(page: &mut Page, answer: &Answer, half: Half) {
    for reason in answer.reasons.iter().filter(|reason| reason.half == half) {
        page.plain("  ").plain(&reason.message).end();
        if let Some(step) = &reason.remediation {
            page.styled(DIM, "    help: ").plain(step).end();
        }
    }
}
