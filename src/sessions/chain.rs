//! Checks the links between rows that name their parents. They form a tree, written in any order.

use foldhash::HashMap;

use super::fault::Fault;
use super::ids::{Id, Ids, insert_pending};
use super::tally::Tally;

#[derive(Default)]
pub struct Chain {
    rows: Ids,
    has_begun: bool,
    /// Rows that are referred to but not yet seen, each with the fault and line to report if
    /// missing.
    awaited: HashMap<Id, (Fault, Option<usize>)>,
}

impl Chain {
    /// Records that the next row refers to `target`. `fault` is reported if that never appears.
    pub fn link(&mut self, target: Id, fault: Fault, tally: &Tally) {
        // The first row may refer to a row of an earlier log.
        if self.has_begun && self.rows.never_had(target) {
            insert_pending(&mut self.awaited, target, (fault, tally.line));
        }
    }

    /// Adds a row, and returns whether it is new.
    pub fn add(&mut self, row: Id, tally: &mut Tally) -> bool {
        self.has_begun = true;
        self.awaited.remove(&row);
        let is_new = self.rows.insert(row);
        if !is_new {
            tally.fault(Fault::RepeatedRow);
        }
        is_new
    }

    pub fn finish(self, tally: &mut Tally) {
        for (fault, line) in self.awaited.into_values() {
            tally.fault_on(line, fault);
        }
    }
}
