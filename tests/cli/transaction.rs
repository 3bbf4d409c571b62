//! A write is all or nothing: through failures, kills, other writers and a store in any state.

mod faults;
mod repository;
mod undo;

use std::path::PathBuf;

use crate::world::World;

const OLD: &str = "tools: [old/tool]";

/// Three agents that differ from their intent, in a store that has no repository yet.
fn fleet() -> (World, [PathBuf; 3]) {
    let world = World::new();
    let agents = ["a", "b", "c"].map(|name| world.agent(name, OLD));
    world.assign(&[("a", "~common"), ("b", "~common"), ("c", "~common")]);
    (world, agents)
}

/// The same after one write.
fn settled() -> (World, [PathBuf; 3]) {
    let (world, agents) = fleet();
    world.run("assign --write").ok();
    (world, agents)
}

impl World {
    /// A clone `../theirs` of the store gets a commit that adds a comment to the assignments.
    fn teammate_commits(&self) {
        self.git(&["clone", ".", "../theirs"]);
        let theirs = self.store.with_file_name("theirs");
        let assignments = theirs.join("assignments.yaml");
        self.put(&assignments, self.read(&assignments) + "# Theirs\n");
        self.git_in(&theirs, &["commit", "-am", "Add a note"]);
    }

    /// Newest first.
    fn subjects(&self) -> Vec<String> {
        self.git(&["log", "--format=%s"]).lines().map(str::to_owned).collect()
    }

    #[track_caller]
    fn assert_clean(&self) {
        assert_eq!(self.git(&["status", "--porcelain"]), "");
        self.git(&["fsck", "--strict"]);
    }
}
