//! Writes among other writers, on a disk that refuses them, and in a store that git has moved.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::thread;

use super::rounds;
use super::scene::{
    Outcome, RECOVER, Scene, assert_sound, await_journal, differences, run, spawn, start, state,
};
use super::writes::{ASSIGN, WRITES, fleet, names, path, settled};
use crate::world::{COMMON, Run, World, agent_text, program};

#[test]
fn eight_writers_at_once_all_get_their_change() {
    for prepare in [fleet, settled].repeat(rounds(100) as usize) {
        let world = World::new();
        prepare(&world);
        let names = &names()[..8];
        let grant = |name| start(&world, &format!("grant {name} db/for_{name} --write"));
        for writer in names.iter().map(grant).collect::<Vec<_>>() {
            world.finish(writer.wait_with_output().unwrap()).ok();
        }
        let intent = world.read(world.store.join("assignments.yaml"));
        let history = world.git(&["log", "--format=%s"]);
        assert_eq!(history.to_lowercase().matches("grant").count(), 8, "{history}");
        for name in names {
            let tool = format!("db/for_{name}");
            assert!(intent.contains(&tool) && world.entry(path(&world, name)).contains(&tool));
            run(&world, &format!("check {name}")).ok();
        }
        assert_sound(&world, "eight writers");
    }
}

#[test]
fn a_full_disk_leaves_all_or_nothing() {
    let (mut dice, mut played, mut refused) = (super::dice(), 0, 0);
    // A heal that fails goes on without the file in its way, so it may rightly do a part.
    for write in WRITES.iter().filter(|write| write.name != "heal") {
        let scene = Scene::new(write);
        for _ in 0..rounds(100) {
            let blocks = dice.below(20) >> dice.below(4);
            scene.rewind();
            let mut shell = scene.world.isolated("sh");
            let script = format!(r#"trap "" XFSZ; ulimit -f {blocks}; exec "$0" "$@""#);
            shell.args(["-c", &script]).arg(program());
            let ended = scene.world.finish(spawn(shell, write.line).wait_with_output().unwrap());
            let round = format!("{} within {blocks} blocks", write.name);
            played += 1;
            refused += u64::from(settle_as_reported(&scene, &ended, &round) == Outcome::Nothing);
        }
    }
    println!("full disk: {refused} of {played} writes refused");
    assert!(refused > 0, "the limit stopped no write");
}

#[test]
fn a_read_only_file_or_folder_in_mid_batch_leaves_all_or_nothing() {
    let scene = Scene::new(&ASSIGN);
    let (world, agent) = (&scene.world, path(&scene.world, "a4"));
    let baselines = world.store.join("agent-states");
    for locked in
        [&agent, agent.parent().unwrap(), &baselines, &world.store.join(".git/refs/heads")]
    {
        scene.rewind();
        let usual = locked.metadata().unwrap().permissions();
        fs::set_permissions(locked, Permissions::from_mode(usual.mode() & !0o222)).unwrap();
        let ended = run(world, ASSIGN.line);
        assert!(locked.metadata().unwrap().permissions().readonly(), "{locked:?} lost its mode");
        fs::set_permissions(locked, usual).unwrap();
        let outcome = settle_as_reported(&scene, &ended, &format!("read-only {locked:?}"));
        println!("read-only {:?}: {outcome:?}", locked.file_name().unwrap());
    }
}

/// The exit status tells the truth about the files.
fn settle_as_reported(scene: &Scene, ended: &Run, round: &str) -> Outcome {
    scene.assert_whole(round);
    let outcome = scene.settle(round);
    assert_eq!(outcome == Outcome::All, ended.code == Some(0), "{round}: {ended}");
    outcome
}

#[test]
fn an_installer_keeps_the_file_that_it_writes_meanwhile() {
    let (scene, names, mut dice) = (Scene::new(&ASSIGN), names(), super::dice());
    let (world, rounds) = (&scene.world, rounds(10));
    let (mut refused, mut overwritten) = (0, 0);
    for _ in 0..rounds {
        scene.rewind();
        let name = &names[dice.below(names.len())];
        let (agent, text) =
            (path(world, name), agent_text(name, "tools: [new/tool]") + "Version 2\n");
        let download = world.put(world.base.join("download"), &text);
        let mut writer = start(world, ASSIGN.line);
        await_journal(world, &mut writer);
        thread::sleep(dice.within(scene.writing));
        fs::rename(download, &agent).unwrap();
        let ended = world.finish(writer.wait_with_output().unwrap());
        run(world, RECOVER).exits(2);

        let expected = if ended.code == Some(0) { &scene.after } else { &scene.before };
        let mut wrong = differences(&state(world), expected);
        if wrong.remove(&agent) {
            assert_eq!(world.read(&agent), text);
        } else {
            overwritten += 1;
        }
        assert!(wrong.is_empty(), "{wrong:#?}\n{ended}");
        refused += u64::from(ended.code != Some(0));
        run(world, ASSIGN.line).ok();
        assert_sound(world, "installer");
    }
    println!("installer: {refused} of {rounds} writes refused, {overwritten} overwrote it");
    // An installer takes no lock, so it can hit the instant between the last look and the rename.
    assert!(overwritten <= 1 + rounds / 20);
}

#[test]
fn a_store_with_conflict_markers_is_left_alone_until_they_are_resolved() {
    let world = World::new();
    settled(&world);
    world.git(&["branch", "theirs"]);
    run(&world, "grant a1 write_db --write").ok();
    world.git(&["switch", "theirs"]);
    run(&world, "grant a1 db/other --write").ok();
    let mut merge = world.isolated("git");
    merge.current_dir(&world.store).args(["-c", "user.name=T", "-c", "user.email=t@example.com"]);
    merge.args(["merge", "-"]).output().unwrap();
    assert!(world.read(world.store.join("assignments.yaml")).contains("<<<<<<<"));

    let before = state(&world);
    for line in ["assign --write", "save --all", "restore --all --write", "undo --write"] {
        run(&world, line).exits(2).says("git.unfinished");
        assert!(state(&world) == before, "{line}");
    }
    world.git(&["checkout", "--theirs", "."]);
    world.git(&["commit", "--all", "--no-edit"]);
    run(&world, "assign --write").ok();
    assert!(world.entry(path(&world, "a1")).contains("db/insert"));
    assert_sound(&world, "merged");
}

#[test]
fn a_store_cloned_to_another_home_writes_only_there() {
    let (first, second) = (World::new(), World::new());
    let personal = |world: &World, entry| {
        world.put(world.home.join(".copilot/agents/own.agent.md"), agent_text("own", entry))
    };
    settled(&first);
    personal(&first, COMMON);
    run(&first, "adopt --write").ok();
    let original = state(&first);

    first.git(&["clone", ".", second.store.to_str().unwrap()]);
    let mut agents: Vec<_> = names().iter().map(|name| second.agent(name, "tools: []")).collect();
    agents.push(personal(&second, "tools: []"));
    run(&second, "assign --write").ok();
    for agent in agents {
        assert_eq!(second.entry(agent), COMMON);
    }
    run(&second, "check").ok();
    assert_sound(&second, "clone");
    assert!(state(&first) == original);
}
