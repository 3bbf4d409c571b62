//! One change of the entry, as a value that can be stored, applied and taken back.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::rules::KEYS;
use super::step::PatchStep;
use super::{Conflict, Dialect, Header, layout, rule_text};
use crate::model::{Pool, Tools};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    #[serde(flatten)]
    first: PatchStep,
    /// Rules may stand under several keys, each of which takes a step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more: Vec<PatchStep>,
}

impl Patch {
    pub(super) fn new(header: &Header, tools: &Tools) -> Self {
        if header.dialect == Dialect::Rules {
            let noop = || Self::of_step(PatchStep::new(header, header.entry_text(), false));
            return Self::of_steps(rule_steps(header, tools)).unwrap_or_else(noop);
        }
        let kept = tools.listed().and_then(|tools| layout::edited(header, tools));
        let has_whole_lines = kept.is_some();
        let entry = kept.or_else(|| Some(header.dialect.entry(header.key, tools.listed()?)));
        Self::of_step(PatchStep::new(header, entry, has_whole_lines))
    }

    fn of_step(first: PatchStep) -> Self {
        Self { first, more: Vec::new() }
    }

    fn of_steps(steps: impl IntoIterator<Item = PatchStep>) -> Option<Self> {
        let mut steps = steps.into_iter();
        Some(Self { first: steps.next()?, more: steps.collect() })
    }

    fn steps(&self) -> impl DoubleEndedIterator<Item = &PatchStep> {
        std::iter::once(&self.first).chain(&self.more)
    }

    /// The whole file with the new entry. Its other parts may have been edited since it was read.
    pub fn apply(&self, bytes: &[u8]) -> Result<Vec<u8>, Conflict> {
        self.more.iter().try_fold(self.first.apply(bytes)?, |bytes, step| step.apply(&bytes))
    }

    /// Takes its entries from `texts`, so that the patches of like agents hold them once.
    pub fn sharing(mut self, texts: &Pool<SmolStr>) -> Self {
        self.first.share(texts);
        self
    }

    pub fn dialect(&self) -> Dialect {
        self.first.dialect
    }

    /// The patch that brings the old entry back, byte for byte and in its old place.
    pub fn reversed(&self) -> Self {
        Self::of_steps(self.steps().rev().map(PatchStep::reversed)).expect("there is a first step")
    }

    pub fn is_applied(&self, bytes: &[u8]) -> bool {
        self.steps().all(|step| step.is_applied(bytes))
    }

    /// What [`Header::source`] holds afterwards.
    pub fn preview(&self, header: &Header) -> String {
        let next = |text: String, step: &PatchStep| match with_text(header, &text) {
            Some(header) => step.preview(&header),
            None => text,
        };
        self.more.iter().fold(self.first.preview(header), next)
    }
}

/// One step for each key that changes. Additions come first, so that a new key can take a removed
/// one's place.
fn rule_steps(header: &Header, tools: &Tools) -> Vec<PatchStep> {
    let wanted = tools.listed().map(|ids| rule_text::wanted(header, ids));
    let mut values = KEYS.map(|key| (key, wanted.as_ref().and_then(|rules| rules.get(key))));
    // A new field goes above the first map, so this leaves `tools:` above `permission:`.
    values.reverse();
    values.sort_by_key(|(_, value)| value.is_none());
    let (mut steps, mut header) = (Vec::new(), header.clone());
    for (key, value) in values {
        let Ok(at_key) = header.clone().at_key(Some(key)) else { break };
        let step = PatchStep::new(&at_key, value.map(|it| rule_text::entry(&at_key, it)), false);
        if !step.is_noop() {
            header = with_text(&header, &step.preview(&at_key)).unwrap_or(header);
            steps.push(step);
        }
    }
    steps
}

fn with_text(header: &Header, text: &str) -> Option<Header> {
    Header::reread(&header.encoding().encode(text), header.dialect).ok()
}
