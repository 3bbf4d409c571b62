//! Patterns, `restrict`, and `groups` with `--add` and `--remove`.

use std::path::PathBuf;

use crate::world::{World, agent_text};

/// Installs `kit` with `review`, and with these other agents.
fn install(world: &World, version: &str, review: &str, others: &[(&str, &str)]) -> Vec<PathBuf> {
    let review = world.install(version, review);
    let other = |(name, entry): &(&str, &str)| {
        world.put(review.with_file_name(format!("{name}.md")), agent_text(name, entry))
    };
    [review.clone()].into_iter().chain(others.iter().map(other)).collect()
}

fn entries(world: &World, files: &[PathBuf]) -> Vec<String> {
    files.iter().map(|file| world.entry(file).replace("tools: ", "")).collect()
}

#[test]
fn every_command_that_takes_agents_takes_a_pattern() {
    let world = World::new();
    let files = install(&world, "1", "tools: Read, Bash", &[("plan", "tools: Read")]);
    let eng = world.agent("eng", "tools: [todo]");
    world.put(
        world.home.join(".claude/settings.json"),
        r#"{"enabledPlugins": {"kit@market": true}}"#,
    );
    world.run("adopt KIT:* --write").ok();
    world
        .run("why kit:* Bash")
        .exits(1)
        .says("kit:review (Claude Code) can use")
        .says("kit:plan (Claude Code) cannot use");
    world.run("grant kit:* Grep --write").ok();
    world.run("revoke *:* Bash --write").ok();
    assert_eq!(entries(&world, &files), ["Grep, Read"; 2]);
    for line in ["check", "assign", "restore", "save", "log", "access", "accept"] {
        world.run(&format!("{line} kit:*")).ok().lacks("eng");
        world.run(&format!("{line} kti:*")).exits(2).says("kti:*");
    }
    world.run("forget kit:* --write").ok();
    world.run("check").says("3 unassigned");
    assert_eq!(world.entry(eng), "tools: [todo]");
}

#[test]
fn restrict_replaces_the_whole_intent_or_cuts_it() {
    let world = World::new();
    world.store_with("agents: []\n");
    let files = [
        world.agent("free", ""),
        world.agent("eng", "tools: [db/query, db/insert, odd/tool, search/textSearch]"),
    ];
    let before = world.files();
    world.run("restrict free read_db todo --write").ok();
    world.run("restrict eng --max-tier read --write").ok();
    assert_eq!(
        entries(&world, &files),
        ["[db/list_tables, db/query, todo]", "[db/query, search/textSearch]"]
    );
    world.run("restrict eng write_db --write").exits(2).says("max_tier");
    world.run("restrict eng no_such_group --write").exits(2);
    (0..2).for_each(|_| _ = world.run("undo --write").ok());
    assert_eq!(world.files(), before);
}

#[test]
fn the_hook_applies_a_policy_to_future_agents() {
    for (terms, expected) in [("read/readFile", ["Read"; 2]), ("--max-tier read", ["Read", "Grep"])]
    {
        let world = World::new();
        install(&world, "1", "tools: Read, Bash", &[]);
        world.run(&format!("restrict kit:* {terms} --write")).ok().says("future agents of `kit`");
        let files = install(&world, "2", "tools: Read, Bash", &[("deploy", "tools: Grep, Write")]);
        world.heal().ok().says("kit:deploy");
        assert_eq!(entries(&world, &files), expected);
        world.run("check --strict").ok();
    }
}

#[test]
fn a_policy_that_was_edited_or_pulled_waits_for_a_person() {
    let world = World::new();
    install(&world, "1", "", &[]);
    world.run("restrict kit:* read/readFile --write").ok();
    let path = world.store.join("assignments.yaml");
    world.put(&path, world.read(&path).replace("[read/readFile]", "[read/readFile, Bash]"));
    let files = install(&world, "2", "", &[("deploy", "tools: Grep")]);
    world.heal().exits(1);
    assert_eq!(entries(&world, &files), ["Read", "Grep"]);
    world.run("assign --write").ok();
    assert_eq!(entries(&world, &files), ["Bash, Read"; 2]);
}

#[test]
fn one_agent_under_a_policy_can_differ() {
    let world = World::new();
    let files = install(&world, "1", "", &[("plan", "")]);
    world.run("restrict kit:* read/readFile --write").ok();
    world.run("forget plan --write").exits(2).says("policy.covered");
    world.run("grant plan Grep --write").ok();
    assert_eq!(entries(&world, &files), ["Read", "Grep, Read"]);
}

#[test]
fn an_edit_of_a_group_keeps_comments_and_reaches_its_holders() {
    let world = World::new();
    let files = [world.agent("eng", ""), world.agent("ops", "")];
    world.assign(&[("eng", "~common"), ("ops", "write_db")]);
    world.run("assign --write").ok();
    world.run("groups read_db --add db/count --remove db/query --write").ok();
    assert_eq!(
        entries(&world, &files),
        ["[db/count, db/list_tables, read/readFile, search/textSearch]", "[db/insert]"]
    );
    assert!(world.read(world.store.join("toolsets.toolsets.jsonc")).contains("// Who may touch"));
    world.run("groups read_wiki --add wiki/find --write").ok();
    world.run("groups read_wiki").ok().says("find");
    world.run("grant eng flash_hex").exits(2).says("groups _known --add");
    world.run("groups _known --add flash_hex --write").ok();
    world.run("grant eng flash_hex").ok();
    for (line, code) in [
        ("read_db --add db/drop_table", "group.tier_too_low"),
        ("~common --remove db/count", "group.not_a_member"),
        ("a/b --add db/count", "group.bad_name"),
    ] {
        world.run(&format!("groups {line} --write")).exits(2).says(code);
    }
    world.run("check --strict").ok();
}

#[test]
fn a_preset_that_a_host_covers_in_part_leaves_no_warning_and_suggests_no_shell() {
    let world = World::new();
    world.install("1", "tools: Read");
    world.run("adopt --write").ok();
    world.run("groups ~tests --add execute/runTests --add search/textSearch --write").ok();
    world.run("grant review ~tests --write").ok().says("execute/runTests").lacks("Bash");
    world.run("check --strict").ok().lacks("runTests");
}

#[test]
fn a_pattern_raises_no_agents_own_ceiling() {
    let world = World::new();
    world.install("1", "tools: Read, Bash");
    world.run("restrict review --max-tier read --write").ok();
    world.run("restrict kit:* --max-tier write --write").ok().says("up to tier write");
    world.run("grant review Edit --write").exits(2).says("max_tier");
}
