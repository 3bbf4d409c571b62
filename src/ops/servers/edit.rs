//! The one edit that follows renames, sorts tools and records rosters.

use super::groups::TierGroups;
use super::placement::Sorter;
use super::{
    EvidenceKind, Reconciliation, References, Request, ServerReport, Sorting, Verb, comparison,
    findings,
};
use crate::doctor::{self, Inputs};
use crate::fleet::Fleet;
use crate::model::{Failure, Finding, LeafSet, Roster, words};
use crate::ops::holders;
use crate::ops::rename::{Rename, RenameScope, Renaming};
use crate::plan::{Edit, Mapping};
use crate::store::Store;
use crate::store::toolsets::GroupEdit;

/// `has_copies` is set for a project's store beside a personal one. Such a store has copies of only
/// the groups in use, and they change only by an explicit choice.
pub fn of<'a>(
    on_disk: &'a Fleet,
    request: &Request<'_>,
    has_copies: bool,
) -> Result<Edit<'a, Reconciliation>, Failure> {
    let Request { verb, evidence, .. } = *request;
    on_disk.store.expect_sound()?;
    let completed = on_disk.completed().filter(|_| verb == Verb::Onboard);
    let fleet = completed.as_ref().unwrap_or(on_disk);
    // Faults of intent must not stand in the way of `onboard`: a group that is lacking may be one of these.
    let mut faults = if verb == Verb::Reconcile { expect_comparable(fleet)? } else { Vec::new() };
    faults.extend(evidence.notes.iter().chain(&evidence.failures).cloned().map(Finding::demoted));

    let references = References::of(fleet);
    let mut servers = comparison::servers(fleet, &references, request);
    let renames: Vec<_> = servers.iter().flat_map(renames).collect();
    let renaming = (!renames.is_empty()).then(|| Renaming::new(fleet, &renames, RenameScope::All));
    let mut store = match &renaming {
        Some(renaming) => renaming.store()?,
        None => Store::clone(&fleet.store),
    };
    let renamed = renaming.as_ref().map(|_| fleet.with_store(store.clone()));
    for server in &mut servers {
        let Some(mut roster) = server.to_record.take() else { continue };
        if let Some(listed) =
            to_sort(fleet, request, server).filter(|_| verb == Verb::Reconcile || !has_copies)
        {
            let sorting =
                sort(fleet, &mut store, &references, request, server, listed, has_copies)?;
            give_tiers(&mut roster, &sorting, verb);
            server.sorting = Some(sorting);
        }
        store.rosters.set(roster);
    }

    let (source, left_out, commands) =
        (evidence.source, evidence.left_out.clone(), request.commands.clone());
    let (creates_store, differences) = (!on_disk.store.exists(), Vec::new());
    let mut report =
        Reconciliation { source, servers, left_out, faults, differences, creates_store, commands };
    let mut edit = Edit::new(on_disk, verb.name(), Inputs::Records).titled(title(&report, verb));
    if report.servers.iter().any(ServerReport::was_listed) {
        edit = edit.with_store(store)?;
    }
    carry(&mut edit, renaming.as_ref().zip(renamed.as_ref()), &report);
    edit.report(findings::still_listed(fleet.context(), &report, edit.after().store.groups()));
    match verb {
        Verb::Onboard => {
            edit.report(report.faults.iter().cloned().chain(findings::outgrown(&report)))
        }
        Verb::Reconcile => {
            report.differences = findings::differences(fleet.context(), &report, &references)
        }
    }
    Ok(edit.with_detail(report))
}

/// The store's warnings, unless it is too broken to be compared with anything.
fn expect_comparable(fleet: &Fleet) -> Result<Vec<Finding>, Failure> {
    // The toolsets alone are enough to compare.
    let completed = fleet.completed().filter(|_| fleet.store.has_toolsets);
    let faults = doctor::faults(fleet.context(), completed.as_ref().unwrap_or(fleet), []);
    if faults.iter().any(Finding::is_error) { Err(faults.into()) } else { Ok(faults) }
}

/// To drop a tool is to rename it to nothing.
fn renames(server: &ServerReport) -> impl Iterator<Item = Rename> {
    let followed = server.followed().map(|it| (&it.from, vec![it.to.verbatim()]));
    let all = followed.chain(server.dropped().map(|leaf| (leaf, Vec::new())));
    all.map(|(old, new)| Rename::Tool { old: old.verbatim(), new })
}

