//! `groups NAME --add/--remove`: create or edit a group, and carry that into its holders.

use super::copy_groups;
use super::edit_intent::all_or_faults;
use super::holders;
use crate::doctor::Inputs;
use crate::fleet::{Context, EntryRules, Fleet, Fleets, Named};
use crate::hosts;
use crate::model::codes::policy::{BAD_NAME, NOT_A_MEMBER, TIER_TOO_LOW};
use crate::model::codes::project::NAMESAKE_GROUP;
use crate::model::{Failure, Finding, Leaf, Source, Tier, Word, words};
use crate::plan::{Actor, Edit, Plan, validate};
use crate::store::Store;
use crate::store::toolsets::GroupEdit;

/// The group is the personal store's, unless only the project's has it or there is no other.
pub fn plan(
    context: &Context,
    actor: Actor,
    name: &str,
    add: &[String],
    remove: &[String],
) -> Result<Plan, Failure> {
    let fleets = Fleets::load(context, &[]);
    let (stored, has_it) =
        (fleets.stored(&[]), |it: &&Fleet| it.store.groups().get(name).is_some());
    let mut having = stored.iter().copied().filter(has_it);
    let fleet = having.next().unwrap_or(stored[0]);
    let mut edit = edit(fleet, name, add, remove)?;
    if having.next().is_some() {
        let message = format!("the project's store has a group `{name}` too, which stays as it is");
        edit.report([Finding::new(NAMESAKE_GROUP, message).named(name)]);
    }
    Ok(validate(fleet.context(), edit, actor))
}

fn edit<'a>(
    on_disk: &'a Fleet,
    name: &str,
    add: &[String],
    remove: &[String],
) -> Result<Edit<'a>, Failure> {
    let completed = copy_groups::completed(on_disk, None, add)?;
    let fleet = completed.as_ref().unwrap_or(on_disk);
    fleet.store.expect_sound()?;
    let group = fleet.store.groups().get(name);
    let old: Vec<String> = group.iter().flat_map(|it| &it.members).map(Word::to_string).collect();
    if group.is_none() {
        expect_new_name(fleet, name, remove)?;
    }
    let gone = all_or_faults(remove.iter().map(|entry| Ok(member(fleet, name, &old, entry)?)))?;
    let added = all_or_faults(add.iter().map(|entry| Ok(addition(fleet, name, entry)?)))?.concat();

    let mut members: Vec<String> = old.iter().filter(|it| !gone.contains(it)).cloned().collect();
    for entry in &added {
        if !members.contains(entry) {
            members.push(entry.clone());
        }
    }
    let change = match group {
        Some(_) if members == old => return Ok(Edit::new(on_disk, "keep", Inputs::Nothing)),
        Some(_) => GroupEdit::SetMembers { name: name.to_owned(), members },
        None => GroupEdit::Add { name: name.to_owned(), description: None, members },
    };
    let store =
        Store { toolsets: fleet.store.toolsets.edited(&[change])?, ..Store::clone(&fleet.store) };
    let placed = store.groups().expand(added.iter().map(String::as_str));
    // Other faults of intent must not stand in the way, since this is how they are put right.
    let mut edit = Edit::new(on_disk, "groups", Inputs::Records).with_store(store)?;
    holders::carry(&mut edit, &placed);
    let signed =
        add.iter().map(|it| format!("+{it}")).chain(remove.iter().map(|it| format!("-{it}")));
    Ok(edit.titled(format!("{name} {}", words::some_of(signed, 3))))
}

fn expect_new_name(fleet: &Fleet, name: &str, remove: &[String]) -> Result<(), Finding> {
    if !remove.is_empty() {
        return Err(super::groups::unknown(fleet.context(), fleet, name));
    }
    let is_odd = |c: char| c.is_whitespace() || c.is_control() || "/*".contains(c);
    let fault = if name.is_empty() || name.contains(is_odd) {
        "cannot be the name of a group"
    } else if hosts::ALL
        .iter()
        .any(|host| host.knows(name) && !host.quirks().has_generic_tool_names)
    {
        "is the name of a built-in, which a group would hide"
    } else {
        return Ok(());
    };
    Err(Finding::new(BAD_NAME, format!("`{name}` {fault}")).named(name))
}

/// The one of `members` that `entry` means, in any spelling.
fn member(fleet: &Fleet, name: &str, members: &[String], entry: &str) -> Result<String, Finding> {
    let leaves = fleet.leaves_named(None, entry);
    let meant = if let [leaf] = &leaves[..] { leaf.as_str() } else { entry };
    if let Some(member) = [entry, meant].into_iter().find(|it| members.iter().any(|own| own == it))
    {
        return Ok(member.to_owned());
    }
    let finding =
        Finding::new(NOT_A_MEMBER, format!("`{name}` does not list `{entry}`")).named(name);
    let inside = fleet.store.groups().reached_from([name]);
    Err(match inside.iter().find(|group| group.members.iter().any(|own| **own == *meant)) {
        Some(inner) => {
            let command =
                fleet.context().command("groups", [&inner.name]).option("--remove", meant);
            finding.with_remedy(format!("it comes through `{}`; see `{command}`", inner.name))
        }
        None => finding.suggesting(entry, members.iter().map(String::as_str)),
    })
}

/// The members that stand for `entry`, in the store's spelling.
fn addition(fleet: &Fleet, name: &str, entry: &str) -> Result<Vec<String>, Finding> {
    let (groups, rules) = (fleet.store.groups(), EntryRules::new(&fleet.store));
    if name.starts_with('_') {
        return Ok(vec![entry.to_owned()]);
    }
    if entry == name || groups.reached_from([entry]).iter().any(|it| *it.name == *name) {
        let message = format!("`{entry}` leads back to `{name}`");
        return Err(Finding::new(BAD_NAME, message)
            .named(name)
            .with_remedy("add its tools instead"));
    }
    let members = match rules.judge(&Word::new(entry, 0..0), &Source::default(), hosts::DEFAULT) {
        Ok(()) => vec![Leaf::from(entry)],
        Err(fault) => match fleet.look_up(None, entry) {
            Named::AllOf(leaves) => leaves,
            Named::OneOf(leaves) if leaves.len() == 1 && !entry.contains('*') => leaves,
            Named::OneOf(_) => return Err(fault.unplaced().named(name)),
        },
    };
    members.iter().try_for_each(|member| expect_within_tier(fleet, name, member))?;
    Ok(members.iter().map(Leaf::to_string).collect())
}

/// Refuses a member with a tool above the tier that the name claims, also through a nested group.
fn expect_within_tier(fleet: &Fleet, name: &str, member: &Leaf) -> Result<(), Finding> {
    let Some(claimed) = Tier::of_group(name) else { return Ok(()) };
    for leaf in &fleet.store.groups().expand([&**member]) {
        if let Some(tier) = fleet.tier_in_any_host(leaf).filter(|it| *it > claimed) {
            let message =
                format!("`{leaf}` is of tier {tier}, but the name `{name}` says {claimed}");
            return Err(Finding::new(TIER_TOO_LOW, message).named(name));
        }
    }
    Ok(())
}
