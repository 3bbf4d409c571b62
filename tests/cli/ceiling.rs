//! `max_tier`.

use serde_json::json;

use crate::fake::tool;
use crate::world::World;

fn world(record: &str) -> World {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.store_with(&format!(
        "agents:\n- {{filepath: '{{root}}/.github/agents/eng.agent.md', {record}}}\n"
    ));
    let tools = [
        tool("list_pages", "List pages", json!({})),
        tool("delete_page", "Delete a page", json!({})),
    ];
    world.put(
        world.store.join("rosters/wiki.json"),
        json!({"server": "wiki", "tools": tools}).to_string(),
    );
    world
}

#[test]
fn intent_above_the_ceiling_or_of_unknown_tier_is_refused() {
    for (record, code) in [
        ("groups: [db/drop_table]", "intent.above_max_tier"),
        ("groups: [wiki/delete_page]", "intent.above_max_tier"),
        ("groups: [execute]", "intent.above_max_tier"),
        ("groups: [Bash], host: claude", "intent.above_max_tier"),
        ("keep: ['wiki/*']", "intent.above_max_tier"),
        ("keep: [runCommands]", "intent.above_max_tier"),
        ("keep: ['*']", "intent.above_max_tier"),
        ("unrestricted: true", "intent.above_max_tier"),
        ("groups: [mail/peek]", "intent.unknown_tier"),
        ("keep: ['mail/*']", "intent.unknown_tier"),
    ] {
        let run =
            world(&format!("{record}, max_tier: write")).run("assign --write --json").exits(2);
        assert_eq!(run.codes()[0], code, "{record}");
    }
}

#[test]
fn what_stays_under_it_is_written_and_revoke_leads_back_under_it() {
    let world = world("groups: [~common, write_db, wiki/list_pages], max_tier: read");
    world.run("check").exits(2).says("`db/insert` (write)");
    world.run("revoke eng write_db --write").ok();
    world.run("assign --write").ok();
    world.run("grant eng db/insert --write").exits(2);
    world.run("check").ok();
}
