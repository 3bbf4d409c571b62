//! For operations that edit the store: work on a copy, resolve it, and write what differs.

use std::collections::HashMap;

use crate::change::FileChange;
use crate::fleet::{Context, Fleet};
use crate::model::Roster;
use crate::model::codes::store::{ASSIGNMENTS_NOT_EDITABLE, BECOMES_RECORDS};
use crate::model::{Finding, Source};
use crate::store::assignments::{Assignment, Assignments, Edit, Form, Lists, Record};
use crate::store::rosters::Rosters;
use crate::store::toolsets::Toolsets;
use crate::store::{Store, template};
use crate::syntax::Encoding;

/// `store` with the template's text in place of any file that it lacks.
pub fn completed(context: &Context, mut store: Store) -> Store {
    let layout = &context.layout;
    if !store.has_toolsets {
        store.toolsets =
            Toolsets::parse(Source::new(&layout.toolsets, template::TOOLSETS), Encoding::Utf8);
    }
    if !store.has_assignments {
        store.assignments = Assignments::parse(
            Source::new(&layout.assignments, template::ASSIGNMENTS),
            Encoding::Utf8,
        );
    }
    Store { has_toolsets: true, has_assignments: true, ..store }
}

/// The fleet's assignments after `edits`. A flat file stays flat where the edits allow; otherwise
/// it becomes records, and the finding says so.
pub fn assignments(
    context: &Context,
    fleet: &Fleet,
    edits: Vec<Edit>,
) -> Result<(Assignments, Option<Finding>), Finding> {
    let file = &fleet.store.assignments;
    if file.form == Form::Records {
        return Ok((file.edited(&edits)?, None));
    }
    if let Some(flat) = still_flat(context, fleet, &edits) {
        return Ok((flat?, None));
    }
    let records = file.as_records(&heads(context, fleet)?)?;
    let note = Finding::new(BECOMES_RECORDS, "this change turns the flat entries into records");
    Ok((records.edited(&edits)?, Some(note.in_file(&file.source.path))))
}

/// `None` unless flat entries can say all that `edits` do.
fn still_flat(
    context: &Context,
    fleet: &Fleet,
    edits: &[Edit],
) -> Option<Result<Assignments, Finding>> {
    let mut added = Vec::new();
    let flatten = |edit: &Edit| match edit {
        Edit::Add(record @ Record { lists, .. }) => {
            added.push(Record { lists: Lists::default(), ..record.clone() });
            lists
                .is_flat()
                .then(|| Edit::AddFlat(record.agent_id().to_string(), lists.groups.clone()))
        }
        Edit::Set(_, lists) if !lists.is_flat() => None,
        _ => Some(edit.clone()),
    };
    let edits: Vec<Edit> = edits.iter().map(flatten).collect::<Option<_>>()?;
    let edited = fleet.store.assignments.edited(&edits);
    if added.is_empty() {
        return Some(edited);
    }
    // A name must lead to its file on later runs too, which search no extra folder.
    let later = Context { extra_dirs: Vec::new(), ..context.clone() };
    let store = Store { assignments: edited.ok()?, ..fleet.store.clone() };
    let flat = Fleet::resolve(&later, store, &[]);
    let first = flat.store.assignments.agents.len() - added.len();
    let reached =
        flat.agents.iter().filter(|agent| agent.record >= Some(first) && agent.path.is_some());
    let reached = reached.map(|agent| flat.record_for(context, agent, Lists::default()));
    reached.eq(added).then_some(Ok(flat.store.assignments))
}

/// The record that each flat entry becomes, lists aside.
fn heads(context: &Context, fleet: &Fleet) -> Result<Vec<Record>, Finding> {
    let file = &fleet.store.assignments;
    let located = fleet.agents.iter().filter(|agent| agent.path.is_some());
    let located: HashMap<_, _> = located.filter_map(|agent| Some((agent.record?, agent))).collect();
    let head = |(at, entry): (usize, &Assignment)| {
        let Some(agent) = located.get(&at) else {
            let message = "this change needs records, and no file was found for this flat entry";
            let remedy = "pass the `--agents-dir` that holds it, or `forget` the agent";
            let finding = Finding::new(ASSIGNMENTS_NOT_EDITABLE, message);
            return Err(finding.at(&file.source, entry.target.span()).with_remedy(remedy));
        };
        Ok(fleet.record_for(context, agent, Lists::default()))
    };
    file.agents.iter().enumerate().map(head).collect()
}

/// The writes that turn the store on disk into the edited one.
pub fn file_changes(on_disk: &Store, edited: &Store) -> Vec<FileChange> {
    let change = |pair: (Option<Text>, Option<Text>)| match pair {
        (_, None) => None,
        (Some((old, encoding)), Some((new, _))) => FileChange::of_text(old, encoding, new.text()),
        (None, Some((new, encoding))) => Some(FileChange {
            path: new.path.clone(),
            before: None,
            after: Some(encoding.encode(new.text())),
        }),
    };
    texts(on_disk).into_iter().zip(texts(edited)).filter_map(change).collect()
}

type Text<'a> = (&'a Source, Encoding);

/// The write that records `roster` for `server`, or removes its file, unless it is so already.
pub fn roster_change(
    context: &Context,
    server: &str,
    roster: Option<&Roster>,
) -> Result<Option<FileChange>, Finding> {
    FileChange::of_path(context.layout.roster(server), roster.map(Rosters::to_bytes))
}

fn texts(store: &Store) -> [Option<Text<'_>>; 2] {
    [
        store.has_toolsets.then_some((&store.toolsets.source, store.toolsets.encoding)),
        store.has_assignments.then_some((&store.assignments.source, store.assignments.encoding)),
    ]
}
