//! Nothing is granted unasked, nothing of a file is lost, and no secret gets out.

use serde_json::json;

use crate::world::{COMMON, World, agent_text};

const SECRET: &str = "Zq8xW3vK9mT2pL7n";

#[test]
fn a_broken_entry_is_mended_and_undo_breaks_it_again() {
    for broken in ["tools: [\"db/query, \"todo\"]", "tools: [db/query", "tools: 'db/query"] {
        for command in ["restore eng --write", "assign --write"] {
            let world = World::new();
            let file = world.agent("eng", "");
            world.assign(&[("eng", "~common")]);
            world.run("assign --write").ok();
            world.agent("eng", &format!("{broken}\nmodel: m"));
            world.run("check").exits(2).says("agent-doctor restore eng --write");
            world.run(command).ok().says("a broken entry");
            assert_eq!(world.read(&file), agent_text("eng", &format!("{COMMON}\nmodel: m")));
            world.run("undo --write").ok();
            assert_eq!(world.entry(file), broken);
        }
    }
}

#[test]
fn a_block_list_that_is_out_of_line_is_written_anew() {
    let world = World::new();
    let file = world.agent("eng", "tools:\n  - read\n - search");
    world.run("adopt --write").ok();
    world.run("restore eng --write").ok();
    assert_eq!(world.read(file), agent_text("eng", "tools: [read, search]"));
}

#[test]
fn a_flat_store_is_neither_bound_to_a_namesake_nor_split_by_agents_dir() {
    let world = World::new();
    let here = world.agent("a", "");
    world.put(world.home.join(".copilot/agents/b.agent.md"), agent_text("b", ""));
    world.put("../other/.github/agents/a.agent.md", agent_text("a", "tools: []"));
    world.store_with("a: [read_db]\nb: [read_db]\n");
    world.run("assign --write").ok();
    world.run("revoke b db/query --write --root ../other").exits(2).says("was taken from");
    world.run("rename db/query db/select --agents-dir ~/.copilot/agents --write").ok();
    assert_eq!(world.entry(here), "tools: [db/list_tables, db/select]");
    world.run("check --strict").ok();
}

#[test]
fn a_rename_names_the_file_that_it_cannot_reach() {
    let world = World::new();
    world.agent("eng", "tools: [db/query]");
    world.run("adopt --write").ok();
    world.agent("eng", "tools: [db/query]\ntools: []");
    world.run("rename db pg --write").ok().says("`eng` does not get this change");
}

#[test]
fn a_refusal_for_one_file_gives_the_command_for_the_others() {
    for verb in ["assign", "restore"] {
        let world = World::new();
        let [good, bad] = ["good", "bad"].map(|name| world.agent(name, ""));
        world.assign(&[("good", "~common"), ("bad", "~common")]);
        world.run("assign --write").ok();
        world.agent("good", "");
        world.put(&bad, "---\nname: never closed\n");
        let refused =
            world.run(if verb == "assign" { "assign --write" } else { "restore --all --write" });
        world.follow(&refused.exits(2), verb).ok();
        assert_eq!((&*world.entry(good), &*world.read(bad)), (COMMON, "---\nname: never closed\n"));
    }
}

#[test]
fn an_agent_without_a_project_keeps_the_spelling_of_its_server() {
    let world = World::new();
    let file = world.put(world.home.join("team/eng.agent.md"), agent_text("eng", "tools: []"));
    world.put(".vscode/mcp.json", json!({"servers": {"Mail": {"command": "git"}}}).to_string());
    world.run("grant ~/team/eng.agent.md Mail/get_mail --write").ok();
    world.put(&file, agent_text("eng", ""));
    world.run("assign --write --root ~").ok();
    assert_eq!(world.entry(file), "tools: [mail/get_mail]");
    world.run("check --root ~").ok();
}

#[test]
fn a_tool_that_the_host_spells_like_another_is_not_granted_with_it() {
    let world = World::new();
    world.put(".claude/agents/eng.md", agent_text("eng", "tools: Read"));
    world.put("srv.json", json!([{"name": "get.item"}, {"name": "get_item"}]).to_string());
    world.run("onboard srv --roster srv.json --tier get_item=delete --write").ok();
    world.run("grant eng read_srv --write").exits(2).says("srv/get_item");
    world.run("grant eng read_srv write_srv_delete --write").ok();
}

