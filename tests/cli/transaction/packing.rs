//! Git's objects get packed, and none is lost on the way.

use std::fs;
use std::path::PathBuf;

use super::settled;
use crate::world::World;

const GRANT: &str = "grant a db/insert --write";

impl World {
    /// Loose objects that nothing refers to. Returns their ids.
    fn litter(&self, count: usize) -> Vec<String> {
        let write = |number| {
            self.put(self.store.join(format!(".git/l/{number}")), format!("litter {number}"));
            format!(".git/l/{number}")
        };
        let files: Vec<String> = (0..count).map(write).collect();
        let mut args = vec!["hash-object", "-w"];
        args.extend(files.iter().map(String::as_str));
        self.git(&args).lines().map(str::to_owned).collect()
    }

    /// One more pack for each label, and no loose objects that a commit reaches.
    fn add_packs(&self, labels: std::ops::Range<usize>) {
        for label in labels {
            self.git(&["commit", "--quiet", "--allow-empty", "-m", &label.to_string()]);
            self.git(&["repack", "--quiet", "-d"]);
        }
    }

    fn packs(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.store.join(".git/objects/pack")).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension() == Some("pack".as_ref())).collect()
    }

    /// A figure of `git count-objects`, where `count` is that of loose objects.
    fn counted(&self, figure: &str) -> usize {
        let counts = self.git(&["count-objects", "-v"]);
        let value = counts.lines().find_map(|line| line.strip_prefix(figure)?.strip_prefix(": "));
        value.unwrap().parse().unwrap()
    }

    #[track_caller]
    fn assert_holds(&self, ids: &[String]) {
        let all = self.git(&["cat-file", "--batch-all-objects", "--batch-check"]);
        assert!(ids.iter().all(|id| all.contains(id)));
        self.assert_clean();
    }
}

#[test]
fn many_loose_objects_are_packed_and_unreachable_ones_are_kept() {
    let (world, _) = settled();
    assert_eq!(world.counted("packs"), 0);
    let litter = world.litter(900);
    world.run(GRANT).ok();
    assert_eq!(["count", "packs", "garbage"].map(|it| world.counted(it)), [0, 1, 0]);
    world.assert_holds(&litter);
    world.run("undo --write").ok();
    world.run("check").ok();
}

#[test]
fn small_packs_are_merged_while_large_and_kept_ones_stay() {
    let (world, _) = settled();
    let litter = world.litter(900);
    world.run(GRANT).ok();
    world.add_packs(0..1);
    let staying = world.packs();
    let kept = staying.iter().min_by_key(|pack| pack.metadata().unwrap().len()).unwrap();
    world.put(kept.with_extension("keep"), "");
    world.add_packs(1..20);

    world.run("undo --write").ok();
    assert_eq!(["count", "packs", "garbage"].map(|it| world.counted(it)), [0, 3, 0]);
    assert!(staying.iter().all(|pack| pack.exists()));
    world.assert_holds(&litter);
}

#[test]
fn the_packs_of_a_multi_pack_index_stay() {
    let (world, _) = settled();
    world.add_packs(0..20);
    world.git(&["multi-pack-index", "write"]);
    let litter = world.litter(900);
    world.run(GRANT).ok();
    assert_eq!(["count", "packs"].map(|it| world.counted(it)), [0, 21]);
    world.assert_holds(&litter);
}

#[test]
#[cfg(debug_assertions)]
fn a_kill_while_packing_loses_nothing_and_the_next_commit_finishes() {
    let (world, _) = settled();
    let litter = world.litter(900);
    let mut grant = world.command(&GRANT.split(' ').collect::<Vec<_>>());
    world.finish(grant.env("AGENT_DOCTOR_FAULT", "packed:kill").output().unwrap()).exits(137);
    world.assert_holds(&litter);

    world.run("undo --write").ok();
    assert_eq!(["count", "packs", "garbage"].map(|it| world.counted(it)), [0, 1, 0]);
    world.assert_holds(&litter);
}

#[test]
fn an_object_that_cannot_be_packed_does_not_fail_the_write() {
    let (world, _) = settled();
    let litter = world.litter(900);
    let damaged = world.put(world.store.join(".git/objects/ab").join("c".repeat(38)), "damaged");
    world.run(GRANT).ok();
    assert_eq!(world.counted("packs"), 0);
    fs::remove_file(damaged).unwrap();
    world.assert_holds(&litter);
}
