//! The text of the assignments after an edit.

use super::meaning::{RecordHead, RecordMeaning};
use super::{AGENTS, Address, Assignments, Form, Lists, Record};
use crate::syntax::yaml_edit::{Changes, Editor, Fragment};
use crate::syntax::{Node, SyntaxError};

const GROUPS: &str = "groups";
const MAX_TIER: &str = "max_tier";
const UNRESTRICTED: &str = "unrestricted";

/// `outcomes` has the lists that each agent is left with, and `None` for one that is removed.
pub fn edited(
    file: &Assignments,
    outcomes: &[Option<Lists>],
    added: &[(usize, RecordMeaning)],
) -> Result<String, SyntaxError> {
    let (mut editor, root) = Editor::open(&file.source)?;
    let entries = root.as_map().unwrap_or_default();
    let list = entries.iter().find(|(key, _)| file.form == Form::Records && key.text == AGENTS);
    let records = list.and_then(|(_, list)| list.as_list()).unwrap_or_default();
    let mut changes = Changes::default();
    for (at, (agent, outcome)) in file.agents.iter().zip(outcomes).enumerate() {
        let old = Lists::of(agent);
        match (outcome, records.get(at), entries.get(at)) {
            (None, ..) => changes.remove(at),
            (Some(new), ..) if *new == old => {}
            (Some(new), Some(record), _) => set_lists(&mut editor, record, &old, new),
            (Some(new), None, Some(entry)) if file.form == Form::Flat => {
                editor.set_names(&root, entry, &old.groups, &new.groups);
            }
            _ => {}
        }
    }
    if list.is_none() && added.iter().any(|(_, new)| matches!(new.head, RecordHead::Record { .. }))
    {
        changes.push(Fragment::entry(
            AGENTS,
            Fragment::List(added.iter().map(|(_, new)| written(new)).collect()),
        ));
    } else {
        added.iter().for_each(|(at, new)| changes.insert(*at, written(new)));
    }
    match list {
        _ if changes.is_empty() => {}
        Some(list) => editor.change_list(&root, list, changes),
        None => editor.change_map(&root, changes),
    }
    Ok(editor.finish())
}

pub fn as_records(file: &Assignments, heads: &[Record]) -> Result<String, SyntaxError> {
    let (mut editor, root) = Editor::open(&file.source)?;
    let heads = heads.iter().map(|Record { address, id, host, .. }| head(address, id, host));
    editor.nest(&root, AGENTS, heads.collect(), GROUPS);
    Ok(editor.finish())
}

fn set_lists(editor: &mut Editor, record: &Node, old: &Lists, new: &Lists) {
    let Some(entries) = record.as_map() else { return };
    let find = |key: &str| entries.iter().enumerate().find(|(_, (name, _))| name.text == key);
    // Without its own key, a record would get the value that `<<` brings.
    let inherits = find("<<").is_some();
    let (mut gone, mut incoming) = (Vec::new(), Vec::new());
    for ((key, before), (_, after)) in keyed(old).into_iter().zip(keyed(new)) {
        let is_needed = is_written(key, after, new);
        match find(key) {
            Some(_) if before == after && !new.as_shipped => {}
            Some((at, _)) if !is_needed && !inherits => gone.push(at),
            Some((_, entry)) => editor.set_names(record, entry, before, after),
            None if before == after && is_needed == is_written(key, before, old) => {}
            None if is_needed || inherits => {
                incoming.push(Fragment::entry(key, Fragment::names(after)))
            }
            None => {}
        }
    }
    match find(UNRESTRICTED) {
        _ if old.unrestricted == new.unrestricted => {}
        Some((at, _)) if !new.unrestricted && !inherits => gone.push(at),
        Some((_, entry)) => editor.set(record, entry, &Fragment::flag(new.unrestricted)),
        None => incoming.push(Fragment::entry(UNRESTRICTED, Fragment::flag(new.unrestricted))),
    }
    match (find(MAX_TIER), new.max_tier.map(|tier| Fragment::text(tier.name()))) {
        _ if old.max_tier == new.max_tier => {}
        (Some((_, entry)), Some(tier)) => editor.set(record, entry, &tier),
        (Some((at, _)), None) => gone.push(at),
        (None, tier) => incoming.extend(tier.map(|tier| Fragment::entry(MAX_TIER, tier))),
    }
    // A new key takes the place of one that goes, and with it that line's comment.
    let (mut changes, mut incoming) = (Changes::default(), incoming.into_iter());
    for at in gone {
        match incoming.next() {
            Some(entry) => changes.replace(at, entry),
            None => changes.remove(at),
        }
    }
    incoming.for_each(|entry| changes.push(entry));
    editor.change_map(record, changes);
}

fn keyed(lists: &Lists) -> [(&'static str, &[String]); 3] {
    [(GROUPS, &lists.groups), ("except", &lists.except), ("keep", &lists.keep)]
}

/// An empty list is left out, unless the record would then not say what its agent gets.
fn is_written(key: &str, names: &[String], lists: &Lists) -> bool {
    let says_otherwise = !lists.keep.is_empty() || lists.unrestricted || lists.as_shipped;
    !names.is_empty() || (key == GROUPS && !says_otherwise)
}

fn written(RecordMeaning { head: named, lists, .. }: &RecordMeaning) -> Fragment {
    let mut entries = match named {
        RecordHead::Flat(name) => return Fragment::entry(name, Fragment::names(&lists.groups)),
        RecordHead::Record { address, id, host } => head(address, id, host),
    };
    let needed = keyed(lists).into_iter().filter(|(key, names)| is_written(key, names, lists));
    entries.extend(needed.map(|(key, names)| Fragment::entry(key, Fragment::names(names))));
    entries.extend(lists.unrestricted.then(|| Fragment::entry(UNRESTRICTED, Fragment::flag(true))));
    entries
        .extend(lists.max_tier.map(|tier| Fragment::entry(MAX_TIER, Fragment::text(tier.name()))));
    Fragment::Map(entries)
}

/// The entries that say which agent a record is for.
fn head(address: &Address, id: &Option<String>, host: &Option<String>) -> Vec<Fragment> {
    let mut values = match address {
        Address::File(path) => vec![("filepath", Some(path))],
        Address::Plugin { plugin, name, marketplace } => {
            vec![
                ("plugin", Some(plugin)),
                ("name", Some(name)),
                ("marketplace", marketplace.as_ref()),
            ]
        }
    };
    values.extend([("host", host.as_ref()), ("id", id.as_ref())]);
    values
        .into_iter()
        .filter_map(|(key, text)| Some(Fragment::entry(key, Fragment::text(text?))))
        .collect()
}
