mod launch;

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use super::definition::Transport;
use super::*;
use crate::hosts;
use crate::hosts::claude::Claude;
use crate::hosts::copilot::Copilot;
use crate::hosts::plugin::Listing;
use crate::hosts::vscode::VsCode;

const RUN: &str = r#"{"command": "run"}"#;

struct Setup {
    folder: TempDir,
    machine: Machine,
    plugins: Vec<(&'static dyn Host, String, PathBuf, bool)>,
}

impl Setup {
    /// `RUN` in a file's text stands for a sound entry.
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let (home, root) = (folder.path().join("home"), folder.path().join("ws"));
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text.replace("RUN", RUN).replace("ROOT_KEY", &json!(root).to_string()))
                .unwrap();
        }
        let vars = [("VSCODE_PORTABLE".into(), folder.path().join("code").into())].into();
        Self {
            machine: Machine { home, cwd: root.clone(), root, vars, ..Machine::default() },
            folder,
            plugins: Vec::new(),
        }
    }

    fn install(mut self, host: &'static dyn Host, name: &str, enabled: bool) -> Self {
        let root = self.folder.path().join(name);
        self.plugins.push((host, name.to_owned(), root, enabled));
        self
    }

    fn load(&self) -> Servers {
        let mut setups = hosts::setups(&self.machine);
        for (host, name, root, enabled) in &self.plugins {
            let listing = Listing {
                name: Some(name.clone()),
                root: root.clone(),
                enabled: *enabled,
                ..Listing::default()
            };
            let (plugin, folders) = listing.open(*host, &self.machine, &mut Vec::new());
            let setup = setups.iter_mut().find(|it| it.host == *host).unwrap();
            setup.plugins.push((Arc::new(plugin), folders));
        }
        Servers::load(&self.machine, &setups)
    }

    fn winners(&self, host: &dyn Host) -> Vec<String> {
        let describe = |server: &Server| {
            let path = server.path.strip_prefix(self.folder.path()).unwrap().display();
            let mark = if server.awaits_approval { "?" } else { "" };
            format!("{}{mark} {path}", server.name).replace('\\', "/")
        };
        self.load().of(host).map(describe).collect()
    }
}

