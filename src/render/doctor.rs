//! The result of `doctor`: findings by cause, worst first, then what was and was not checked.

use anstyle::Style;
use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, Page};
use super::triage::{self, LeftOut};
use super::{Exit, Report, View, inventory};
use crate::doctor::StageResult;
use crate::doctor::triage::Triage;
use crate::fleet::Context;
use crate::machine::Redactor;
use crate::model::codes::agent::EVERY_TOOL;
use crate::model::{Finding, Severity, State, words};
use crate::ops::doctor::{Diagnosis, StageSet};

pub struct DoctorReport {
    pub diagnosis: Diagnosis,
    pub extent: Extent,
}

#[derive(Clone, Copy)]
pub enum Extent {
    /// One screen of what is most pressing, and a count of the rest.
    Short,
    Everything,
}

impl Report for DoctorReport {
    fn problems(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn findings_in_text(&self) -> Vec<Finding> {
        self.diagnosis.checkup.findings.clone()
    }

    fn sorted_findings(&self) -> Box<dyn Iterator<Item = Finding> + '_> {
        Box::new(self.diagnosis.checkup.findings.iter().cloned())
    }

    fn stages(&self) -> Vec<StageResult> {
        self.diagnosis.checkup.stages.clone()
    }

    fn redactor(&self, _: &Context) -> Redactor {
        self.diagnosis.redactor.clone()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let triage = self.diagnosis.triage(view.context);
        let footer = |page: &mut Page, left_out: &LeftOut| {
            self.footer(page, view.context, &triage, left_out)
        };
        let left_out = match self.extent {
            Extent::Short => triage::first_screen(page, view, &triage, footer),
            Extent::Everything => {
                triage::everything(page, view, &triage);
                LeftOut::NOTHING
            }
        };
        if self.diagnosis.stage_set == StageSet::Capabilities {
            inventory::text(page.gap(), &self.diagnosis, &view.redaction, self.extent);
        }
        footer(page.gap(), &left_out);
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
    fn footer(&self, page: &mut Page, context: &Context, triage: &Triage<'_>, left_out: &LeftOut) {
        let checkup = &self.diagnosis.checkup;
        let verb = match self.diagnosis.stage_set {
            StageSet::Everything => {
                let (read, unread) = (self.diagnosis.agents(), self.diagnosis.unread_agents());
                let share = if unread == 0 { String::new() } else { format!("{read} of ") };
                let agents = words::count(read + unread, "agent");
                page.styled(BOLD, format_args!("Read {share}{agents}: "));
                "doctor"
            }
            StageSet::Capabilities => "doctor capabilities",
        };
        page.styled(BOLD, tally(&checkup.findings)).end();
        states(page, checkup.stages.clone());
        left_out.draw(page, context, verb);
        let exposed = triage.exposed.as_ref().map(|_| EVERY_TOOL);
        let worst = triage
            .concerns
            .first()
            .filter(|it| exposed.is_none() || it.severity == Severity::Error);
        if let Some(code) = worst.map(|it| it.code).or(exposed) {
            page.next_step("To read about a code", context.command("explain", [code.id]));
        }
    }
}

/// A line for each state, with its stages.
pub(super) fn states(page: &mut Page, mut stages: Vec<StageResult>) {
    stages.sort_by_key(|it| it.state as u8);
    for alike in stages.chunk_by(|a, b| a.state == b.state) {
        let (state, names) = (alike[0].state, words::join(alike.iter().map(|it| it.stage)));
        let style = if state == State::CollectionFailed { CAUTION } else { DIM };
        page.styled(style, format_args!("{}: {names}", outcome_of(state))).end();
    }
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
