//! `why`: whether an agent can use a tool. Is it listed, is it live, and what would fix it?

mod fix;
mod listed;
mod live;
mod logs;
mod misspelling;

use serde::Serialize;

use crate::fleet::{Agent, Command, Context, Fleet, Named};
use crate::hosts::runtime::Known;
use crate::hosts::spelling::{Access, Speller};
use crate::hosts::{Host, Server};
use crate::model::codes::why::{AMBIGUOUS_TOOL, UNKNOWN_TOOL};
use crate::model::{AgentId, Failure, Finding, Leaf, ServerTool, State, Tools, words};
use crate::store::Store;

/// Of the members of a set, so many are searched for misspellings, each of which reads every tool.
const MOST_EXPLAINED: usize = 20;

pub struct Answer {
    pub agent: AgentId,
    pub host: &'static dyn Host,
    /// The leaf or, for a set, the name that was asked about.
    pub tool: String,
    pub leaves: Vec<Leaf>,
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
    pub half: Half,
    /// A fixed word for scripts, or the code of the finding behind it.
    pub kind: &'static str,
    pub message: String,
    /// What to do, where no command does it.
    pub remediation: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Half {
    Listed,
    Live,
    Fix,
}

pub fn run(context: &Context, name: &str, tool: &str) -> Result<Answer, Failure> {
    let on_disk = Fleet::load_with(context, &[name.to_owned()]);
    let tool = tool.trim();
    let rosters = live::rosters_for(&Inquiry::new(context, &on_disk, name)?, tool);
    let probed = (!rosters.is_empty()).then(|| {
        let mut store = Store::clone(&on_disk.store);
        rosters.into_iter().for_each(|roster| store.rosters.set(roster));
        on_disk.with_store(store)
    });

    let inquiry = Inquiry::new(context, probed.as_ref().unwrap_or(&on_disk), name)?;
    let leaves = inquiry.leaves(tool)?;
    let listing = listed::examine(&inquiry, &leaves);
    let liveness = live::examine(&inquiry, &leaves);
    let mut reasons = [listing.reasons, liveness.reasons].concat();
    let wanted: Vec<_> =
        listing.mendable.into_iter().filter(|leaf| !liveness.nonexistent.contains(leaf)).collect();
    let fix = fix::find(&inquiry, &on_disk, &wanted, &mut reasons);
    Ok(Answer {
        agent: inquiry.agent.id.clone(),
        host: inquiry.agent.host,
        tool: if let [leaf] = &leaves[..] { leaf.to_string() } else { tool.to_owned() },
        leaves,
        listed: listing.listed,
        via: listing.via,
        live: liveness.state,
        reasons: distinct(reasons),
        fix,
        findings: on_disk.store.errors().cloned().map(Finding::demoted).collect(),
    })
}

impl Answer {
    pub fn is_usable(&self) -> bool {
        self.listed && matches!(self.live, State::Available | State::Unknown)
    }
}

/// The agent in question.
struct Inquiry<'a> {
    context: &'a Context,
    fleet: &'a Fleet,
    agent: &'a Agent,
    /// The agent as the command line named it, which may be the only way to.
    name: &'a str,
    speller: Speller<'a>,
    intent: Option<Access<'a>>,
    /// The entries that its host reads for it, the one that counts first among namesakes.
    servers: Vec<Server>,
}

impl<'a> Inquiry<'a> {
    fn new(context: &'a Context, fleet: &'a Fleet, name: &'a str) -> Result<Self, Finding> {
        let agent = fleet.find(name)?;
        let configured =
            agent.project.servers.all.iter().filter(|it| it.host.id() == agent.host.id());
        let mut servers: Vec<_> =
            agent.own_servers().into_iter().chain(configured.cloned()).collect();
        let speller = agent.speller();
        servers.sort_by_key(|it| {
            let plugin = it.plugin.as_ref().map(|plugin| &*plugin.name);
            (!it.enabled, it.shadowed, plugin != speller.own_plugin, plugin.is_some())
        });
        let intent = agent.intent().map(|tools| Access::new(speller, tools, &[]));
        Ok(Self { context, fleet, agent, name, speller, intent, servers })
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
                return Ok(leaves);
            }
        };
        let is_in_file =
            || self.agent.tools().and_then(Tools::listed).is_some_and(|it| it.contains_word(name));
        match (&candidates[..], groups.tools_of(name).filter(|tools| !tools.is_empty())) {
            ([_], _) => Ok(candidates),
            ([], Some(tools)) => Ok(tools.to_vec()),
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
        let leaves = servers.iter().flat_map(Known::leaves);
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
        let catalogue = self.agent.host.catalogue();
        let is_own = catalogue.working(leaf).is_some() && self.gives(&self.written(leaf), leaf);
        is_own || !catalogue.equivalents(leaf).is_empty()
    }

    /// The entry that the agent's host would start for `leaf`.
    fn server_of(&self, leaf: ServerTool) -> Option<&Server> {
        let exact = self.servers.iter().find(|it| it.name == leaf.server);
        exact.or_else(|| {
            let whole = self.agent.host.whole_server(self.speller, leaf.server);
            let serves = |it: &&Server| {
                self.agent.host.grants_mcp(
                    self.speller,
                    &whole,
                    ServerTool { server: &it.name, ..leaf },
                )
            };
            self.servers.iter().find(serves)
        })
    }

    /// What a file of this host lists for `leaf`.
    fn written(&self, leaf: &Leaf) -> Tools {
        Tools::Only(self.speller.spell(leaf))
    }

    fn gives(&self, tools: &Tools, leaf: &Leaf) -> bool {
        Access::new(self.speller, tools, &[]).allows(leaf)
    }

    fn intends(&self, leaf: &Leaf) -> bool {
        self.intent.as_ref().is_some_and(|intent| intent.allows(leaf))
    }

    fn reason_from(&self, half: Half, finding: &Finding) -> Reason {
        let path = finding.path.as_ref().map(|path| self.context.machine.redact(path));
        let place = match (path, finding.line) {
            (Some(path), Some(line)) => format!(" ({path}:{line})"),
            (Some(path), None) => format!(" ({path})"),
            (None, _) => String::new(),
        };
        half.says(finding.code.id, format!("{}{place}", finding.message)).then(&finding.remedy)
    }
}

impl Half {
    fn says(self, kind: &'static str, message: impl Into<String>) -> Reason {
        Reason { half: self, kind, message: message.into(), remediation: None }
    }
}

impl Reason {
    fn then(self, step: impl Into<String>) -> Self {
        Self { remediation: Some(step.into()), ..self }
    }
}

/// The members of a set mostly have their reasons in common.
fn distinct(mut reasons: Vec<Reason>) -> Vec<Reason> {
    let mut seen = std::collections::HashSet::new();
    reasons.retain(|reason| seen.insert(reason.message.clone()));
    reasons
}
