//! Menus that are left without a choice. They need a pseudo-terminal.

use super::world;
use crate::terminal::Terminal;
use crate::world::World;

#[track_caller]
fn quitting_gives(world: &World, line: &str, code: &str) {
    let before = world.files();
    Terminal::start(world, line).quit(world).exits(2).says(&format!("error[{code}]"));
    assert_eq!(world.files(), before);
}

#[test]
fn leaving_the_menu_of_accept_writes_nothing() {
    let world = world();
    world.install("1", "tools: Read");
    world.run("adopt kit:review --write").ok();
    world.install("2", "tools: Read, Bash");
    quitting_gives(&world, "accept --write", "upstream.cancelled");
}

#[test]
fn leaving_the_review_of_onboard_writes_nothing() {
    let world = world();
    world.put("list.txt", "mail/get_mail");
    quitting_gives(&world, "onboard mail --roster list.txt --write", "onboard.not_reviewed");
}
