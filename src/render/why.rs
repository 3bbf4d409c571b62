//! The result of `why`.

use serde_json::{Map, Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use super::{Exit, Report, View};
use crate::fleet::Context;
use crate::hosts::access::Usable;
use crate::model::{Finding, State};
use crate::ops::why::{self, Answer, Answers, Section};

impl Report for Answers {
    fn problems(&self) -> Vec<Finding> {
        self.all().iter().flat_map(|answer| answer.findings.clone()).collect()
    }

    fn text(&self, page: &mut Page, _: &View<'_>) {
        match self {
            Self::Named(answer) => answer.text(page),
            Self::Matching(answers) => answers.iter().for_each(|answer| answer.headline(page)),
        }
    }

    fn fields(&self, _: &Context) -> Value {
        match self {
            Self::Named(answer) => answer.fields(),
            Self::Matching(answers) => {
                json!({"agents": answers.iter().map(Answer::fields).collect::<Value>()})
            }
        }
    }

    fn exit(&self, _: &Context) -> Exit {
        let is_denied = self.all().iter().any(|answer| answer.usable == Usable::No);
        if is_denied { Exit::Attention } else { Exit::Fine }
    }
}

impl Answers {
    fn all(&self) -> &[Answer] {
        match self {
            Self::Named(answer) => std::slice::from_ref(answer),
            Self::Matching(answers) => answers,
        }
    }
}

impl Answer {
    fn headline(&self, page: &mut Page) {
        let (style, verb) = match self.usable {
            Usable::Yes => (GOOD, "can use"),
            Usable::Unknown => (CAUTION, "is allowed to use"),
            Usable::No => (BAD, "cannot use"),
        };
        let role = self.role.map(|role| format!(", as {role}")).unwrap_or_default();
        page.styled(BOLD, &self.agent).plain(format_args!(" ({}{role}) ", self.host.title()));
        page.styled(style, verb).plain(" ").styled(BOLD, &self.tool);
        if let Some(cause) = &self.cause {
            page.plain(": ").plain(&cause.message);
        }
        page.end();
    }

    fn text(&self, page: &mut Page) {
        self.headline(page);
        other_answers(page, self);
        page.gap();

        let (style, word) = if self.listed { (GOOD, "yes") } else { (BAD, "no") };
        page.plain("Listed: ").styled(style, word).end();
        reasons(page, self, Section::Listed);
        if self.reasons.iter().any(|reason| reason.half == Section::Offered) {
            page.plain("Beyond the list:").end();
            reasons(page, self, Section::Offered);
        }
        let (style, word) = match self.live {
            State::Available => (GOOD, "yes"),
            State::Unavailable => (BAD, "no"),
            State::CollectionFailed => (BAD, "the probe failed"),
            _ => (CAUTION, "unknown"),
        };
        page.plain("Live: ").styled(style, word).end();
        reasons(page, self, Section::Live);

        if self.reasons.iter().any(|reason| reason.half == Section::Fix) {
            let lead = if self.fix.is_some() {
                "Before you fix it:"
            } else {
                "No command can list it yet:"
            };
            page.gap().plain(lead).end();
            reasons(page, self, Section::Fix);
        }
        if let Some(fix) = &self.fix {
            page.gap().next_step("To list it", fix);
        }
    }

    fn fields(&self) -> Value {
        json!({
            "agent": self.agent,
            "host": self.host.id(),
            "tool": self.tool,
            "leaves": self.leaves,
            "usable": self.usable,
            "role": self.role,
            "cause": self.cause,
            "hosts": by_host(self).map(host_fields).collect::<Value>(),
            "listed": self.listed,
            "via": self.via,
            "live": self.live,
            "reasons": self.reasons,
            "fix": self.fix.as_ref().map(ToString::to_string),
        })
    }
}

fn by_host(answer: &Answer) -> impl Iterator<Item = &[why::View]> {
    answer.views.chunk_by(|a, b| a.host == b.host)
}

fn host_fields(views: &[why::View]) -> Value {
    let roles: Map<_, _> =
        views.iter().map(|it| (it.role.name().to_owned(), json!(it.usable))).collect();
    json!({"host": views[0].host.id(), "usable": views.iter().map(|it| it.usable).max(), "roles": roles})
}

/// One line for each host that has another answer, in any role.
fn other_answers(page: &mut Page, answer: &Answer) {
    for views in by_host(answer) {
        let differing: Vec<_> = views.iter().filter(|it| it.differs_from(answer.usable)).collect();
        let Some(view) = differing.first() else { continue };
        let is_own = view.host == answer.host;
        let lead = match (is_own, differing.len() == views.len()) {
            (true, _) => format!("As {}", view.role),
            (false, true) => format!("In {}", view.host.title()),
            (false, false) => format!("In {}, as {},", view.host.title(), view.role),
        };
        let verb = match view.usable {
            Usable::No => "cannot",
            Usable::Unknown => "may",
            Usable::Yes => "can",
        };
        page.styled(CAUTION, format_args!("{lead} it {verb}"))
            .plain(": ")
            .plain(&view.reason.message)
            .end();
    }
}

fn reasons(page: &mut Page, answer: &Answer, half: Section) {
    for reason in answer.reasons.iter().filter(|reason| reason.half == half) {
        page.plain("  ").plain(&reason.message).end();
        if let Some(step) = &reason.remediation {
            page.styled(DIM, "    help: ").plain(step).end();
        }
    }
}
