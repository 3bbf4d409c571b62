//! Hooks and permission rules: each fault gives its code once, and what works gives none.

use serde_json::{Value, json};

use crate::world::World;

const SETTINGS: &str = ".claude/settings.json";
const FOLDER: &str = ".github/hooks/team.json";

impl World {
    /// The codes that `doctor` reports and that start with `prefix`, separated by blanks.
    pub fn codes_of(&self, prefix: &str) -> String {
        let mut codes = self.run("doctor --json").codes();
        codes.retain(|code| code.starts_with(prefix));
        codes.join(" ")
    }
}

fn codes_for(path: &str, content: &Value) -> String {
    let world = World::new();
    world.put(path, content.to_string());
    world.codes_of("")
}

fn grouped(event: &str, matcher: &str, handler: Value) -> Value {
    json!({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}})
}

pub fn running(command: &str) -> Value {
    grouped("Stop", "", json!({"type": "command", "command": command}))
}

#[test]
fn a_matcher_is_judged_as_its_host_reads_it() {
    const NEVER: &str = "hook.matcher_never_fires";
    for (path, event, matcher, expected) in [
        (SETTINGS, "PreToolUse", "(Bash", "hook.invalid_matcher"),
        (SETTINGS, "PreToolUse", "bash", NEVER),
        (SETTINGS, "PreToolUse", "Edit|Wirte", NEVER),
        (SETTINGS, "PreToolUse", "mcp__srv", NEVER),
        (SETTINGS, "PreToolUse", "Bash(echo *)", NEVER),
        (SETTINGS, "PreToolUse", "MultiEdit", NEVER),
        (SETTINGS, "PreToolUse", "drop_table", NEVER),
        (SETTINGS, "PreToolUse", "*", ""),
        (SETTINGS, "PreToolUse", "^(?!Read).*", ""),
        (SETTINGS, "PreToolUse", "Edit,Write|MultiEdit|mcp__srv__get", ""),
        (SETTINGS, "PreToolUse", "Task(Create|Get)", ""),
        (SETTINGS, "PreToolUse", "Read(x)?", ""),
        (SETTINGS, "SessionStart", "startup|resume", ""),
        (SETTINGS, "PreTooluse", "", "hook.unknown_event"),
        (FOLDER, "preToolUse", "bash|edit", ""),
        (FOLDER, "PreToolUse", "Bash", ""),
        (FOLDER, "preToolUse", "Bash", NEVER),
        (FOLDER, "preToolUse", "Read|view", ""),
        (FOLDER, "preToolUse", "bas", NEVER),
        (FOLDER, "preToolUse", "bash,edit", NEVER),
        (FOLDER, "preToolUse", "[", "hook.invalid_matcher"),
        (FOLDER, "TaskCreated", "", "hook.unknown_event"),
    ] {
        let file = grouped(event, matcher, json!({"type": "command", "command": "true"}));
        assert_eq!(codes_for(path, &file), expected, "{path} {event} {matcher}");
    }
}

#[test]
fn a_handler_needs_what_its_type_and_this_machine_ask_for() {
    let other_shell = if cfg!(windows) { "bash" } else { "powershell" };
    for (path, handler, expected) in [
        (SETTINGS, json!({"type": "command"}), "hook.missing_command"),
        (SETTINGS, json!({"type": "command", "bash": "true"}), "hook.missing_command"),
        (SETTINGS, json!({"type": "http"}), "hook.missing_command"),
        (SETTINGS, json!({"type": "http", "url": "http://localhost/"}), ""),
        (SETTINGS, json!({"type": "agent", "prompt": "Check"}), ""),
        (SETTINGS, json!({"type": "mcp_tool", "server": "db", "tool": "query"}), ""),
        (SETTINGS, json!("true"), "hook.malformed_settings"),
        (FOLDER, json!({"type": "agent", "prompt": "Check"}), "hook.unknown_type"),
        (FOLDER, json!({other_shell: "true"}), "hook.shell_unavailable"),
        (FOLDER, json!({"bash": "true", "powershell": "true"}), ""),
    ] {
        assert_eq!(codes_for(path, &grouped("Stop", "", handler.clone())), expected, "{handler}");
    }
    let flat = json!({"hooks": {"Stop": [{"type": "command", "command": "true"}]}});
    assert_eq!(codes_for(SETTINGS, &flat), "hook.malformed_settings");
    assert_eq!(codes_for(FOLDER, &flat), "");
}

