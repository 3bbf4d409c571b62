//! Which of upstream's changes the user means.

use std::collections::HashSet;

use super::{AcceptStep, Acceptance, Doubt, Proposal};
use crate::fleet::Context;
use crate::hosts::access::fits;
use crate::model::codes::upstream::{HELD_BACK, NOT_OFFERED, UNKNOWN};
use crate::model::{AgentId, Failure, Finding, ToolId};
use crate::ops::edit_intent::IntentEditor;

pub struct Request {
    pub names: Vec<String>,
    pub choice: Pick,
    pub decline: bool,
}

pub enum Pick {
    /// All that is not in doubt.
    All,
    /// Tools in any spelling, groups, or patterns.
    Tools(Vec<String>),
    Ticked(HashSet<(AgentId, AcceptStep)>),
}

impl Request {
    pub fn new(names: Vec<String>, tools: Vec<String>, decline: bool) -> Self {
        let choice = if tools.is_empty() { Pick::All } else { Pick::Tools(tools) };
        Self { names, choice, decline }
    }

    pub(super) fn includes(&self, editor: &IntentEditor<'_>, proposal: &Proposal) -> bool {
        match &self.choice {
            Pick::Tools(names) => names.iter().any(|name| is_named(editor, name, &proposal.step)),
            _ => self.includes_agent(proposal),
        }
    }

    /// For a step that is about no single tool.
    pub(super) fn includes_agent(&self, Proposal { agent, step, doubt, .. }: &Proposal) -> bool {
        match &self.choice {
            // Declining everything must not hide a new agent that has every tool.
            Pick::All if *step == AcceptStep::Manage => self.decline && !self.names.is_empty(),
            Pick::All if matches!(step, AcceptStep::Move(_)) && self.decline => {
                !self.names.is_empty()
            }
            Pick::All => self.decline || doubt.is_none(),
            Pick::Tools(_) => false,
            Pick::Ticked(ticked) => ticked.contains(&(agent.clone(), step.clone())),
        }
    }

    pub(super) fn expect_all_offered(
        &self,
        editors: &[IntentEditor<'_>],
        outcome: &Acceptance,
    ) -> Result<(), Failure> {
        let Pick::Tools(names) = &self.choice else { return Ok(()) };
        let is_offered = |name: &&String| {
            let steps_of = |id| outcome.settled.iter().filter(move |it: &&Proposal| it.agent == id);
            editors.iter().any(|editor| {
                steps_of(editor.agent.id.clone()).any(|it| is_named(editor, name, &it.step))
            })
        };
        let others = outcome.left.iter().filter_map(|it| tool_of(&it.step)).map(ToolId::as_str);
        let fault = |name: &String| {
            let finding =
                Finding::new(NOT_OFFERED, format!("no change of upstream's is about `{name}`"));
            finding.named(name).suggesting(name, others.clone())
        };
        let faults: Vec<_> = names.iter().filter(|name| !is_offered(name)).map(fault).collect();
        if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
    }

    /// Explains each step that was held back without the user choosing so.
    pub(super) fn notes(&self, context: &Context, left: &[Proposal]) -> Vec<Finding> {
        if !matches!(self.choice, Pick::All) {
            return Vec::new();
        }
        let note = |Proposal { agent, step, doubt, .. }: &Proposal| {
            let tool = tool_of(step)?;
            let named = context.command("accept", [agent]).option("--tool", tool);
            let (take, decline) = (named.clone().write(), named.flag("--decline").write());
            let either = format!("`{take}` takes it, and `{decline}` settles it");
            let (code, reason, remedy) = match (*doubt)? {
                Doubt::AboveCeiling(tier) => (
                    HELD_BACK,
                    format!("it is not within `max_tier: {tier}`"),
                    format!("`{decline}` settles it"),
                ),
                Doubt::GivesBack => {
                    (HELD_BACK, "it would give back what you took away".to_owned(), either)
                }
                Doubt::MayBeOwn => {
                    (UNKNOWN, "history does not tell whose change that is".to_owned(), either)
                }
            };
            let verb = if matches!(step, AcceptStep::Add(_)) { "does not get" } else { "keeps" };
            let finding = Finding::new(code, format!("`{agent}` {verb} `{tool}`: {reason}"));
            Some(finding.about(agent).with_remedy(remedy))
        };
        left.iter().filter_map(note).collect()
    }
}

fn tool_of(step: &AcceptStep) -> Option<&ToolId> {
    match step {
        AcceptStep::Add(id) | AcceptStep::Remove(id) => Some(id),
        _ => None,
    }
}

fn is_named(
    IntentEditor { expander, .. }: &IntentEditor<'_>,
    name: &str,
    step: &AcceptStep,
) -> bool {
    let Some(id) = tool_of(step) else { return false };
    let leaf = expander.speller.leaf_or_same(id);
    let leaves = expander.groups.expand([&*expander.entry(name)]);
    fits(name, id) || fits(name, &leaf) || expander.speller.translate(&leaves).tools.contains(id)
}
