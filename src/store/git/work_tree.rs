//! A project's files at a revision or as they are now, in one form. Nothing is checked out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use git2::{
    Error, IndexEntryExtendedFlag, ObjectType, Oid, Repository, TreeWalkMode, TreeWalkResult,
};
use rayon::prelude::*;

use super::listing::LINK;
use super::tree::{Entry, Tree};
use super::{open_exactly, top_above, unreadable};
use crate::machine::read::{self, Limit};
use crate::model::Finding;
use crate::model::codes::file::UNREADABLE;
use crate::model::codes::project::{NO_REVISION, NOT_COMPARED};
use crate::model::words::shell_word;

pub struct WorkTree {
    git: Repository,
    pub top: PathBuf,
}

/// Some files of a tree, with links followed as far as they stay inside it.
#[derive(Default)]
pub struct Files {
    pub bytes: BTreeMap<String, Vec<u8>>,
    /// Those that are also there under the name of a link.
    pub linked: BTreeSet<String>,
    pub unread: Vec<Finding>,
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
                None => self.way_to_fetch(name),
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

    fn way_to_fetch(&self, name: &str) -> String {
        let is_shallow = self.git.is_shallow();
        let depth = if is_shallow { " --depth=1" } else { "" };
        let is_id = name.len() == 40 && name.bytes().all(|it| it.is_ascii_hexdigit());
        let refspec = match name.strip_prefix("origin/") {
            _ if name.contains(['~', '^'])
                || (!is_id && name.bytes().all(|it| it.is_ascii_hexdigit())) =>
            {
                let remedy =
                    if is_shallow { "run `git fetch --unshallow`" } else { NO_REVISION.remedy };
                return remedy.to_owned();
            }
            _ if self.git.find_remote("origin").is_err() => return NO_REVISION.remedy.to_owned(),
            Some(branch) => format!("{branch}:refs/remotes/{name}"),
            None if is_id => name.to_owned(),
            None => format!("{name}:{name}"),
        };
        format!("if the remote has it, run `git fetch{depth} origin {}`", shell_word(&refspec))
    }

    pub fn tree_at(&self, commit: Oid) -> Result<Tree, Finding> {
        let mut entries = BTreeMap::new();
        let mut add = |folder: &str, entry: &git2::TreeEntry<'_>| {
            if entry.kind() == Some(ObjectType::Blob) {
                let name = format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes()));
                let target = (entry.filemode().cast_unsigned() == LINK)
                    .then(|| self.git.find_blob(entry.id()));
                entries.insert(
                    name,
                    match target {
                        Some(Ok(blob)) => {
                            Entry::Link(String::from_utf8_lossy(blob.content()).into_owned())
                        }
                        _ => Entry::Blob(entry.id()),
                    },
                );
            }
            TreeWalkResult::Ok
        };
        let tree = self.git.find_commit(commit).and_then(|commit| commit.tree());
        tree.and_then(|tree| tree.walk(TreeWalkMode::PreOrder, &mut add))
            .map_err(|it| self.lacks(commit, &it))?;
        Ok(Tree(entries))
    }

    /// What `git add --all` would commit. Of the files that git does not track, only `wanted` ones are listed.
    pub fn tree_now(&self, wanted: fn(&str) -> bool) -> Result<Tree, Finding> {
        let tracked = match self.commit("HEAD") {
            Ok(head) => self.tree_at(head)?,
            Err(_) => Tree(BTreeMap::new()),
        };
        let is_ignored = |name: &str| self.git.is_path_ignored(name).unwrap_or(false);
        let (mut entries, mut folders) = (self.left_out(), vec![String::new()]);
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
                    folders
                        .extend((is_ours && !entry.path().join(".git").exists()).then_some(name));
                    continue;
                }
                let link = kind
                    .is_ok_and(|it| it.is_symlink())
                    .then(|| fs::read_link(entry.path()).ok())
                    .flatten();
                if tracked.0.contains_key(&name)
                    || ((link.is_some() || wanted(&name)) && !is_ignored(&name))
                {
                    entries.insert(
                        name,
                        link.map_or(Entry::OnDisk, |it| {
                            Entry::Link(it.to_string_lossy().into_owned())
                        }),
                    );
                }
            }
        }
        Ok(Tree(entries))
    }

    /// The files that a sparse checkout does not have on disk.
    fn left_out(&self) -> BTreeMap<String, Entry> {
        let is_sparse = self.git.config().and_then(|it| it.get_bool("core.sparseCheckout"));
        let Some(tree) = self
            .commit("HEAD")
            .ok()
            .filter(|_| is_sparse == Ok(true))
            .and_then(|head| self.tree_at(head).ok())
        else {
            return BTreeMap::new();
        };
        let index = self.git.index().ok();
        let is_skipped = |name: &str| match &index {
            Some(index) => index.get_path(name.as_ref(), 0).is_some_and(|it| {
                IndexEntryExtendedFlag::from_bits_truncate(it.flags_extended).is_skip_worktree()
            }),
            None => true,
        };
        tree.0.into_iter().filter(|(name, _)| Tree::is_plain(name) && is_skipped(name)).collect()
    }

    /// Reads the `wanted` files of `tree`. `commit` is the one that it is of, or compared with.
    pub fn read(
        &self,
        tree: &Tree,
        wanted: fn(&str) -> bool,
        commit: Oid,
    ) -> Result<Files, Finding> {
        let (mut files, mut sources) = (Files::default(), Vec::new());
        for (name, entry) in tree.0.iter().filter(|(name, _)| Tree::is_plain(name)) {
            let is_hidden = name.starts_with('.') || name.contains("/.");
            match entry {
                Entry::Link(_) if !is_hidden && !wanted(name) => {}
                Entry::Link(target) => match tree.behind(name, name, 0) {
                    Some(behind) => {
                        sources.extend(behind.into_iter().filter(|(name, _)| wanted(name)))
                    }
                    None => files.unread.push(self.not_compared(
                        name,
                        &format!("it links to `{target}`, outside the project"),
                    )),
                },
                _ => sources.extend(wanted(name).then(|| (name.clone(), name.clone()))),
            }
        }
        let top = &self.top;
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
        for ((name, source), bytes) in
            sources.into_iter().zip(contents.map_err(|it| self.lacks(commit, &it))?)
        {
            files.linked.extend((name != source).then_some(source));
            match bytes {
                Ok(bytes) => _ = files.bytes.insert(name, bytes),
                Err(error) => files.unread.push(self.not_compared(&name, &error.to_string())),
            }
        }
        Ok(files)
    }

    fn not_compared(&self, name: &str, cause: &str) -> Finding {
        Finding::new(NOT_COMPARED, format!("this is not compared: {cause}"))
            .in_file(self.top.join(name))
    }

    /// A partial clone gets its objects only when git itself needs them.
    fn lacks(&self, commit: Oid, error: &Error) -> Finding {
        let is_partial = self.git.config().and_then(|it| it.get_bool("remote.origin.promisor"));
        if is_partial != Ok(true) {
            return unreadable(&self.top, error);
        }
        let finding =
            Finding::new(NO_REVISION, "this partial clone lacks some files of the revision");
        finding.with_remedy(format!("`git archive {commit} > /dev/null` fetches them"))
    }
}
