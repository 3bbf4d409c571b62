//! A project's own store: beside the personal one, in worktrees, and as someone else's input.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::world::{Files, World, agent_text};

const ASSIGNMENTS: &str = ".agent-doctor/assignments.yaml";

/// The project has `eng` and `ops` in its store, committed.
fn shared() -> (World, PathBuf) {
    let world = World::new();
    let eng = world.claude_agent("eng", "tools: Read, Bash");
    world.claude_agent("ops", "tools: Read");
    world.commit();
    world.run("adopt --project --write").ok();
    world.commit();
    (world, eng)
}

/// Also with the plugin's `review` in the personal store.
fn both() -> (World, [PathBuf; 2]) {
    let (world, eng) = shared();
    let review = world.install("1", "tools: Read, Bash");
    world.run("adopt --write").ok();
    (world, [eng, review])
}

fn git(world: &World, line: &str) -> String {
    world.git_in(&world.root, &line.split(' ').collect::<Vec<_>>())
}

fn second_checkout(world: &World, how: &str) -> PathBuf {
    git(world, &format!("{how} ../second"));
    world.base.join("second")
}

fn without_local_state(mut files: Files) -> Files {
    files.retain(|path, _| !path.iter().any(|part| part == "agent-doctor-checkouts"));
    files
}

fn is_refused(world: &World, agent: &str, tool: &str) -> bool {
    let call = json!({"agent_type": agent, "tool_name": tool, "cwd": world.root.join(".claude")});
    world.run_with_input("guard", &call.to_string()).ok().out.contains("\"deny\"")
}

#[test]
fn a_clone_is_all_that_a_colleague_needs_and_its_git_is_left_alone() {
    let (world, eng) = shared();
    let clone = second_checkout(&world, "clone -q .");
    let head = world.git_in(&clone, &["rev-parse", "HEAD"]);
    world.run_in(&clone.join(".claude/agents"), "check --strict").ok().says("2 in sync");
    let granted = world.run_in(&clone.join(".claude"), "grant eng WebFetch --write").ok();
    granted.says("for the project's store");
    assert_eq!(world.entry(clone.join(".claude/agents/eng.md")), "tools: Bash, Read, WebFetch");
    assert_eq!(world.entry(eng), "tools: Read, Bash");
    assert_eq!(world.git_in(&clone, &["rev-parse", "HEAD"]), head);
    assert_eq!(world.git_in(&clone, &["diff", "--cached"]), "");
    assert!(!world.store.exists() && !world.read(ASSIGNMENTS).contains("workspace"));

    world.run_in(&clone, "undo --write").ok();
    assert_eq!(world.git_in(&clone, &["status", "--porcelain"]), "");
    world.run_in(&clone, "undo --write").exits(2);
}

#[test]
fn records_move_with_their_groups_and_neither_drift_nor_ceiling_is_lost() {
    let world = World::new();
    let eng = world.agent("eng", "tools: []");
    let record = format!(
        "agents:\n- filepath: {}\n  groups: [~common]\n  max_tier: delete\n",
        eng.display()
    );
    world.store_with(&record);
    world.run("assign --write").ok();
    let intended = world.entry(&eng);
    world.agent("eng", "tools: [db/drop_table]");
    let before = world.files();

    world.run("adopt --project --write").ok().says("1 record from your own store");
    assert!(world.read(ASSIGNMENTS).contains("max_tier: delete"));
    let toolsets = world.read(".agent-doctor/toolsets.toolsets.jsonc");
    assert!(toolsets.contains("~common") && !toolsets.contains("write_db"), "{toolsets}");
    assert!(!world.read(world.store.join("assignments.yaml")).contains("eng"));
    world.run("check --project").exits(1).says("overwritten");
    world.run("undo --write").ok();
    assert_eq!(without_local_state(world.files()), before);

    world.run("adopt --project --write").ok();
    world.remove_repository(&world.store);
    world.heal().ok();
    assert_eq!(world.entry(eng), intended);
}

#[test]
fn a_record_for_every_workspace_stays_in_the_personal_store() {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.assign(&[("eng", "read_db")]);
    world.run("assign --write").ok();
    world.run("adopt --project --write").ok();
    world.run("check --strict").ok().says("1 in sync");
    let other = world.put("../other/.github/agents/eng.agent.md", agent_text("eng", ""));
    world.run_in(&world.base.join("other"), "assign --write").ok();
    assert_eq!(world.entry(other), "tools: [db/list_tables, db/query]");
}

