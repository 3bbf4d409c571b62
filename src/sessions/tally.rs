//! Folds a reader's events into a digest, in bounded memory.

use std::path::{Path, PathBuf};

use super::event::Event;
use super::fault::{Fault, Faults};
use super::names::{Table, clean};
use super::pairing::{Answer, Pairing};
use super::signal::{Completeness, Observed};
use super::{Class, Digest, Extent, Format, ServerStatus};
use crate::machine::Redactor;
use crate::model::Finding;

/// In bytes. No system has longer paths in ordinary use.
const LONGEST_PATH: usize = 4096;

pub struct Tally<'a> {
    pub path: &'a Path,
    /// The line that events and faults are on. `Lines` keeps it; a reader that replays may set it.
    pub line: Option<usize>,
    /// Whether a bounded read left something out.
    pub is_partial: bool,
    format: &'static Format,
    extent: Extent,
    redactor: &'a Redactor,
    id: Option<String>,
    cwd: Option<PathBuf>,
    agents: Table<(String, ())>,
    /// Each tool that was offered, and whether it still is.
    offered: Table<(String, bool)>,
    servers: Table<(String, ServerStatus)>,
    pairing: Pairing,
    observed: Observed,
    faults: Faults,
}

impl<'a> Tally<'a> {
    pub fn new(
        path: &'a Path,
        format: &'static Format,
        extent: Extent,
        redactor: &'a Redactor,
    ) -> Self {
        Self {
            path,
            line: None,
            is_partial: false,
            format,
            extent,
            redactor,
            id: None,
            cwd: None,
            agents: Table::default(),
            offered: Table::default(),
            servers: Table::default(),
            pairing: Pairing::default(),
            observed: Observed::default(),
            faults: Faults::default(),
        }
    }

    pub fn record(&mut self, event: Event) {
        let (line, redactor) = (self.line, self.redactor);
        match event {
            Event::Id(id) => {
                self.id.get_or_insert_with(|| clean(id, redactor));
            }
            Event::Cwd(cwd) if cwd.len() > LONGEST_PATH => {}
            Event::Cwd(cwd) => {
                self.cwd.get_or_insert_with(|| cwd.into());
            }
            Event::Agent(name) => {
                self.agents.set(name, (), redactor);
                self.observed.see(Class::AgentIdentity);
            }
            Event::Call(call) => {
                self.pairing.call(call, line, redactor);
                self.observed.see(Class::ToolInvocation);
            }
            Event::Result(id, outcome) => self.pairing.answer(id, Answer { outcome, line }),
            Event::MovedOn(thread) => self.pairing.move_on(thread),
            Event::Offered(tool) => {
                self.offered.set(tool, true, redactor);
                self.observed.see(Class::ToolsOffered);
            }
            Event::Withdrawn(tool) => self.offered.set(tool, false, redactor),
            Event::Server(name, status) => {
                self.servers.set(name, status, redactor);
                self.observed.see(Class::McpStatus);
            }
            Event::Saw(class) => self.observed.see(class),
            Event::Withheld(class) => self.observed.withhold(class),
        }
    }

    /// Counts a fault on the current line.
    pub fn fault(&mut self, fault: Fault) {
        self.faults.add(fault, self.line);
    }

    /// Counts a fault on an earlier line, or of the log as a whole.
    pub fn fault_on(&mut self, line: Option<usize>, fault: Fault) {
        self.faults.add(fault, line);
    }

    pub fn finish(mut self) -> Digest {
        if self.pairing.has_paired {
            self.observed.see(Class::ToolTrace);
        }
        if self.agents.has_overflowed || self.offered.has_overflowed || self.servers.has_overflowed
        {
            self.faults.add(Fault::TooManyNames, None);
        }
        let signals = self.observed.signals(self.format, self.completeness());
        let calls = self.pairing.finish(&mut self.faults);
        let in_file = |finding: Finding| finding.in_file(self.path);
        let findings = match self.extent {
            Extent::Whole => self.faults.findings(self.format).map(in_file).collect(),
            Extent::Bounded(_) => Vec::new(),
        };
        let offered = self.offered.entries.into_iter();
        Digest {
            path: self.path.to_owned(),
            format: self.format,
            id: self.id,
            cwd: self.cwd,
            agents: self.agents.entries.into_iter().map(|(name, ())| name).collect(),
            calls,
            signals,
            findings,
            offered: offered.filter_map(|(tool, still)| still.then_some(tool)).collect(),
            servers: self.servers.entries,
        }
    }

    fn completeness(&self) -> Completeness {
        if self.is_partial {
            Completeness::Part
        } else if self.faults.hide_rows() {
            Completeness::Damaged
        } else {
            Completeness::Whole
        }
    }
}
