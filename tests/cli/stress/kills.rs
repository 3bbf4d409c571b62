//! SIGKILL at random times, in every kind of write and in its recovery.

use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::thread;
use std::time::Duration;

use super::rounds;
use super::scene::{
    Outcome, RECOVER, Scene, await_journal, differences, has_journal, start, state,
};
use super::writes::WRITES;
use crate::dice::Dice;

/// After this many misses in a row, a kill comes at once.
const PATIENCE: u32 = 8;

#[derive(Debug, Default)]
struct Tally {
    /// Writes that a kill ended. One that finished first is played again.
    killed: u64,
    /// Of those, the ones that left a journal.
    mid_write: u64,
    /// Of those, the ones that left some files old and some new.
    half_applied: u64,
    taken_back: u64,
    completed: u64,
    /// Further kills, of the command that recovers, that left the journal in place.
    recoveries_killed: u64,
}

#[test]
fn a_killed_write_is_all_or_nothing() {
    let (mut dice, mut tally) = (super::dice(), Tally::default());
    for write in &WRITES {
        let scene = Scene::new(write);
        for number in 0..rounds(WRITES.len() as u64) {
            let round = format!("{}, round {number}", write.name);
            (0..=PATIENCE).any(|misses| play(&scene, misses, &round, &mut dice, &mut tally));
        }
    }
    println!("{tally:?}");
    assert!(tally.mid_write > 0, "no kill landed within a write");
}

/// Tells whether the kill came in time.
fn play(scene: &Scene, misses: u32, round: &str, dice: &mut Dice, tally: &mut Tally) -> bool {
    let world = &scene.world;
    scene.rewind();
    let mut child = start(world, scene.write.line);
    // Most kills are aimed past the planning, which writes nothing.
    let span = if dice.below(3) == 0 {
        scene.duration
    } else {
        await_journal(world, &mut child);
        scene.writing
    };
    if !kill(child, dice.within(span) * (PATIENCE - misses) / PATIENCE) {
        return false;
    }
    tally.killed += 1;
    scene.assert_whole(round);

    let is_mid_write = has_journal(world);
    let now = state(world);
    let is_mixed = [&scene.before, &scene.after].iter().all(|end| {
        differences(&now, end).iter().any(|path| {
            let is_local = path.starts_with(world.store.join(".git"));
            !is_local && scene.before.get(path) != scene.after.get(path)
        })
    });
    assert!(is_mid_write || !is_mixed, "{round}: half applied, and no journal tells");
    for _ in 0..dice.below(4) {
        if has_journal(world) && kill(start(world, RECOVER), dice.within(scene.duration / 2)) {
            tally.recoveries_killed += u64::from(has_journal(world));
            scene.assert_whole(round);
        }
    }

    let outcome = scene.settle(round);
    if is_mid_write {
        tally.mid_write += 1;
        tally.half_applied += u64::from(is_mixed);
        match outcome {
            Outcome::Nothing => tally.taken_back += 1,
            Outcome::All => tally.completed += 1,
        }
    }
    true
}

/// Tells whether the process was still running.
fn kill(mut child: Child, delay: Duration) -> bool {
    thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap().signal().is_some()
}
