//! The home and the profiles of DeepSeek Harness. The conformance suite `dsh` runs the same cases
//! against the real program; here a few files stand in for its installation.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use crate::world::{Run, World};

const BASE: &str = "- insert:
    - {id: llm-deepseek, name: '@deepseek-ai/dsh-llm-deepseek'}
    - {id: tool-bash, name: '@deepseek-ai/dsh-tool-bash', disabled: !!js process.platform === 'win32'}
    - {id: tool-fs, name: '@deepseek-ai/dsh-tool-fs'}
    - {id: tool-fs-search, name: '@deepseek-ai/dsh-tool-fs-search'}
    - {id: tool-web, name: '@deepseek-ai/dsh-tool-web', config: {fetch: false}}
    - {id: tool-subagent, name: '@deepseek-ai/dsh-tool-subagent', config: {provider: spawn}}
";
const PLUGINS: &str =
    "llm-deepseek mcp-client scope tool-bash tool-fs tool-fs-search tool-subagent tool-web";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    files: BTreeMap<String, String>,
    absent: Vec<String>,
    patch: Option<String>,
    server: Option<String>,
    filter: Option<String>,
    ours: String,
}

fn cases() -> BTreeMap<String, Case> {
    toml::from_str(include_str!("../support/dsh_cases.toml")).unwrap()
}

fn server_row(config: &str) -> String {
    format!("- insert: [{{id: db, name: '@deepseek-ai/dsh-mcp-client', config: {config}}}]\n")
}

fn helper_row(filter: &str) -> String {
    let config = format!("{{provider: spawn, toolName: helper, toolFilter: {filter}}}");
    format!(
        "- insert: [{{id: helper, name: '@deepseek-ai/dsh-tool-subagent', config: {config}}}]\n"
    )
}

/// A user with the profile `headless` of the case `sound`, and nothing but `prefix/bin` on `PATH`.
struct User {
    world: World,
    prefix: PathBuf,
    home: PathBuf,
}

impl User {
    fn without_installation() -> Self {
        let world = World::new();
        let user = Self { prefix: world.base.join("prefix"), home: world.home.join(".dsh"), world };
        for (path, text) in &cases()["sound"].files {
            user.put(path, text);
        }
        for program in ["git", "node", "pnpm"] {
            user.program(&format!("bin/{program}"));
        }
        user
    }

    fn new() -> Self {
        let user = Self::without_installation();
        let bundle = json!({"dsh": {"bundle": {"patch": "patch.yml"}}}).to_string();
        for (name, patch) in [("base", BASE), ("headless", "[]")] {
            user.install(&format!("@deepseek-ai/dsh-{name}/package.json"), &bundle);
            user.install(&format!("@deepseek-ai/dsh-{name}/patch.yml"), patch);
        }
        for name in PLUGINS.split(' ') {
            user.install(&format!("@deepseek-ai/dsh-{name}/index.js"), "");
        }
        user.release("0.1.0-rc.8");
        let program = user.program("lib/node_modules/@deepseek-ai/dsh/lib/bin.js");
        symlink(program, user.prefix.join("bin/dsh")).unwrap();
        user
    }

    fn release(&self, version: &str) {
        let manifest = json!({"name": "@deepseek-ai/dsh", "version": version});
        self.install("@deepseek-ai/dsh/package.json", &manifest.to_string());
    }

    fn install(&self, path: &str, text: &str) {
        self.world.put(self.prefix.join("lib/node_modules").join(path), text);
    }

