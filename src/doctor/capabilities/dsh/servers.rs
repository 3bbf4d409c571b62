//! The rows that start MCP servers. No value is quoted but a name and the first word of a command.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use super::super::environment::script;
use super::TreeContext;
use crate::hosts::dsh::{MCP_CLIENT, Part, Row, Switch};
use crate::hosts::hooks::CommandLine;
use crate::hosts::servers::not_found;
use crate::machine::Machine;
use crate::model::codes::environment::{MISSING_FILE, SERVER_NAME_CLASH};
use crate::model::codes::mcp::{
    COMMAND_NOT_FOUND, INVALID_ENTRY, INVALID_TRANSPORT, MISSING_COMMAND, MISSING_URL, UNEXPANDED,
};
use crate::model::{Code, Finding, Severity};
use crate::syntax::Node;

const LONGEST_NAME: usize = 32;

pub fn check(context: &TreeContext) -> Vec<Finding> {
    let (mut findings, mut names) = (Vec::new(), HashSet::new());
    for row in context.tree.loading(MCP_CLIENT) {
        let config = row.get("config").unwrap_or(row.entry);
        if config.is_expression() {
            continue;
        }
        let mut server = Server { machine: context.machine, row, config, findings: Vec::new() };
        server.check();
        if let Some(name) = config.text("serverName").filter(|_| row.switch == Switch::On)
            && !names.insert(name)
        {
            let message =
                format!("an earlier row has the `serverName` `{name}`, so this one fails");
            let finding = Finding::new(SERVER_NAME_CLASH, message).with_severity(Severity::Error);
            server.report("serverName", finding);
        }
        findings.append(&mut server.findings);
    }
    findings
}

/// Whether `c` may stand in the name of a server or a tool.
pub fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

struct Server<'a> {
    machine: &'a Machine,
    row: &'a Row<'a>,
    config: Part<'a>,
    findings: Vec<Finding>,
}

