//! `audit --html`. What the page does in a browser is in the conformance suite.

use serde_json::{Value, json};

use crate::world::World;

#[test]
fn the_page_holds_redacted_data_and_replaces_only_a_page() {
    let world = World::new();
    world.agent("eng", "tools: [db/drop_table, '</script><img src=x>']");
    world.assign(&[("eng", "~common")]);
    world.put("notes.md", "Mine.\n");
    world.put("audit.html", "An older page");

    world.run("audit --html audit.html").ok().says("Wrote audit.html, with 1 agent.");
    let page = world.read("audit.html");
    assert!(
        !page.contains("<img") && !page.contains(world.base.file_name().unwrap().to_str().unwrap())
    );
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    let agent = &data["agents"][0];
    assert_eq!(agent["path"], "<workspace>/.github/agents/eng.agent.md");
    assert_eq!(agent["drift"]["extra"], json!(["</script><img src=x>", "db/drop_table"]));
    let doctor: Value = serde_json::from_str(&world.run("doctor --json").out).unwrap();
    assert_eq!(data["doctor"], doctor);

    let before = world.files();
    for (path, cause) in [
        (".github/agents/eng.agent.md", "an agent's file"),
        ("../home/.copilot/agent-doctor/assignments.yaml", "belongs to the store"),
        ("notes.md", "is not a page"),
        (".github", "not a regular file"),
        ("nowhere/audit.html", "its folder does not exist"),
    ] {
        world.run_args(&["audit", "--html", path]).exits(2).says(cause);
    }
    assert_eq!(world.files(), before);
}
