//! The state of matching: both rosters, and the tools of each that are still unmatched.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::index::Index;
use super::profile::Profile;
use super::words::Words;
use super::{Match, RenameKind};

pub struct Matching<'a> {
    pub old: &'a [Profile<'a>],
    pub new: &'a [Profile<'a>],
    pub gone: HashSet<&'a str>,
    pub added: HashSet<&'a str>,
    old_by_name: HashMap<&'a str, &'a Profile<'a>>,
    /// What the names of the old roster, and of the new, act on.
    subjects: [HashSet<&'a Words>; 2],
    index: Index<'a>,
    shortlists: HashMap<&'a str, OnceCell<Vec<&'a Profile<'a>>>>,
}

impl<'a> Matching<'a> {
    pub fn between(old: &'a [Profile], new: &'a [Profile]) -> Self {
        let [before, after] =
            [old, new].map(|tools| tools.iter().map(|tool| tool.name).collect::<HashSet<_>>());
        let gone = &before - &after;
        Self {
            old,
            new,
            added: &after - &before,
            old_by_name: old.iter().map(|tool| (tool.name, tool)).collect(),
            subjects: [old, new].map(|tools| tools.iter().map(|it| &it.phrase.subject).collect()),
            index: Index::new(new),
            shortlists: gone.iter().map(|name| (*name, OnceCell::new())).collect(),
            gone,
        }
    }

    pub fn gone(&self) -> impl Iterator<Item = &'a Profile<'a>> {
        self.old.iter().filter(|tool| self.gone.contains(tool.name))
    }

    pub fn added(&self) -> impl Iterator<Item = &'a Profile<'a>> {
        self.new.iter().filter(|tool| self.added.contains(tool.name))
    }

    /// The old version of a tool that stayed.
    pub fn before(&self, tool: &Profile) -> Option<&'a Profile<'a>> {
        self.old_by_name.get(tool.name).copied()
    }

    /// Whether the two act on different things, both of which the server had and still has:
    /// `get_team_page` is not `get_page` while `edit_team_page` and `edit_page` stand side by side.
    pub fn keeps_apart(&self, from: &Profile, to: &Profile) -> bool {
        let (a, b) = (&from.phrase.subject, &to.phrase.subject);
        a != b && self.subjects[0].contains(b) && self.subjects[1].contains(a)
    }

    /// The tools of the new roster that are worth comparing with a gone one.
    pub fn near(&self, gone: &Profile) -> &[&'a Profile<'a>] {
        match self.shortlists.get(gone.name) {
            Some(shortlist) => shortlist.get_or_init(|| self.index.near(gone)),
            None => &[],
        }
    }

    /// A rename where `to` is new, free and no wider than `from`, and else a merge. Never sure.
    pub fn proposal(&self, from: &Profile, to: &Profile) -> Match {
        let has_more_operations = to.operations.len() > from.operations.len().max(1);
        if self.added.contains(to.name) && !has_more_operations {
            Match::rename(from, to, false)
        } else {
            Match::merge(from, to)
        }
    }

    /// Keeps the matches whose tools are still unmatched, and marks those tools as matched.
    pub fn settle(&mut self, mut matches: Vec<Match>) -> Vec<Match> {
        matches.retain(|found| {
            let is_free = found.kind != RenameKind::Rename || self.added.contains(&*found.to);
            is_free && self.gone.remove(&*found.from)
        });
        for found in &matches {
            self.added.remove(&*found.to);
        }
        matches
    }
}
