//! Shell completion of agents, groups and servers.

use std::path::MAIN_SEPARATOR;

use serde_json::json;

use crate::world::World;

fn world() -> World {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.install("1", "tools: Read");
    world.assign(&[("eng", "~common")]);
    world.put(".vscode/mcp.json", json!({"servers": {"wiki": {"command": "wiki"}}}).to_string());
    world
}

/// What the program offers for `words`, with the cursor at their end.
#[track_caller]
fn offers(world: &World, shell: &str, words: &str) -> Vec<String> {
    let mut command = world.command(&["complete", shell]);
    command.env("AGENT_DOCTOR_LINE", format!("agent-doctor {words}"));
    let run = world.finish(command.output().unwrap()).ok();
    assert_eq!(run.err, "");
    run.out.lines().map(|line| line.split('\t').next().unwrap().to_owned()).collect()
}

#[test]
fn each_argument_offers_its_kind_of_name_and_nothing_is_written() {
    let world = world();
    let before = world.files();
    for (words, expected) in [
        ("gra", "grant"),
        ("grant ", "eng kit:* kit:review"),
        ("why ", "eng kit:review"),
        ("check eng kit:r", "kit:review"),
        ("assign --skip=e", "--skip=eng"),
        ("grant eng ", "read_db read_files write_db write_db_delete ~common"),
        ("revoke eng read_db db/q", "db/query"),
        ("groups '~c", "~common"),
        ("groups read_db --add write_db_", "write_db_delete"),
        ("onboard ", "wiki"),
        ("reconcile w", "wiki"),
        ("forget --server ", "wiki"),
        ("explain agent.ev", "agent.every_tool"),
        ("restrict eng --max-tier d", "delete"),
        ("assign --wr", "--write"),
        ("git-", ""),
        ("check --agents-dir .github/ag", ".github/agents/"),
        ("check --root .vs", ".vscode/"),
    ] {
        for shell in ["zsh", "fish", "powershell"] {
            let offered = offers(&world, shell, words).join(" ").replace(MAIN_SEPARATOR, "/");
            assert_eq!(offered, expected, "{shell}: {words}");
        }
    }
    assert_eq!(world.files(), before);
}

#[test]
fn the_store_and_the_workspace_on_the_line_count() {
    let world = world();
    world.put("my store/toolsets.toolsets.jsonc", r#"{"other": {"tools": []}}"#);
    world.put("../next/.github/agents/next.agent.md", "---\ndescription: An agent\n---\n");
    assert_eq!(offers(&world, "zsh", r"--store my\ store grant eng "), ["other"]);
    assert_eq!(offers(&world, "powershell", "groups --store='my store' "), ["other"]);
    assert_eq!(offers(&world, "fish", "check --root ../next n"), ["next"]);
}

#[test]
fn a_broken_store_is_quiet_and_a_missing_one_has_the_template() {
    let world = World::new();
    world.agent("eng", "tools: []");
    assert_eq!(offers(&world, "zsh", "grant eng read_wo"), ["read_workspace"]);
    world.store_with("agents: [");
    world.put(world.store.join("toolsets.toolsets.jsonc"), "{");
    assert_eq!(offers(&world, "zsh", "grant e"), ["eng"]);
    assert_eq!(offers(&world, "zsh", "grant eng read_"), [""; 0]);
}

#[test]
fn every_shell_has_a_script() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        World::new().run(&format!("completions {shell}")).ok().says(&format!(" complete {shell} "));
    }
    World::new().run("completions elvish").ok().says("--write");
}

/// Bash replaces only what follows a colon or an open quote, and inserts the text as it is.
#[test]
#[cfg(target_os = "linux")]
fn bash_inserts_text_that_reads_back_as_the_name() {
    const SCRIPT: &str = r#"source <("$0" completions bash)
        COMP_LINE="agent-doctor $1$2"; COMP_POINT=${#COMP_LINE}
        _agent_doctor "$0" "$2"
        for text in "${COMPREPLY[@]}"; do eval "set -- $1$text$3"; printf '%s\n' "${@: -1}"; done"#;
    let world = world();
    let odd = "it's $(touch ran) \"é\"!";
    world.put(format!(".github/agents/{odd}.agent.md"), "");
    world.put(".github/agents/it\x1b[2J.agent.md", "");
    for (head, tail, closing, name) in [
        ("why kit:", "re", "", "kit:review"),
        ("why kit:", "", "", "kit:review"),
        ("why '", "kit:re", "'", "kit:review"),
        ("grant eng ", "~c", "", "~common"),
        ("why ", "it", "", odd),
        ("why ", r"it\'s\ ", "", odd),
        ("why '", "it", "'", odd),
        ("why \"", "it", "\"", odd),
        ("assign --skip=", "e", "", "--skip=eng"),
    ] {
        let mut bash = world.isolated("bash");
        bash.args(["-c", SCRIPT, env!("CARGO_BIN_EXE_agent-doctor"), head, tail, closing]);
        assert_eq!(
            world.finish(bash.output().unwrap()).ok().out,
            format!("{name}\n"),
            "{head}{tail}"
        );
    }
    assert!(!world.root.join("ran").exists());
}
