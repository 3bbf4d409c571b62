//! One concern: what is wrong, where, and what mends it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Detail;
use crate::doctor::triage::{Case, Concern};
use crate::hosts::Plugin;
use crate::model::{Finding, words};
use crate::render::doctor::style_of;
use crate::render::page::{BOLD, DIM, Page};
use crate::render::{Redaction, View};

/// How many agents, plugins or folders a brief entry names.
const MOST_NAMED: usize = 3;

pub fn draw<'a>(
    page: &mut Page,
    View { redaction, .. }: &View<'_>,
    concern: &'a Concern<'a>,
    detail: Detail,
) {
    let Concern { severity, code, summary, cases, .. } = concern;
    detail.start(page).styled(style_of(*severity), format_args!("{severity}[{}]", code.id));
    page.plain(": ").styled(BOLD, redaction.prose(summary)).end();
    let remedy = |case: &Case<'a>| concern.remedy.as_deref().unwrap_or(&case.finding.remedy);
    if detail == Detail::Brief {
        if let Some(extent) = extent(redaction, concern) {
            page.plain(format_args!("  {extent}")).end();
        }
        let label = if concern.remedy.is_some() { "help" } else { "help, for the first" };
        return help(page, redaction, label, remedy(&cases[0]));
    }
    let is_uniform = concern.is_uniform();
    for run in cases.chunk_by(|a, b| remedy(a) == remedy(b)) {
        let mut rows: Vec<_> =
            run.iter().filter_map(|it| row(redaction, it.finding, is_uniform, summary)).collect();
        rows.dedup();
        rows.iter().for_each(|row| _ = page.plain(format_args!("  {row}")).end());
        help(page, redaction, "help", remedy(&run[0]));
    }
}

/// Its place, and its message unless the summary has said that.
fn row(
    redaction: &Redaction<'_>,
    finding: &Finding,
    is_uniform: bool,
    summary: &str,
) -> Option<String> {
    let is_said = finding.message == summary;
    match redaction.place(finding) {
        Some(place) if is_said || is_uniform => Some(place),
        Some(place) => Some(format!("{place}: {}", redaction.prose(&finding.message))),
        None => (!is_said).then(|| redaction.prose(&finding.message)),
    }
}

fn help(page: &mut Page, redaction: &Redaction<'_>, label: &str, remedy: &str) {
    page.styled(DIM, format_args!("  {label}: ")).plain(redaction.runnable(remedy)).end();
}

/// Where it is, in a line.
fn extent(redaction: &Redaction<'_>, concern: &Concern<'_>) -> Option<String> {
    let (cases, first) = (&concern.cases, concern.cases[0]);
    let (place, more) = (redaction.place(first.finding), cases.len() - 1);
    if more == 0 {
        return place;
    }
    if !concern.is_uniform() {
        return Some(match first.plugin {
            Some(plugin) => format!("and {more} more like it in the plugin {}", plugin.name),
            None => format!("{}, and {more} more like it in that file", place?),
        });
    }
    let Some(agents) = cases.iter().map(|case| case.agent).collect::<Option<Vec<_>>>() else {
        let is_in = |plugin: &&Plugin| {
            cases.iter().all(|it| it.plugin.is_some_and(|own| own.root == plugin.root))
        };
        if let Some(plugin) = first.plugin.filter(is_in) {
            return Some(format!("{} places in the plugin {}", cases.len(), plugin.name));
        }
        let places = cases.iter().filter_map(|case| redaction.place(case.finding));
        return place.map(|_| words::some_of(places, 2));
    };
    let total = words::count(agents.len(), "agent");
    if agents.len() <= MOST_NAMED {
        return Some(format!("{total}: {}", words::join(agents.iter().map(|it| &it.id))));
    }
    let mut homes = BTreeMap::<String, usize>::new();
    for agent in agents {
        let folder = || Some(redaction.shown(agent.path.as_deref()?.parent()?));
        let home = agent.plugin.as_ref().map(|it| it.name.clone()).or_else(folder);
        *homes.entry(home.unwrap_or_else(|| "no file".to_owned())).or_default() += 1;
    }
    let mut homes = Vec::from_iter(homes);
    if let [(home, _)] = &homes[..] {
        return Some(format!("{total} in {home}"));
    }
    homes.sort_by_key(|(_, number)| Reverse(*number));
    let rest: usize = homes.iter().skip(MOST_NAMED).map(|(_, number)| number).sum();
    let named = homes.iter().take(MOST_NAMED).map(|(home, number)| format!("{number} in {home}"));
    Some(format!(
        "{total}: {}",
        words::join(named.chain((rest > 0).then(|| format!("{rest} elsewhere"))))
    ))
}
