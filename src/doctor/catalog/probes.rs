//! Answers probes. Nothing is started or written, and no file's content leaves this module.

use std::fmt::Display;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::Instant;

use globset::Glob;
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use super::deadline::Deadline;
use crate::fleet::Context;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::words;
use crate::store::checks::{FileTest, PLACEHOLDERS, Probe};
use crate::syntax::Encoding;

const TOO_SLOW: &str = "took too long to search";

/// Why a probe did not pass.
pub enum Miss {
    Failed(String),
    Unanswered(String),
}

type Answer = Result<(), Miss>;

pub struct Prober<'a> {
    context: &'a Context,
    deadline: Deadline,
}

impl<'a> Prober<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, deadline: Deadline::start() }
    }

    pub fn run(&self, probe: &Probe) -> Answer {
        let too_slow = || Err(unanswered(TOO_SLOW));
        self.expect_confined(probe)?;
        let (written, answer) = match probe.clone() {
            Probe::Command(command) => return self.command(&command),
            Probe::File { path: written, test, required } => {
                let path = self.path(&written);
                let searches = matches!(test, FileTest::Contains(_) | FileTest::Lacks(_));
                let work = move |_| file(&path, &test, required);
                let answer = if searches {
                    self.deadline.run(probe, work).unwrap_or_else(too_slow)
                } else {
                    work(Instant::now())
                };
                (written, answer)
            }
            Probe::Count { base: written, glob, min, max } => {
                let base = self.path(&written);
                let work = move |end| count(&base, &glob, min, max, end);
                (written, self.deadline.run(probe, work).unwrap_or_else(too_slow))
            }
        };
        answer.map_err(|miss| miss.about(&self.context.machine.mention(&self.path(&written))))
    }

    /// A project's rules come from anyone, and must learn nothing about the rest of this machine.
    fn expect_confined(&self, probe: &Probe) -> Answer {
        let Some(root) = &self.context.layout.project else { return Ok(()) };
        let is_inside = match probe {
            Probe::Command(command) => {
                command.contains(['/', '\\']) && root.holds(&self.path(command))
            }
            Probe::File { path, .. } => root.holds(&self.path(path)),
            Probe::Count { base, glob, .. } => root.holds(&self.path(base).join(fixed_part(glob))),
        };
        if is_inside {
            Ok(())
        } else {
            Err(unanswered("a project's rule may look only inside the project"))
        }
    }

    /// A rule's text, with its placeholders as reports show those folders.
    pub fn publishable(&self, text: &str) -> String {
        self.fill(text, |folder| self.context.machine.mention(folder))
    }

    fn command(&self, command: &str) -> Answer {
        let machine = &self.context.machine;
        let (program, cause) = if command.contains(['/', '\\']) {
            let path = self.path(command);
            let cause = format!("{} is not a program", machine.mention(&path));
            (path, cause)
        } else {
            (command.into(), format!("`{command}` is not on PATH"))
        };
        ensure(which::which_in(program, machine.var("PATH"), &machine.root).is_ok(), cause)
    }

    fn path(&self, written: &str) -> PathBuf {
        let text = self.fill(written, |folder| folder.display().to_string());
        self.context.machine.expand(&text, self.root())
    }

    fn root(&self) -> &Path {
        let Context { machine, layout, .. } = self.context;
        layout.project.as_ref().map_or(&machine.root, |root| &root.path)
    }

    fn fill(&self, text: &str, spell: impl Fn(&Path) -> String) -> String {
        let Context { machine, layout, .. } = self.context;
        let folders = PLACEHOLDERS.into_iter().zip([&machine.home, self.root(), &layout.dir]);
        folders.fold(text.to_owned(), |text, (name, folder)| text.replace(name, &spell(folder)))
    }
}

impl Miss {
    fn about(self, subject: &str) -> Self {
        match self {
            Self::Failed(cause) => Self::Failed(format!("{subject} {cause}")),
            Self::Unanswered(cause) => Self::Unanswered(format!("{subject} {cause}")),
        }
    }
}

impl From<ReadError> for Miss {
    fn from(error: ReadError) -> Self {
        unanswered(format_args!("cannot be read: {error}"))
    }
}

fn unanswered(cause: impl Display) -> Miss {
    Miss::Unanswered(cause.to_string())
}