#[test]
fn a_change_of_case_is_checked_against_the_roster() {
    let world = World::new();
    world.agent("eng", "tools: [srv/get_item]");
    world.put("srv.json", json!([{"name": "get_item"}]).to_string());
    world.run("onboard srv --roster srv.json --write").ok();
    world.run("rename srv/get_item srv/Get_Item --write").exits(2).says("roster.unknown_tool");
}

#[test]
fn secrets_in_a_header_stay_out_of_every_preview() {
    let world = World::new();
    let server = format!("mcpServers:\n  - db:\n      command: sh\n      args: [{SECRET}]");
    let entry = format!("tools: Read, Bash(curl -u me:{SECRET} example.com:*)");
    world.put(".claude/agents/eng.md", agent_text("eng", &format!("{server}\n{entry}")));
    for line in ["grant eng Grep --diff", "grant eng Grep", "adopt", "adopt --json", "adopt --diff"]
    {
        world.run(line).ok().lacks(SECRET).says("change.secret_in_list");
    }
    world.run("adopt --write --strict").exits(2);
}

#[test]
fn a_heal_does_not_commit_the_secret_that_it_removes() {
    let world = World::new();
    world.install("1", "tools: Read");
    world.run("adopt --write").ok();
    world.install("1", &format!("tools: Bash(API_TOKEN={SECRET} deploy)"));
    world.run("check").exits(1).lacks(SECRET);
    world.run("watch --write --once").ok().lacks(SECRET);
    assert!(!world.git(&["log", "-p"]).contains(SECRET));
}

#[test]
fn secrets_in_descriptions_are_not_recorded() {
    let schema = json!({"properties": {"key": {"default": format!("api_key={SECRET}")}}});
    let description = format!("Queries postgres://app:{SECRET}@db.example/prod");
    for line in ["onboard db --roster db.json --write", "reconcile --roster db=db.json --write"] {
        let world = World::new();
        world.store_with("agents: []");
        let tools = json!([{"name": "query", "description": description, "inputSchema": schema}]);
        world.put("db.json", tools.to_string());
        world.run(line).ok().says("roster.secret_removed").lacks(SECRET);
        let history = world.git(&["log", "-p"]);
        assert!(!history.contains(SECRET) && history.contains("@db.example/prod"), "{history}");
    }
}

#[test]
#[cfg(unix)]
fn a_hard_link_is_cut_only_after_a_warning_and_never_by_a_heal() {
    let world = World::new();
    let file = world.agent("eng", "tools: []");
    world.run("grant eng todo --write").ok();
    world.agent("eng", "tools: []");
    std::fs::hard_link(&file, world.root.join("twin.md")).unwrap();
    world.run("assign").ok().says("change.hard_link");
    world.run("watch --write --once").exits(1).says("change.hard_link");
    assert_eq!(world.entry(file), "tools: []");
}

#[test]
#[cfg(target_os = "linux")]
fn extended_attributes_and_the_acl_survive_a_write_and_its_undo() {
    // Version 2, and then as tag, permissions and id: owner, user 12345, group, mask and others.
    let entries = [
        (1_u16, 6_u16, u32::MAX),
        (2, 4, 12345),
        (4, 4, u32::MAX),
        (16, 4, u32::MAX),
        (32, 0, u32::MAX),
    ];
    let mut acl = 2_u32.to_le_bytes().to_vec();
    for (tag, permissions, id) in entries {
        acl.extend(
            [&tag.to_le_bytes()[..], &permissions.to_le_bytes(), &id.to_le_bytes()].concat(),
        );
    }
    let attributes = [("user.origin", b"team".to_vec()), ("system.posix_acl_access", acl)];
    let world = World::new();
    let file = world.agent("eng", "tools: []");
    for (name, value) in &attributes {
        xattr::set(&file, name, value).expect("the temporary folder must support attributes");
    }
    for line in ["grant eng todo --write", "undo --write"] {
        world.run(line).ok();
        for (name, value) in &attributes {
            assert_eq!(xattr::get(&file, name).unwrap().as_ref(), Some(value), "{line}: {name}");
        }
    }
}