    /// It leaves a trace if it is ever started.
    fn program(&self, path: &str) -> PathBuf {
        let script = format!("#!/bin/sh\n: > {}/started\n", self.world.base.display());
        let path = self.world.put(self.prefix.join(path), script);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    fn in_profile(&self, path: &str) -> PathBuf {
        self.home.join("profiles/headless").join(path)
    }

    fn put(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        self.world.put(self.in_profile(path), content)
    }

    fn doctor(&self, args: &[&str]) -> Run {
        let mut command = self.world.command(&[&["doctor"], args].concat());
        self.world.finish(command.env("PATH", self.prefix.join("bin")).output().unwrap())
    }

    fn codes(&self) -> String {
        self.doctor(&["--json"]).codes().join(" ")
    }

    fn lay_out(&self, case: &Case) {
        let (server, filter) = (case.server.as_deref(), case.filter.as_deref());
        if let Some(patch) =
            case.patch.clone().or(server.map(server_row)).or(filter.map(helper_row))
        {
            self.put("cordis.patch.yml", patch);
        }
        for (path, text) in &case.files {
            self.put(path, text);
        }
        for path in &case.absent {
            fs::remove_file(self.in_profile(path)).unwrap();
        }
    }
}

#[test]
fn each_case_gives_its_codes_and_nothing_is_started_or_written() {
    let mut wrong = Vec::new();
    for (name, case) in cases() {
        let user = User::new();
        user.lay_out(&case);
        let before = user.world.files();
        let run = user.doctor(&["--json"]);
        if run.codes().join(" ") != case.ours {
            wrong.push(format!("{name}: {:#}", run.json()["issues"]));
        }
        assert!(before == user.world.files(), "{name}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn without_the_installation_nothing_sound_is_blamed() {
    for (name, case) in cases().iter().filter(|(_, case)| case.ours.is_empty()) {
        let user = User::without_installation();
        user.lay_out(case);
        assert_eq!(user.codes(), "env.client_missing", "{name}");
    }
}

#[test]
fn without_the_installation_the_users_own_rows_are_still_checked() {
    let change = |filter| {
        format!("- id: tool-subagent\n  config: {{provider: spawn, toolFilter: {filter}}}")
    };
    for (patch, expected) in [
        (change("{allow: [read, web_fetch]}"), ""),
        (change("{allow: [raed]}"), "dsh.unknown_tool "),
        (server_row("{serverName: db, transport: stdio}"), "mcp.missing_command "),
        ("- {id: db, name: '@deepseek-ai/dsh-mcp-client'}".into(), "dsh.patch_ignored "),
    ] {
        let user = User::without_installation();
        user.put("cordis.patch.yml", &patch);
        assert_eq!(user.codes(), format!("{expected}env.client_missing"), "{patch}");
    }
}

#[test]
fn a_machine_without_the_harness_hears_nothing_of_it() {
    World::new().run("doctor --all").ok().lacks("dsh").lacks("DeepSeek");
}

#[test]
fn one_bad_file_hides_no_other_and_each_finding_has_its_line() {
    let user = User::new();
    user.put("../broken/package.json", "{\n,");
    user.put("node_modules/other/patch.yml", "- insert:\n\t- id: a");
    user.put("cordis.patch.yml", b"# caf\xE9\r\n- insert:\r\n  - id: a\r\n    name: gone\r\n");
    user.put("../../.agent-presets/mine/agent.cordis.yml", "- name: kit\n- name: ./gone.js\n");
    let run = user.doctor(&["--json"]).exits(1);
    let issues = run.json()["issues"].as_array().unwrap().clone();
    let places =
        issues.iter().map(|it| format!("{}:{}", it["source"].as_str().unwrap(), it["line"]));
    assert_eq!(
        places.collect::<Vec<_>>(),
        [
            "~/.dsh/profiles/broken/package.json:2",
            "~/.dsh/profiles/headless/node_modules/other/patch.yml:2",
            "~/.dsh/.agent-presets/mine/agent.cordis.yml:2",
            "~/.dsh/profiles/headless/cordis.patch.yml:4",
        ]
    );
    run.says("dsh plugin --profile headless add gone");
}

#[test]
fn the_homes_patch_may_be_meant_for_one_profile() {
    let user = User::new();
    user.put("../bare/package.json", "{}");
    user.put("../../cordis.patch.yml", "- {id: kit, disabled: true}");
    assert_eq!(user.codes(), "");
    user.put("../../cordis.patch.yml", "- {id: nowhere, disabled: true}");
    assert_eq!(user.codes(), "dsh.patch_ignored");
}

#[test]
fn a_preset_may_filter_its_own_servers_and_the_profiles() {
    let user = User::new();
    user.put("cordis.patch.yml", server_row("{serverName: db, transport: stdio, command: git}"));
    for (tool, expected) in [("mcp__db__query", ""), ("mcp__wiki__read", "dsh.unknown_tool")] {
        let rows = helper_row(&format!("{{allow: [bash, {tool}]}}")).replace("- insert: ", "");
        user.put("../../.agent-presets/mine/agent.cordis.yml", rows);
        assert_eq!(user.codes(), expected);
    }
}

#[test]
fn an_unknown_tool_is_an_error_only_where_every_tool_is_known() {
    let user = User::new();
    user.put("cordis.patch.yml", helper_row("{deny: [Bash]}"));
    user.doctor(&[]).ok().says("did you mean `bash`?");
    user.put("package.json", r#"{"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base"]}}}"#);
    user.doctor(&[]).exits(1).says("dsh.unknown_tool");
}

#[test]
fn no_secret_is_shown() {
    let user = User::new();
    let rows = server_row(
        "{serverName: db, transport: stdio, command: 'gone --key hunter-two', env: {KEY: 73914620, T: swordfish-9}}",
    ) + &helper_row("{allow: [swordfish-9]}")
        + "- insert: [{name: 'kit --key hunter-two'}]";
    user.put("cordis.patch.yml", rows);
    user.put("../../.env", "HTTP_PROXY=http://me:hunter-two@localhost");
    user.put("../../settings.yaml", "key: [hunter-two");
    for args in [&["--json"][..], &["--all"]] {
        let run = user.doctor(args).says("mcp.command_not_found").says("dsh.unknown_tool");
        run.lacks("hunter-two").lacks("73914620").lacks("swordfish-9");
    }
}

#[test]
fn the_installation_and_its_programs_are_judged_by_their_files() {
    let user = User::new();
    for (major, minor, expected) in [(22, 18, "dsh.runtime"), (23, 1, "dsh.runtime"), (22, 19, "")]
    {
        let header =
            format!("#define NODE_MAJOR_VERSION {major}\n#define NODE_MINOR_VERSION {minor}\n");
        user.world.put(user.prefix.join("include/node/node_version.h"), header);
        assert_eq!(user.codes(), expected);
    }
    user.install("@deepseek-ai/dsh-subprocess-local/index.js", "");
    assert_eq!(user.codes(), "dsh.native_module");
    for (module, expected) in [("", "dsh.native_module"), ("built", "")] {
        user.install("node-pty/build/Release/pty.node", module);
        assert_eq!(user.codes(), expected);
    }
    user.release("0.2.0");
    assert_eq!(user.codes(), "env.client_newer");
    for program in ["bin/node", "bin/pnpm"] {
        fs::remove_file(user.prefix.join(program)).unwrap();
    }
    assert_eq!(user.codes(), "dsh.runtime dsh.runtime env.client_newer");
}

#[test]
fn an_old_pnpm_needs_a_setting() {
    let user = User::new();
    user.put("pnpm-workspace.yaml", "packages: [.]");
    for (version, npmrc, expected) in [
        ("10.34.10", "", ""),
        ("9.8.0", "", "dsh.runtime"),
        ("9.8.0", "ignore-workspace-root-check = true\r\n", ""),
    ] {
        let manifest = json!({"name": "pnpm", "version": version}).to_string();
        user.world.put(user.prefix.join("bin/node_modules/pnpm/package.json"), manifest);
        user.put(".npmrc", npmrc);
        assert_eq!(user.codes(), expected);
    }
}

#[test]
fn links_to_the_installation_find_it_and_are_no_copies() {
    let user = User::new();
    fs::remove_file(user.prefix.join("bin/dsh")).unwrap();
    for (folder, name) in [("../node_modules", "dsh"), ("node_modules", "dsh-scope")] {
        let name = Path::new("@deepseek-ai").join(name);
        let link = user.in_profile(folder).join(&name);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(user.prefix.join("lib/node_modules").join(name), link).unwrap();
    }
    assert_eq!(user.codes(), "");
}

#[test]
fn settings_that_cannot_be_written() {
    let user = User::new();
    fs::set_permissions(
        user.put("../../settings.yaml", "a: {}"),
        fs::Permissions::from_mode(0o444),
    )
    .unwrap();
    assert_eq!(user.codes(), "env.not_writable");
}

#[test]
#[cfg(target_os = "linux")]
fn a_port_that_another_program_holds() {
    let user = User::new();
    let holder = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = holder.local_addr().unwrap().port();
    user.put(
        "cordis.patch.yml",
        format!("- insert: [{{id: webserver, name: kit, config: {{port: {port}}}}}]"),
    );
    assert_eq!(user.codes(), "dsh.port_taken");
}

#[test]
fn logs_are_found_in_a_moved_home_and_a_later_format_is_not_judged() {
    let world = World::new();
    for (file, version, expected) in
        [("session.jsonl", 0, "session.unknown_type"), ("session.v3.jsonl", 3, "")]
    {
        let header = json!({"type": "session", "version": version, "id": "s", "createdAt": 1});
        let log = format!("{header}\n{}\n", json!({"type": "new/thing", "seq": 0}));
        world.put(world.home.join(format!("v{version}/sessions/p/s/{file}")), log);
        let mut command = world.command(&["doctor", "session", "--json"]);
        let run = world.finish(command.env("DSH_HOME", format!("~/v{version}")).output().unwrap());
        assert_eq!(run.json()["sessions"][0]["format"], "dsh");
        assert_eq!(run.codes().join(" "), expected);
    }
}
