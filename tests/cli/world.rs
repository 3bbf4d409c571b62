//! A scratch home and workspace to run the program in.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const TOOLSETS: &str = r#"{
  // Who may touch the database
  "read_db": {"tools": ["db/query", "db/list_tables"], "description": "Look at the database"},
  "write_db": {"tools": ["db/insert"]},
  "write_db_delete": {"tools": ["db/drop_table"]},
  "read_files": {"tools": ["read/readFile", "search/textSearch"]},
  "~common": {"tools": ["read_files", "read_db"]},
}
"#;

/// The `tools:` entry that `~common` gives a Copilot agent.
pub const COMMON: &str = "tools: [db/list_tables, db/query, read/readFile, search/textSearch]";

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub struct World {
    _folder: TempDir,
    pub base: PathBuf,
    pub home: PathBuf,
    pub root: PathBuf,
    pub store: PathBuf,
}

impl World {
    pub fn new() -> Self {
        let folder = TempDir::new_in(scratch()).unwrap();
        // macOS keeps temporary files behind a link, and Windows may give a short name.
        let base = dunce::canonicalize(folder.path()).unwrap();
        let (home, root) = (base.join("home"), base.join("workspace"));
        fs::create_dir(&home).unwrap();
        fs::create_dir(&root).unwrap();
        Self {
            _folder: folder,
            store: home.join(".copilot").join("agent-doctor"),
            base,
            home,
            root,
        }
    }

    pub fn put(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path: PathBuf = self.root.join(path).components().collect();
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Deletes a repository. Wine deletes no read-only file, and git's objects are.
    pub fn remove_repository(&self, folder: &Path) {
        #[cfg(windows)]
        for entry in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap) {
            let mut permissions = entry.metadata().unwrap().permissions();
            #[expect(clippy::permissions_set_readonly_false)]
            permissions.set_readonly(false);
            fs::set_permissions(entry.path(), permissions).unwrap();
        }
        fs::remove_dir_all(folder).unwrap();
    }

    /// A VS Code agent in the workspace, with `entry` in its header.
    pub fn agent(&self, name: &str, entry: &str) -> PathBuf {
        self.put(format!(".github/agents/{name}.agent.md"), agent_text(name, entry))
    }

    /// Installs a version of the Claude Code plugin `kit`, whose agent `review` has `entry`.
    pub fn install(&self, version: &str, entry: &str) -> PathBuf {
        let plugins = self.home.join(".claude/plugins");
        let root = plugins.join("cache/market/kit").join(version);
        let registry = json!({"version": 2, "plugins": {"kit@market": [{"installPath": root}]}});
        let file = self.put(root.join("agents/review.md"), agent_text("review", entry));
        self.put(plugins.join("installed_plugins.json"), registry.to_string());
        file
    }

    pub fn edit(&self, path: impl AsRef<Path>, old: &str, new: &str) {
        let text = self.read(&path);
        assert!(text.contains(old), "no {old:?} in:\n{text}");
        self.put(path, text.replace(old, new));
    }

    /// One pass of the session-start hook.
    pub fn heal(&self) -> Run {
        self.run("watch --write --once")
    }

    /// The line of a file that starts with `tools:`, or "" if there is none.
    pub fn entry(&self, path: impl AsRef<Path>) -> String {
        self.read(path)
            .lines()
            .find(|line| line.starts_with("tools:"))
            .unwrap_or_default()
            .to_owned()
    }

    /// A store with [`TOOLSETS`] and this text as its `assignments.yaml`.
    pub fn store_with(&self, assignments: &str) {
        self.put(self.store.join("toolsets.toolsets.jsonc"), TOOLSETS);
        self.put(self.store.join("assignments.yaml"), assignments);
    }

    /// A store that gives each named workspace agent its groups, such as `("eng", "~common, todo")`.
    pub fn assign(&self, intent: &[(&str, &str)]) {
        let record = |(name, groups): &(&str, &str)| {
            format!(
                "  - filepath: '{{root}}/.github/agents/{name}.agent.md'\n    groups: [{groups}]\n"
            )
        };
        self.store_with(&format!("agents:\n{}", intent.iter().map(record).collect::<String>()));
    }

