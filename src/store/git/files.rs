//! The contents of some of a project's files, at a revision or as they are now.

use std::collections::{BTreeMap, BTreeSet};
use std::time::UNIX_EPOCH;

use git2::{AttrCheckFlags, AttrValue, Error, Oid, Repository};
use rayon::prelude::*;

use super::tree::{Entry, Tree};
use super::{WorkTree, blob_id, open_exactly, short};
use crate::machine::read::{self, Limit};
use crate::model::Finding;
use crate::model::codes::project::NOT_COMPARED;

/// Some files of a tree, with links followed as far as they stay inside it.
#[derive(Default)]
pub struct Files {
    pub bytes: BTreeMap<String, Vec<u8>>,
    /// The files that are also reached through a link.
    pub linked: BTreeSet<String>,
    pub unread: Vec<Finding>,
}

/// Tells by its name whether a file is to be read.
pub type Wanted<'a> = &'a dyn Fn(&str) -> bool;

impl WorkTree {
    /// `commit` is the one that has the tree's blobs.
    pub fn read(&self, tree: &Tree, wanted: Wanted<'_>, commit: Oid) -> Result<Files, Finding> {
        let mut files = Files::default();
        let (top, sources) = (&self.top, self.sources(tree, wanted, &mut files.unread));
        let read =
            |git: &mut Option<Repository>, (_, source): &(String, String)| match &tree.0[source] {
                Entry::Blob(id) => {
                    let git = match git {
                        Some(git) => git,
                        None => git.insert(open_exactly(top)?),
                    };
                    Ok(Ok(git.find_blob(*id)?.content().to_vec()))
                }
                _ => Ok::<_, Error>(read::bytes(&top.join(source), Limit::DOCUMENT)),
            };
        // Opening the repository is slow, so each thread takes many files.
        let contents: Result<Vec<_>, _> =
            sources.par_iter().with_min_len(256).map_init(|| None, read).collect();
        let contents = contents.map_err(|error| self.lacks(commit, &error))?;
        for ((name, source), bytes) in sources.into_iter().zip(contents) {
            files.linked.extend((name != source).then_some(source));
            match bytes {
                Ok(bytes) => _ = files.bytes.insert(name, bytes),
                Err(error) => files.unread.push(self.not_compared(&name, &error.to_string())),
            }
        }
        Ok(files)
    }

    /// Excludes files that git stores through a filter, such as encryption, since their blobs are
    /// not their text. One that may have changed is reported as not compared.
    pub fn exclude_filtered(&self, old: &mut Files, new: &mut Files) {
        let differing = new.bytes.iter().filter(|(name, now)| {
            old.bytes.get(*name).is_some_and(|then| then != *now) && self.has_filter(name)
        });
        for (name, now) in differing.collect::<Vec<_>>() {
            let then = old.bytes.insert(name.clone(), now.clone()).unwrap_or_default();
            if !self.is_checked_out(name, &then) {
                new.unread.push(self.not_compared(name, "git keeps it through a filter"));
            }
        }
    }

    /// Each wanted name, and the file that it leads to.
    fn sources(
        &self,
        tree: &Tree,
        wanted: Wanted<'_>,
        unread: &mut Vec<Finding>,
    ) -> Vec<(String, String)> {
        let mut sources = Vec::new();
        for (name, entry) in tree.0.iter().filter(|(name, _)| Tree::is_plain(name)) {
            let is_hidden = || name.rsplit('/').next().is_some_and(|it| it.starts_with('.'));
            let mut skip = |cause: String| {
                if wanted(name) || wanted(&format!("{name}/any.md")) || is_hidden() {
                    unread.push(self.not_compared(name, &cause));
                }
            };
            match entry {
                Entry::Submodule(id) => skip(format!("it is a submodule, at {}", short(*id))),
                Entry::Link(_)
                    if !name.starts_with('.') && !name.contains("/.") && !wanted(name) => {}
                Entry::Link(target) => match tree.behind(name, name, 0) {
                    Some(behind) if !behind.is_empty() => {
                        sources.extend(behind.into_iter().filter(|(name, _)| wanted(name)));
                    }
                    _ => skip(format!("it links to `{target}`, outside the project")),
                },
                _ => sources.extend(wanted(name).then(|| (name.clone(), name.clone()))),
            }
        }
        sources
    }

    fn has_filter(&self, name: &str) -> bool {
        let filter = self.git.get_attr(name.as_ref(), "filter", AttrCheckFlags::default());
        matches!(filter.map(AttrValue::from_string), Ok(AttrValue::String(_)))
    }

    /// Whether the file is as git left it when it had this blob.
    fn is_checked_out(&self, name: &str, blob: &[u8]) -> bool {
        let entry = self.git.index().ok().and_then(|index| index.get_path(name.as_ref(), 0));
        let modified = self.top.join(name).metadata().and_then(|it| it.modified()).ok();
        let time = modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        entry.zip(time).is_some_and(|(entry, time)| {
            blob_id(blob) == Ok(entry.id)
                && u64::try_from(entry.mtime.seconds()) == Ok(time.as_secs())
                // Windows tells the time in steps of 100 ns, whatever git noted.
                && [0, time.subsec_nanos() / 100].contains(&(entry.mtime.nanoseconds() / 100))
        })
    }

    fn not_compared(&self, name: &str, cause: &str) -> Finding {
        Finding::new(NOT_COMPARED, format!("this is not compared: {cause}"))
            .in_file(self.top.join(name))
    }
}
