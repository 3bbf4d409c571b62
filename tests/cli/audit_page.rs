//! `audit --html`. What the page does in a browser is in the conformance suite.

use serde_json::{Value, json};

use crate::world::{World, agent_text};

#[test]
fn the_page_holds_redacted_data_and_replaces_only_a_page() {
    let world = World::new();
    world.agent("eng", "tools: [db/drop_table, '</script><img src=x>']");
    world.assign(&[("eng", "~common")]);
    world.put("notes.md", "Mine.\n");
    world.put("audit.html", "An older page");

    world.run("audit --html audit.html").ok().says("Wrote audit.html, with 1 agent.");
    let page = world.read("audit.html");
    // Its commands need the workspace, which is not in the home folder here.
    let rest = page.replace(&world.root.to_str().unwrap().replace('\\', "/"), "");
    assert!(
        !page.contains("<img") && !rest.contains(world.base.file_name().unwrap().to_str().unwrap())
    );
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    let agent = &data["agents"][0];
    assert_eq!(agent["path"], "<workspace>/.github/agents/eng.agent.md");
    let drift = agent["drift"].as_array().unwrap();
    assert!(drift.contains(&json!(["-", "db", "drop_table"])), "{drift:?}");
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

#[test]
fn a_page_of_a_workspace_at_home_does_not_name_the_user() {
    let world = World::new();
    world.put(world.home.join("app/.github/agents/eng.agent.md"), agent_text("eng", ""));
    world.run("audit --root ~/app --html audit.html").ok();
    let page = world.read("audit.html");
    assert!(page.contains("agent-doctor adopt eng --write --root ~/app"));
    assert!(!page.contains(world.base.to_str().unwrap()));
}

#[test]
fn a_command_names_one_of_two_namesakes_by_a_path_that_serves_in_any_folder() {
    let world = World::new();
    let app = world.home.join("app");
    for folder in [&app, &world.home] {
        world.put(folder.join(".claude/agents/eng.md"), agent_text("eng", "tools: Read"));
    }
    world.run_in(&app, "audit --html audit.html").ok();
    let page = world.read(app.join("audit.html"));
    assert!(page.contains("~/app/.claude/agents/eng.md"));
    assert!(!page.contains("adopt .claude/"));
}