    /// The program with these arguments, ready to be given more environment or to be spawned.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.isolated(env!("CARGO_BIN_EXE_agent-doctor"));
        command.args(args).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a command line that is split at spaces.
    pub fn run(&self, line: &str) -> Run {
        self.run_args(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_args(&self, args: &[&str]) -> Run {
        self.finish(self.command(args).output().unwrap())
    }

    /// Runs the first command with this verb that `run` suggests.
    #[track_caller]
    pub fn follow(&self, run: &Run, verb: &str) -> Run {
        let pattern = Regex::new(&format!("agent-doctor ({verb}[^`\n]*)")).unwrap();
        let text = format!("{}{}", run.out, run.err);
        self.run(&pattern.captures(&text).unwrap_or_else(|| panic!("no `{verb}` in:\n{run}"))[1])
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Run {
        let args: Vec<_> = line.split_whitespace().collect();
        let mut child = self.command(&args).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        self.finish(child.wait_with_output().unwrap())
    }

    pub fn finish(&self, output: Output) -> Run {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Run { code: output.status.code(), out, err, base: slashed(&self.base) }
    }

    /// Runs git in the store, and expects it to succeed.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.git_in(&self.store, args)
    }

    #[track_caller]
    pub fn git_in(&self, folder: &Path, args: &[&str]) -> String {
        let mut git = self.isolated("git");
        git.env("GIT_CONFIG_NOSYSTEM", "1").args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
        ]);
        let output = git.arg("-C").arg(folder).args(args).output().unwrap();
        assert!(
            output.status.success(),
            "git {args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Commits all of the workspace, which becomes a repository if it is none.
    #[track_caller]
    pub fn commit(&self) {
        self.git_in(&self.root, &["init", "-b", "main"]);
        self.git_in(&self.root, &["add", "-A"]);
        self.git_in(&self.root, &["commit", "--allow-empty", "-m", "Change"]);
    }

    /// Runs a command line in another folder than the workspace.
    pub fn run_in(&self, folder: &Path, line: &str) -> Run {
        let args: Vec<_> = line.split_whitespace().collect();
        self.finish(self.command(&args).current_dir(self.root.join(folder)).output().unwrap())
    }

    /// A Claude Code agent in the workspace.
    pub fn claude_agent(&self, name: &str, entry: &str) -> PathBuf {
        self.put(format!(".claude/agents/{name}.md"), agent_text(name, entry))
    }

    /// Every file outside `.git`, to prove that nothing changed.
    pub fn files(&self) -> Files {
        let entries = walkdir::WalkDir::new(&self.base)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git");
        let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
        files.map(|file| (file.path().to_owned(), fs::read(file.path()).unwrap())).collect()
    }

    pub fn isolated(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .current_dir(&self.root)
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home);
        let needed = ["PATH", "PATHEXT", "SystemRoot", "ComSpec"]
            .into_iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.envs(needed);
        if cfg!(windows) {
            // Without it, temporary files would go to the home folder.
            command.env("TMP", scratch());
        }
        command
    }
}

/// Where worlds are made. Windows keeps temporary files in the user's home, whose agents the hosts'
/// search of parent folders would then find.
fn scratch() -> PathBuf {
    let temp = std::env::temp_dir();
    let is_at_home =
        |home: PathBuf| temp.canonicalize().unwrap().starts_with(home.canonicalize().unwrap());
    match std::env::var_os("PUBLIC") {
        Some(public) if cfg!(windows) && std::env::home_dir().is_some_and(is_at_home) => {
            public.into()
        }
        _ => temp,
    }
}

/// `text` with the words of our commands quoted as on Unix, so that one expectation serves everywhere.
pub fn unix_quotes(text: &str) -> String {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("(?:agent-doctor|git) [^`\n]*").unwrap());
    if !cfg!(windows) {
        return text.to_owned();
    }
    COMMAND.replace_all(text, |found: &Captures| found[0].replace('"', "'")).into_owned()
}

/// The program for the stress tests and the model: `$AGENT_DOCTOR`, or else the one just built.
pub fn program() -> OsString {
    let chosen =
        std::env::var_os("AGENT_DOCTOR").map(|path| fs::canonicalize(path).unwrap().into());
    chosen.unwrap_or_else(|| env!("CARGO_BIN_EXE_agent-doctor").into())
}

/// `path` as the program prints and stores it.
pub fn slashed(path: &Path) -> String {
    path.to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn agent_text(name: &str, entry: &str) -> String {
    let entry = if entry.is_empty() { String::new() } else { format!("{entry}\n") };
    format!("---\nname: {name}\ndescription: An agent\n{entry}---\nDo the work.\n")
}

pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
    base: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "no {text:?} in:\n{self}");
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.has(text), "{text:?} in:\n{self}");
        self
    }

    fn has(&self, text: &str) -> bool {
        [&self.out, &self.err].iter().any(|it| it.contains(text) || unix_quotes(it).contains(text))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}:\n{self}"))
    }

    /// The codes of the issues of a `--json` run, in order.
    pub fn codes(&self) -> Vec<String> {
        let json = self.json();
        json["issues"]
            .as_array()
            .unwrap()
            .iter()
            .map(|issue| issue["code"].as_str().unwrap().to_owned())
            .collect()
    }
}

/// For snapshots: both streams and the status, without what differs from run to run.
impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text =
            unix_quotes(&format!("{}{}", self.err, self.out)).replace(&self.base, "[base]");
        for (pattern, label) in
            [(r"\b[0-9a-f]{7}\b", "[commit]"), (r"\d{4}-\d\d-\d\d \d\d:\d\d [-+]\d{4}", "[time]")]
        {
            text = Regex::new(pattern).unwrap().replace_all(&text, label).into_owned();
        }
        write!(
            f,
            "{text}[exit {}]",
            self.code.map_or("by signal".to_owned(), |code| code.to_string())
        )
    }
}