fn ensure(holds: bool, otherwise: impl Display) -> Answer {
    if holds { Ok(()) } else { Err(Miss::Failed(otherwise.to_string())) }
}

fn metadata(path: &Path) -> Result<Option<Metadata>, ReadError> {
    match fs::metadata(path).map_err(ReadError::from) {
        Err(ReadError::Missing) => Ok(None),
        other => other.map(Some),
    }
}

fn file(path: &Path, test: &FileTest, required: bool) -> Answer {
    let Some(metadata) = metadata(path)? else { return ensure(!required, "does not exist") };
    match test {
        FileTest::Exists => Ok(()),
        FileTest::IsDir | FileTest::IsFile if path.is_symlink() => ensure(false, "is a link"),
        FileTest::IsDir => ensure(metadata.is_dir(), "is not a folder"),
        _ if !metadata.is_file() => ensure(false, "is not a regular file"),
        FileTest::IsFile => Ok(()),
        FileTest::Json => json(&read::bytes(path, Limit::DOCUMENT)?),
        FileTest::Contains(pattern) => {
            ensure(pattern.find(&text(path)?).is_some(), "does not match the pattern")
        }
        FileTest::Lacks(pattern) => {
            let text = text(path)?;
            let Some(at) = pattern.find(&text) else { return Ok(()) };
            let line = 1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count();
            ensure(false, format_args!("matches the pattern on line {line}"))
        }
        FileTest::Writable => ensure(is_writable(path), "is not writable"),
        FileTest::AtMost(most) => {
            let size = metadata.len();
            ensure(size <= *most, format_args!("has {size} bytes, more than {most}"))
        }
    }
}

fn text(path: &Path) -> Result<String, ReadError> {
    let bytes = read::bytes(path, Limit::DOCUMENT)?;
    let decoded = Encoding::of(&bytes).decode(&bytes);
    Ok(decoded.unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned()))
}

fn json(bytes: &[u8]) -> Answer {
    let Ok(text) = str::from_utf8(bytes) else { return ensure(false, "is not UTF-8") };
    ensure(!text.starts_with('\u{feff}'), "starts with a BOM, which is not valid JSON")?;
    let Err(error) = serde_json::from_str::<IgnoredAny>(text) else { return Ok(()) };
    ensure(false, format_args!("is not valid JSON on line {}", error.line()))
}

/// Uses `access`, since closing a file that was open for writing wakes its watchers.
#[cfg(unix)]
fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
}

#[cfg(not(unix))]
fn is_writable(path: &Path) -> bool {
    fs::OpenOptions::new().append(true).open(path).is_ok()
}

/// The folders at the start of a pattern that have no wildcard.
fn fixed_part(glob: &Glob) -> PathBuf {
    let is_plain = |part: &&str| !part.contains(['*', '?', '[', '{', '\\']);
    let folders = glob.glob().rsplit_once('/').map_or("", |(folders, _)| folders);
    folders.split('/').take_while(is_plain).collect()
}

fn count(base: &Path, glob: &Glob, min: u64, max: Option<u64>, end: Instant) -> Answer {
    let (pattern, matcher) = (glob.glob(), glob.compile_matcher());
    // Only the part of the tree that the pattern can reach is walked.
    let fixed = fixed_part(glob);
    let depth = pattern.split('/').count().saturating_sub(fixed.iter().count());
    let start = base.join(fixed);
    let walk =
        WalkDir::new(&start).max_depth(if pattern.contains("**") { usize::MAX } else { depth });

    let (mut found, mut is_partial) = (0, false);
    for entry in metadata(&start)?.map(|_| walk).into_iter().flatten() {
        if Instant::now() > end {
            return Err(unanswered(TOO_SLOW));
        }
        let Ok(entry) = entry else {
            is_partial = true;
            continue;
        };
        let matches = entry.path().strip_prefix(base).is_ok_and(|path| matcher.is_match(path));
        found += usize::from(matches && entry.path().is_file());
        match max {
            None if found as u64 >= min => return Ok(()),
            Some(max) if found as u64 > max => {
                return ensure(false, format_args!("has more matches of `{pattern}` than {max}"));
            }
            _ => {}
        }
    }
    if is_partial {
        return Err(unanswered("has a folder that cannot be read"));
    }
    let files = words::count(found, "file");
    ensure(found as u64 >= min, format_args!("has {files} like `{pattern}`, fewer than {min}"))
}
