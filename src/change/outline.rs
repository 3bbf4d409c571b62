//! Turns a plan's writes into what a transaction works from: targets, a journal and a commit's files.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;

use super::journal::{
    Content, Journal, PortablePath, ProjectJournal, Saved, Step, StepKind, UndoUpdate,
};
use super::replacement::{FileWrite, Replacement};
use super::writer::Writer;
use crate::machine::resolve;
use crate::model::{Finding, codes};
use crate::plan::{FileChange, History, Writes};
use crate::store::git::{self, TrackedFiles, Update};

/// The files that change, each once, however many links lead to it.
pub fn targets(writes: &Writes) -> Result<Vec<Replacement<'_>>, Finding> {
    let Writes { agents, files, .. } = writes;
    let agents = agents.par_iter().filter_map(|it| Some(FileWrite::Entry(it, it.splice.as_ref()?)));
    let files = files.par_iter().filter(|file| file.before != file.after).map(FileWrite::Whole);
    let all: Vec<Replacement> = agents.chain(files).map(Replacement::new).collect();

    let mut seen: HashMap<_, FileWrite> = HashMap::default();
    let mut distinct = Vec::with_capacity(all.len());
    for target in all {
        match seen.insert(target.real.clone().into_os_string(), target.write) {
            None => distinct.push(target),
            Some(earlier) if earlier.agrees_with(target.write) => {}
            Some(earlier) => {
                let other = earlier.path().display();
                let message =
                    format!("this is the same file as {other}, which is to get other content");
                return Err(
                    Finding::new(codes::change::SHARED_FILE, message).in_file(target.write.path())
                );
            }
        }
    }
    Ok(distinct)
}

pub fn journal_and_updates<'a>(
    writer: &Writer,
    writes: &'a Writes,
    targets: &[Replacement<'a>],
    committed: &TrackedFiles,
) -> (Journal<'a>, Vec<Update<'a>>) {
    let (context, layout) = (&writer.context, &writer.context.layout);
    let portable = |path: &Path| PortablePath::of(path, context);
    let store = resolve(&layout.dir);
    let outline = |target: &Replacement<'a>| {
        let path = target.path_on_disk();
        let (kind, update) = match target.write {
            FileWrite::Entry(agent, splice) => {
                (StepKind::Edit { id: agent.id.clone(), patch: Cow::Borrowed(&splice.patch) }, None)
            }
            // Of a store file that is a link, git holds only the link.
            FileWrite::Whole(file) => match layout
                .tracked_name(&path)
                .filter(|_| layout.project.is_none())
            {
                Some(name) if target.real == store.join(&name) => tracked(name, file, committed),
                _ => (untracked(file), None),
            },
        };
        let in_project = writes.belongs_to_project(target.write.path());
        (Step { path: portable(&path), kind, in_project }, update)
    };
    let (steps, updates): (Vec<_>, Vec<_>) = targets.par_iter().map(outline).unzip();

    let saved = writes.agents.iter().filter(|agent| agent.splice.is_none()).map(|agent| Saved {
        id: agent.id.clone(),
        path: portable(&agent.path),
        before: agent.before.clone(),
        after: agent.after.clone(),
        in_project: writes.belongs_to_project(&agent.path),
    });
    let journal = Journal {
        subject: writes.subject.clone(),
        token: Journal::new_token(),
        steps,
        folders: missing_folders(targets).into_iter().map(portable).collect(),
        saved: saved.collect(),
        approvals: Cow::Borrowed(&writes.approvals),
        clones: Cow::Borrowed(&writes.clones),
        project: writes.project.as_ref().and_then(|part| {
            let root = portable(&part.layout.project.as_ref()?.path);
            Some(ProjectJournal { root, approvals: Cow::Borrowed(&part.approvals) })
        }),
        hashes: Vec::new(),
        undo: match writes.history {
            History::Undoable if !targets.is_empty() => {
                UndoUpdate::Record(writer.local.undo_files().first().map_or(1, |it| it.number + 1))
            }
            History::Undoable | History::Permanent => UndoUpdate::Nothing,
            History::Undoes(number) => UndoUpdate::DropRecord(number),
        },
    };
    (journal, updates.into_iter().flatten().collect())
}

/// The journal refers to git for the content that git holds byte for byte, which keeps it small.
fn tracked<'a>(
    name: String,
    file: &'a FileChange,
    committed: &TrackedFiles,
) -> (StepKind<'a>, Option<Update<'a>>) {
    let (before, after) = (file.before.as_deref(), file.after.as_deref());
    let id = |bytes: Option<&[u8]>| git::blob_id(bytes?).ok();
    let old = id(before).filter(|id| committed.get(&name).is_some_and(|blob| blob.id == *id));
    // Git may convert line endings.
    let new = id(after.filter(|bytes| !bytes.contains(&b'\r')));
    let [before, after] = [(old, before), (new, after)].map(|(id, bytes)| {
        id.map_or_else(|| Content::inline(bytes), |id| Content::Blob(id.to_string()))
    });
    (StepKind::Replace { before, after }, Some(Update::new(name, file.after.as_deref(), committed)))
}

fn untracked(file: &FileChange) -> StepKind<'_> {
    let [before, after] =
        [&file.before, &file.after].map(|bytes| Content::inline(bytes.as_deref()));
    StepKind::Replace { before, after }
}

fn missing_folders<'a>(targets: &'a [Replacement]) -> BTreeSet<&'a Path> {
    let is_new = |target: &&Replacement| {
        matches!(target.write, FileWrite::Whole(FileChange { before: None, .. }))
    };
    let parents: BTreeSet<&Path> =
        targets.iter().filter(is_new).filter_map(|it| it.real.parent()).collect();
    parents
        .into_iter()
        .flat_map(|it| it.ancestors().take_while(|folder| !folder.exists()))
        .collect()
}
