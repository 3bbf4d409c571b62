use std::ffi::OsStr;
use std::sync::Mutex;

use serde_json::Value;

use super::*;
use crate::machine::Progress;

/// Answers the input `key` and no other, and keeps what it was asked and told.
#[derive(Default)]
struct User(Mutex<Vec<String>>);

impl Progress for User {
    fn note(&self, message: &str) {
        self.0.lock().unwrap().push(message.to_owned());
    }
}

impl Console for User {
    fn ask(&self, _: &Server, id: &str, _: Option<&Input>) -> Option<String> {
        self.note(id);
        (id == "key").then(|| "typed".to_owned())
    }
}

/// A workspace whose files for all hosts have `entry`, which by default runs a program that exists.
fn with_entry(mut entry: Value) -> Setup {
    if entry.get("url").is_none() && entry.get("command").is_none() {
        entry["command"] = json!(std::env::current_exe().unwrap());
    }
    let inputs = json!([{"id": "key", "password": true}, {"id": "region", "default": "north"}]);
    let own = json!({"inputs": inputs, "servers": {"postgres": entry}}).to_string();
    let shared = json!({"mcpServers": {"postgres": entry}}).to_string();
    let dotenv = "FILED=from-the-file\nBOTH=file";
    let mut setup = Setup::with(&[
        ("ws/.vscode/mcp.json", &own),
        ("ws/.mcp.json", &shared),
        ("ws/sub/.env", dotenv),
    ]);
    let vars = [("V", "value-1"), ("EMPTY", ""), ("NESTED", "${V}"), ("GH_TOKEN", "inherited-1")];
    setup.machine.vars.extend(vars.map(|(name, value)| (name.into(), value.into())));
    setup
}

impl Setup {
    fn first(&self, host: &dyn Host) -> Server {
        self.load().of(host).next().unwrap().clone()
    }

    fn prepare(&self, host: &dyn Host) -> Result<Prepared, String> {
        self.first(host).prepare(&self.machine, &User::default())
    }
}

fn expanded(host: &dyn Host, text: &str) -> Result<String, String> {
    match with_entry(json!({"args": [text]})).prepare(host)?.launch {
        Launch::Stdio(Program { args, .. }) => Ok(args.concat()),
        _ => panic!("not a local server"),
    }
}

#[test]
fn each_host_expands_its_own_variables_once() {
    for (host, text, expected) in [
        (
            &VsCode as &dyn Host,
            "${env:V} [${env:NO}] ${env:NESTED} ${V} $V",
            "value-1 [] ${V} ${V} $V",
        ),
        (&VsCode, "${workspaceFolderBasename} ${input:key} ${input:region}", "ws typed north"),
        (
            &Claude,
            "${V} ${V:-d} ${NO:-a:b} [${EMPTY:-d}] ${NO:-${V}}",
            "value-1 value-1 a:b [] value-1",
        ),
        (&Claude, "${NESTED} ${NO} ${1} ${V $V $", "${V} ${NO} ${1} ${V $V $"),
        (&Claude, "~/${env:V}/${workspaceFolder}", "~/${env:V}/${workspaceFolder}"),
        (&Copilot, "$V/$NO ${{ secrets.V }} ${input:key}", "value-1/$NO value-1 ${input:key}"),
    ] {
        assert_eq!(expanded(host, text).unwrap(), expected);
    }
    for text in ["${input:other}", "${command:pick}", "${config:a.b}"] {
        assert!(expanded(&VsCode, text).unwrap_err().contains(text), "{text}");
    }
    assert!(expanded(&Copilot, "${{ secrets.NO }}").unwrap_err().contains("only in the cloud"));
}

#[test]
fn an_input_is_asked_for_once_and_an_unset_variable_is_noted() {
    let setup =
        with_entry(json!({"args": ["${input:key}", "${env:NO}"], "env": {"A": "${input:key}"}}));
    let user = User::default();
    assert!(setup.first(&VsCode).prepare(&setup.machine, &user).is_ok());
    assert_eq!(*user.0.lock().unwrap(), ["key", "postgres: the variable `NO` is not set"]);
}

