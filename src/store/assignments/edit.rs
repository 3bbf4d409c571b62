//! Edits of the assignments, each read back and compared with what was meant.

use super::meaning::{RecordHead, RecordMeaning, texts};
use super::{Assignment, Assignments, Form, Lists, Record, rewrite};
use crate::model::codes::store::ASSIGNMENTS_NOT_EDITABLE;
use crate::model::{Finding, Source, Span};
use crate::syntax::SyntaxError;

/// Positions are those of [`Assignments::agents`] before any of the edits.
#[derive(Clone, Debug)]
pub enum RecordEdit {
    Add(Record),
    /// Adds it before the record at this position.
    Insert(usize, Record),
    /// A name and its groups.
    AddFlat(String, Vec<String>),
    Set(usize, Lists),
    Remove(usize),
}

impl Assignments {
    /// The file after `edits`, with its comments and layout. Of two edits of a record the last counts.
    pub fn edited(&self, edits: &[RecordEdit]) -> Result<Self, Finding> {
        self.check_sound()?;
        let mut outcomes: Vec<_> = self.agents.iter().map(|agent| Some(Lists::of(agent))).collect();
        let mut added = Vec::new();
        for edit in edits {
            let (at, outcome) = match edit {
                RecordEdit::Set(at, lists) => (at, Some(lists.clone())),
                RecordEdit::Remove(at) => (at, None),
                RecordEdit::Add(record) => {
                    added.push((usize::MAX, RecordMeaning::from(record.clone())));
                    continue;
                }
                RecordEdit::Insert(at, record) => {
                    added.push((*at, RecordMeaning::from(record.clone())));
                    continue;
                }
                RecordEdit::AddFlat(name, groups) => {
                    let lists = Lists { groups: groups.clone(), ..Lists::default() };
                    added.push((
                        usize::MAX,
                        RecordMeaning { head: RecordHead::Flat(name.clone()), lists },
                    ));
                    continue;
                }
            };
            *outcomes.get_mut(*at).ok_or_else(|| self.refusal("it has no such record"))? = outcome;
        }
        let text = rewrite::edited(self, &outcomes, &added);
        let kept = self.agents.iter().zip(outcomes).filter_map(|(agent, lists)| {
            Some((
                agent.position,
                (RecordMeaning { lists: lists?, ..RecordMeaning::of(agent) }, Some(&**agent)),
            ))
        });
        let mut meant: Vec<_> =
            added.into_iter().map(|(at, new)| (at, (new, None))).chain(kept).collect();
        meant.sort_by_key(|(at, _)| *at);
        self.read_back(text, meant.into_iter().map(|(_, record)| record).collect())
    }

    /// A flat file as records. `heads` has one for each entry, and its lists are not used.
    pub fn as_records(&self, heads: &[Record]) -> Result<Self, Finding> {
        self.check_sound()?;
        if self.form != Form::Flat || heads.len() != self.agents.len() {
            return Err(self.refusal("it does not have one flat entry for each agent"));
        }
        let meant = self.agents.iter().zip(heads).map(|(agent, head)| {
            (
                RecordMeaning::from(Record { lists: Lists::of(agent), ..head.clone() }),
                Some(&**agent),
            )
        });
        self.read_back(rewrite::as_records(self, heads), meant.collect())
    }

    /// Refuses a file with an error outside its records, where positions cannot be trusted.
    fn check_sound(&self) -> Result<(), Finding> {
        match self.findings.iter().find(|finding| finding.is_error()) {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Parses `text`, and accepts it only if its records equal `meant`. Each of those is paired
    /// with its old record, if it had one.
    fn read_back(
        &self,
        text: Result<String, SyntaxError>,
        meant: Vec<(RecordMeaning, Option<&Assignment>)>,
    ) -> Result<Self, Finding> {
        let text = text.map_err(|error| self.refusal(&error.message))?;
        let edited = Self::parse(Source::new(&self.source.path, text), self.encoding);
        if let Err(fault) = edited.check_sound() {
            return Err(if fault.message.contains("anchor") {
                self.shared_refusal(None)
            } else {
                self.refusal(&format!("afterwards {}", fault.message))
            });
        }
        for (now, (meant, before)) in edited.agents.iter().zip(&meant) {
            let known_faults = before.map_or(0, |before| before.findings.len());
            if let Some(fault) = now.findings.get(known_faults) {
                return Err(self.refusal(&format!("afterwards {}", fault.message)));
            }
            if RecordMeaning::of(now) != *meant {
                return Err(match before {
                    Some(before) if Lists::of(before) == meant.lists => {
                        self.shared_refusal(Some(before.target.span()))
                    }
                    _ => self.refusal("the record would not read back as it was meant"),
                });
            }
        }
        let same_dirs = texts(&edited.discover_dirs) == texts(&self.discover_dirs);
        if edited.agents.len() != meant.len() || !same_dirs {
            return Err(self.refusal("the file would not read back as it was meant"));
        }
        Ok(edited)
    }

    fn refusal(&self, reason: &str) -> Finding {
        let message = format!("the assignments cannot be edited safely: {reason}");
        Finding::new(ASSIGNMENTS_NOT_EDITABLE, message).in_file(&self.source.path)
    }

    fn shared_refusal(&self, sharer: Option<&Span>) -> Finding {
        let finding =
            self.refusal("another agent shares the edited values through an anchor").with_remedy(
                "write the values out in place of each `*alias`, or share a group instead",
            );
        match sharer {
            Some(span) => finding.at(&self.source, span),
            None => finding,
        }
    }
}
