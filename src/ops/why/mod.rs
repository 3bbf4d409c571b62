//! `why`: whether an agent can use a tool. Is it listed, is it offered, is it live?

mod fix;
mod listed;
mod live;
mod logs;
mod misspelling;
mod views;

use serde::Serialize;

use crate::fleet::{Agent, Command, Context, Fleet, Fleets, Named, Selection};
use crate::hosts::Host;
use crate::hosts::access::{Access, Cause, Origin, Permit, Role, Tool, Usable};
use crate::hosts::runtime::KnownServer;
use crate::hosts::spelling::{Coverage, Speller};
use crate::machine::slashed;
use crate::model::codes::why::{AMBIGUOUS_TOOL, UNKNOWN_TOOL};
use crate::model::{AgentId, Failure, Finding, Leaf, State, Tools, words};
pub use views::View;

/// How many members of a set are searched for misspellings. Each search reads every tool.
const MOST_EXPLAINED: usize = 20;

pub struct Answer {
    pub agent: AgentId,
    pub host: &'static dyn Host,
    /// The leaf or, for a set, the name that was asked about.
    pub tool: String,
    pub leaves: Vec<Leaf>,
    pub usable: Usable,
    /// The role that the answer is for, if the other has another answer or was not asked about.
    pub role: Option<Role>,
    /// What decides, unless that is just the list.
    pub cause: Option<Reason>,
    /// Each host that loads the file, in each role. That of the answer is among them.
    pub views: Vec<View>,
    pub listed: bool,
    /// Every group on the way from the agent's assignment to the tool.
    pub via: Vec<String>,
    pub live: State,
    pub reasons: Vec<Reason>,
    pub fix: Option<Command>,
    /// Faults of the store that limit what can be said about intent.
    pub findings: Vec<Finding>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Reason {
    pub half: Section,
    /// A fixed word for scripts, or the code of the finding behind it.
    pub kind: &'static str,
    pub message: String,
    /// What to do, where no command does it.
    pub remediation: Option<String>,
    pub source: Option<String>,
    pub line: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Listed,
    /// What other keys, settings and the host itself make of the list.
    Offered,
    Live,
    Fix,
}

/// Without a host it is the agent's own, and without a role the one in which the agent can do most.
#[derive(Clone, Copy, Default)]
pub struct Question {
    pub host: Option<&'static dyn Host>,
    pub role: Option<Role>,
}

pub enum Answers {
    Named(Box<Answer>),
    /// One for each agent that a pattern fits.
    Matching(Vec<Answer>),
}

pub fn run(
    context: &Context,
    name: &str,
    tool: &str,
    question: Question,
) -> Result<Answers, Failure> {
    let names = [name.to_owned()];
    let (fleets, mut answers) = (Fleets::load(context, &names), Vec::new());
    for fleet in fleets.reached(&names) {
        let Selection { agents, named, .. } = fleet.select_one(name)?;
        if named {
            return Ok(Answers::Named(answer(fleet, name, tool.trim(), question)?.into()));
        }
        for agent in agents {
            // Unassigned agents may share an id.
            let path = agent.path.as_ref().filter(|_| fleet.find(&agent.id).is_err());
            let name = path.map_or_else(|| agent.id.to_string(), |path| slashed(path));
            answers.push(answer(fleet, &name, tool.trim(), question)?);
        }
    }
    Ok(Answers::Matching(answers))
}

fn answer(on_disk: &Fleet, name: &str, tool: &str, question: Question) -> Result<Answer, Failure> {
    let context = on_disk.context();
    let probed = live::probed(context, on_disk, on_disk.find(name)?, tool, question);
    let mut inquiry = Inquiry::new(context, probed.as_ref().unwrap_or(on_disk), name, question)?;
    let leaves = inquiry.leaves(tool)?;
    let mut views = views::all(&inquiry, &leaves, question);
    let chosen = views::chosen(&views, inquiry.access.host);
    inquiry.access = inquiry.fleet.access(inquiry.agent, views[chosen].host, views[chosen].role);

    let listing = listed::examine(&inquiry, &leaves);
    let liveness = live::examine(&inquiry, &leaves);
    views::settle_by_logs(&mut views, chosen, &liveness);
    let cause = views[chosen].deciding(&listing, &liveness);
    let mut reasons = [listing.reasons, inquiry.rules_on(&leaves), liveness.reasons].concat();
    let wanted: Vec<_> =
        listing.mendable.into_iter().filter(|leaf| !liveness.nonexistent.contains(leaf)).collect();
    let fix = fix::find(&inquiry, on_disk, &wanted, &mut reasons);
    let View { host, role, usable, .. } = views[chosen];
    let is_alone = question.role.is_some()
        || views.iter().any(|it| it.host == host && it.differs_from(usable));
    Ok(Answer {
        agent: inquiry.agent.id.clone(),
        host,
        tool: if let [leaf] = &leaves[..] { leaf.to_string() } else { tool.to_owned() },
        leaves,
        usable,
        role: is_alone.then_some(role),
        cause,
        views,
        listed: listing.listed,
        via: listing.via,
        live: liveness.state,
        reasons: distinct(reasons),
        fix,
        findings: on_disk.store.errors().cloned().map(Finding::demoted).collect(),
    })
}

/// The agent in question.
struct Inquiry<'a> {
    context: &'a Context,
    fleet: &'a Fleet,
    agent: &'a Agent,
    /// The agent as the command line named it. Suggested commands repeat this, since its id may be
    /// ambiguous.
    name: &'a str,
    /// That of the agent's own host, in whose spelling a fix is written.
    speller: Speller<'a>,
    intent: Option<Coverage<'a>>,
    access: Access<'a>,
}

