//! `restrict`: replace an agent's whole intent, or cut it to a ceiling.

use std::sync::Arc;

use super::adopt::Cover;
use super::edit_intent::{self, EditedLists, IntentEditor, all_or_faults};
use super::{grant, records};
use crate::fleet::{Fleet, Mend};
use crate::frontmatter::Rules;
use crate::hosts::Plugin;
use crate::model::{Failure, Finding, LeafSet, Tier, ToolId, ToolSet, Tools, codes};
use crate::plan::{Asked, Edit, proof};
use crate::store::assignments::{EVERY_AGENT, Lists, RecordEdit};

/// Which of the agents that the name means are restricted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    All,
    /// Those that have every tool only because nothing has restricted them yet.
    Exposed,
}

/// Without `entries`, each agent keeps what it has up to `max_tier`.
pub fn edit<'a>(
    fleet: &'a Fleet,
    name: &str,
    among: Among,
    entries: &[String],
    max_tier: Option<Tier>,
) -> Result<Edit<'a>, Failure> {
    let completed = super::copy_groups::completed(fleet, Some(name), entries)?;
    let base = completed.as_ref().unwrap_or(fleet);
    let editors = match among {
        Among::All => IntentEditor::find(base, name)?,
        Among::Exposed => exposed(base, name)?,
    };
    let mut cover = Cover::new(base);
    let drafts = all_or_faults(editors.iter().map(|editor| match ceiling_for(editor, max_tier) {
        Some(ceiling) if entries.is_empty() => cut(editor, &mut cover, ceiling),
        ceiling => replaced(editor, entries, ceiling),
    }))?;

    let policies = match among {
        Among::All => policies(base, name, &drafts, max_tier, !entries.is_empty()),
        // A policy would also reach the plugin's other agents.
        Among::Exposed => Vec::new(),
    };
    let mut changes: Vec<_> = policies.iter().map(|policy| policy.change(base)).collect();
    changes.extend(drafts.iter().filter_map(|draft| draft.change(&policies)));
    let mut edit = edit_intent::edit(fleet, base, "restrict", &changes)?;
    edit.apply_policies(|policy| among == Among::All && policy.pattern() == name);
    all_or_faults(drafts.into_iter().map(|draft| draft.apply(&mut edit)))?;
    let ceiling = max_tier.map(|tier| format!("--max-tier {tier}"));
    edit_intent::describe(&mut edit, &editors, name, &[entries, ceiling.as_slice()].concat());
    Ok(edit)
}

fn exposed<'a>(fleet: &'a Fleet, name: &str) -> Result<Vec<IntentEditor<'a>>, Failure> {
    fleet.store.expect_sound()?;
    let exposures = fleet.exposures(&fleet.select_one(name)?.agents).into_iter();
    let agents: Vec<_> =
        exposures.filter(|it| matches!(it.mend, Mend::Restrict)).map(|it| it.agent).collect();
    if agents.is_empty() {
        let message =
            format!("no agent that fits `{name}` has every tool for lack of a restriction");
        let remedy = format!(
            "agents with `unrestricted: true` are passed over; `{}` marks them, to restrict by name",
            fleet.context().verb("audit").flag("--all")
        );
        return Err(Failure::not_here(
            Finding::new(codes::usage::INVALID, message).with_remedy(remedy),
        ));
    }
    IntentEditor::of(fleet, &agents, false)
}

/// A pattern raises no ceiling that an agent has in a record of its own.
fn ceiling_for(editor: &IntentEditor<'_>, asked: Option<Tier>) -> Option<Tier> {
    let is_kept = !editor.is_named && records::position(editor.agent).is_some();
    let own = editor.lists().max_tier.filter(|_| is_kept);
    asked.map(|asked| own.map_or(asked, |own| own.min(asked)))
}

/// One agent's new intent.
struct Draft<'a> {
    editor: &'a IntentEditor<'a>,
    edited: EditedLists,
    granted: ToolSet,
}

fn replaced<'a>(
    editor: &'a IntentEditor<'a>,
    entries: &[String],
    max_tier: Option<Tier>,
) -> Result<Draft<'a>, Failure> {
    let blank = Lists { max_tier: max_tier.or(editor.lists().max_tier), ..Lists::default() };
    let (mut edited, given) =
        editor.for_each_entry_from(blank, entries, |it, entry| grant::grant(editor, it, entry))?;
    let granted = given.iter().flatten().cloned().collect();
    edited.lists.keep.extend(kept_limits(editor, &granted).map(|id| id.to_string()));
    Ok(Draft { editor, edited, granted })
}

/// A map with the rules that ask about any of `ids` or have patterns, since a list would lift those.
fn kept_limits(IntentEditor { agent, .. }: &IntentEditor<'_>, ids: &ToolSet) -> Option<ToolId> {
    let maps = agent.host.rule_maps()?;
    let rules = Rules::among(agent.intent().or(agent.tools())?.listed()?)?;
    let limited: ToolSet = ids.iter().filter(|id| maps.limits(&rules, id)).cloned().collect();
    (!limited.is_empty()).then(|| maps.only(&rules, &limited).id())
}

