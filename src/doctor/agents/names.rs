//! The ids of `tools:` and `disallowedTools`, each judged once however many files list it.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::judge::Judge;
use super::slip::{self, Slip};
use super::subject::Subject;
use crate::fleet::{Context, Fleet};
use crate::hosts::servers::Servers;
use crate::hosts::spelling::{Access, Meaning, Speller, Viewpoint};
use crate::model::codes::tools;
use crate::model::{Finding, Severity, ToolId, ToolSet};

pub fn check(
    context: &Context,
    fleet: &Fleet,
    subjects: &[Subject<'_>],
    least: Severity,
) -> Vec<Finding> {
    let judge = Judge::new(context, fleet);
    let mut alike: HashMap<Viewpoint, Vec<&Subject<'_>>> = HashMap::default();
    for subject in subjects {
        alike.entry(subject.speller.viewpoint()).or_default().push(subject);
    }
    let findings = alike.into_par_iter().flat_map(|(_, subjects)| {
        let mut slips = slips_among(&judge, &subjects);
        slips.retain(|_, slip| slip.severity <= least);
        let of_file = |subject: &&Subject<'_>| in_file(context, &judge, &slips, subject);
        subjects
            .par_iter()
            .flat_map_iter(of_file)
            .filter(|it| it.severity <= least)
            .collect::<Vec<_>>()
    });
    findings.collect()
}

/// `subjects` have one viewpoint, and there is at least one.
fn slips_among<'a>(judge: &Judge<'_>, subjects: &[&'a Subject<'_>]) -> HashMap<&'a str, Slip> {
    let lists: HashSet<&ToolSet> = subjects.iter().filter_map(|it| it.listed()).collect();
    let ids: HashSet<&str> = lists.into_iter().flatten().map(ToolId::as_str).collect();
    let speller = subjects[0].speller;
    ids.into_par_iter().filter_map(|id| Some((id, judge.granted(speller, id)?))).collect()
}

fn in_file(
    context: &Context,
    judge: &Judge<'_>,
    known: &HashMap<&str, Slip>,
    subject: &Subject<'_>,
) -> Vec<Finding> {
    let mut slips = Vec::new();
    if subject.listed().into_iter().flatten().any(|id| known.contains_key(id.as_str())) {
        let setting = Setting::of(subject);
        let mut absent = HashSet::default();
        let judged = subject.header.ids().into_iter().filter_map(|id| {
            let slip = known.get(&*id)?;
            // An absent server is named once, however many of its tools are listed.
            let server = slip
                .server
                .as_deref()
                .filter(|server| slip.code == tools::SERVER_ABSENT && **server != *id);
            if server.is_some_and(|server| !absent.insert(server)) {
                return None;
            }
            let slip = setting.weigh(&id, slip)?;
            Some((id, slip))
        });
        slips.extend(judged);
    }
    if subject.owner.quirks.has_disallowed_tools {
        let denied = subject.header.field("disallowedTools").into_iter().flat_map(|it| it.list());
        slips.extend(denied.filter_map(|id| judge.denied(subject.speller, &id).map(|it| (id, it))));
    }
    slip::findings(context, subject, slips)
}

/// What else a file says that bears on a slip in it.
struct Setting<'a> {
    subject: &'a Subject<'a>,
    access: Access<'a>,
    /// The servers that its header defines.
    own_servers: HashSet<String>,
    /// It says that it is meant for Copilot's own agents rather than for the editor.
    is_for_guests: bool,
}

impl<'a> Setting<'a> {
    fn of(subject: &'a Subject<'a>) -> Self {
        let header = &subject.header;
        let own = subject.readers().flat_map(|reader| Servers::of_agent(reader.host, header));
        let target = header.field("target").and_then(|field| field.scalar());
        Self {
            subject,

            access: Access::new(subject.speller, header.tools(), &[]),
            own_servers: own.map(|server| server.name.to_lowercase()).collect(),
            is_for_guests: target.is_some_and(|target| target == "github-copilot"),
        }
    }

    fn weigh(&self, id: &str, slip: &Slip) -> Option<Slip> {
        let server = slip.server.as_deref().unwrap_or(id).to_lowercase();
        if self.own_servers.contains(&server) || (self.is_for_guests && self.suits_a_guest(id)) {
            return None;
        }
        let is_stranger =
            [tools::SERVER_ABSENT, tools::UNKNOWN, tools::BARE_TOOL].contains(&slip.code);
        if is_stranger && let Some(leaf) = self.own_leaf_called(id) {
            let bare = Slip::new(tools::BARE_TOOL).meaning(std::slice::from_ref(leaf));
            let works = self.subject.speller.meaning(id) == Meaning::Bare;
            return Some(if works { bare.harmless() } else { bare });
        }
        let is_listed = |id: &ToolId| self.subject.listed().is_some_and(|list| list.contains(id));
        let is_spare = [tools::REMOVED, tools::FOREIGN].contains(&slip.code)
            && !slip.instead.is_empty()
            && slip.instead.iter().all(|id| is_listed(id) || self.access.allows(id));
        Some(if is_spare { slip.clone().harmless() } else { slip.clone() })
    }

    /// The listed MCP tool whose bare name is `name`.
    fn own_leaf_called(&self, name: &str) -> Option<&'a ToolId> {
        let mut listed =
            self.subject.listed()?.iter().filter(|id| id.len() > name.len() && id.ends_with(name));
        listed.find(|id| {
            matches!(self.subject.speller.meaning(id), Meaning::McpTool { server, tool } if tool == name && server.written != tool)
        })
    }

    fn suits_a_guest(&self, id: &str) -> bool {
        self.subject.guests.iter().any(|guest| {
            let speller = Speller { host: guest.host, ..self.subject.speller };
            matches!(speller.meaning(id), Meaning::Builtin(_) | Meaning::Everything)
        })
    }
}
