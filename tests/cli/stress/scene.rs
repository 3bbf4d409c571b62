//! One write that can be played again and again, and what must hold however it ends.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fs, thread};

use regex::bytes::Regex;
use walkdir::{DirEntry, WalkDir};

use super::writes::Write;
use crate::world::{Files, Run, World, program};

/// A write that recovers and then changes nothing itself.
pub const RECOVER: &str = "restore nobody --write";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Nothing,
    All,
}

pub struct Scene {
    pub world: World,
    pub write: &'static Write,
    pub before: Files,
    /// What the write leaves when nothing disturbs it.
    pub after: Files,
    pub duration: Duration,
    /// The part of `duration` from the journal on.
    pub writing: Duration,
    began_clean: bool,
    /// Parents first; a folder has no bytes.
    backup: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Scene {
    pub fn new(write: &'static Write) -> Self {
        let world = World::new();
        (write.prepare)(&world);
        let began_clean = has_repository(&world) && status(&world).is_empty();
        let backup = entries(&world).map(|entry| {
            let bytes = entry.file_type().is_file().then(|| fs::read(entry.path()).unwrap());
            (entry.into_path(), bytes)
        });
        let (backup, before) = (backup.collect(), state(&world));

        let started = Instant::now();
        let mut child = start(&world, write.line);
        await_journal(&world, &mut child);
        let planning = started.elapsed();
        world.finish(child.wait_with_output().unwrap()).ok();
        let duration = started.elapsed();

        let after = state(&world);
        assert!(before != after, "{} has nothing to do", write.name);
        let writing = duration - planning;
        Self { world, write, before, after, duration, writing, began_clean, backup }
    }

    pub fn rewind(&self) {
        for folder in [&self.world.home, &self.world.root] {
            fs::remove_dir_all(folder).unwrap();
        }
        for (path, bytes) in &self.backup {
            match bytes {
                Some(bytes) => fs::write(path, bytes).unwrap(),
                None => fs::create_dir(path).unwrap(),
            }
        }
    }

    /// Even before recovery, a host finds every file whole: the old one or the new one.
    pub fn assert_whole(&self, round: &str) {
        let now = state(&self.world);
        for path in self.before.keys().chain(self.after.keys()) {
            let is_whole =
                [&self.before, &self.after].iter().any(|it| it.get(path) == now.get(path));
            assert!(is_whole, "{round}: {path:?} is lost or torn");
        }
    }

    /// Recovers, checks that all or nothing happened, and that the write still works if nothing did.
    pub fn settle(&self, round: &str) -> Outcome {
        let world = &self.world;
        let recovery = run(world, RECOVER);
        assert_eq!(recovery.code, Some(2), "{round}: {recovery}");
        let now = state(world);
        let outcome = if now == self.before { Outcome::Nothing } else { Outcome::All };
        if outcome == Outcome::Nothing {
            if self.began_clean {
                assert_eq!(status(world), "", "{round}");
            }
            let again = run(world, self.write.line);
            assert_eq!(again.code, Some(0), "{round}: {again}");
        }
        let wrong = differences(&state(world), &self.after);
        assert!(wrong.is_empty(), "{round}: after {outcome:?}, wrong are {wrong:#?}\n{recovery}");
        assert_sound(world, round);
        outcome
    }
}

pub fn start(world: &World, line: &str) -> Child {
    spawn(world.isolated(program()), line)
}

pub fn spawn(mut command: Command, line: &str) -> Child {
    command.args(line.split(' ')).stdin(Stdio::null());
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn run(world: &World, line: &str) -> Run {
    world.finish(start(world, line).wait_with_output().unwrap())
}

pub fn has_journal(world: &World) -> bool {
    world.store.join(".git/agent-doctor/journal.json").exists()
}

/// Returns once the write has begun, or is over.
pub fn await_journal(world: &World, child: &mut Child) {
    let folder = world.store.join(".git/agent-doctor/undo");
    let records = || fs::read_dir(&folder).map_or(0, Iterator::count);
    let at_first = records();
    // A long report can fill its pipe, so the end of the process is not the only sign.
    while !has_journal(world) && records() == at_first && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_micros(100));
    }
}

/// Git has no complaint, and no temporary file or lock is left anywhere.
pub fn assert_sound(world: &World, round: &str) {
    assert_eq!(status(world), "", "{round}");
    world.git(&["fsck", "--strict"]);
    let is_stray = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        [".tmp", ".lock", "journal.json", "prepared", "committing", "storing"]
            .iter()
            .any(|it| name.ends_with(it))
            || name.starts_with("tmp_")
            || name.contains("_git2_")
    };
    let strays: Vec<_> = entries(world).filter(is_stray).map(DirEntry::into_path).collect();
    assert!(strays.is_empty(), "{round}: stray {strays:#?}");
}

/// The user's files with their dates masked, and what the store remembers of this machine.
pub fn state(world: &World) -> Files {
    static DATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\d{4}-\d\d-\d\d(T[\d:.]+)?").unwrap());
    let mut files = world.files();
    let local = world.store.join(".git/agent-doctor");
    for path in ["approvals.json", "deployed.json"].map(|name| local.join(name)) {
        files.extend(fs::read(&path).map(|bytes| (path, bytes)));
    }
    let records = fs::read_dir(local.join("undo")).into_iter().flatten();
    // Their names hold commit ids, which differ from run to run.
    files.insert(local.join("undo"), records.count().to_string().into());
    for bytes in files.values_mut() {
        *bytes = DATE.replace_all(bytes, b"[date]").into_owned();
    }
    files
}

pub fn differences(one: &Files, other: &Files) -> BTreeSet<PathBuf> {
    let paths = one.keys().chain(other.keys());
    paths.filter(|&path| one.get(path) != other.get(path)).cloned().collect()
}

fn has_repository(world: &World) -> bool {
    world.store.join(".git/HEAD").exists()
}

fn status(world: &World) -> String {
    world.git(&["--no-optional-locks", "status", "--porcelain"])
}

fn entries(world: &World) -> impl Iterator<Item = DirEntry> {
    WalkDir::new(&world.base).min_depth(1).into_iter().map(Result::unwrap)
}
