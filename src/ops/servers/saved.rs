//! Evidence that somebody hands over for one server: a saved `tools/list` result, or its names.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Verb;
use super::evidence::{Evidence, Source, Stores, stores};
use crate::fleet::{Context, Fleets, redactor_for};
use crate::machine::read::{self, Limit};
use crate::mcp::saved;
use crate::model::codes::roster::{NOT_A_LIST, UNKNOWN_NAME};
use crate::model::{Failure, Finding, Roster, Severity, words};

impl Evidence {
    /// The servers need not be configured. Their names are doubted for the command `doubted_by`.
    pub fn saved(
        context: &Context,
        files: &[(String, PathBuf)],
        doubted_by: Option<Verb>,
    ) -> Result<Self, Failure> {
        let fleets = Fleets::load(context, &[]);
        let stores = stores(&fleets)?;
        let (mut evidence, mut errors) = (Self::empty(Source::Listed), Vec::new());
        let redactor = redactor_for(&context.machine, []);
        for (server, path) in files {
            let path = context.machine.absolute(path);
            match names_in(&path, server, &stores)
                .map_or_else(|| saved::read(&path, server, &redactor), Ok)
            {
                Ok((roster, notes)) => evidence.add(roster, notes),
                Err(error) => errors.push(error),
            }
            match doubted_by.and_then(|verb| doubt(server, &stores, verb)) {
                Some(doubt) if doubt.is_error() => errors.push(doubt),
                Some(doubt) => {
                    evidence.strangers.insert(server.clone());
                    evidence.notes.push(doubt);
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
        let mut evidence = Self { is_exclusive: true, ..Self::empty(Source::Listed) };
        evidence.add(Roster::listed(server, None, tools), notes);
        evidence.unless_all_failed()
    }
}

/// The roster that a file of pasted names gives. A paste may be partial, so the names are added to
/// the tools that the store knows, and none of those counts as gone.
fn names_in(path: &Path, server: &str, stores: &Stores<'_>) -> Option<(Roster, Vec<Finding>)> {
    let (source, _) = read::text(path, Limit::PASTE).ok()?;
    // A `tools/list` result that is damaged must not pass for names.
    if source.text().contains("\"name\"") {
        return None;
    }
    let mut pasted = Evidence::in_text(stores, Some(server), source.text());
    let shown = pasted.servers.remove(server)?.ok()?;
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
    Some((roster, pasted.notes))
}

/// `reconcile` records no server that nothing here knows. `onboard` is there for new ones, so it
/// refuses only a name that is close to another.
fn doubt(name: &str, stores: &Stores<'_>, verb: Verb) -> Option<Finding> {
    let configured: Vec<_> =
        stores.iter().flat_map(|(fleet, _)| &fleet.servers().all).map(|it| &*it.name).collect();
    let stored: Vec<_> = stores.iter().flat_map(|(_, references)| references.servers()).collect();
    if configured.contains(&name) || stored.iter().any(|it| it.eq_ignore_ascii_case(name)) {
        return None;
    }
    // `db2` beside `db` is a sibling rather than a slip.
    let letters = |name: &str| name.replace(|c: char| !c.is_alphabetic(), "");
    let unlike = stored.into_iter().filter(|other| letters(other) != letters(name));
    let meant = words::closest(name, configured.into_iter().chain(unlike));
    let message =
        format!("no host and no store has a server `{name}`, so its roster is not recorded");
    let mut doubt = Finding::new(UNKNOWN_NAME, message).named(name);
    if let Some(meant) = meant {
        doubt =
            doubt.with_remedy(format!("did you mean `{meant}`? If `{name}` is right, add `--yes`"));
    }
    match verb {
        Verb::Reconcile => Some(doubt),
        Verb::Onboard => meant.map(|_| doubt.with_severity(Severity::Error)),
    }
}
