//! Why a file differs from its intent.

use serde::Serialize;

use crate::fleet::{Agent, BaselineState, Fleet, Status};
use crate::model::{Finding, ToolId, ToolSet, codes};

pub struct Drift {
    pub cause: DriftCause,
    /// What the overwriting file lists that neither intent nor the baseline has.
    pub brought: ToolSet,
    /// It has the list that its plugin ships.
    pub is_shipped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DriftCause {
    FileOverwritten,
    IntentChanged,
    Both,
    /// The file matches what `save` or `restore` last recorded, which differs from intent.
    Saved,
    NeverApplied,
}

impl DriftCause {
    pub fn describe(self) -> &'static str {
        match self {
            Self::FileOverwritten => "the file was overwritten",
            Self::IntentChanged => "the intent changed",
            Self::Both => "the file was overwritten, and the intent changed",
            Self::Saved => "the file is as it was saved, which is not its intent",
            Self::NeverApplied => "the intent was never applied",
        }
    }
}

impl Drift {
    pub fn of(fleet: &Fleet, agent: &Agent) -> Option<Self> {
        let (Status::OutOfSync, Some(file), Some(intent)) =
            (agent.status(), agent.tools(), agent.intent())
        else {
            return None;
        };
        let baseline = agent.saved();
        // A pull moves the baseline and not the file, so what was applied here counts first.
        let approved = fleet.snapshot.approval(agent).map(|approval| approval.tools);
        let here = approved.as_ref().filter(|&tools| tools == file || tools == intent);
        let is_last = |tools| here.or(baseline).map(|last| last == tools);
        let has_baseline = baseline.is_some() || matches!(agent.baseline, BaselineState::Broken(_));
        let cause = match (is_last(file).filter(|_| has_baseline), is_last(intent)) {
            (None, _) => DriftCause::NeverApplied,
            (_, Some(true)) => DriftCause::FileOverwritten,
            (Some(true), _)
                if agent.baseline.own().is_some_and(|last| last.differs_from_intent) =>
            {
                DriftCause::Saved
            }
            (Some(true), _) => DriftCause::IntentChanged,
            (Some(false), _) => DriftCause::Both,
        };
        let brought = match (cause, file.listed(), intent.listed()) {
            // `check` compares rule maps rule by rule in its rows.
            (_, Some(listed), Some(wanted))
                if listed.iter().chain(wanted).any(ToolId::is_rules) =>
            {
                ToolSet::default()
            }
            (DriftCause::FileOverwritten | DriftCause::Both, Some(listed), Some(wanted)) => {
                let had = baseline.and_then(|tools| tools.listed()).cloned().unwrap_or_default();
                listed.without(wanted).without(&had)
            }
            _ => ToolSet::default(),
        };
        let is_shipped = cause == DriftCause::FileOverwritten
            && fleet.snapshot.shipped(agent).is_some_and(|it| it.tools == *file);
        Some(Self { cause, brought, is_shipped })
    }

    pub fn finding(&self, agent: &Agent) -> Finding {
        let code = match self.cause {
            DriftCause::FileOverwritten | DriftCause::Both => codes::baseline::OVERWRITTEN,
            DriftCause::Saved => codes::baseline::SAVED,
            DriftCause::IntentChanged => codes::baseline::INTENT_CHANGED,
            DriftCause::NeverApplied => codes::baseline::NEVER_APPLIED,
        };
        agent.finding(code, format!("`{}` is out of sync: {}", agent.id, self.cause.describe()))
    }
}