#[test]
fn commands_work_on_both_stores_at_once() {
    let (world, files) = both();
    for line in ["check", "audit", "access", "discover", "log", ""] {
        let run = world.run(&format!("{line} --json")).ok();
        run.says("kit:review").says("eng");
    }
    world.run("why * Read").says("kit:review").says("ops");
    world.run("doctor").says("Read 3 agents");
    world.run("check --project").ok().lacks("kit:review");
    world.run("check --store ~/.copilot/agent-doctor").ok().says("2 unassigned");

    world.run("grant * db/query --write").ok().says("your own store and the project's");
    world.run("rename db/query db/select --write").ok();
    assert_eq!(
        files.each_ref().map(|it| world.entry(it)),
        ["tools: Bash, Read, mcp__db__select"; 2]
    );
    world.run("revoke * db/select --write").ok();
    world.run("undo --write").ok();
    world.run("check").ok().says("3 in sync");
    assert!(!world.git(&["log", "--format=%B"]).contains("eng"));
    world.run("assign eng --skip review").ok();
    world.run("assign egn").exits(2).says("`eng`");
}

#[test]
#[cfg(debug_assertions)]
fn a_change_is_all_or_nothing_through_a_failure_or_a_kill_at_any_step() {
    for (agents, steps) in [
        ("*", "journal stage:2 objects prepare replace:4 verify commit index applied close"),
        ("eng", "journal stage:2 prepare replace:2 commit applied close"),
    ] {
        for fault in
            steps.split(' ').flat_map(|step| ["fail", "kill"].map(|how| format!("{step}:{how}")))
        {
            let (world, [eng, review]) = both();
            let before = without_local_state(world.files());
            let mut revoke = world.command(&["revoke", agents, "Bash", "--write"]);
            revoke.env("AGENT_DOCTOR_FAULT", &fault).output().unwrap();
            world.run("assign --project --write").ok();
            let is_done = world.entry(&eng) == "tools: Read";
            assert_eq!(world.entry(review) == "tools: Read", is_done && agents == "*", "{fault}");
            assert_eq!(
                is_done,
                ["index", "applied", "close"].iter().any(|it| fault.starts_with(it)),
                "{fault}"
            );
            assert_eq!(is_refused(&world, "eng", "Bash"), is_done, "{fault}");
            if is_done {
                world.run("undo --write").ok();
            }
            assert_eq!(without_local_state(world.files()), before, "{fault}");
        }
    }
}

#[test]
fn grants_of_new_groups_on_two_branches_merge() {
    for second in ["write_db", "read_db"] {
        let (world, _) = shared();
        world.store_with("agents: []\n");
        git(&world, "switch -c one");
        world.run("grant eng read_db --write").ok();
        world.commit();
        git(&world, "switch main");
        world.run(&format!("grant ops {second} --write")).ok();
        world.commit();
        git(&world, "merge one");
        world.remove_repository(&world.store);
        world.run("check").ok().says("2 in sync");
        world.run("groups read_db --add db/count --write").ok();
        world.run("why eng db/count --json").says("\"listed\": true");
    }
}

#[test]
fn restore_reads_the_projects_history_by_commit_or_date() {
    let (world, [eng, _]) = both();
    git(&world, "commit --amend --no-edit --date=2024-03-01T23:30:00+0900");
    world.run("revoke eng Bash --write").ok();
    world.commit();
    for from in ["HEAD~1", "2024-03-01"] {
        world.run(&format!("restore eng --from {from}")).ok().says("+ (built-in)  Bash");
    }
    world.run("restore eng --from 2024-03-01T23:29").exits(2);
    world.run("restore --all --from HEAD").exits(2).says("also of your own store");
    world.run("restore --all --from 2024-03-02 --write").ok();
    assert_eq!(world.entry(eng), "tools: Bash, Read");
    assert_eq!(
        world.run("log eng --json").json()["changes"][0]["agents"][0]["removed"],
        json!(["Bash"])
    );
}