#[test]
fn env_goes_over_the_file_which_goes_over_ours() {
    let env = json!({"BOTH": "entry", "V": null});
    let setup =
        with_entry(json!({"cwd": "sub", "envFile": "${workspaceFolder}/sub/.env", "env": env}));
    let Launch::Stdio(Program { env, cwd, .. }) = setup.prepare(&VsCode).unwrap().launch else {
        panic!()
    };
    let values = ["BOTH", "FILED", "V", "NESTED"].map(|name| env.get(OsStr::new(name))?.to_str());
    assert_eq!(values, [Some("entry"), Some("from-the-file"), None, Some("${V}")]);
    assert_eq!(cwd, setup.machine.root.join("sub"));
}

#[test]
fn a_plugins_server_knows_its_folder() {
    let entry =
        json!({"command": std::env::current_exe().unwrap(), "args": ["${CLAUDE_PLUGIN_ROOT}"]});
    let config = json!({"a": entry}).to_string();
    for (host, folder) in [(&Claude as &dyn Host, "ws"), (&Copilot, "kit")] {
        let setup = Setup::with(&[("kit/.mcp.json", &config)]).install(host, "kit", true);
        let Launch::Stdio(Program { args, cwd, .. }) = setup.prepare(host).unwrap().launch else {
            panic!()
        };
        assert_eq!(Path::new(&args[0]), setup.folder.path().join("kit"));
        assert_eq!(cwd, setup.folder.path().join(folder));
    }
}

#[test]
fn a_cause_says_what_is_missing_and_holds_no_secret() {
    for (entry, expected) in [
        (json!({"command": "absent hunter2"}), "`absent …` was not found"),
        (json!({"cwd": "absent"}), "`cwd` is no folder"),
        (json!({"envFile": "sub"}), "cannot read the `envFile`"),
        (json!({"url": "hunter2"}), "`url` does not start with"),
    ] {
        let cause = with_entry(entry).prepare(&VsCode).err().unwrap();
        assert!(cause.contains(expected) && !cause.contains("hunter2"), "{cause}");
    }
}

#[test]
fn a_command_is_reported_only_when_it_is_surely_absent() {
    for (entry, expected) in [
        (json!({"command": "absent", "env": {"A": "${input:key}"}}), true),
        (json!({"command": "absent", "env": {"PATH": "${input:key}"}}), false),
        (json!({"command": "${input:key}"}), false),
        (json!({}), false),
    ] {
        let setup = with_entry(entry.clone());
        let finding = setup.first(&VsCode).command_finding(&setup.machine);
        assert_eq!(finding.is_some(), expected, "{entry}");
    }
}

#[test]
fn every_secret_is_known_and_no_ordinary_word() {
    let local = json!({
        "envFile": "sub/.env",
        "env": {"ANY": "in-env", "DB_PASS": "swordfish", "MODE": "production", "PORT": 5432,
            "PGPASSWORD": "postgres", "DB": "Host=db;Password=in-string"},
        "args": ["@scope/server-db", "--api-key", "after-flag", "--token=in-flag", "${env:V}",
            "db://app:in-url@host/orders", "--header", "Authorization: Bearer in-header",
            "${input:key}", "f00d1234f00d1234", "--schema", "public-data"],
    });
    let remote = json!({"url": "https://host/f00d1234f00d1234/mcp?key=in-query&mode=orders",
        "headers": {"Authorization": "Bearer in-header"}});
    let ordinary = "postgres production 5432 @scope/server-db orders public-data Bearer";
    for (entry, secrets) in [
        (local, "in-env swordfish in-string from-the-file after-flag in-flag value-1 in-url typed"),
        (remote, "in-query"),
    ] {
        let Prepared { redactor, announcement, .. } = with_entry(entry).prepare(&VsCode).unwrap();
        for secret in secrets.split(' ').chain(["in-header", "f00d1234f00d1234", "inherited-1"]) {
            assert_eq!(redactor.text(secret), "[redacted]");
            assert!(!announcement.contains(secret), "{announcement}");
        }
        assert_eq!(redactor.text(ordinary), ordinary);
    }
}
