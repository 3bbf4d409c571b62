//! `checks.json`: the user's own rules, in the schema of dsh-doctor's catalog.

mod edit;
mod fields;
mod probe;

pub use probe::{FileTest, PLACEHOLDERS, PROBE_TYPES, Probe};

use std::collections::HashSet;

use super::shape::Shape;
use super::{Layout, document};
use crate::machine::read::{self, Limit, ReadError};
use crate::model::codes::catalog::INVALID_RULE;
use crate::model::{Finding, Severity, Source, Subject};
use crate::syntax::{Encoding, Node};
use fields::Fields;

pub const SECTIONS: &[&str] = &["env", "profile", "session", "catalog"];
/// As Node.js names them.
const SYSTEMS: &[&str] =
    &["linux", "darwin", "win32", "freebsd", "openbsd", "netbsd", "android", "sunos", "aix"];

pub struct Checks {
    pub source: Source,
    pub encoding: Encoding,
    pub rules: Vec<Rule>,
    /// About the file as a whole.
    pub findings: Vec<Finding>,
}

pub struct Rule {
    pub id: String,
    pub line: usize,
    pub severity: Severity,
    pub title: Option<String>,
    pub detail_fail: Option<String>,
    pub fix: Option<String>,
    /// False if `when.os` leaves this system out.
    pub applies: bool,
    /// `None` if `faults` keep the rule from being checked.
    pub probe: Option<Probe>,
    pub faults: Vec<Finding>,
}

impl Checks {
    /// A file that does not exist has no rules.
    pub fn load(layout: &Layout) -> Result<Self, Finding> {
        let path = layout.checks();
        if let Some(link) = layout.links().pop() {
            return Err(link);
        }
        match read::text(&path, Limit::DOCUMENT) {
            Ok((source, encoding)) => Self::parse(source, encoding),
            Err(ReadError::Missing) if !path.is_symlink() => {
                Self::parse(Source::new(path, ""), Encoding::of(b""))
            }
            Err(error) => Err(error.finding(&path)),
        }
    }

    fn parse(source: Source, encoding: Encoding) -> Result<Self, Finding> {
        let root = document::jsonc(&source)?;
        let mut shape = Shape::new(&source);
        let mut ids = HashSet::new();
        let entries = if root.is_null() { None } else { entries(&mut shape, &root) };
        let rules = entries.into_iter().flatten().map(|node| Rule::read(&source, node, &mut ids));
        let (rules, findings) = (rules.collect(), shape.findings);
        Ok(Self { source, encoding, rules, findings })
    }
}

fn entries<'n>(shape: &mut Shape<'_>, root: &'n Node) -> Option<&'n [Node]> {
    let mut file = Fields::of(shape, root, "the file")?;
    file.allow(&["$schema", "description"]);
    let version = file.number("schemaVersion").unwrap_or(1);
    if version != 1 {
        let message = format!("`schemaVersion` is {version}, and only 1 can be read");
        file.reject("schemaVersion", message, "write version 1, or update this program");
        return None;
    }
    let entries = file.required("checks", Fields::list);
    file.finish(Severity::Warning);
    entries
}

impl Rule {
    fn read(source: &Source, node: &Node, ids: &mut HashSet<String>) -> Self {
        let mut shape = Shape::new(source);
        let mut rule = Self {
            id: String::new(),
            line: source.line_at(node.span.start).0,
            severity: Severity::Error,
            title: None,
            detail_fail: None,
            fix: None,
            applies: true,
            probe: None,
            faults: Vec::new(),
        };
        if let Some(fields) = Fields::of(&mut shape, node, "a rule") {
            rule.fill(fields, ids);
        }
        if shape.findings.iter().any(Finding::is_error) {
            rule.probe = None;
        }
        let worst = if rule.applies { rule.severity } else { Severity::Warning };
        let own = |mut fault: Finding| {
            fault.severity = fault.severity.max(worst);
            if !rule.id.is_empty() {
                let fate = if rule.probe.is_none() { " was not checked" } else { "" };
                fault.message = format!("rule `{}`{fate}: {}", rule.id, fault.message);
                fault.subject = Some(Subject::Other(rule.id.clone()));
            }
            fault
        };
        rule.faults = shape.findings.into_iter().map(own).collect();
        rule
    }

    fn fill(&mut self, mut fields: Fields<'_, '_, '_>, ids: &mut HashSet<String>) {
        fields.allow(&["discussion", "detailOk", "anchor", "description"]);
        if let Some(id) = fields.required("id", Fields::text) {
            self.id = id.to_owned();
            if !ids.insert(self.id.clone()) {
                fields.reject("id", "an earlier rule has this id", "give each rule its own id");
            }
        }
        fields.choice("section", SECTIONS, INVALID_RULE);
        if fields.choice("severity", &["error", "warn"], INVALID_RULE) == Some("warn") {
            self.severity = Severity::Warning;
        }
        [self.title, self.detail_fail, self.fix] = ["title", "detailFail", "fix"]
            .map(|key| fields.text(key).filter(|text| !text.is_empty()).map(str::to_owned));
        if let Some(mut when) = fields.map("when") {
            let systems = when.choices("os", SYSTEMS);
            self.applies = systems.is_empty() || systems.contains(&this_system());
            when.finish(Severity::Error);
        }
        self.probe = fields.required("probe", |fields, key| Probe::read(fields.map(key)?));
        fields.finish(Severity::Warning);
    }
}

fn this_system() -> &'static str {
    match std::env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        "solaris" | "illumos" => "sunos",
        other => other,
    }
}
