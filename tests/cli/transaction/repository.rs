//! What is committed, where, and when nothing may be.

use std::fs;

use super::{OLD, fleet, settled};
use crate::world::{COMMON, World};

#[test]
fn a_refused_plan_creates_no_repository() {
    let (world, _) = fleet();
    world.assign(&[("a", "read_bd")]);
    world.run("assign --write").exits(2);
    assert!(!world.store.join(".git").exists());
}

#[test]
fn an_enclosing_repository_is_left_alone() {
    let (world, _) = fleet();
    world.git(&["-C", "..", "init"]);
    world.run("assign --write").ok();
    assert_eq!(world.git(&["-C", "..", "rev-list", "--all"]), "");
    assert_eq!(world.subjects().len(), 2);
}

#[test]
fn hand_edits_get_their_own_commit_and_strangers_none() {
    let (world, _) = settled();
    world.put(world.store.join(".env"), "TOKEN=private\n");
    world.put(world.store.join("agent-states/notes.txt"), "mine\n");
    world.git(&["add", ".env"]);
    world.edit(world.store.join("toolsets.toolsets.jsonc"), "Who may", "Who can");
    world.run("assign --write").ok();
    assert_eq!(world.subjects()[0], "hand edits: toolsets.toolsets.jsonc");
    assert_eq!(world.git(&["status", "--porcelain"]), "A  .env\n?? agent-states/notes.txt\n");
}

#[test]
fn healing_is_committed_and_doing_nothing_is_not() {
    let (world, _) = settled();
    world.run("assign --write").ok();
    assert_eq!(world.subjects().len(), 2);
    world.agent("a", OLD);
    world.run("assign --write").ok();
    assert_eq!(world.subjects().len(), 3);
    assert_eq!(world.git(&["diff", "HEAD~"]), "");
    assert_eq!(world.run("log a").ok().out.matches("- old").count(), 2);
}