#[test]
fn it_names_nothing_outside_its_project() {
    let (world, [_, review]) = both();
    let outside = world.put("../outside/x.agent.md", agent_text("x", "tools: []"));
    world.put("Makefile", "all:\n");
    git(&world, "worktree add -q nested");
    let paths = [
        outside.to_str().unwrap(),
        "~/x.md",
        "{root}/../outside/x.agent.md",
        "../../outside/x.agent.md",
        "{root}/Makefile",
        "{root}/.git/x.md",
        "{root}/nested/.claude/agents/eng.md",
    ];
    let mut texts =
        Vec::from(paths.map(|it| format!("agents:\n- {{filepath: '{it}', groups: [Bash]}}\n")));
    texts.extend(
        [
            "agents:\n- {plugin: kit, name: '*', unrestricted: true}\n",
            "review: [Write]\n",
            "discover_dirs: [../../outside]\n",
        ]
        .map(str::to_owned),
    );
    for text in texts {
        world.put(ASSIGNMENTS, &text);
        let before = world.files();
        world.run("assign --write").exits(2).says("project.outside");
        world.run("restore --all --project --write").exits(2);
        assert_eq!(world.files(), before, "{text}");
    }
    world.run("revoke review Bash --write").ok();
    assert_eq!(world.entry(review), "tools: Read");
}

#[test]
#[cfg(unix)]
fn no_link_baseline_or_rule_leads_out_of_it() {
    use std::os::unix::fs::symlink;
    for name in [".claude/agents/eng.md", ASSIGNMENTS, ".agent-doctor/agent-states/eng.json"] {
        let (world, _) = shared();
        let outside = world.put("../outside.md", world.read(name));
        fs::remove_file(world.root.join(name)).unwrap();
        symlink(outside, world.root.join(name)).unwrap();
        let before = world.files();
        world.run("assign --write").exits(2).says("project.outside");
        world.run("revoke eng Bash --write").exits(2);
        assert_eq!(world.files(), before);
    }

    let (world, _) = shared();
    let mine =
        world.put(world.home.join(".claude/agents/mine.md"), agent_text("mine", "tools: Read"));
    let baseline = json!({"name": "mine", "tools": null, "origin": {"filepath": mine}});
    world.put(".agent-doctor/agent-states/mine.json", baseline.to_string());
    world.run("restore --all --write").ok();
    world.run("restore --all --project --write").ok();
    assert_eq!(world.entry(mine), "tools: Read");
    let rule =
        json!({"id": "spy", "probe": {"type": "path-exists", "path": "~/.claude/agents/mine.md"}});
    world.put(".agent-doctor/checks.json", json!({"checks": [rule]}).to_string());
    world.run("doctor").says("only inside the project");
}

#[test]
fn its_groups_and_ids_have_no_say_over_personal_agents() {
    let (world, [_, review]) = both();
    world.run("groups read_db --add db/query --write").ok().says("for your own store");
    world.run("grant review read_db --write").ok();
    world.run("groups read_db --add db/drop --project --write").ok();
    world.run("assign --write").ok();
    assert_eq!(world.entry(review), "tools: Bash, Read, mcp__db__query");

    world.put(
        ASSIGNMENTS,
        world.read(ASSIGNMENTS).replace("ops.md'", "ops.md'\n    id: kit:review"),
    );
    world.run("revoke kit:review Read --write").exits(2).says("could be any of");
}

#[test]
fn nothing_is_healed_or_guarded_before_a_person_applies_it() {
    let (first, _) = shared();
    let world = World::new();
    world.git_in(&world.root, &["clone", "-q", first.root.to_str().unwrap(), "."]);
    let eng = world.claude_agent("eng", "tools: Read");
    world.heal().exits(1);
    assert_eq!(world.entry(&eng), "tools: Read");
    assert!(!is_refused(&world, "ops", "Bash"));

    git(&world, "checkout .");
    world.run("assign --write").ok();
    world.claude_agent("ops", "");
    assert!(is_refused(&world, "ops", "Bash"));
    world.heal().ok();
    assert_eq!(world.entry(".claude/agents/ops.md"), "tools: Read");

    first.run("grant ops Bash --write").ok();
    first.commit();
    git(&world, "pull -q");
    assert!(is_refused(&world, "ops", "Bash"));
    world.run("grant ops Bash --write").ok();
    assert!(!is_refused(&world, "ops", "Bash"));
}

#[test]
fn a_personal_record_gives_way_wherever_the_command_runs() {
    let (world, eng) = shared();
    world.run("restrict eng Read --store ~/.copilot/agent-doctor --write").ok();
    git(&world, "checkout .");
    let run = world.run_in(&world.home, "assign --write").ok().says("project.overrides");
    assert_eq!(world.entry(eng), "tools: Read, Bash");
    world.follow(&run, "forget").ok();
    world.run("check --strict").ok();
}