impl<'a> Inquiry<'a> {
    fn new(
        context: &'a Context,
        fleet: &'a Fleet,
        name: &'a str,
        question: Question,
    ) -> Result<Self, Finding> {
        let agent = fleet.find(name)?;
        let access = fleet.access(
            agent,
            question.host.unwrap_or(agent.host),
            question.role.unwrap_or(question.host.unwrap_or(agent.host).quirks().usual_role()),
        );
        let speller = agent.speller();
        let intent = agent.intent().map(|tools| Coverage::new(speller, tools));
        Ok(Self { context, fleet, agent, name, speller, intent, access })
    }

    /// The rules that have the last word on any of `leaves` or would if it were listed, and the
    /// settings that the host ignores, in which the user may expect such a rule.
    fn rules_on(&self, leaves: &[Leaf]) -> Vec<Reason> {
        let access = &self.access;
        let rules = leaves.iter().filter_map(|leaf| {
            let permit = match (access.permit_of(leaf), &access.tools(leaf)[..]) {
                (Permit::Unlisted, &[tool]) => access.overrule(tool, Permit::Unrestricted),
                (permit, _) => permit,
            };
            let Permit::Rule(rule) = permit else { return None };
            Some(self.reason(Section::Offered, &rule.cause))
        });
        let ignored = &self.agent.opened_in.setup(access.host).settings.ignored;
        rules.chain(ignored.iter().map(|it| self.reason_from(Section::Offered, it))).collect()
    }

    /// Of several tools, those that the host can give at all, if there are any.
    fn within_reach(&self, mut leaves: Vec<Leaf>) -> Vec<Leaf> {
        let is_in_reach = |leaf: &Leaf| {
            let permit = self.access.permit_of(leaf);
            permit.is_held() || !matches!(permit, Permit::Rule(rule) if rule.origin == Origin::Host)
        };
        if leaves.iter().any(is_in_reach) {
            leaves.retain(is_in_reach);
        }
        leaves
    }

