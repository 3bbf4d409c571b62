//! Turns a draft into what a transaction works from: targets, a journal and a commit's files.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::UNIX_EPOCH;

use rayon::prelude::*;

use super::journal::{Action, Afterwards, Approval, Content, Journal, Place, Saved, Step};
use super::target::{Change, Target, resolve};
use super::writer::Writer;
use super::{Draft, FileChange, History};
use crate::model::{Finding, codes};
use crate::store::git::{self, Listing, Update};
use crate::store::local::Applied;

/// The files that change, each once, however many links lead to it.
pub fn targets(draft: &Draft) -> Result<Vec<Target<'_>>, Finding> {
    let agents =
        draft.agents.par_iter().filter_map(|it| Some(Change::Agent(it, it.edit.as_ref()?)));
    let files = draft.files.par_iter().filter(|file| file.before != file.after).map(Change::File);
    let all: Vec<Target> = agents.chain(files).map(Target::new).collect();

    let mut seen: HashMap<_, Change> = HashMap::with_capacity(all.len());
    let mut distinct = Vec::with_capacity(all.len());
    for target in all {
        match seen.insert(target.real.clone().into_os_string(), target.change) {
            None => distinct.push(target),
            Some(earlier) if earlier.agrees_with(target.change) => {}
            Some(earlier) => {
                let other = earlier.path().display();
                let message =
                    format!("this is the same file as {other}, which is to get other content");
                return Err(
                    Finding::new(codes::change::SHARED_FILE, message).in_file(target.change.path())
                );
            }
        }
    }
    Ok(distinct)
}

pub fn journal_and_updates<'a>(
    writer: &Writer,
    draft: &'a Draft,
    targets: &[Target<'a>],
    committed: &Listing,
) -> (Journal<'a>, Vec<Update<'a>>) {
    let Writer { layout, machine, .. } = *writer;
    let place = |path: &Path| Place::of(path, layout, machine);
    let store = resolve(&layout.dir);
    let outline = |target: &Target<'a>| {
        let (action, update) = match target.change {
            Change::Agent(agent, edit) => {
                let patch = Cow::Borrowed(&edit.patch);
                (Action::Edit { id: agent.id.clone(), dialect: edit.dialect, patch }, None)
            }
            // Of a store file that is a link, git holds only the link.
            Change::File(file) => match layout.tracked_name(&file.path) {
                Some(name) if target.real == store.join(&name) => tracked(name, file, committed),
                _ => (untracked(file), None),
            },
        };
        (Step { place: place(target.change.path()), action }, update)
    };
    let (steps, updates): (Vec<_>, Vec<_>) = targets.par_iter().map(outline).unzip();

    let saved = draft.agents.iter().filter(|agent| agent.edit.is_none()).map(|agent| Saved {
        id: agent.id.clone(),
        place: place(&agent.path),
        before: agent.before.clone(),
        after: agent.after.clone(),
    });
    let journal = Journal {
        subject: draft.subject.clone(),
        token: token(),
        steps,
        folders: missing_folders(targets).into_iter().map(place).collect(),
        saved: saved.collect(),
        applied: approvals(draft, &Applied::load(layout)),
        afterwards: match &draft.history {
            History::Undoable if !targets.is_empty() => {
                Afterwards::Record(writer.state.record_numbers().last().map_or(1, |last| last + 1))
            }
            History::Undoable | History::Permanent => Afterwards::Nothing,
            History::Undoes(undone) => Afterwards::DropRecord(undone.record),
        },
    };
    (journal, updates.into_iter().flatten().collect())
}

/// The journal refers to git for the content that git holds byte for byte, which keeps it small.
fn tracked<'a>(
    name: String,
    file: &'a FileChange,
    committed: &Listing,
) -> (Action<'a>, Option<Update<'a>>) {
    let (before, after) = (file.before.as_deref(), file.after.as_deref());
    let id = |bytes: Option<&[u8]>| git::blob_id(bytes?).ok();
    let old = id(before).filter(|id| committed.get(&name).is_some_and(|blob| blob.id == *id));
    // Git may convert line endings.
    let new = id(after.filter(|bytes| !bytes.contains(&b'\r')));
    let [before, after] = [(old, before), (new, after)].map(|(id, bytes)| {
        id.map_or_else(|| Content::inline(bytes), |id| Content::Blob(id.to_string()))
    });
    (Action::Replace { before, after }, Some(Update::new(name, file.after.as_deref(), committed)))
}

fn untracked(file: &FileChange) -> Action<'_> {
    let [before, after] =
        [&file.before, &file.after].map(|bytes| Content::inline(bytes.as_deref()));
    Action::Replace { before, after }
}

fn missing_folders<'a>(targets: &'a [Target]) -> BTreeSet<&'a Path> {
    let is_new =
        |target: &&Target| matches!(target.change, Change::File(FileChange { before: None, .. }));
    let parents: BTreeSet<&Path> =
        targets.iter().filter(is_new).filter_map(|it| it.real.parent()).collect();
    parents
        .into_iter()
        .flat_map(|it| it.ancestors().take_while(|folder| !folder.exists()))
        .collect()
}

fn approvals(draft: &Draft, applied: &Applied) -> Vec<Approval> {
    let restored = match &draft.history {
        History::Undoes(undone) => &undone.applied[..],
        History::Undoable | History::Permanent => &[],
    };
    (draft.applied.iter().chain(restored))
        .map(|(id, after)| Approval { id: id.clone(), before: applied.get(id), after: *after })
        .filter(|approval| approval.before != approval.after)
        .collect()
}

fn token() -> String {
    let micros = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    format!("{:x}-{micros:x}", std::process::id())
}
