//! Why a repository cannot be read: damage, its owner, or a sound form that libgit2 lacks.

use std::fs;
use std::path::Path;

use git2::{Config, Error, ErrorCode};

use super::{git_folder, word};
use crate::model::Finding;
use crate::model::codes::change::{GIT_BROKEN, GIT_UNSUPPORTED};

/// `error`, met in the repository that is checked out at `dir`.
pub fn unreadable(dir: &Path, error: &Error) -> Finding {
    if let Some((form, remedy)) = unsupported(dir, error) {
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
fn unsupported(dir: &Path, error: &Error) -> Option<(&'static str, String)> {
    let own = git_folder(dir);
    let common = own.join(fs::read_to_string(own.join("commondir")).unwrap_or_default().trim());
    let config = Config::open(&common.join("config")).ok();
    let is = |key: &str, value: &str| {
        config.as_ref().and_then(|it| it.get_string(key).ok()).is_some_and(|it| it == value)
    };
    let git = format!("git -C {}", word(dir));
    Some(if is("extensions.objectformat", "sha256") {
        ("SHA-256 ids", format!("this converts it with every commit: `{}`", reimport(dir)))
    } else if is("extensions.refstorage", "reftable") {
        let migrate = format!("{git} refs migrate --ref-format=files");
        let remedy = format!("run `{migrate}`; if your git refuses, `{}`", reimport(dir));
        ("reftable", remedy)
    } else if error.message().contains("'link'") {
        let setting = format!("{git} config core.splitIndex false");
        ("a split index", format!("run `{setting} && {git} update-index --no-split-index`"))
    } else if error.message().contains("'sdir'") {
        ("a sparse index", format!("run `{git} sparse-checkout reapply --no-sparse-index`"))
    } else {
        return None;
    })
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
        format!("{formats} {git} init -qb \"$({old} branch --show-current)\""),
        format!("{old} fast-export --all | {git} fast-import --quiet"),
        format!("{git} reset -q"),
    ]
    .join(" && ")
}
