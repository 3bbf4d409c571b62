//! A project's files at a revision or as they are now, in one form. Nothing is checked out.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use git2::{
    Error, IndexEntryExtendedFlag, ObjectType, Oid, Repository, TreeWalkMode, TreeWalkResult,
};

use super::listing::LINK;
use super::tree::{Entry, Tree};
use super::{formats, open_exactly, top_above, unreadable};
use crate::model::Finding;
use crate::model::codes::file::UNREADABLE;
use crate::model::codes::project::NO_REVISION;
use crate::model::words::shell_word;

const SUBMODULE: u32 = 0o160_000;

pub struct WorkTree {
    pub(super) git: Repository,
    pub top: PathBuf,
}

impl WorkTree {
    pub fn above(folder: &Path) -> Result<Self, Finding> {
        let top = top_above(folder).ok_or_else(|| {
            let finding = Finding::new(NO_REVISION, "this folder is in no git repository");
            finding.in_file(folder).with_remedy("run it in the project, or name that with `--root`")
        })?;
        Ok(Self { git: open_exactly(top).map_err(|it| unreadable(top, &it))?, top: top.to_owned() })
    }

    /// `NAME...` is the commit at which the current branch left `NAME`.
    pub fn commit(&self, rev: &str) -> Result<Oid, Finding> {
        let find =
            |name: &str| Some(self.git.revparse_single(name).ok()?.peel_to_commit().ok()?.id());
        let fork = rev.strip_suffix("...").or_else(|| rev.strip_suffix("...HEAD"));
        let name = fork.unwrap_or(rev);
        let Some(commit) = find(name) else {
            let remedy = match find(&format!("origin/{name}")) {
                Some(_) => format!("did you mean `origin/{rev}`?"),
                None => self.fetch_remedy(name),
            };
            let message = format!("this repository has no commit `{name}`");
            return Err(Finding::new(NO_REVISION, message).named(rev).with_remedy(remedy));
        };
        if fork.is_none() {
            return Ok(commit);
        }
        find("HEAD").and_then(|head| self.git.merge_base(head, commit).ok()).ok_or_else(|| {
            let finding =
                Finding::new(NO_REVISION, format!("no commit here is in both HEAD and `{name}`"));
            if self.git.is_shallow() {
                finding.with_remedy("run `git fetch --unshallow`")
            } else {
                finding
            }
        })
    }

    fn fetch_remedy(&self, name: &str) -> String {
        let is_shallow = self.git.is_shallow();
        let is_hex = name.bytes().all(|it| it.is_ascii_hexdigit());
        if name.contains("..") || name.contains("@{") {
            return "name one commit, or `BRANCH...` for where this branch left it".to_owned();
        }
        if name.contains(['~', '^']) || (is_hex && name.len() != 40) {
            let remedy =
                if is_shallow { "run `git fetch --unshallow`" } else { NO_REVISION.remedy };
            return remedy.to_owned();
        }
        let has_remote = |remote: &str| self.git.find_remote(remote).is_ok();
        let depth = if is_shallow { " --depth=1" } else { "" };
        let fetch = |remote: &str, refspec: &str| {
            format!("`git fetch{depth} {} {}`", shell_word(remote), shell_word(refspec))
        };
        let command = match name.split_once('/').filter(|(remote, _)| has_remote(remote)) {
            Some((remote, branch)) => fetch(remote, &format!("{branch}:refs/remotes/{name}")),
            None if !has_remote("origin") => return NO_REVISION.remedy.to_owned(),
            None if is_hex => fetch("origin", name),
            None => format!(
                "{} or, for a tag, {}",
                fetch("origin", &format!("{name}:{name}")),
                fetch("origin", &format!("refs/tags/{name}:refs/tags/{name}"))
            ),
        };
        format!("if the remote has it, run {command}")
    }

