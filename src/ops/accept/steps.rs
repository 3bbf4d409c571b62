//! An offer, in steps that can be taken one by one.

use crate::fleet::{Offer, OfferKind};
use crate::model::{AgentId, Tier, ToolId, ToolSet, Tools};
use crate::ops::edit_intent::{IntentEditor, shells};
use crate::store::baseline::Settled;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AcceptStep {
    Add(ToolId),
    Remove(ToolId),
    /// An unrestricted agent gets the list that it now comes with.
    TakeList(ToolSet),
    /// The agent keeps its list, though it now comes with none.
    KeepList,
    /// A new agent gets the record of this gone one.
    Move(AgentId),
    /// A new agent stays unmanaged. It can only be declined.
    Manage,
}

#[derive(Clone)]
pub struct Proposal {
    pub agent: AgentId,
    pub step: AcceptStep,
    pub tier: Option<Tier>,
    /// Why it is taken only if the user names it.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    AboveCeiling(Tier),
    GivesBack,
    MayBeOwn,
}

impl Proposal {
    pub fn plain(agent: &AgentId, step: AcceptStep) -> Self {
        Self { agent: agent.clone(), step, tier: None, doubt: None }
    }
}

pub fn of(
    editor: &IntentEditor<'_>,
    settled: &Settled,
    Offer { kind, added, removed }: &Offer,
) -> Vec<Proposal> {
    let IntentEditor { fleet, agent, .. } = editor;
    let plain = |step| Proposal::plain(&agent.id, step);
    let unsure = match kind {
        OfferKind::FirstList => return vec![plain(AcceptStep::TakeList(added.clone()))],
        OfferKind::NoList => return vec![plain(AcceptStep::KeepList)],
        OfferKind::Change => None,
        OfferKind::Unsure => Some(Doubt::MayBeOwn),
    };
    let withheld = withheld(editor, settled);
    let addition = |id: &ToolId| {
        let alone: ToolSet = [id].into_iter().cloned().collect();
        let is_above =
            |ceiling: &Tier| fleet.cut(agent, &Tools::Only(alone.clone()), *ceiling) != alone;
        let touches =
            |taken: &ToolId| agent.speller().touches(id, &agent.speller().leaf_or_same(taken));
        let gives_back = withheld.iter().any(|taken| taken == id || touches(taken))
            || is_of_withheld_kind(editor, &withheld, id);
        let above = agent.max_tier().filter(is_above).map(Doubt::AboveCeiling);
        let doubt = above.or(unsure).or(gives_back.then_some(Doubt::GivesBack));
        Proposal { tier: fleet.tier_of(agent, id), doubt, ..plain(AcceptStep::Add(id.clone())) }
    };
    let removal = |id: &ToolId| Proposal { doubt: unsure, ..plain(AcceptStep::Remove(id.clone())) };
    added.iter().map(addition).chain(removed.iter().map(removal)).collect()
}

/// Whether the user has taken every shell, or several tools of a server and left none, and `id` is
/// another of that kind.
fn is_of_withheld_kind(editor: &IntentEditor<'_>, withheld: &ToolSet, id: &ToolId) -> bool {
    let (expander, kept) = (editor.expander, editor.expander.written(editor.lists()));
    if shells::gives_one(expander, id) {
        let has_shell = |ids: &ToolSet| ids.iter().any(|it| shells::gives_one(expander, it));
        return has_shell(withheld) && !has_shell(&kept);
    }
    let server_of = |id: &ToolId| editor.fleet.hold(&expander.speller.leaf_or_same(id)).server;
    let server = server_of(id);
    let among = |ids: &ToolSet| ids.iter().filter(|it| server_of(it) == server).count();
    server.is_some() && among(withheld) > 1 && among(&kept) == 0
}

/// What the user has revoked or excepted.
fn withheld(editor: &IntentEditor<'_>, settled: &Settled) -> ToolSet {
    let expander = editor.expander;
    let excepted = expander.speller.translate(&expander.expand(&editor.lists().except)).tools;
    let settled = settled.tools.listed().cloned();
    expander
        .speller
        .beyond(&expander.written(editor.lists()), &excepted.with(&settled.unwrap_or_default()))
}

/// `old` once `steps` are taken or declined. `is_all` says that nothing else is on offer.
pub fn settle(old: &Settled, steps: &[&AcceptStep], is_all: bool) -> Settled {
    let mut new = Settled { is_guess: old.is_guess && !is_all, ..old.clone() };
    for step in steps {
        let ids = new.tools.listed().into_iter().flatten();
        match step {
            AcceptStep::Add(id) => new.tools = Tools::Only(ids.chain([id]).cloned().collect()),
            AcceptStep::Remove(id) => {
                new.tools = Tools::Only(ids.filter(|it| *it != id).cloned().collect())
            }
            AcceptStep::TakeList(ids) => new.tools = Tools::Only(ids.clone()),
            AcceptStep::KeepList => new.list_dropped = true,
            AcceptStep::Move(_) | AcceptStep::Manage => {}
        }
    }
    new
}
