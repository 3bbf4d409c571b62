//! What is wrong with one id, and how the problems of a file become one finding a kind.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::linted::LintedFile;
use crate::fleet::Context;
use crate::model::codes::tools;
use crate::model::{Code, Finding, Severity, ToolId, Word, words};

/// How many ids a message names, and how many steps a remedy gives.
const MOST_NAMED: usize = 8;

#[derive(Clone)]
pub struct IdProblem {
    pub code: &'static Code,
    pub severity: Severity,
    /// The server, if the problem is the same for all its tools.
    pub server: Option<ToolId>,
    /// What to write in place of the id, or of the server.
    pub instead: Vec<ToolId>,
    pub fix: Fix,
}

/// How the user can fix the problem.
#[derive(Clone, PartialEq, Eq)]
pub enum Fix {
    Edit,
    Rename,
    /// By a rename in this agent alone, since `old` may be right for another host.
    Respell {
        old: ToolId,
        new: ToolId,
    },
    /// By granting the store's group of that name.
    Grant,
}

impl IdProblem {
    pub fn new(code: &'static Code) -> Self {
        Self { code, severity: code.severity, server: None, instead: Vec::new(), fix: Fix::Edit }
    }

    pub fn harmless(self) -> Self {
        Self { severity: Severity::Info, ..self }
    }

    pub fn of_server(self, server: &str) -> Self {
        Self { server: Some(server.into()), ..self }
    }

    pub fn meaning(self, instead: &[ToolId]) -> Self {
        Self { instead: instead.to_vec(), ..self }
    }

    pub fn renamed_to(self, instead: &[ToolId]) -> Self {
        Self { fix: Fix::Rename, ..self.meaning(instead) }
    }

    pub fn respelling(self, old: &str, new: &str) -> Self {
        Self { fix: Fix::Respell { old: old.into(), new: new.into() }, ..self }
    }

    fn culprit<'a>(&'a self, id: &'a str) -> &'a str {
        self.server.as_deref().unwrap_or(id)
    }

    fn headline(&self, host: &str) -> String {
        let works = self.severity == Severity::Info;
        let headlines = [
            (tools::UNKNOWN, "has no built-in tool called"),
            (tools::MISSPELT, "compares names exactly, and grants nothing for"),
            (tools::LEGACY, "has a newer name for"),
            (tools::REMOVED, "no longer has"),
            (tools::FOREIGN, "grants nothing for another host's"),
            (tools::SERVER_MISSPELT, "has no server called"),
            (tools::SERVER_ABSENT, "has no configuration here for the server"),
            (
                tools::BARE_TOOL,
                if works { "looks on every server for" } else { "needs a server for" },
            ),
            (tools::TOOLSET, "grants nothing for the toolset"),
            (tools::WILDCARD, "grants nothing for the wildcard"),
            (tools::PATTERN, "ignores the pattern and takes the whole tool for"),
            (tools::DENIES_NOTHING, "takes nothing away for"),
        ];
        let headline = headlines.iter().find(|(code, _)| *code == self.code);
        format!("{host} {}", headline.map_or("misreads", |(_, text)| text))
    }

    fn remedy(&self, context: &Context, linted: &LintedFile<'_>, id: &str) -> Option<String> {
        let (old, new) = (self.culprit(id), quoted(&self.instead));
        if self.fix == Fix::Grant {
            let grant = context.command("grant", [&*linted.agent.id, id]);
            return Some(format!("`{grant}` writes the tools out; then delete `{id}`"));
        }
        if let Fix::Respell { old, new } = &self.fix {
            let rename = context.command("rename", [old, new]);
            return Some(format!("run `{}`", rename.option("--agent", &linted.agent.id)));
        }
        if self.code == tools::WILDCARD && id == "*" {
            return Some("delete the `tools:` entry for all tools, or list them".to_owned());
        }
        if self.instead.is_empty() {
            return None;
        }
        if self.fix == Fix::Rename {
            let names = std::iter::once(old).chain(self.instead.iter().map(ToolId::as_str));
            return Some(format!("run `{}`", context.command("rename", names)));
        }
        // A deny list is no part of intent.
        let is_intent = linted.agent.assignment.is_some() && self.code != tools::DENIES_NOTHING;
        let place = if is_intent { " in the agent's intent" } else { "" };
        Some(format!("replace `{old}` with {new}{place}"))
    }
}

/// `problems` are in the file's order. Each finding points at its first, and gives a step for each.
pub fn findings(
    context: &Context,
    linted: &LintedFile<'_>,
    problems: Vec<(Word, IdProblem)>,
) -> Vec<Finding> {
    let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, problem) in &problems {
        kinds.entry((problem.code.id, problem.severity)).or_default().push((id, problem));
    }
    let describe = |(id, problem): &(&Word, &IdProblem)| match &problem.instead[..] {
        [] => format!("`{}`", problem.culprit(id)),
        instead => format!("`{}` (use {})", problem.culprit(id), quoted(instead)),
    };
    let to_finding = |alike: Vec<(&Word, &IdProblem)>| {
        let (id, problem) = alike[0];
        let named = words::some_of(distinct(alike.iter().map(describe)), MOST_NAMED);
        let message = format!("{} {named}", problem.headline(linted.agent.host.title()));
        let finding = linted.finding(problem.code, Some(id.span.clone()), message);
        let strangers =
            alike.iter().filter(|(_, it)| it.instead.is_empty()).map(|(id, _)| id.to_string());
        let strangers: Vec<_> = distinct(strangers).take(MOST_NAMED).collect();
        let step = |(id, problem): &(&Word, &IdProblem)| match problem.remedy(context, linted, id) {
            Some(step) => step,
            None if problem.code == tools::UNKNOWN => {
                let vouch = context.command("groups", ["_known"]).options("--add", &strangers);
                format!("delete it or, if it exists, run `{vouch}`")
            }
            None => problem.code.remedy.to_owned(),
        };
        let mut steps = distinct(alike.iter().map(step));
        let mut remedy = steps.by_ref().take(MOST_NAMED).collect::<Vec<_>>().join("; ");
        if steps.next().is_some() {
            remedy += &format!("; then `{}` shows the rest", context.verb("doctor --all"));
        }
        finding.with_severity(problem.severity).with_remedy(remedy)
    };
    kinds.into_values().map(to_finding).collect()
}

fn distinct(texts: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut seen = HashSet::default();
    texts.filter(move |text| seen.insert(text.clone()))
}

fn quoted(ids: &[ToolId]) -> String {
    words::join(ids.iter().map(|id| format!("`{id}`")))
}