    pub fn tree_at(&self, commit: Oid) -> Result<Tree, Finding> {
        let mut entries = BTreeMap::new();
        let mut add = |folder: &str, entry: &git2::TreeEntry<'_>| {
            let name = || format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes()));
            let id = entry.id();
            let file = match entry.kind() {
                Some(ObjectType::Commit) => Entry::Submodule(id),
                Some(ObjectType::Blob) if entry.filemode().cast_unsigned() == LINK => {
                    match self.git.find_blob(id) {
                        Ok(blob) => Entry::Link(String::from_utf8_lossy(blob.content()).into()),
                        Err(_) => Entry::Blob(id),
                    }
                }
                Some(ObjectType::Blob) => Entry::Blob(id),
                _ => return TreeWalkResult::Ok,
            };
            entries.insert(name(), file);
            TreeWalkResult::Ok
        };
        let tree = self.git.find_commit(commit).and_then(|commit| commit.tree());
        tree.and_then(|tree| tree.walk(TreeWalkMode::PreOrder, &mut add))
            .map_err(|it| self.lacks(commit, &it))?;
        Ok(Tree(entries))
    }

    /// What `git add --all` would commit.
    pub fn tree_now(&self) -> Result<Tree, Finding> {
        let (tracked, mut entries) = self.tracked()?;
        let is_ignored = |name: &str| self.git.is_path_ignored(name).unwrap_or(false);
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            let listing = fs::read_dir(self.top.join(&folder)).map_err(|error| {
                Finding::new(UNREADABLE, format!("cannot list the folder: {error}"))
                    .in_file(self.top.join(&folder))
            })?;
            for entry in listing.flatten().filter(|entry| entry.file_name() != ".git") {
                let name = format!("{folder}{}", entry.file_name().to_string_lossy());
                let kind = entry.file_type();
                if kind.as_ref().is_ok_and(fs::FileType::is_dir) {
                    let name = name + "/";
                    let is_ours = tracked.below(&name).next().is_some() || !is_ignored(&name);
                    if is_ours && !entry.path().join(".git").exists() {
                        folders.push(name);
                    }
                    continue;
                }
                if !tracked.0.contains_key(&name) && is_ignored(&name) {
                    continue;
                }
                if kind.is_ok_and(|it| it.is_symlink())
                    && let Ok(target) = fs::read_link(entry.path())
                {
                    entries.insert(name, Entry::Link(target.to_string_lossy().into_owned()));
                } else {
                    entries.insert(name, Entry::OnDisk);
                }
            }
        }
        Ok(Tree(entries))
    }

    /// All that git tracks, and the part of it that is no file on disk: submodules, and what a
    /// sparse checkout leaves out.
    fn tracked(&self) -> Result<(Tree, BTreeMap<String, Entry>), Finding> {
        let head = || self.commit("HEAD").map_or(Ok(Tree::default()), |head| self.tree_at(head));
        let is_sparse = self.git.config().and_then(|it| it.get_bool("core.sparseCheckout"));
        let index = match self.git.index() {
            Ok(index) => index,
            // Only the index tells a deleted file from one that is left out.
            Err(error) if is_sparse == Ok(true) => return Err(unreadable(&self.top, &error)),
            Err(_) => {
                let head = head()?;
                let mut submodules = head.0.clone();
                submodules.retain(|_, entry| matches!(entry, Entry::Submodule(_)));
                return Ok((head, submodules));
            }
        };
        let committed = if is_sparse == Ok(true) { head()? } else { Tree::default() };
        let (mut tracked, mut off_disk) = (Tree::default(), BTreeMap::new());
        for entry in index.iter() {
            let name = String::from_utf8_lossy(&entry.path).into_owned();
            let flags = IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended);
            if entry.mode == SUBMODULE {
                off_disk.insert(name.clone(), Entry::Submodule(entry.id));
            } else if flags.is_skip_worktree() {
                off_disk.extend(committed.0.get(&name).map(|it| (name.clone(), it.clone())));
            }
            tracked.0.insert(name, Entry::OnDisk);
        }
        Ok((tracked, off_disk))
    }

    pub fn ignores(&self, path: &Path) -> bool {
        path.strip_prefix(&self.top).is_ok_and(|name| self.git.is_path_ignored(name) == Ok(true))
    }

    /// The finding for an object that cannot be read. A partial clone may not have fetched it yet.
    pub(super) fn lacks(&self, commit: Oid, error: &Error) -> Finding {
        if !formats::is_partial(&self.top) {
            return unreadable(&self.top, error);
        }
        let finding =
            Finding::new(NO_REVISION, "this partial clone lacks some files of the revision");
        finding.with_remedy(format!("`git archive {commit} > /dev/null` fetches them"))
    }
}
