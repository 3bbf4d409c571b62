//! Repositories in forms that libgit2 lacks, and filters that it cannot run.

use crate::world::World;

/// A store with one commit, in a repository made with these options. `None` if git is too old for them.
fn store(options: &[&str]) -> Option<World> {
    let world = World::new();
    world.put(world.home.join(".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
    world.agent("eng", "tools: []");
    world.assign(&[("eng", "read_db")]);
    let init = world.isolated("git").arg("init").args(options).arg(&world.store).output().unwrap();
    init.status.success().then_some(())?;
    world.git(&["add", "."]);
    world.git(&["commit", "-m", "By hand"]);
    Some(world)
}

/// Runs the last command of the remedy.
#[cfg(unix)]
fn convert(world: &World, refusal: crate::world::Run) {
    let issue = &refusal.exits(2).json()["issues"][0];
    assert_eq!(issue["code"], "git.unsupported");
    let command = issue["remediation"].as_str().unwrap().rsplit('`').nth(1).unwrap();
    world.finish(world.isolated("sh").args(["-c", command]).output().unwrap()).ok();
}

#[test]
#[cfg(unix)]
fn a_sound_store_is_converted_with_its_history() {
    let forms: [(&[&str], &[&str]); 4] = [
        (&["--object-format=sha256"], &["status"]),
        (&["--ref-format=reftable"], &["status"]),
        (&[], &["update-index", "--split-index"]),
        (&[], &["sparse-checkout", "set", "--sparse-index", "agent-states"]),
    ];
    for (options, setup) in forms {
        let Some(world) = store(options) else { continue };
        world.put(world.store.join("notes/a"), "");
        world.git(&["add", "."]);
        world.git(&["commit", "-m", "Notes"]);
        world.git(setup);
        world.run("check").exits(1).lacks("damage");
        convert(&world, world.run("assign --write --json"));
        world.run("assign --write").ok();
        assert!(world.git(&["log", "--format=%s"]).contains("By hand"), "{options:?} {setup:?}");
    }
}

#[test]
fn a_project_in_such_a_form_fails_only_what_needs_its_history() {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.git_in(&world.root, &["init", "--object-format=sha256"]);
    world.run("init").ok();
    world.run("adopt --project --write").ok();
    world.commit();
    for line in ["grant eng todo --write", "check", "undo --write", "doctor", "log", "restore eng"]
    {
        world.run(line).ok().lacks("damage");
    }
    world.run("diff HEAD").exits(2).says("git.unsupported");
}

#[test]
fn nothing_is_committed_past_a_required_filter() {
    let world = store(&[]).unwrap();
    world.put(world.store.join(".gitattributes"), "agent-states/** filter=secret\n");
    world.git(&["config", "filter.secret.clean", "base64"]);
    world.git(&["config", "filter.secret.required", "true"]);
    world.run("assign --write").exits(2).says("git.filter");
    assert_eq!(world.git(&["rev-list", "--count", "HEAD"]).trim(), "1");
}
