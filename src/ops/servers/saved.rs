//! Evidence from a file or an argument: one server's `tools/list` result, or its tool names.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Verb;
use super::evidence::{EvidenceKind, ServerEvidence, Stores, stores};
use crate::fleet::{Context, Fleets, redactor_for};
use crate::machine::Redactor;
use crate::machine::read::{self, Limit};
use crate::mcp::saved;
use crate::model::codes::roster::{NOT_A_LIST, UNKNOWN_NAME};
use crate::model::{Failure, Finding, Roster, Severity, words};

impl ServerEvidence {
    /// The servers need not be configured. Their names are checked as the command `checked_for` does it.
    pub fn saved(
        context: &Context,
        files: &[(String, PathBuf)],
        checked_for: Option<Verb>,
    ) -> Result<Self, Failure> {
        let fleets = Fleets::load(context, &[]);
        let stores = stores(&fleets)?;
        let (mut evidence, mut errors) = (Self::empty(EvidenceKind::Listed), Vec::new());
        let redactor = redactor_for(&context.machine, []);
        for (server, path) in files {
            let path = context.machine.absolute(path);
            match read_file(&path, server, &stores, &redactor) {
                Ok((roster, notes)) => evidence.add(roster, notes),
                Err(error) => errors.push(error),
            }
            match checked_for.and_then(|verb| check_name(server, &stores, verb)) {
                Some(finding) if finding.is_error() => errors.push(finding),
                Some(finding) => {
                    evidence.unknown_servers.insert(server.clone());
                    evidence.notes.push(finding);
                }
                None => {}
            }
        }
        errors.append(&mut evidence.failures);
        if errors.is_empty() { Ok(evidence) } else { Err(errors.into()) }
    }

    /// From the entries of a `tools/list` result.
    pub fn given(context: &Context, server: &str, tools: Vec<Value>) -> Result<Self, Failure> {
        let (tools, notes) = saved::tools(tools, &redactor_for(&context.machine, []));
        if tools.is_empty() {
            let message = "no entry of the list is a tool with a usable `name`";
            return Err(Finding::new(NOT_A_LIST, message).named(server).into());
        }
        let mut evidence = Self { ignores_others: true, ..Self::empty(EvidenceKind::Listed) };
        evidence.add(Roster::listed(server, None, tools), notes);
        evidence.unless_all_failed()
    }
}

fn read_file(
    path: &Path,
    server: &str,
    stores: &Stores<'_>,
    redactor: &Redactor,
) -> Result<(Roster, Vec<Finding>), Finding> {
    let Ok((source, _)) = read::text(path, Limit::PASTE) else {
        return saved::read(path, server, redactor);
    };
    let text = source.text();
    let may_be_json = text.trim_start().starts_with(['{', '[']) || text.starts_with("//");
    // A `tools/list` result that is damaged must not pass for names.
    if may_be_json && text.contains("\"name\"") {
        return saved::read(path, server, redactor);
    }
    let mut pasted = ServerEvidence::in_text(stores, Some(server), text);
    match pasted.servers.remove(server) {
        Some(Ok(shown)) => Ok((with_known_tools(&shown, stores), pasted.notes)),
        _ if may_be_json => saved::read(path, server, redactor),
        _ if pasted.servers.is_empty()
            && let Some(names) = bare_names(text) =>
        {
            Ok((with_known_tools(&Roster::named(server, names), stores), Vec::new()))
        }
        _ => {
            let others = words::some_of(pasted.servers.keys(), 5);
            let others = if others.is_empty() { others } else { format!(", only of {others}") };
            let fault =
                Finding::new(NOT_A_LIST, format!("the file shows no tool of `{server}`{others}"));
            Err(fault
                .named(server)
                .in_file(path)
                .with_remedy("give a `tools/list` result, or the tools' names, one a line"))
        }
    }
}

/// The names in a text that holds nothing else, separated by commas or line breaks.
fn bare_names(text: &str) -> Option<Vec<&str>> {
    let items = text.split([',', '\n']).map(|item| item.trim().trim_start_matches("- "));
    let names: Vec<_> = items.filter(|item| !item.is_empty()).collect();
    let is_name =
        |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    (!names.is_empty() && names.iter().all(is_name)).then_some(names)
}

/// A paste may be partial, so its names are added to the tools that the store knows, and none of
/// those counts as gone.
fn with_known_tools(shown: &Roster, stores: &Stores<'_>) -> Roster {
    let server = &*shown.server;
    let recorded = stores.iter().find_map(|(fleet, _)| fleet.store.rosters.get(server));
    let mut roster = recorded.cloned().unwrap_or_else(|| Roster::named(server, []));
    let named = stores
        .iter()
        .flat_map(|(_, references)| references.leaves().filter(|it| !references.is_builtin(*it)));
    let named =
        named.filter(|leaf| leaf.server == server && recorded.is_none()).map(|leaf| leaf.tool);
    let mut names: Vec<_> = shown.tools.iter().map(|tool| &*tool.name).chain(named).collect();
    names.sort_unstable();
    names.dedup();
    names.retain(|name| roster.tool(name).is_none());
    roster.tools.extend(Roster::named(server, names).tools.to_vec());
    roster
}

/// `reconcile` records no server that nothing here knows. `onboard` is there for new ones, so it
/// refuses only a name that is close to another.
fn check_name(name: &str, stores: &Stores<'_>, verb: Verb) -> Option<Finding> {
    let configured: Vec<_> =
        stores.iter().flat_map(|(fleet, _)| &fleet.servers().all).map(|it| &*it.name).collect();
    let stored: Vec<_> = stores.iter().flat_map(|(_, references)| references.servers()).collect();
    // Where only groups name the server, `reconcile` corrects their letter case.
    let has_roster =
        |other: &str| stores.iter().any(|(fleet, _)| fleet.store.rosters.get(other).is_some());
    let is_recased = |other: &&str| {
        verb == Verb::Reconcile && other.eq_ignore_ascii_case(name) && !has_roster(other)
    };
    if configured.contains(&name) || stored.contains(&name) || stored.iter().any(is_recased) {
        return None;
    }
    // `db2` beside `db` is more likely a second server than a typo.
    let letters = |name: &str| name.replace(|c: char| !c.is_alphabetic(), "");
    let unlike = stored.into_iter().filter(|other| letters(other) != letters(name));
    let meant = words::closest(name, configured.into_iter().chain(unlike));
    let message =
        format!("no host and no store has a server `{name}`, so its roster is not recorded");
    let mut finding = Finding::new(UNKNOWN_NAME, message).named(name);
    if let Some(meant) = meant {
        finding = finding
            .with_remedy(format!("did you mean `{meant}`? If `{name}` is right, add `--yes`"));
    }
    match verb {
        Verb::Reconcile => Some(finding),
        Verb::Onboard => meant.map(|_| finding.with_severity(Severity::Error)),
    }
}