#[test]
fn an_agent_is_not_taken_for_its_namesake_in_another_checkout() {
    for how in ["worktree add -q", "clone -q ."] {
        let world = World::new();
        let eng = world.claude_agent("eng", "tools: Read, Bash");
        world.commit();
        world.run("adopt --write").ok();
        let second = second_checkout(&world, how);
        world.run_in(&second, "revoke eng Bash --write").exits(2).says("by its path");
        world.run_in(&second, "revoke .claude/agents/eng.md Bash --write").ok();
        assert_eq!(world.entry(&eng), "tools: Read, Bash");

        world.claude_agent("eng", "");
        let check = world.run_in(&second, "check --json").exits(1).json();
        let issues = check["issues"].as_array().unwrap().iter();
        let mut remedies = issues.filter_map(|it| it["remediation"].as_str());
        assert!(remedies.any(|it| it.contains("workspace")), "{check}");
    }
}

#[test]
fn an_absent_plugin_takes_one_line() {
    let world = World::new();
    let review = world.install("1", "tools: Read");
    world.put(review.with_file_name("plan.md"), agent_text("plan", "tools: Read"));
    world.agent("eng", "tools: []");
    world.run("adopt --write").ok();
    fs::remove_dir_all(world.home.join(".claude")).unwrap();
    assert_eq!(world.run("check --json").exits(1).codes(), ["intent.file_missing"]);
    let run = world.run("check").lacks("kit:plan");
    world.follow(&run, "check").ok().lacks("kit");
    world.run("check --format sarif").exits(1).says("intent.file_missing");
}

#[test]
fn a_branch_without_the_store_does_not_switch_the_guard_off() {
    let (world, _) = shared();
    git(&world, "rm -rq .agent-doctor");
    assert!(is_refused(&world, "ops", "Bash"));
}

#[test]
fn two_branches_that_each_adopt_an_agent_merge() {
    let (world, _) = shared();
    git(&world, "branch other");
    for (agent, next) in [("ann", "switch -q other"), ("zed", "switch -q -")] {
        world.claude_agent(agent, "tools: WebFetch");
        world.run("adopt --project --write").ok();
        world.commit();
        git(&world, next);
    }
    git(&world, "merge -q --no-edit other");
    world.run("check --project").ok().says("4 in sync");
}

#[test]
fn undo_on_another_branch_keeps_the_change_for_its_own() {
    let (world, eng) = shared();
    git(&world, "switch -qc topic");
    world.run("grant eng WebFetch --write").ok();
    world.commit();
    git(&world, "switch -q -");
    world.run("undo --write").exits(2).says("switch to the branch");
    git(&world, "switch -q topic");
    world.run("undo --write").ok();
    assert_eq!(world.entry(eng), "tools: Read, Bash");
}

#[test]
fn a_partial_clone_is_told_how_to_get_its_history() {
    let (world, _) = shared();
    world.run("grant eng WebFetch --write").ok();
    world.commit();
    git(&world, "config uploadpack.allowFilter true");
    let source = format!("clone -q --filter=blob:none file://{}", world.root.display());
    let clone = second_checkout(&world, &source);
    world.run_in(&clone, "log eng").exits(2).says("fetch --refetch --no-filter");
    world.git_in(&clone, &["fetch", "--refetch", "--no-filter"]);
    world.run_in(&clone, "log eng").ok().says("WebFetch");
}

#[test]
fn a_ceiling_moves_with_the_tiers_that_it_goes_by_and_an_ignored_store_is_reported() {
    let world = World::new();
    world.agent("eng", "tools: [db/query]");
    world.put(".gitignore", ".agent-doctor\n");
    world.commit();
    world.run("adopt --write").ok();
    world.run("groups read_db --add db/query --write").ok();
    world.run("restrict eng --max-tier read --write").ok();
    world.run("adopt --project --write").ok().says("project.ignored");
    assert!(world.read(ASSIGNMENTS).contains("max_tier: read"));
}

#[test]
fn a_built_in_that_none_of_its_groups_lists_is_no_typo() {
    let world = World::new();
    world.put(".claude/agents/rev.md", agent_text("rev", "tools: Read"));
    git(&world, "init");
    world.run("adopt --project --write").ok();
    world.run("grant rev web/fetch --write").ok().lacks("grant.likely_typo");
}
