//! The `catalog` stage: the user's own rules in `checks.json` hold.

mod deadline;
mod probes;

use super::StageOutcome;
use super::grants::Grant;
use crate::fleet::Context;
use crate::model::codes::catalog::{NOT_CHECKED, RULE_FAILED};
use crate::model::{Finding, State};
use crate::store::checks::{Checks, Rule};
use probes::{Miss, Prober};

/// Every rule, for `doctor`.
pub fn examine(context: &Context) -> StageOutcome {
    let (rules, mut findings) = match Checks::load(&context.layout) {
        Ok(Checks { rules, findings, .. }) => (rules, findings),
        Err(finding) => (Vec::new(), vec![finding]),
    };
    let is_broken = findings.iter().any(Finding::is_error);
    let prober = Prober::new(context);
    let mut answered = false;
    for rule in &rules {
        findings.extend(rule.faults.iter().cloned());
        let Some(probe) = rule.probe.as_ref().filter(|_| rule.applies) else { continue };
        let miss = prober.run(probe).err();
        answered |= !matches!(miss, Some(Miss::Unanswered(_)));
        findings
            .extend(miss.map(|miss| finding(&prober, rule, miss).in_file(context.layout.checks())));
    }
    let state = if answered {
        State::Available
    } else if is_broken || rules.iter().any(|rule| rule.applies) {
        State::CollectionFailed
    } else if rules.is_empty() {
        State::Unavailable
    } else {
        State::Unsupported
    };
    StageOutcome { state, findings, ..StageOutcome::default() }
}

/// The same rules before a write. They can block only one that newly grants something.
pub fn before_write(context: &Context, grants: &[Grant<'_>]) -> StageOutcome {
    let mut outcome = examine(context);
    if !grants.iter().any(Grant::widens) {
        outcome.findings = outcome.findings.into_iter().map(Finding::demoted).collect();
    }
    outcome
}

fn finding(prober: &Prober<'_>, rule: &Rule, miss: Miss) -> Finding {
    let [title, detail, fix] = [&rule.title, &rule.detail_fail, &rule.fix]
        .map(|text| text.as_deref().map(|text| prober.publishable(text)));
    let title = title.map(|title| format!(" ({title})")).unwrap_or_default();
    let subject = format!("rule `{}`{title}", rule.id);
    let finding = match miss {
        Miss::Failed(cause) => {
            let detail = detail.map(|detail| format!("{detail}; ")).unwrap_or_default();
            Finding::new(RULE_FAILED, format!("{subject} failed: {detail}{cause}"))
                .with_remedy(fix.as_deref().unwrap_or(RULE_FAILED.remedy))
        }
        Miss::Unanswered(cause) => {
            Finding::new(NOT_CHECKED, format!("{subject} was not checked: {cause}"))
        }
    };
    finding.named(&rule.id).on_line(rule.line).with_severity(rule.severity)
}