    /// The one tool that `name` is, or the members of a set or a group.
    fn leaves(&self, name: &str) -> Result<Vec<Leaf>, Finding> {
        let groups = self.fleet.store.groups();
        let candidates = match self.fleet.look_up(Some(self.agent), name) {
            Named::OneOf(candidates) => candidates,
            Named::AllOf(mut leaves) => {
                if leaves.iter().any(|leaf| self.has_builtin(leaf)) {
                    leaves.retain(|leaf| self.has_builtin(leaf));
                }
                return Ok(self.within_reach(leaves));
            }
        };
        let is_in_file =
            || self.agent.tools().and_then(Tools::listed).is_some_and(|it| it.contains_word(name));
        match (&candidates[..], groups.tools_of(name).filter(|tools| !tools.is_empty())) {
            ([_], _) => Ok(candidates),
            ([], Some(tools)) => Ok(self.within_reach(tools.to_vec())),
            ([], None) if groups.allows(name) => Ok(vec![name.into()]),
            ([], None) => Err(self.unknown(name, is_in_file())),
            (several, _) => {
                let message = format!("`{name}` could be any of {}", words::join(several));
                Err(Finding::new(AMBIGUOUS_TOOL, message).named(name))
            }
        }
    }

    fn unknown(&self, name: &str, is_in_file: bool) -> Finding {
        let aside = if is_in_file { ", though the agent's file lists it" } else { "" };
        let finding =
            Finding::new(UNKNOWN_TOOL, format!("no known tool is called `{name}`{aside}"));
        match self.closest(name) {
            Some(meant) => finding.with_remedy(format!("did you mean `{meant}`?")),
            None if self.context.prober.is_some() => {
                finding.with_remedy("write it as `server/tool`")
            }
            None => finding,
        }
        .named(name)
    }

    /// The known tool that `name` looks like a typo of.
    fn closest(&self, name: &str) -> Option<String> {
        let servers = self.fleet.known_servers(Some(self.agent));
        let leaves = servers.iter().flat_map(KnownServer::leaves);
        let spellings: Vec<_> = leaves
            .flat_map(|leaf| [leaf.leaf().to_string(), leaf.tool.to_owned()].map(|it| (it, leaf)))
            .collect();
        let tools = || {
            let meant = words::closest(name, spellings.iter().map(|(text, _)| &**text))?;
            spellings
                .iter()
                .find(|(text, _)| text == meant)
                .map(|(_, leaf)| leaf.leaf().to_string())
        };
        let builtins = self.agent.host.catalogue().names().map(|name| name.text);
        tools().or_else(|| words::closest(name, builtins).map(str::to_owned))
    }

    fn has_builtin(&self, leaf: &Leaf) -> bool {
        matches!(self.access.tools(leaf)[..], [Tool::Builtin(_), ..])
    }

    /// What a file of this host lists for `leaf`.
    fn written(&self, leaf: &Leaf) -> Tools {
        Tools::Only(self.speller.spell(leaf))
    }

    fn gives(&self, tools: &Tools, leaf: &Leaf) -> bool {
        Coverage::new(self.speller, tools).allows(leaf)
    }

    fn intends(&self, leaf: &Leaf) -> bool {
        self.intent.as_ref().is_some_and(|intent| intent.allows(leaf))
    }

    fn reason_from(&self, half: Section, finding: &Finding) -> Reason {
        self.reason(half, &finding.into())
    }

    fn reason(&self, half: Section, cause: &Cause) -> Reason {
        let (machine, path) = (&self.context.machine, cause.path.as_deref());
        let source = path.map(|path| machine.redact(path));
        let place = match (path.map(|path| machine.mention(path)), cause.line) {
            (Some(path), Some(line)) => format!(" ({path}:{line})"),
            (Some(path), None) => format!(" ({path})"),
            (None, _) => String::new(),
        };
        let reason = half.says(cause.kind, format!("{}{place}", cause.message));
        Reason { remediation: cause.remedy.clone(), source, line: cause.line, ..reason }
    }
}

impl Section {
    fn says(self, kind: &'static str, message: impl Into<String>) -> Reason {
        Reason {
            half: self,
            kind,
            message: message.into(),
            remediation: None,
            source: None,
            line: None,
        }
    }
}

impl Reason {
    fn with_remedy(self, step: impl Into<String>) -> Self {
        Self { remediation: Some(step.into()), ..self }
    }
}

/// Drops repeated reasons, which the members of a set mostly share.
fn distinct(mut reasons: Vec<Reason>) -> Vec<Reason> {
    let mut seen = std::collections::HashSet::new();
    reasons.retain(|reason| seen.insert(reason.message.clone()));
    reasons
}
