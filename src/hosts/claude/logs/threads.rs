//! Tracks the threads of a log: the agent of each, and whether it continued after a reply.

use foldhash::HashMap;

use crate::sessions::event::Event;
use crate::sessions::ids::Id;
use crate::sessions::tally::Tally;

/// How many conversations are followed at once.
const MOST_THREADS: usize = 2000;
/// How many rows after a reply are followed.
const MOST_ROWS: usize = 256;

#[derive(Default)]
pub struct Threads {
    by_id: HashMap<Option<Id>, Thread>,
    branches: u64,
}

#[derive(Default)]
pub struct Thread {
    pub agent: Option<String>,
    /// The id of the current branch. Calls on an abandoned one are never reported as unanswered.
    pub branch: String,
    /// The message id of the latest reply, which spans several rows.
    reply: Option<Id>,
    /// Whether results have followed it, which ends a reply that has no id.
    is_answered: bool,
    /// The rows of that reply and those that descend from them.
    rows: Vec<Id>,
}

/// Where a row stands in its conversation.
pub struct RowPosition {
    pub thread: Option<Id>,
    pub row: Option<Id>,
    pub parent: Option<Id>,
    pub kind: RowKind,
}

#[derive(Clone, Copy)]
pub enum RowKind {
    Prompt,
    Reply(Option<Id>),
    Results,
    Other,
}

impl Threads {
    pub fn get(&mut self, id: Option<Id>) -> &mut Thread {
        if self.by_id.len() > MOST_THREADS {
            self.by_id.retain(|other, _| other.is_none() || *other == id);
        }
        self.by_id.entry(id).or_insert_with(|| {
            self.branches += 1;
            Thread { branch: self.branches.to_string(), ..Thread::default() }
        })
    }

    pub fn follow(&mut self, position: &RowPosition, tally: &mut Tally) {
        self.branches += 1;
        let next_branch = self.branches;
        let thread = self.get(position.thread);
        let descends = thread.rows.len() == MOST_ROWS
            || position.parent.is_none_or(|parent| thread.rows.contains(&parent));
        let reply = match position.kind {
            RowKind::Reply(id) if thread.reply != id || (id.is_none() && thread.is_answered) => id,
            RowKind::Prompt => None,
            RowKind::Results | RowKind::Other if !descends => return,
            RowKind::Reply(_) | RowKind::Results | RowKind::Other => {
                thread.is_answered |= matches!(position.kind, RowKind::Results);
                return thread.rows.extend(position.row.filter(|_| thread.rows.len() < MOST_ROWS));
            }
        };
        if descends {
            tally.record(Event::MovedOn(Some(&thread.branch)));
        } else {
            thread.branch = next_branch.to_string();
        }
        (thread.reply, thread.is_answered) = (reply, false);
        thread.rows.clear();
        thread.rows.extend(position.row);
    }
}
