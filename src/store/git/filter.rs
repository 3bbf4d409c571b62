//! The git filter that hides our lists in a plugin's clone, so that a pull goes through.
//!
//! It takes three untracked files of the clone: `.git/config`, `.git/info/attributes`, and our own
//! `.git/agent-doctor.json`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::PluginClone;
use crate::frontmatter::Dialect;
use crate::machine::durable;
use crate::model::Tools;

const SECTION: &str = "[filter \"agent-doctor\"]";
const ATTRIBUTE: &str = " filter=agent-doctor";

/// Without files, there is no filter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    pub program: String,
    /// By their path in the clone.
    pub files: BTreeMap<String, FilteredFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilteredFile {
    pub dialect: Dialect,
    /// What a new version of the file gets. With none, it arrives as it is shipped.
    pub approved: Option<Approved>,
}

/// A struct of its own, since JSON has one `null` for both "none" and "every tool".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Approved {
    pub tools: Tools,
}

impl FilteredFile {
    pub fn new(dialect: Dialect, approved: Option<Tools>) -> Self {
        Self { dialect, approved: approved.map(|tools| Approved { tools }) }
    }
}

impl Filter {
    /// What we last set up in the clone at `root`.
    pub fn load(root: &Path) -> Self {
        let [_, _, own] = Self::paths(root);
        serde_json::from_slice(&fs::read(own).unwrap_or_default()).unwrap_or_default()
    }

    pub fn paths(root: &Path) -> [PathBuf; 3] {
        ["config", "info/attributes", "agent-doctor.json"].map(|name| root.join(".git").join(name))
    }

    /// Why the filter installed in the clone at `root` is broken, if it is.
    pub fn fault(&self, root: &Path) -> Option<&'static str> {
        let [config, attributes, _] = Self::paths(root).map(|path| text(&path).unwrap_or_default());
        if self.files.is_empty() {
            (config.contains(SECTION) || attributes.contains(ATTRIBUTE)).then_some("is incomplete")
        } else if !Path::new(&self.program).is_file() {
            Some("names a program that is gone")
        } else {
            let is_whole =
                config.contains(&self.section()) && attributes.contains(&self.patterns());
            (!is_whole).then_some("is incomplete")
        }
    }

    /// Makes it the filter of the clone at `root`. `touched` are the files that we may have
    /// rewritten. It may be cut short and run again.
    pub fn install(&self, root: &Path, touched: &[String]) -> io::Result<()> {
        let [config, attributes, own] = Self::paths(root);
        if self.files.is_empty() {
            durable::remove(&own)?;
        } else {
            durable::replace(&own, |out| Ok(serde_json::to_writer_pretty(out, self)?))?;
        }
        let mut is_ours = false;
        rewrite(&config, &self.section(), |line| {
            if line.trim_start().starts_with('[') {
                is_ours = line.trim() == SECTION;
            }
            is_ours
        })?;
        rewrite(&attributes, &self.patterns(), |line| line.trim_end().ends_with(ATTRIBUTE))?;
        let names = touched.iter().map(String::as_str);
        let refreshed = PluginClone::open(root).and_then(|mut clone| clone.invalidate_sizes(names));
        refreshed.map_err(|error| io::Error::other(error.message().to_owned()))
    }

    fn section(&self) -> String {
        if self.files.is_empty() {
            return String::new();
        }
        // Git runs it with a POSIX shell on every system, and expands `%` itself.
        let program = self.program.replace('\'', r"'\''").replace('%', "%%");
        let line =
            |way| format!("\t{way} = {}\n", quoted(&format!("'{program}' git-filter {way} -- %f")));
        format!("{SECTION}\n{}{}", line("clean"), line("smudge"))
    }

    fn patterns(&self) -> String {
        let line = |name: &String| {
            let mut pattern = String::from('/');
            for c in name.chars() {
                pattern.extend(r"\*?[".contains(c).then_some('\\').into_iter().chain([c]));
            }
            format!("{}{ATTRIBUTE}\n", quoted(&pattern))
        };
        self.files.keys().map(line).collect()
    }
}

/// As git reads a string in both files.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
}

fn text(path: &Path) -> io::Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        other => other,
    }
}

/// Replaces our lines of one of git's files with `ours`, under git's own kind of lock.
fn rewrite(path: &Path, ours: &str, mut is_ours: impl FnMut(&str) -> bool) -> io::Result<()> {
    let old = text(path)?;
    let mut new: String = old.split_inclusive('\n').filter(|line| !is_ours(line)).collect();
    if !ours.is_empty() && !new.is_empty() && !new.ends_with('\n') {
        new.push('\n');
    }
    new.push_str(ours);
    if new == old {
        return Ok(());
    }
    if new.is_empty() {
        return fs::remove_file(path);
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let lock = path.with_extension("lock");
    let mut file = File::create_new(&lock)?;
    // The config may hold a token, so its mode stays.
    let mode = path.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()));
    let written = mode.and_then(|()| file.write_all(new.as_bytes())).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| durable::rename(&lock, path)).inspect_err(|_| _ = fs::remove_file(&lock))
}
