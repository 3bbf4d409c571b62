//! Checks that events are numbered in order and refer backwards, and that turns end.

use std::collections::BTreeMap;

use super::Row;
use crate::sessions::fault::Fault;
use crate::sessions::ids::MOST_PENDING;
use crate::sessions::tally::Tally;

#[derive(Default)]
pub struct Order {
    next: u64,
    /// The number of the last event that ended a seed: the history with which a session resumed.
    seed_end: Option<u64>,
    /// Each with the line that started it.
    open_turns: BTreeMap<u64, Option<usize>>,
    last_turn: u64,
}

impl Order {
    pub(super) fn check(&mut self, kind: &str, row: &Row, tally: &mut Tally) {
        let data = &row.data.0;
        let (number, events) = match kind {
            "text-chunks" | "reasoning-chunks" => (row.seq0, data.texts.0.len()),
            "tool-call-chunks" => (row.seq0, data.args.items().len()),
            _ => (row.seq, 1),
        };
        let number = number.parse::<u64>();
        if number != Some(self.next) {
            tally.fault(Fault::BrokenChain);
        }
        // Continue from this number, so that one gap is reported once.
        let number = number.unwrap_or(self.next);
        self.next = number.saturating_add(events as u64);

        if self.seed_end.is_some_and(|end| number < end) {
            tally.fault(Fault::RepeatedRow);
        }
        let mut sources = row.source_event_seqs.items().into_iter();
        if sources.any(|source| source.parse::<u64>().is_none_or(|source| source >= number)) {
            tally.fault(Fault::BrokenReference);
        }
        let turn = || data.turn.parse::<u64>().or_else(|| row.turn.parse());
        match kind {
            "session/end-seed" => self.seed_end = Some(number),
            "turn/start" => self.start_turn(turn(), tally.line),
            "turn/end" => _ = turn().and_then(|turn| self.open_turns.remove(&turn)),
            _ => {}
        }
    }

    fn start_turn(&mut self, turn: Option<u64>, line: Option<usize>) {
        let Some(turn) = turn else { return };
        self.last_turn = self.last_turn.max(turn);
        if self.open_turns.len() < MOST_PENDING {
            self.open_turns.insert(turn, line);
        }
    }

    /// The last turn may still be running.
    pub fn finish(self, tally: &mut Tally) {
        for (_, &line) in self.open_turns.range(..self.last_turn) {
            tally.fault_on(line, Fault::UnclosedTurn);
        }
    }
}
