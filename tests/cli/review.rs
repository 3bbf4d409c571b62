//! The review of `onboard` and `reconcile` on a terminal.

use serde_json::json;

use crate::fake::tool;
use crate::terminal::Terminal;
use crate::upgrade::{ENG, assert_settled, upgraded};
use crate::world::World;

#[test]
fn one_run_settles_an_upgrade() {
    for line in ["reconcile --live --write", "onboard wiki --write"] {
        let world = upgraded();
        let mut terminal = Terminal::start(&world, line);
        terminal.pick("Decide on 2 proposed successors").press("a").press("\n");
        terminal.pick("Step through 1 gone tool").pick("Drop it");
        terminal.pick("Decide on 1 held tool").press(" ").press("\n");
        assert!(terminal.menu().contains("eng gains get_page, list_users, search-wiki"));
        terminal.pick("Write this");
        terminal.finish(&world).ok();
        assert_settled(&world);
    }
}

#[test]
fn enter_alone_follows_only_what_is_sure() {
    let world = upgraded();
    let mut terminal = Terminal::start(&world, "reconcile --live --write");
    terminal.pick("Decide on 2 proposed").press("\n");
    terminal.pick("Step through 3 gone tools").press("\n").press("\n").press("\n");
    terminal.pick("Write this");
    terminal.finish(&world).ok();
    assert_eq!(
        world.entry(ENG),
        "tools: [wiki/get_page_owner, wiki/get_page_title, wiki/list_stamps, wiki/search-wiki]"
    );
}

#[test]
fn several_servers_have_one_review_and_quitting_writes_nothing() {
    let world = World::new();
    let tools = [tool("list_rows", "List the rows", json!({}))];
    world.configure(
        json!({"db": world.server("db", &tools, "ok"), "hr": world.server("hr", &tools, "ok")}),
    );
    for (end, code) in [("Quit", 2), ("Write this", 0)] {
        assert!(!world.store.exists());
        let mut terminal = Terminal::start(&world, "onboard --all --write");
        terminal
            .pick("Review hr")
            .pick("Open read_hr")
            .press(" ")
            .press("\n")
            .pick("write_hr_delete");
        terminal.pick("Back").pick(end);
        terminal.finish(&world).exits(code);
    }
    world.run("groups write_hr_delete").ok().says("list_rows");
    world.run("groups read_db").ok().says("list_rows");
}