#[test]
fn a_command_is_read_as_far_as_no_shell_is_needed() {
    for (command, expected) in [
        ("bash ${CLAUDE_PLUGIN_ROOT}/a.sh", "hook.undefined_payload_var"),
        ("fmt $CLAUDE_FILE_PATHS", "hook.undefined_payload_var"),
        ("A=1 \"$CLAUDE_PROJECT_DIR\"/gone.sh", "hook.missing_script"),
        ("python3 tools/gone.py", "hook.missing_script"),
        ("bash ${CLAUDE_PLUGIN_ROOT:-.}/a.sh", ""),
        ("$TOOLS/gone.sh", ""),
        ("[ -x ./gone.sh ] && ./gone.sh", ""),
    ] {
        assert_eq!(codes_for(SETTINGS, &running(command)), expected, "{command}");
    }
}

#[test]
fn a_broken_file_hides_no_other_and_the_inventory_shows_no_arguments() {
    let world = World::new();
    world.put(FOLDER, "{");
    world.put(SETTINGS, running("KEY='swordfish one' notify --with swordfish").to_string());
    let remote =
        json!({"type": "http", "url": "https://me:swordfish@localhost:81/swordfish?swordfish"});
    world.put(world.home.join(SETTINGS), grouped("Stop", "", remote).to_string());
    let run = world.run("doctor --json").exits(1);
    assert_eq!(run.codes(), ["hook.malformed_settings"]);
    let entries = &run.json()["hooks"]["entries"];
    assert_eq!(entries[0]["url_host"], "localhost:81");
    assert_eq!(entries[1]["command"], "notify");
    assert!(!run.out.contains("swordfish"));
}

#[test]
fn only_the_hosts_own_record_makes_a_workspace_untrusted() {
    let world = World::new();
    world.put(SETTINGS, running("true").to_string());
    for (trusted, expected) in [(false, "hook.untrusted_project"), (true, "")] {
        let state = json!({"projects": {world.root.to_str().unwrap(): {"hasTrustDialogAccepted": trusted}}});
        world.put(world.home.join(".claude.json"), state.to_string());
        assert_eq!(world.codes_of("hook."), expected);
    }
}

#[test]
fn permission_rules() {
    for (key, rule, expected) in [
        ("allow", json!(""), "permission.invalid_rule"),
        ("ask", json!(7), "permission.invalid_rule"),
        ("allow", json!("npm test"), "permission.invalid_rule"),
        ("deny", json!("Bash()"), "permission.empty_specifier"),
        ("deny", json!("Bash(rm *"), "permission.malformed_specifier"),
        ("deny", json!("Bash( rm *)"), "permission.padded_specifier"),
        ("deny", json!("Raed(.env)"), "permission.unknown_tool"),
        ("allow", json!("Edit(../other/**)"), "permission.outside_workspace"),
        ("deny", json!("Read(~/.ssh/**)"), ""),
        ("allow", json!("Edit(/src/**)"), ""),
        ("allow", json!("Bash(echo $(date))"), ""),
        ("allow", json!("mcp__db__*"), ""),
    ] {
        assert_eq!(codes_for(SETTINGS, &json!({"permissions": {key: [rule]}})), expected, "{rule}");
    }
}

#[test]
fn settings_that_do_not_parse_are_one_finding() {
    let world = World::new();
    world.put(SETTINGS, "{,");
    assert_eq!(world.run("doctor --json").exits(1).codes(), ["hook.malformed_settings"]);
}