/// The roster to sort into groups. `reconcile` skips a server that was never onboarded, unless it
/// has new or riskier tools or the user names it.
fn to_sort<'a>(fleet: &Fleet, request: &Request<'a>, server: &ServerReport) -> Option<&'a Roster> {
    let evidence = request.evidence;
    let listed = evidence.rosters().find(|it| it.server == server.name)?;
    let is_chosen =
        || listed.tools.iter().any(|tool| request.choices.tiers.contains_key(&listed.leaf(tool)));
    let is_due = evidence.ignores_others
        || !server.new.is_empty()
        || server.changed.iter().any(|it| it.rise.is_some())
        || is_onboarded(fleet, server)
        || is_chosen();
    (evidence.source == EvidenceKind::Listed && is_due).then_some(listed)
}

fn is_onboarded(fleet: &Fleet, server: &ServerReport) -> bool {
    let recorded = fleet.store.rosters.get(&server.name);
    recorded.is_some_and(|it| it.tools.iter().chain(&it.gone).any(|tool| tool.tier.is_some()))
}

/// Puts the tools of `listed` into the groups of `store`.
fn sort(
    fleet: &Fleet,
    store: &mut Store,
    references: &References<'_>,
    request: &Request<'_>,
    server: &ServerReport,
    listed: &Roster,
    has_copies: bool,
) -> Result<Sorting, Finding> {
    let groups = TierGroups::of(fleet, store.groups(), &server.name);
    let sorter =
        Sorter::new(store.groups(), listed, &groups, server, request.places_new() && !has_copies);
    let mut tools = sorter.place_all(&request.choices);
    if request.verb == Verb::Reconcile && !is_onboarded(fleet, server) {
        let successors: LeafSet = server.followed().map(|it| it.to.clone()).collect();
        tools.retain(|tool| {
            tool.is_chosen || !(references.has(&tool.leaf) || successors.contains(&tool.leaf))
        });
    }
    let mut edits = groups.edits(store.groups(), &server.name, &tools);
    edits.retain(|edit| !has_copies || matches!(edit, GroupEdit::SetMembers { .. }));
    store.toolsets = store.toolsets.edited(&edits)?;
    Ok(Sorting { groups, tools })
}

/// `onboard` approves every tool where it is; `reconcile` only those that it places.
fn give_tiers(roster: &mut Roster, sorting: &Sorting, verb: Verb) {
    let mut tools = roster.tools.to_vec();
    for tool in &mut tools {
        let Ok(at) = sorting.tools.binary_search_by(|it| it.name.cmp(&tool.name)) else { continue };
        let placement = &sorting.tools[at];
        if verb == Verb::Onboard || placement.standing.is_edit() || placement.is_chosen {
            tool.tier = placement.approved;
        }
    }
    roster.tools = tools.into();
}

/// Each list first follows the renames, and then gains and loses what sorting does to its intent.
/// `renaming` comes with the fleet that it leads to.
fn carry(edit: &mut Edit<'_>, renaming: Option<(&Renaming<'_>, &Fleet)>, report: &Reconciliation) {
    let tools = report.sortings().flat_map(|(_, sorting)| &sorting.tools);
    let placed: LeafSet = tools
        .filter(|it| it.standing.is_edit() || it.is_chosen)
        .map(|it| it.leaf.clone())
        .collect();
    let Some((renaming, renamed)) = renaming else { return holders::carry(edit, &placed) };
    edit.carry(|before, after| {
        let sorted = holders::mapping(renamed.get(&before.key())?, after, &placed);
        Mapping::chain(renaming.mapping(before), sorted)
    });
    edit.report(renaming.findings(renamed));
}

fn title(report: &Reconciliation, verb: Verb) -> String {
    match (verb, &report.sortings().collect::<Vec<_>>()[..]) {
        (Verb::Onboard, [(server, sorting)]) => match sorting.moving().count() {
            0 => {
                format!("{} (roster of {})", server.name, words::count(sorting.tools.len(), "tool"))
            }
            moving => format!("{} ({})", server.name, words::count(moving, "tool")),
        },
        _ => {
            words::some_of(report.servers.iter().filter(|it| it.was_listed()).map(|it| &it.name), 3)
        }
    }
}
