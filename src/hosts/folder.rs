//! Agent files in a folder: by a host's rules, or by a guess where the user names the folder.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::frontmatter::{Dialect, Header};
use crate::machine;
use crate::machine::read::{self, Limit};
use crate::model::{Finding, Severity, codes};

const TOOL_FOLDERS: [&str; 2] = [".git", "node_modules"];
const AGENT_SUFFIXES: [&str; 2] = [".agent.md", ".chatmode.md"];
const OTHER_NAMES: [&str; 2] = ["README.md", "SKILL.md"];
const OTHER_SUFFIXES: [&str; 2] = [".instructions.md", ".prompt.md"];

/// A place where a host looks, and what counts as an agent there. A manifest may name a single file.
#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    depth: Depth,
    /// Whether a file is an agent, given its path below the folder, or its name.
    takes: fn(&Path) -> bool,
    /// Whether the host loads a file without a header, which is otherwise treated as notes.
    takes_headerless: bool,
    /// Why the host does not look here, though a setting asks it to.
    pub refusal: Option<Finding>,
    /// The files here that the host skips, each with the reason.
    pub passed_over: HashMap<PathBuf, Finding>,
    /// The result of the host's own scan, if it reads each file to decide. It owns these agents,
    /// whoever owns the folder.
    pub listed: Option<Vec<Listed>>,
}

/// A file that a host's own scan has found and read.
#[derive(Clone)]
pub struct Listed {
    pub path: PathBuf,
    pub name: String,
    pub is_agent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    TopLevel,
    Recursive,
}

/// How plainly a file's name says that it is an agent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Suffixed,
    Markdown,
}

impl Naming {
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let ends_with = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
        if ends_with(&AGENT_SUFFIXES) {
            return Some(Self::Suffixed);
        }
        let other = OTHER_NAMES.contains(&&*name) || ends_with(&OTHER_SUFFIXES);
        (name.ends_with(".md") && !other).then_some(Self::Markdown)
    }
}

impl Folder {
    pub fn new(path: PathBuf, depth: Depth, takes: fn(&Path) -> bool) -> Self {
        Self {
            path,
            depth,
            takes,
            takes_headerless: false,
            refusal: None,
            passed_over: HashMap::new(),
            listed: None,
        }
    }

    pub fn with_headerless_files(self) -> Self {
        Self { takes_headerless: true, ..self }
    }

    pub fn refused(self, refusal: Option<Finding>) -> Self {
        Self { refusal, ..self }
    }

    /// Why the host does not load `file` from here.
    pub fn obstacle(&self, file: &Path) -> Option<&Finding> {
        self.refusal.as_ref().or_else(|| self.passed_over.get(file))
    }

    /// The path of `file` below this folder, if it counts as an agent here.
    pub fn holds<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        let inside = machine::below(file, &self.path)?;
        let inside = if inside == "" { Path::new(file.file_name()?) } else { inside };
        let is_reached = self.depth == Depth::Recursive || inside.components().nth(1).is_none();
        let is_taken = match &self.listed {
            Some(listed) => listed.iter().any(|it| it.path == file),
            None => is_reached && (self.takes)(inside),
        };
        is_taken.then_some(inside)
    }
}

/// The entries of `dir` that have `extension`, sorted. There are none if it cannot be listed.
pub fn with_extension(dir: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = read::entries(dir).map(|entry| entry.path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    paths.sort();
    paths
}

pub fn is_markdown(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".md")
}

/// As [`is_markdown`], in any letter case.
pub fn is_any_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"))
}

/// `*.agent.md` or `*.chatmode.md`.
pub fn is_suffixed(path: &Path) -> bool {
    Naming::of(path) == Some(Naming::Suffixed)
}

/// Any `*.md` whose name does not say that it is something else.
pub fn is_named_like_an_agent(path: &Path) -> bool {
    Naming::of(path).is_some()
}

