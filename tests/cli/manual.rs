//! The manual is true: its examples run as shown, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn every_relative_link_resolves() {
    let link = Regex::new(r"\]\(([^)#:\s]*)(?:#([^)\s]+))?\)").unwrap();
    let mut broken = Vec::new();
    for page in pages() {
        for found in link.captures_iter(&prose(&page)) {
            let target = match &found[1] {
                "" => page.clone(),
                path => page.with_file_name(path),
            };
            let has = |anchor: regex::Match| anchors(&target).iter().any(|a| a == anchor.as_str());
            if !(target.exists() && found.get(2).is_none_or(has)) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn pages() -> Vec<PathBuf> {
    let project = Path::new(PROJECT);
    let docs = fs::read_dir(project.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain([project.join("README.md")]).collect()
}

/// A page without its fenced blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("\n```").step_by(2).collect()
}

/// The names that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// Each page's `console` blocks run in order, through `sh`, on a fresh copy of `fixtures/manual`.
///
/// A command must succeed, unless `echo $?` follows it. Output that is shown must be all that it
/// prints, where `...` stands for any lines, or for any text within a line.
#[cfg(unix)]
mod examples {
    use std::os::unix::fs::PermissionsExt;
    use std::{env, fs};

    use regex::Regex;
    use serde_json::{Value, json};

    use super::{PROJECT, Path};
    use crate::world::World;

    #[test]
    fn readme() {
        follow("README.md");
    }

    #[test]
    fn recipes() {
        follow("docs/recipes.md");
    }

    #[test]
    fn team() {
        follow("docs/team.md");
    }

    #[test]
    fn migrating() {
        follow("docs/migrating.md");
    }

    #[test]
    fn only_an_elision_hides_a_difference() {
        for (shown, printed, same) in [
            (&["a", "b"][..], "a\nb\n", true),
            (&["a"], "a\nb\n", false),
            (&["b"], "a\nb\n", false),
            (&["a", "...", "d"], "a\nb\nc\nd\n", true),
            (&["a", "...", "d"], "a\nb\nc\n", false),
            (&["a (...)."], "a (b).\n", true),
            (&["a ... c"], "a b\nb c\n", false),
        ] {
            assert_eq!(pattern(shown).is_match(printed), same, "{shown:?} {printed:?}");
        }
    }

    struct Step<'a> {
        command: &'a str,
        shown: Vec<&'a str>,
    }

    fn follow(page: &str) {
        let text = fs::read_to_string(Path::new(PROJECT).join(page)).unwrap();
        let steps = steps(&text);
        assert!(!steps.is_empty(), "{page} has no example");
        let world = scene();
        world.put(world.home.join(".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
        world.put("../cwd", world.root.to_str().unwrap());
        let mut status = 0;
        for (index, Step { command, shown }) in steps.iter().enumerate() {
            let printed;
            (status, printed) = shell(&world, status, command);
            let asked = steps.get(index + 1).is_some_and(|next| next.command == "echo $?");
            assert!(status == 0 || asked, "{page}: `{command}` exits {status}:\n{printed}");
            let same = shown.is_empty() || pattern(shown).is_match(&printed);
            assert!(same, "{page}: `{command}` prints:\n{printed}");
        }
    }

    fn steps(page: &str) -> Vec<Step<'_>> {
        let blocks = page.split("\n```").filter_map(|block| block.strip_prefix("console\n"));
        let mut steps = Vec::new();
        for line in blocks.flat_map(str::lines) {
            match line.strip_prefix("$ ") {
                Some(command) => steps.push(Step { command, shown: Vec::new() }),
                None => steps.last_mut().unwrap().shown.push(line),
            }
        }
        steps
    }

    fn pattern(shown: &[&str]) -> Regex {
        let line = |line: &&str| match *line {
            "..." => r"(?:.*\n)*".to_owned(),
            line => regex::escape(line).replace(r"\.\.\.", ".*") + r"\n",
        };
        Regex::new(&format!(r"\A{}\s*\z", shown.iter().map(line).collect::<String>())).unwrap()
    }

    /// The fixture's home and workspace, a server `db`, and a `copilot` that reinstalls the plugin.
    fn scene() -> World {
        let world = World::new();
        world.seed("manual", &world.base);
        let tools: Vec<Value> = serde_json::from_str(&world.read("../db.json")).unwrap();
        world.configure(json!({"db": world.server("db", &tools, "ok")}));
        let copilot = world.base.join("bin/copilot");
        fs::set_permissions(copilot, fs::Permissions::from_mode(0o755)).unwrap();
        world
    }

    /// The status and output of a command. It finds `last` in `$?`, and starts where the last one ended.
    fn shell(world: &World, last: i32, command: &str) -> (i32, String) {
        let built = Path::new(env!("CARGO_BIN_EXE_agent-doctor")).parent().unwrap();
        let mut path = vec![built.to_owned(), world.base.join("bin")];
        path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        let mut sh = world.isolated("sh");
        sh.env("PATH", env::join_paths(path).unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        sh.arg("-c")
            .arg(format!(
                r#"exec 2>&1; cd "$(cat "$0")"; trap 'pwd > "$0"' EXIT; (exit {last}); {command}"#
            ))
            .arg(world.base.join("cwd"));
        let run = world.finish(sh.output().unwrap());
        (run.code.unwrap(), run.out)
    }
}