fn cut<'a>(
    editor: &'a IntentEditor<'a>,
    cover: &mut Cover<'a>,
    ceiling: Tier,
) -> Result<Draft<'a>, Failure> {
    let IntentEditor { fleet, agent, .. } = editor;
    let present = if agent.assignment.is_some() { agent.intent() } else { agent.tools() };
    let present = present.ok_or_else(|| Vec::from_iter(agent.intent_errors().cloned()))?;
    let lists = cover.lists(agent, &Tools::Only(fleet.cut(agent, present, ceiling)));
    let edited =
        EditedLists { lists: Lists { max_tier: Some(ceiling), ..lists }, notes: Vec::new() };
    Ok(Draft { editor, edited, granted: ToolSet::default() })
}

impl Draft<'_> {
    /// An agent that a policy gives the same needs no record of its own.
    fn change(&self, policies: &[NewPolicy<'_>]) -> Option<RecordEdit> {
        let (agent, lists) = (self.editor.agent, &self.edited.lists);
        let policy = policies.iter().find(|policy| policy.covers(self));
        let has_own_id = self.editor.own_id().is_some();
        match (policy, records::position(agent)) {
            (Some(policy), at) if policy.lists == *lists && !has_own_id => {
                at.map(RecordEdit::Remove)
            }
            // Its policy may change, so a record must say what it keeps.
            (Some(_), None) => Some(self.editor.set(lists)),
            _ => self.editor.change(lists),
        }
    }

    fn apply(self, edit: &mut Edit<'_>) -> Result<(), Failure> {
        let Self { editor, edited, granted } = self;
        let IntentEditor { fleet, agent, .. } = editor;
        edit.report(edited.notes);
        // An agent with a missing file drops out of the fleet once the policy replaces its record.
        if agent.file.is_missing() && edit.after().get(&agent.key()).is_none() {
            return Ok(());
        }
        let leaves: LeafSet = granted.iter().map(|id| agent.speller().leaf_or_same(id)).collect();
        let intent = editor.within(edit)?.intent().cloned();
        edit.report(intent.iter().flat_map(|tools| proof::granted(fleet, agent, tools, &leaves)));
        editor.assign(edit, Asked { granted, ..Asked::default() })
    }
}

/// What one installed plugin's future agents are to get.
struct NewPolicy<'a> {
    plugin: &'a Arc<Plugin>,
    lists: Lists,
}

/// If `name` is `PLUGIN:*`, one for each host that has the plugin.
fn policies<'a>(
    fleet: &Fleet,
    name: &str,
    drafts: &[Draft<'a>],
    max_tier: Option<Tier>,
    has_entries: bool,
) -> Vec<NewPolicy<'a>> {
    let mut policies: Vec<NewPolicy> = Vec::new();
    for draft @ Draft { editor, edited, .. } in drafts {
        let is_meant =
            |it: &&Arc<Plugin>| name.eq_ignore_ascii_case(&format!("{}:{EVERY_AGENT}", it.name));
        let Some(plugin) = editor.agent.plugin.as_ref().filter(is_meant) else { continue };
        if policies.iter().any(|policy| policy.covers(draft)) {
            continue;
        }
        let old =
            fleet.policies().find(|policy| policy.is_for(plugin)).map(|it| Lists::of(it.record));
        let ceiling = max_tier.or(edited.lists.max_tier);
        let lists = match old {
            // One agent's own ceiling is not the plugin's.
            _ if has_entries && drafts.iter().any(|it| it.edited.lists.max_tier != ceiling) => {
                Lists {
                    max_tier: max_tier.or(old.and_then(|old| old.max_tier)),
                    ..edited.lists.clone()
                }
            }
            _ if has_entries => edited.lists.clone(),
            Some(old) if !old.as_shipped && !old.unrestricted => cut_policy(editor, &old, ceiling),
            _ => Lists { max_tier: ceiling, as_shipped: true, ..Lists::default() },
        };
        policies.push(NewPolicy { plugin, lists });
    }
    policies
}

/// A policy that names tools keeps those under the ceiling, as `editor`'s agent would.
fn cut_policy(editor: &IntentEditor<'_>, old: &Lists, max_tier: Option<Tier>) -> Lists {
    let IntentEditor { fleet, agent, expander, .. } = editor;
    let ids = expander.written(old);
    let left =
        max_tier.map_or(ids.clone(), |tier| fleet.cut(agent, &Tools::Only(ids.clone()), tier));
    let lists =
        if left == ids { old.clone() } else { Cover::new(fleet).lists(agent, &Tools::Only(left)) };
    Lists { max_tier, ..lists }
}

impl NewPolicy<'_> {
    fn covers(&self, draft: &Draft<'_>) -> bool {
        draft.editor.agent.plugin.as_ref().is_some_and(|own| Arc::ptr_eq(own, self.plugin))
    }

    fn change(&self, fleet: &Fleet) -> RecordEdit {
        match fleet.policies().find(|policy| policy.is_for(self.plugin)) {
            Some(old) => RecordEdit::Set(old.record.position, self.lists.clone()),
            None => RecordEdit::Add(fleet.policy_record(self.plugin, self.lists.clone())),
        }
    }
}
