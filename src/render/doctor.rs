//! The result of `doctor`: findings by code, worst first, then what was and was not checked.

use anstyle::Style;
use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, Page};
use super::{Exit, Redaction, Report, View, inventory};
use crate::doctor::StageResult;
use crate::fleet::Context;
use crate::machine::Redactor;
use crate::model::{Finding, Severity, State, words};
use crate::ops::doctor::{Coverage, Diagnosis};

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

    fn stages(&self) -> Vec<StageResult> {
        self.diagnosis.checkup.stages.clone()
    }

    fn redactor(&self, _: &Context) -> Redactor {
        self.diagnosis.redactor.clone()
    }

    fn text(&self, page: &mut Page, View { context, redaction, .. }: &View<'_>) {
        let findings = &self.diagnosis.checkup.findings;
        let mut hidden = 0;
        for alike in findings.chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code)) {
            let shown = alike.len().min(self.extent.most_like(&alike[0], context));
            hidden += alike.len() - shown;
            group(page, redaction, alike, shown);
        }
        let verb = match self.diagnosis.coverage {
            Coverage::Everything => "doctor",
            Coverage::Capabilities => {
                inventory::text(page.gap(), &self.diagnosis, redaction, self.extent);
                "doctor capabilities"
            }
        };
        self.summary(page.gap());
        if hidden > 0 {
            let lead_in = format!("To see {}", words::count(hidden, "more finding"));
            page.next_step(&lead_in, format_args!("{} --all", context.verb(verb)));
        }
        if let Some(worst) = findings.first() {
            page.next_step("To read about a code", context.command("explain", [worst.code.id]));
        }
    }

    fn fields(&self, context: &Context) -> Value {
        let checkup = &self.diagnosis.checkup;
        let mut fields = json!({
            "root": context.machine.redact(&context.machine.root),
            "live": context.prober.is_some(),
            "stages": checkup.stages,
            "summary": {
                "errors": checkup.count(Severity::Error),
                "warnings": checkup.count(Severity::Warning),
                "infos": checkup.count(Severity::Info),
                "agents": self.diagnosis.agents(),
            },
        });
        inventory::add_to(&mut fields, &self.diagnosis, context);
        fields
    }

    fn exit(&self, context: &Context) -> Exit {
        Exit::Attention.if_any_fails(&self.diagnosis.checkup.findings, context)
    }
}

impl DoctorReport {
    fn summary(&self, page: &mut Page) {
        let checkup = &self.diagnosis.checkup;
        if self.diagnosis.coverage == Coverage::Everything {
            let agents = words::count(self.diagnosis.agents(), "agent");
            page.styled(BOLD, format_args!("Read {agents}: "));
        }
        page.styled(BOLD, tally(&checkup.findings)).end();
        let mut stages = checkup.stages.clone();
        stages.sort_by_key(|it| it.state as u8);
        for alike in stages.chunk_by(|a, b| a.state == b.state) {
            let (state, names) = (alike[0].state, words::join(alike.iter().map(|it| it.stage)));
            let style = if state == State::CollectionFailed { CAUTION } else { DIM };
            page.styled(style, format_args!("{}: {names}", outcome_of(state))).end();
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
fn group(page: &mut Page, redaction: &Redaction<'_>, alike: &[Finding], shown: usize) {
    let first = &alike[0];
    page.styled(style_of(first.severity), format_args!("{}[{}]", first.severity, first.code.id));
    page.styled(DIM, format_args!(" {}", words::count(alike.len(), "finding"))).end();
    if shown == 0 {
        return;
    }
    let told: Vec<_> = alike[..shown].iter().map(|it| redaction.for_terminal(it)).collect();
    for run in told.chunk_by(|a, b| a.remedy == b.remedy) {
        for finding in run {
            page.plain("  ");
            if let Some(place) = redaction.place(finding) {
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

/// "1 error, 0 warnings, 2 infos".
pub(super) fn tally(findings: &[Finding]) -> String {
    words::join([Severity::Error, Severity::Warning, Severity::Info].map(|severity| {
        let alike = findings.iter().filter(|finding| finding.severity == severity);
        words::count(alike.count(), &severity.to_string())
    }))
}

/// What the state of a stage means.
pub(super) fn outcome_of(state: State) -> &'static str {
    match state {
        State::Available => "Checked",
        State::Unsupported => "Not checked, since no host here shows it",
        State::Unavailable => "Not checked, with nothing to look at",
        State::Redacted => "Not checked, for privacy",
        State::CollectionFailed => "Not checked, because of errors",
        State::Unknown => "Not checked",
    }
}

pub(super) fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => CAUTION,
        Severity::Info => BOLD,
    }
}