/// The files that any of `rules` takes for agents, sorted. All are for one folder, which need not
/// exist.
pub(super) fn list(rules: &[&Folder], findings: &mut Vec<Finding>) -> Vec<PathBuf> {
    let Some(deepest) = rules.iter().max_by_key(|rule| rule.depth) else { return Vec::new() };
    if let Some(listed) = &deepest.listed {
        return listed.iter().filter(|it| it.is_agent).map(|it| it.path.clone()).collect();
    }
    let absent = |error: io::Error| matches!(error.into(), read::ReadError::Missing);
    if deepest.path.symlink_metadata().is_err_and(absent) {
        return Vec::new();
    }
    let is_agent = |entry: &DirEntry| {
        let path = entry.path();
        rules.iter().any(|rule| rule.holds(path).is_some())
            && match Naming::of(path) {
                Some(Naming::Suffixed) => true,
                // Subfolders often hold the notes that agents refer to.
                Some(Naming::Markdown) if entry.depth() <= 1 => true,
                _ if rules.iter().any(|rule| rule.takes_headerless) => true,
                Some(Naming::Markdown) => opens_with_header(path),
                None => is_described(path),
            }
    };
    let files = walk(&deepest.path, deepest.depth, &[], findings);
    files.filter(is_agent).map(DirEntry::into_path).collect()
}

/// The agents under a folder that the user names, in order of path.
pub fn scan(dir: &Path, depth: Depth, findings: &mut Vec<Finding>) -> Vec<PathBuf> {
    let is_agent = |entry: &DirEntry| match Naming::of(entry.path()) {
        Some(Naming::Suffixed) => true,
        Some(Naming::Markdown) => has_agent_header(entry.path()),
        None => false,
    };
    let files = walk(dir, depth, &["target"], findings);
    files.filter(is_agent).map(DirEntry::into_path).collect()
}

/// The files under `dir`, following links. What cannot be listed goes to `findings`.
fn walk<'a>(
    dir: &'a Path,
    depth: Depth,
    skipped: &'a [&str],
    findings: &'a mut Vec<Finding>,
) -> impl Iterator<Item = DirEntry> {
    let walk = match depth {
        Depth::TopLevel => WalkDir::new(dir).max_depth(1),
        Depth::Recursive => WalkDir::new(dir),
    };
    // A link back to a folder above, or to one already seen, leads to nothing new.
    let real = dir.canonicalize().unwrap_or_default();
    let mut seen: HashSet<PathBuf> = real.ancestors().map(Path::to_owned).collect();
    let mut is_new = move |folder: &DirEntry| {
        !TOOL_FOLDERS.iter().chain(skipped).any(|name| folder.file_name() == *name)
            && folder.path().canonicalize().map_or(true, |real| seen.insert(real))
    };
    walk.follow_links(true)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()))
        .into_iter()
        .filter_entry(move |entry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || is_new(entry)
        })
        .filter_map(move |entry| entry.map_err(|error| findings.push(unlisted(&error, dir))).ok())
        .filter(|entry| !entry.file_type().is_dir())
}

fn unlisted(error: &walkdir::Error, dir: &Path) -> Finding {
    let cause = error.io_error().map_or("it links to itself".to_owned(), ToString::to_string);
    Finding::new(codes::file::UNREADABLE, format!("cannot look for agents: {cause}"))
        .in_file(error.path().unwrap_or(dir))
        .with_severity(Severity::Warning)
}

/// Whether the first visible characters are `---`, in any encoding. True for an unreadable file.
fn opens_with_header(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = read::open(path).and_then(|(file, _)| Ok(file.take(64).read_to_end(&mut start)?));
    read.is_err() || start.iter().filter(|byte| byte.is_ascii_graphic()).take(3).eq(b"---")
}

/// Whether the header has a `description`. With one, some hosts load even a `README.md`.
fn is_described(path: &Path) -> bool {
    let Ok(bytes) = read::bytes(path, Limit::AGENT) else { return false };
    Header::read_for_edit(path, &bytes, Dialect::List)
        .is_ok_and(|it| it.field("description").is_some())
}

/// A plain `.md` file may be notes or docs, so it is an agent only with `name:` or `tools:`. With a
/// broken header, it must be in a folder named `agents`.
fn has_agent_header(path: &Path) -> bool {
    let Ok(bytes) = read::bytes(path, Limit::AGENT) else { return false };
    match Header::read(path, &bytes, Dialect::List) {
        Ok(header) => header.name().is_some() || header.tools_span().is_some(),
        Err(_) => path.parent().is_some_and(|folder| folder.ends_with("agents")),
    }
}

/// The subfolders, sorted by name. `folder` need not exist.
pub(super) fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = read::entries(folder).map(|entry| entry.path());
    let mut folders: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}
