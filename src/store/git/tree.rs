//! The names of a project's files, and where its links lead. No I/O.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::Path;

use git2::Oid;

const MOST_LINKS: usize = 8;

/// Every file, by its path from the top with `/`.
#[derive(Default)]
pub struct Tree(pub(super) BTreeMap<String, Entry>);

#[derive(Clone)]
pub(super) enum Entry {
    Blob(Oid),
    OnDisk,
    Link(String),
    Submodule(Oid),
}

impl Tree {
    /// Whether `name` is a safe relative path. Git refuses to check out any other.
    pub(super) fn is_plain(name: &str) -> bool {
        let is_odd =
            |part: &str| matches!(part, "" | "." | "..") || part.eq_ignore_ascii_case(".git");
        let has_drive = cfg!(windows) && name.contains(':');
        !has_drive && !name.split(['/', '\\']).any(is_odd)
    }

    pub(super) fn below<'a>(
        &'a self,
        folder: &'a str,
    ) -> impl Iterator<Item = (&'a String, &'a Entry)> {
        let from = self.0.range::<str, _>((Bound::Included(folder), Bound::Unbounded));
        from.take_while(move |(name, _)| name.starts_with(folder))
    }

    /// The files that `link` leads to, each by its name below `alias` and by its own. `None` if it
    /// leaves the tree.
    pub(super) fn behind(
        &self,
        link: &str,
        alias: &str,
        depth: usize,
    ) -> Option<Vec<(String, String)>> {
        let target = self.resolve(link)?;
        if self.0.contains_key(&target) {
            return Some(vec![(alias.to_owned(), target)]);
        }
        let (folder, mut files) = (format!("{target}/"), Vec::new());
        for (name, entry) in self.below(&folder).filter(|(name, _)| Self::is_plain(name)) {
            let alias = format!("{alias}/{}", &name[folder.len()..]);
            match entry {
                // Folders that link to each other would recurse forever.
                Entry::Link(_) if depth > 0 => {}
                Entry::Link(_) => files.extend(self.behind(name, &alias, depth + 1)?),
                _ => files.push((alias, name.clone())),
            }
        }
        Some(files)
    }

    /// `name` without links.
    fn resolve(&self, name: &str) -> Option<String> {
        let (mut done, mut links) = (Vec::new(), 0);
        let mut left: Vec<&str> = name.rsplit('/').collect();
        while let Some(part) = left.pop() {
            match part {
                "" | "." => {}
                ".." => _ = done.pop()?,
                _ => done.push(part),
            }
            if let Some(Entry::Link(target)) = self.0.get(&done.join("/")) {
                links += 1;
                if links > MOST_LINKS || Path::new(target).has_root() {
                    return None;
                }
                done.pop();
                left.extend(target.rsplit(['/', '\\']));
            }
        }
        Some(done.join("/"))
    }
}