#[test]
fn plain_git_log_tells_the_change() {
    let world = World::new();
    for (name, entry) in [("a", OLD), ("b", OLD), ("free", ""), ("odd, name", "")] {
        world.agent(name, entry);
    }
    world.assign(&[("a", "~common"), ("b", "~common"), ("free", "write_db"), ("odd, name", "")]);
    world.put(world.home.join(".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
    world.run("assign --write").ok();
    insta::assert_snapshot!(world.git(&["log", "-1", "--format=%an%n%b"]), @r#"
    Test
    a, b:
      + db/list_tables, db/query, read/readFile, search/textSearch
      - old/tool

    free:
      all tools -> a list
      + db/insert

    "odd, name":
      all tools -> no tools

    Recorded-by: agent-doctor
    "#);
}

#[test]
fn log_and_restore_read_commits_that_others_made() {
    let (world, [a, ..]) = settled();
    world.edit(world.store.join("agent-states/a.json"), "db/query", "db/explain");
    world.git(&["commit", "-am", "by hand"]);
    world.run("log a").ok().says("by hand").says("explain");
    assert!(!world.run("log b").ok().out.contains("by hand"));
    world.agent("a", OLD);
    world.run("restore a --from HEAD~ --write").ok();
    assert_eq!(world.entry(a), COMMON);
    world.run("restore a --from nowhere").exits(2).says("nowhere");
}

#[test]
fn nothing_is_written_until_git_is_ready() {
    type Step = fn(&World);
    let cases: [(&str, Step, Step); 4] = [
        (
            "git.detached",
            |it| drop(it.git(&["switch", "--detach"])),
            |it| drop(it.git(&["switch", "-"])),
        ),
        ("git.unfinished", start_merge, |it| drop(it.git(&["merge", "--abort"]))),
        (
            "git.locked",
            |it| drop(it.put(it.store.join(".git/index.lock"), "")),
            |it| fs::remove_file(it.store.join(".git/index.lock")).unwrap(),
        ),
        (
            "git.broken",
            |it| drop(it.put(it.store.join(".git/HEAD"), "nonsense")),
            |it| fs::rename(it.store.join(".git"), it.base.join("old")).unwrap(),
        ),
    ];
    for (code, obstruct, clear) in cases {
        let (world, _) = settled();
        let a = world.agent("a", OLD);
        obstruct(&world);
        assert_eq!(world.run("assign --write --json").exits(2).codes(), [code]);
        assert_eq!(world.entry(&a), OLD, "{code}");
        clear(&world);
        world.run("assign --write").ok();
        world.assert_clean();
    }
}

fn start_merge(world: &World) {
    world.git(&["switch", "--create", "side"]);
    world.git(&["commit", "--allow-empty", "-m", "side"]);
    world.git(&["switch", "-"]);
    world.git(&["merge", "--no-ff", "--no-commit", "side"]);
}

#[test]
fn a_git_folder_may_lie_elsewhere() {
    let (world, _) = fleet();
    let before = world.files();
    fs::create_dir(world.store.with_file_name("elsewhere")).unwrap();
    world.git(&["init", "--separate-git-dir", "../elsewhere/.git"]);
    world.run("assign --write").ok();
    world.run("undo --write").ok();
    assert_eq!(world.files(), before);
    world.assert_clean();
}

#[test]
fn converted_line_endings_are_no_hand_edit() {
    let (world, [a, ..]) = settled();
    world.git(&["config", "core.autocrlf", "true"]);
    fs::remove_dir_all(world.store.join("agent-states")).unwrap();
    world.git(&["checkout", "."]);
    assert!(world.read(world.store.join("agent-states/a.json")).contains('\r'));
    world.run("undo --write").ok();
    assert_eq!((world.subjects().len(), &*world.entry(a)), (3, OLD));
    world.assert_clean();
}

#[test]
#[cfg(unix)]
fn links_to_the_store_and_in_it_stay_links() {
    let (world, _) = fleet();
    let toolsets = world.store.join("toolsets.toolsets.jsonc");
    for (link, real) in [(&toolsets, "toolsets.jsonc"), (&world.store, "store")] {
        fs::rename(link, world.base.join(real)).unwrap();
        std::os::unix::fs::symlink(world.base.join(real), link).unwrap();
    }
    let before = world.files();
    for line in ["assign --write", "fmt --write", "undo --write", "undo --write"] {
        world.run(line).ok();
        world.assert_clean();
    }
    assert!(toolsets.is_symlink() && world.store.is_symlink());
    assert_eq!(world.files(), before);
}

#[test]
#[cfg(unix)]
fn two_links_to_one_file_must_agree() {
    let (world, [a, b, _]) = fleet();
    fs::remove_file(&b).unwrap();
    std::os::unix::fs::symlink(&a, &b).unwrap();
    world.assign(&[("a", "~common"), ("b", "write_db")]);
    world.run("assign --write").exits(2);
    assert_eq!(world.entry(a), OLD);
}

#[test]
fn a_file_with_the_longest_possible_name_can_be_replaced() {
    let world = World::new();
    let name = "n".repeat(255 - ".agent.md".len());
    let agent = world.agent(&name, OLD);
    world.assign(&[(&name, "~common")]);
    world.run("assign --write").ok();
    assert_eq!(world.entry(agent), COMMON);
}

#[test]
fn piled_up_objects_are_left_to_git_gc() {
    let (world, _) = settled();
    let suggests_gc = || world.run("doctor --json").codes().contains(&"git.unpacked".to_owned());
    assert!(!suggests_gc());
    for number in 0..51 {
        world.git(&["commit", "--quiet", "--allow-empty", "-m", &number.to_string()]);
        world.git(&["repack", "--quiet", "-d"]);
    }
    world.run("grant a db/insert --write").ok();
    assert!(suggests_gc());
    world.git(&["gc", "--quiet"]);
    assert!(!suggests_gc());
    world.run("undo --write").ok();
}