impl Server<'_> {
    fn check(&mut self) {
        let is_name = |name: &str| {
            (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_name_character)
        };
        if !self.is_expression("serverName") && !self.config.text("serverName").is_some_and(is_name)
        {
            let message =
                format!("`serverName` must be 1 to {LONGEST_NAME} letters, digits, `_` or `-`");
            self.report("serverName", Finding::new(INVALID_ENTRY, message));
        }
        self.expect("toolCallTimeoutMs", "a number", Node::is_number);
        self.expect("failOnStartupError", "`true` or `false`", |it| it.as_bool().is_some());
        match self.config.text("transport") {
            Some("stdio") => self.check_local(),
            Some("streamable-http") => self.check_remote(),
            _ if self.is_expression("transport") => {}
            _ => {
                let finding =
                    Finding::new(INVALID_TRANSPORT, "the server has no known `transport`");
                let remedy = "set `transport` to `stdio` or `streamable-http`";
                let finding = finding.with_remedy(remedy);
                // Without the key the row is accepted, but nothing connects.
                match self.config.get("transport") {
                    None if self.config.get("command").or(self.config.get("url")).is_some() => {
                        self.report_failure("transport", finding);
                    }
                    _ => self.report("transport", finding),
                }
            }
        }
    }

    fn check_local(&mut self) {
        self.expect("cwd", "a string", |it| it.as_str().is_some());
        self.expect_strings("args", "a list", |it| it.as_list().is_some());
        self.expect_strings("env", "a map", |it| it.as_map().is_some());
        match self.config.text("command") {
            // A row that an expression switches may be meant for another machine.
            Some(command) if self.row.switch == Switch::On => self.check_files(command),
            None if !self.is_expression("command") => {
                self.report_lack("command", MISSING_COMMAND);
            }
            _ => {}
        }
    }

    fn check_remote(&mut self) {
        self.expect_strings("headers", "a map", |it| it.as_map().is_some());
        match self.config.text("url").map(|url| url.trim().to_ascii_lowercase()) {
            Some(url) if !url.starts_with("http://") && !url.starts_with("https://") => {
                let message = "`url` does not start with http:// or https://";
                self.report_failure("url", Finding::new(MISSING_URL, message));
            }
            None if !self.is_expression("url") => {
                self.report_lack("url", MISSING_URL);
            }
            _ => {}
        }
    }

    /// Relative paths are judged as if the harness were started in the workspace.
    fn check_files(&mut self, command: &str) {
        let cwd = self.machine.root.join(self.config.text("cwd").unwrap_or_default());
        if !cwd.is_dir() {
            return self.report_missing("cwd", "folder", &cwd);
        }
        let knows_cwd = !self.is_expression("cwd");
        let can_locate = |path: &str| knows_cwd || Path::new(path).is_absolute();
        let is_path = command.contains(['/', '\\']);
        if let Some(folders) = self.search_path().filter(|_| !is_path || can_locate(command)) {
            let fault = match which::which_in(command, Some(folders), &cwd) {
                Ok(program) if is_path => script::cannot_run(self.machine, &program),
                Ok(_) => None,
                Err(_) => Some(Finding::new(COMMAND_NOT_FOUND, not_found(command))),
            };
            if let Some(fault) = fault {
                self.report_failure("command", fault);
            }
        }
        let first = self.config.get("args").and_then(|it| it.items().next()?.node.as_str());
        let line =
            CommandLine { program: command.into(), args: Vec::from_iter(first.map(String::from)) };
        if let Some(script) = line.script().filter(|it| can_locate(it) && !cwd.join(it).exists()) {
            self.report_missing("args", "script", &cwd.join(script));
        }
    }

    /// The server's `PATH`, unless an expression gives it.
    fn search_path(&self) -> Option<&OsStr> {
        if self.is_expression("env") {
            return None;
        }
        match self.config.get("env").and_then(|env| env.get("PATH")) {
            Some(own) => own.node.as_str().map(OsStr::new),
            None => Some(self.machine.var("PATH").unwrap_or_default()),
        }
    }

    fn is_expression(&self, key: &str) -> bool {
        self.config.get(key).is_some_and(Part::is_expression)
    }

    fn expect(&mut self, key: &str, kind: &str, fits: fn(&Node) -> bool) {
        if self.config.get(key).is_some_and(|it| !it.is_expression() && !fits(it.node)) {
            self.report(key, Finding::new(INVALID_ENTRY, format!("`{key}` must be {kind}")));
        }
    }

    fn expect_strings(&mut self, key: &str, kind: &str, fits: fn(&Node) -> bool) {
        self.expect(key, kind, fits);
        let Some(values) = self.config.get(key) else { return };
        for value in values.items().chain(values.entries().map(|(_, value)| value)) {
            let finding = match value.node.as_str() {
                // A shell among the arguments may expand its own.
                Some(text) if key != "args" && text.contains("${") => {
                    Finding::new(UNEXPANDED, format!("`${{…}}` in `{key}` is passed on as text"))
                        .with_remedy("write the value as `!!js process.env.NAME`")
                }
                None if !value.is_expression() => {
                    let message =
                        format!("a value of `{key}` is {}, not a string", value.node.kind());
                    Finding::new(INVALID_ENTRY, message).with_remedy("put the value in quotes")
                }
                _ => continue,
            };
            self.report_at(value, finding);
        }
    }

    /// An empty string is accepted, and fails only the server.
    fn report_lack(&mut self, key: &str, code: &'static Code) {
        let finding = Finding::new(code, format!("the server has no `{key}`"));
        match self.config.get(key).and_then(|it| it.node.as_str()) {
            Some(_) => self.report_failure(key, finding),
            None => self.report(key, finding),
        }
    }

    fn report_missing(&mut self, key: &str, what: &str, path: &Path) {
        let message = format!("the server's {what} {} does not exist", self.machine.mention(path));
        self.report_failure(key, Finding::new(MISSING_FILE, message));
    }

    /// The profile starts without a server that fails, unless the row says otherwise.
    fn report_failure(&mut self, key: &str, finding: Finding) {
        let is_needed = self.config.get("failOnStartupError").and_then(|it| it.node.as_bool());
        let severity = if is_needed == Some(true) { Severity::Error } else { Severity::Warning };
        self.report(key, finding.with_severity(severity));
    }

    fn report(&mut self, key: &str, finding: Finding) {
        self.report_at(self.config.get(key).unwrap_or(self.config), finding);
    }

    fn report_at(&mut self, at: Part, finding: Finding) {
        let finding = self.row.fault(at, finding);
        self.findings.push(match self.config.text("serverName") {
            Some(name) => finding.named(name),
            None => finding,
        });
    }
}
