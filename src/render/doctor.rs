//! The result of `doctor`: findings by code, worst first, then what was and was not checked.

use anstyle::Style;
use serde_json::{Value, json};

use super::findings::place;
use super::page::{BAD, BOLD, CAUTION, DIM, Page};
use super::{Exit, Report, View};
use crate::fleet::Context;
use crate::model::{Finding, Severity, State, words};
use crate::ops::doctor::Diagnosis;

/// How many warnings of one code a short report shows.
const MOST_WARNINGS: usize = 5;

pub struct DoctorReport {
    pub diagnosis: Diagnosis,
    pub extent: Extent,
}

#[derive(Clone, Copy)]
pub enum Extent {
    /// All that fails the command, the first few warnings of each code, and a count of the rest.
    Short,
    Everything,
}

impl Report for DoctorReport {
    fn problems(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn told(&self) -> Vec<Finding> {
        self.diagnosis.checkup.findings.clone()
    }

    fn text(&self, page: &mut Page, View { context, .. }: &View<'_>) {
        let findings = &self.diagnosis.checkup.findings;
        let mut hidden = 0;
        for alike in findings.chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code)) {
            let shown = alike.len().min(self.extent.most_like(&alike[0], context));
            hidden += alike.len() - shown;
            group(page, context, alike, shown);
        }
        self.summary(page.gap());
        if hidden > 0 {
            let lead_in = format!("To see {}", words::count(hidden, "more finding"));
            page.next_step(&lead_in, format_args!("{} --all", context.verb("doctor")));
        }
        if let Some(worst) = findings.first() {
            page.next_step("To read about a code", context.command("explain", [worst.code.id]));
        }
    }

    fn fields(&self, context: &Context) -> Value {
        let Diagnosis { checkup, agents } = &self.diagnosis;
        let stages =
            checkup.stages.iter().map(|(name, state)| json!({"name": name, "state": state}));
        json!({
            "root": context.machine.redact(&context.machine.root),
            "stages": stages.collect::<Value>(),
            "summary": {
                "errors": checkup.count(Severity::Error),
                "warnings": checkup.count(Severity::Warning),
                "infos": checkup.count(Severity::Info),
                "agents": agents,
            },
        })
    }

    fn exit(&self, context: &Context) -> Exit {
        Exit::Attention.if_any_fails(&self.diagnosis.checkup.findings, context)
    }
}

impl DoctorReport {
    fn summary(&self, page: &mut Page) {
        let Diagnosis { checkup, agents } = &self.diagnosis;
        let counts = [Severity::Error, Severity::Warning, Severity::Info]
            .map(|severity| words::count(checkup.count(severity), &severity.to_string()));
        let agents = words::count(*agents, "agent");
        page.styled(BOLD, format_args!("Read {agents}: {}", words::join(counts))).end();
        for (state, label) in [
            (State::Available, "Checked"),
            (State::Unavailable, "Not checked, with nothing to look at"),
            (State::CollectionFailed, "Not checked, because of errors"),
            (State::Unknown, "Not checked"),
        ] {
            let stages = checkup.stages.iter().filter(|(_, its)| *its == state);
            let names = words::join(stages.map(|(stage, _)| stage));
            if !names.is_empty() {
                let style = if state == State::CollectionFailed { CAUTION } else { DIM };
                page.styled(style, format_args!("{label}: {names}")).end();
            }
        }
    }
}

impl Extent {
    fn most_like(self, finding: &Finding, context: &Context) -> usize {
        match (self, finding.severity) {
            (Self::Short, Severity::Info) => 0,
            (Self::Short, _) if !finding.fails(context.strict) => MOST_WARNINGS,
            _ => usize::MAX,
        }
    }
}

/// Findings of one severity and code. A remedy that they share is given once.
fn group(page: &mut Page, context: &Context, alike: &[Finding], shown: usize) {
    let first = &alike[0];
    page.styled(style_of(first.severity), format_args!("{}[{}]", first.severity, first.code.id));
    page.styled(DIM, format_args!(" {}", words::count(alike.len(), "finding"))).end();
    if shown == 0 {
        return;
    }
    for run in alike[..shown].chunk_by(|a, b| a.remedy == b.remedy) {
        for finding in run {
            page.plain("  ");
            if let Some(place) = place(context, finding) {
                page.styled(BOLD, place).plain(": ");
            }
            page.plain(&finding.message).end();
        }
        page.styled(DIM, "    help: ").plain(&run[0].remedy).end();
    }
    if shown < alike.len() {
        page.styled(DIM, format_args!("  and {} more", alike.len() - shown)).end();
    }
    page.gap();
}

pub(super) fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => CAUTION,
        Severity::Info => BOLD,
    }
}
