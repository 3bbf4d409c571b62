//! For operations that edit the store: work on a copy, resolve it, and write what differs.

use crate::change::FileChange;
use crate::fleet::Context;
use crate::model::Source;
use crate::store::assignments::Assignments;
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

/// The writes that turn the store on disk into the edited one.
pub fn file_changes(on_disk: &Store, edited: &Store) -> Vec<FileChange> {
    let before = texts(on_disk);
    let change = |(old, new): (Option<(&Source, Encoding)>, Option<(&Source, Encoding)>)| match (
        old, new?,
    ) {
        (Some((old, encoding)), (new, _)) => FileChange::of_text(old, encoding, new.text()),
        (None, (new, encoding)) => Some(FileChange {
            path: new.path.clone(),
            before: None,
            after: Some(encoding.encode(new.text())),
        }),
    };
    before.into_iter().zip(texts(edited)).filter_map(change).collect()
}

fn texts(store: &Store) -> [Option<(&Source, Encoding)>; 2] {
    [
        store.has_toolsets.then_some((&store.toolsets.source, store.toolsets.encoding)),
        store.has_assignments.then_some((&store.assignments.source, store.assignments.encoding)),
    ]
}
