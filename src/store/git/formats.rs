//! Why a repository cannot be read: damage, its owner, or a sound form that libgit2 lacks.

use std::fs;
use std::path::Path;

use git2::{Config, Error, ErrorCode};

use super::{git_folder, word};
use crate::model::Finding;
use crate::model::codes::change::{GIT_BROKEN, GIT_UNSUPPORTED};

/// `error`, met in the project that is checked out at `dir`. Its history is not ours to rewrite.
pub fn unreadable(dir: &Path, error: &Error) -> Finding {
    describe(
        dir,
        error,
        "`diff`, `log` and `restore --from` cannot run here; the other commands can",
    )
}

pub fn unreadable_store(dir: &Path, error: &Error) -> Finding {
    let remedy = format!(
        "`{}` converts it with every commit; its remotes and stashes stay in the old repository",
        reimport(dir)
    );
    describe(dir, error, &remedy)
}

pub fn is_partial(dir: &Path) -> bool {
    config(dir).is_some_and(|it| it.get_bool("remote.origin.promisor") == Ok(true))
}

/// `last_resort` is the remedy for a form that git cannot change in place.
fn describe(dir: &Path, error: &Error, last_resort: &str) -> Finding {
    if let Some((form, remedy)) = unsupported(dir, error, last_resort) {
        let message = format!("this git repository is sound, but agent-doctor cannot use {form}");
        return Finding::new(GIT_UNSUPPORTED, message).in_file(dir).with_remedy(remedy);
    }
    let remedy = match error.code() {
        ErrorCode::Owner => {
            let trust = format!("git config --global --add safe.directory {}", word(dir));
            format!("if you trust its owner, run `{trust}`")
        }
        _ => format!("`git --git-dir {} fsck` shows the damage", word(&dir.join(".git"))),
    };
    let message = format!("cannot read the git repository: {}", error.message());
    Finding::new(GIT_BROKEN, message).in_file(dir).with_remedy(remedy)
}

/// The form, and how to convert it.
fn unsupported(dir: &Path, error: &Error, last_resort: &str) -> Option<(&'static str, String)> {
    let config = config(dir);
    let is = |key: &str, value: &str| {
        config.as_ref().and_then(|it| it.get_string(key).ok()).is_some_and(|it| it == value)
    };
    let git = format!("git -C {}", word(dir));
    Some(if is("extensions.objectformat", "sha256") {
        ("SHA-256 ids", last_resort.to_owned())
    } else if is("extensions.refstorage", "reftable") {
        let migrate = format!("{git} refs migrate --ref-format=files");
        let remedy = format!("run `{migrate}`; if your git refuses, {last_resort}");
        ("reftable", remedy)
    } else if error.message().contains("'link'") {
        let setting = format!("{git} config core.splitIndex false");
        ("a split index", format!("run `{setting} && {git} update-index --no-split-index`"))
    } else if error.message().contains("'sdir'") {
        ("a sparse index", format!("run `{git} sparse-checkout reapply --no-sparse-index`"))
    } else if error.code() == ErrorCode::NotFound && is_partial(dir) {
        ("the history of a partial clone", format!("run `{git} fetch --refetch --no-filter`"))
    } else {
        return None;
    })
}

fn config(dir: &Path) -> Option<Config> {
    let own = git_folder(dir);
    let common = own.join(fs::read_to_string(own.join("commondir")).unwrap_or_default().trim());
    Config::open(&common.join("config")).ok()
}

/// Copies the history into a new repository. The old one stays beside the checkout, with its remotes.
fn reimport(dir: &Path) -> String {
    let mut kept = dir.as_os_str().to_owned();
    kept.push(".old.git");
    let (git, kept) = (format!("git -C {}", word(dir)), word(Path::new(&kept)));
    let old = format!("git --git-dir {kept}");
    let formats = "GIT_DEFAULT_HASH=sha1 GIT_DEFAULT_REF_FORMAT=files";
    [
        format!("mv {} {kept}", word(&dir.join(".git"))),
        format!("{formats} {git} init -qb \"$({old} symbolic-ref -q --short HEAD || echo main)\""),
        format!("{old} fast-export --all | {git} fast-import --quiet"),
        format!("{git} reset -q"),
    ]
    .join(" && ")
}