#[test]
fn each_host_has_its_own_files_and_precedence() {
    let setup = Setup::with(&[
        ("ws/.vscode/mcp.json", r#"{"servers": {"a": RUN,}} // mine"#),
        ("ws/.mcp.json", r#"{"mcpServers": {"a": RUN, "b": RUN}}"#),
        ("ws/.github/mcp.json", r#"{"$schema": "x", "b": RUN, "c": RUN}"#),
        ("ws/all.code-workspace", r#"{"settings": {"mcp": {"servers": {"w": RUN}}}}"#),
        ("code/user-data/User/mcp.json", r#"{"servers": {"b": RUN, "u": RUN}}"#),
        ("home/.copilot/mcp-config.json", r#"{"mcpServers": {"c": RUN, "u": RUN, "off": RUN}}"#),
        ("home/.copilot/settings.json", r#"{"disabledMcpServers": ["off"]}"#),
        (
            "home/.claude.json",
            r#"{"mcpServers": {"b": RUN, "u": RUN}, "projects": {
                "/other": {"mcpServers": {"x": RUN}}, ROOT_KEY: {"mcpServers": {"a": RUN}}}}"#,
        ),
    ]);
    assert_eq!(
        setup.winners(&VsCode),
        [
            "a ws/.vscode/mcp.json",
            "b ws/.mcp.json",
            "w ws/all.code-workspace",
            "u code/user-data/User/mcp.json"
        ]
    );
    assert_eq!(
        setup.winners(&Copilot),
        [
            "a? ws/.mcp.json",
            "b? ws/.mcp.json",
            "c home/.copilot/mcp-config.json",
            "u home/.copilot/mcp-config.json"
        ]
    );
    assert_eq!(
        setup.winners(&Claude),
        ["a home/.claude.json", "b? ws/.mcp.json", "u home/.claude.json"]
    );
}

#[test]
fn a_rejected_project_server_leaves_the_name_to_the_user() {
    let setup = Setup::with(&[
        ("ws/.mcp.json", r#"{"mcpServers": {"a": RUN, "b": RUN}}"#),
        ("ws/.claude/settings.local.json", r#"{"disabledMcpjsonServers": ["a"]}"#),
        ("home/.claude/settings.json", r#"{"enableAllProjectMcpServers": true}"#),
        ("home/.claude.json", r#"{"mcpServers": {"a": RUN}}"#),
    ]);
    assert_eq!(setup.winners(&Claude), ["b ws/.mcp.json", "a home/.claude.json"]);
}

#[test]
fn plugins_hold_or_name_their_servers() {
    let setup = Setup::with(&[
        ("ws/.mcp.json", r#"{"mcpServers": {"a": RUN}}"#),
        (
            "one/.claude-plugin/plugin.json",
            r#"{"mcpServers": ["./.mcp.json", "${PLUGIN_ROOT}/more.json", {"c": {"command": "c"}}]}"#,
        ),
        ("one/.mcp.json", r#"{"a": {"command": "a"}, "twin_of_the_workspaces": RUN}"#),
        ("one/more.json", r#"{"mcpServers": {"b": {"command": "b"}}}"#),
        ("two/plugin.json", r#"{"mcpServers": {"a": RUN}}"#),
        ("off/.mcp.json", r#"{"d": RUN}"#),
    ]);
    let setup = setup
        .install(&Claude, "one", true)
        .install(&Copilot, "two", true)
        .install(&Claude, "off", false);
    assert_eq!(
        setup.winners(&Claude),
        [
            "a? ws/.mcp.json",
            "c one/.claude-plugin/plugin.json",
            "a one/.mcp.json",
            "b one/more.json"
        ]
    );
    assert_eq!(setup.winners(&Copilot), ["a two/plugin.json"]);
}

#[test]
fn faults_follow_the_host_and_quote_nothing() {
    let (transport, command, url) = ("invalid_transport", "missing_command", "missing_url");
    for (entry, expected) in [
        (r#"{"type": " HTTP ", "url": "hunter2"}"#, ["", "", ""]),
        (r#"{"type": "hunter2", "url": "x"}"#, [transport; 3]),
        (r#"{"type": "local", "command": "x"}"#, [transport, "", transport]),
        (r#"{"command": "x", "env": {"A": 1}}"#, ["", "invalid_entry", "invalid_entry"]),
        (r#"{"type": "ws", "url": "x"}"#, [transport, transport, ""]),
        (r#"{"url": "hunter2"}"#, ["", "", transport]),
        (r#"{"command": " ", "env": {"A": "hunter2"}}"#, [command; 3]),
        (r#""hunter2""#, [command; 3]),
        (r#"{"type": "sse"}"#, [url; 3]),
    ] {
        let text = format!("{{\"mcpServers\": {{\n\"a\": {entry}}}}}");
        let servers = Setup::with(&[("ws/.mcp.json", &text)]).load();
        let faults = servers.all.iter().map(|server| server.faults.first());
        let codes = faults.clone().map(|fault| fault.map_or("", |it| &it.code.id[4..]));
        assert_eq!(codes.collect::<Vec<_>>(), expected, "{entry}");
        for fault in faults.flatten() {
            assert!(fault.line == Some(2) && !format!("{fault:?}").contains("hunter2"));
        }
    }
}

#[test]
fn a_bad_file_is_reported_once_and_hides_no_other() {
    let servers = Setup::with(&[
        ("ws/.mcp.json", "{\n\"token\": hunter2}"),
        ("ws/.vscode/mcp.json", r#"{"mcpServers": {"a": RUN}}"#),
        ("home/.copilot/mcp-config.json", r#"{"mcpServers": ["hunter2"]}"#),
        ("home/.claude.json", "\u{feff}{\"mcpServers\": {\"b\": RUN}}"),
    ])
    .load();
    let found: Vec<_> = servers.findings.iter().map(|it| (it.code.id, it.line.unwrap())).collect();
    assert_eq!(found, [("config.load_failed", 1), ("config.load_failed", 2), ("mcp.wrong_key", 1)]);
    assert!(!format!("{:?}", servers.findings).contains("hunter2"));
    assert_eq!(servers.all.len(), 1);
}

#[test]
fn definitions_compare_by_what_they_say() {
    let servers = Setup::with(&[
        (
            "ws/.vscode/mcp.json",
            r#"{"inputs": [{"id": "key", "password": true}, {"id": "unused"}], "servers": {
                "a": {"command": "x", "env": {"A": 1, "B": "b"}},
                "b": {"url": "u", "headers": {"Authorization": "Bearer ${input:key}"}}}}"#,
        ),
        (
            "home/.copilot/mcp-config.json",
            r#"{"mcpServers": {"a": {"type": "local", "command": "x", "args": [],
                "env": {"B": "b", "A": "1"}, "tools": ["*"]}}}"#,
        ),
    ])
    .load();
    let [a, b, other_a] = [0, 1, 2].map(|at| &servers.all[at].definition);
    assert!(a == other_a && a != b);
    assert_eq!(b.transport, Transport::Http);
    assert!(b.inputs.len() == 1 && b.inputs["key"].is_password);
}

#[test]
fn an_agent_has_servers_of_its_own() {
    let own = |host: &'static dyn Host, fields: &str| -> Vec<String> {
        let text = format!("---\n{fields}\n---\n");
        let header = Header::read(Path::new("a.md"), text.as_bytes(), host.dialect()).unwrap();
        let servers = Servers::of_agent(host, &header);
        servers.iter().map(|it| format!("{}:{} {}", it.name, it.line, it.faults.len())).collect()
    };
    let map = "mcp-servers:\n  db: {command: x, args: [], tools: [a]}\n  web: {type: http}\ntools: [db/a]";
    assert_eq!(own(&Copilot, map), ["db:3 0", "web:4 1"]);
    assert!(own(&VsCode, map).is_empty());
    let list = "description: Use when: x\nmcpServers:\n- github\n- db:\n    command: x";
    assert_eq!(own(&Claude, list), ["db:5 0"]);
}
