//! Pairs calls with their results by id, in whichever order they were written, and counts them.

use foldhash::HashMap;

use super::Calls;
use super::event::{Call, Outcome, Thread};
use super::fault::{Fault, Faults};
use super::ids::{Id, Ids, insert_pending};
use super::names::{Table, clean};
use crate::machine::Redactor;

#[derive(Default)]
pub struct Pairing {
    /// The counts for each agent and tool, with the worst outcome so far. `Calls::line` is its
    /// line.
    counts: Table<(Calls, Outcome)>,
    called: Ids,
    unanswered: HashMap<Id, Unanswered>,
    early: HashMap<Id, Answer>,
    /// The number of `Event::MovedOn` for each thread that has made calls.
    steps: HashMap<Id, u64>,
    pub has_paired: bool,
}

struct Unanswered {
    position: Option<usize>,
    thread: Id,
    step: u64,
    line: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Answer {
    pub outcome: Outcome,
    pub line: Option<usize>,
}

impl Pairing {
    pub fn call(&mut self, call: Call, line: Option<usize>, redactor: &Redactor) {
        let id = call.id.map(Id::of);
        if id.is_some_and(|id| !self.called.insert(id)) {
            return;
        }
        let position = self.count(call, line, redactor);
        let Some(id) = id else { return };
        if let Some(answer) = self.early.remove(&id) {
            return self.settle(position, answer);
        }
        let thread = id_of(call.thread);
        insert_pending(&mut self.steps, thread, 0);
        let step = self.steps.get(&thread).copied().unwrap_or_default();
        insert_pending(&mut self.unanswered, id, Unanswered { position, thread, step, line });
    }

    pub fn answer(&mut self, id: &str, answer: Answer) {
        let id = Id::of(id);
        if let Some(call) = self.unanswered.remove(&id) {
            self.settle(call.position, answer);
        } else if self.called.never_had(id) {
            insert_pending(&mut self.early, id, answer);
        }
    }

    pub fn move_on(&mut self, thread: Thread) {
        self.steps.entry(id_of(thread)).and_modify(|step| *step += 1);
    }

    pub fn finish(self, faults: &mut Faults) -> Vec<Calls> {
        for call in self.unanswered.values() {
            if self.steps.get(&call.thread).is_some_and(|&step| step > call.step) {
                faults.add(Fault::OrphanCall, call.line);
            }
        }
        for answer in self.early.values() {
            faults.add(Fault::OrphanResult, answer.line);
        }
        if self.counts.has_overflowed {
            faults.add(Fault::TooManyNames, None);
        }
        self.counts.entries.into_iter().map(|(calls, _)| calls).collect()
    }

    fn count(&mut self, call: Call, line: Option<usize>, redactor: &Redactor) -> Option<usize> {
        let clean = |name| clean(name, redactor);
        let mcp = || call.mcp.map(|(server, tool)| (clean(server), clean(tool)));
        let first = || {
            let (agent, tool) = (call.agent.map(clean), clean(call.tool));
            (Calls { agent, tool, mcp: mcp(), line, ..Calls::default() }, Outcome::Succeeded)
        };
        let key = Id::of(call.tool).and(call.agent.unwrap_or_default());
        let position = self.counts.position(key, first)?;
        let (calls, _) = &mut self.counts.entries[position];
        calls.count += 1;
        calls.mcp = calls.mcp.take().or_else(mcp);
        Some(position)
    }

    fn settle(&mut self, position: Option<usize>, Answer { outcome, line }: Answer) {
        self.has_paired = true;
        let Some(position) = position else { return };
        let (calls, worst) = &mut self.counts.entries[position];
        calls.failed += u64::from(outcome != Outcome::Succeeded);
        calls.unavailable += u64::from(outcome == Outcome::Unavailable);
        calls.denied += u64::from(outcome == Outcome::Denied);
        if outcome > *worst {
            (*worst, calls.line) = (outcome, line);
        }
    }
}

fn id_of(thread: Thread) -> Id {
    Id::of(thread.unwrap_or_default())
}
