//! SIGKILL at each call that changes the disk, in turn. Random kills seldom hit a short moment.
#![cfg(target_os = "linux")]

use std::os::unix::process::ExitStatusExt;
use std::thread;

use super::scene::{Scene, spawn};
use super::writes::WRITES;
use crate::world::program;

/// A kill comes before the call, so a file that `open` has just made is seen at the next of these.
/// The `?` is for processors that lack the call.
const CALLS: &str = "write fsync syncfs ?rename renameat2 ?link linkat ?symlink ?unlink unlinkat \
                     ?mkdir mkdirat ?rmdir";

#[test]
#[ignore = "needs strace, and takes minutes"]
fn a_kill_at_any_call_is_all_or_nothing() {
    thread::scope(|scope| {
        for write in &WRITES {
            scope.spawn(|| kill_at_each_call(&Scene::new(write)));
        }
    });
}

fn kill_at_each_call(scene: &Scene) {
    let (name, mut kills) = (scene.write.name, 0);
    for call in CALLS.split_whitespace() {
        for nth in (1..).take_while(|nth| kill_at(scene, call, *nth)) {
            let round = format!("{name}, at {call} {nth}");
            scene.assert_whole(&round);
            scene.settle(&round);
            kills += 1;
        }
    }
    println!("{name}: {kills} kills");
    assert!(kills > 0, "strace stopped no {name}");
}

/// Tells whether any thread made the call that often.
fn kill_at(scene: &Scene, call: &str, nth: u32) -> bool {
    scene.rewind();
    let mut strace = scene.world.isolated("strace");
    strace.args(["-f", "-o", "/dev/null", "-e", &format!("trace={call}"), "-e"]);
    strace.arg(format!("inject={call}:signal=KILL:when={nth}")).arg(program());
    let ended = spawn(strace, scene.write.line).wait_with_output().unwrap();
    let is_killed = ended.status.signal().is_some();
    if !is_killed {
        scene.world.finish(ended).ok();
    }
    is_killed
}
