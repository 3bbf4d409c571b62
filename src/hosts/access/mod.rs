//! What a host really offers an agent. No I/O.
//!
//! [`Access::of`] is the one function that answers this. It takes three steps, and a host's folder
//! supplies the facts for each: whether the host loads the file ([`Reading`]), which tools it
//! permits ([`Terms`]), and whether anything supplies them ([`Supply`]).

mod cause;
mod permit;
mod reading;
mod rule;
mod supply;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use cause::Cause;
pub use permit::{Permit, Tool};
pub use reading::{Flaw, Loading, QUOTE_IT, Reading, SAVE_PLAIN};
pub use rule::{Effect, Entry, List, Origin, Rule, Selector, Terms, fits};
pub use supply::{Dropped, Knowledge, Supply, ToolListing};

use super::{Host, Place, Server, Servers, Setup, Speller};
use crate::frontmatter::{AgentText, Keys, Rules};
use crate::machine::Machine;
use crate::model::Roster;

/// How one host decides what an agent gets.
pub trait AccessRules {
    fn read<'a>(&self, text: AgentText<'a>, place: &Place<'_>) -> Reading<'a>;

    /// The parts of a loadable header that do not do what they seem to.
    fn pitfalls(&self, _: &Place<'_>, _: &Keys<'_>, _: Speller<'_>) -> Vec<Flaw> {
        Vec::new()
    }

    /// What it calls an agent.
    fn agent_name(&self, place: &Place<'_>, keys: &Keys<'_>) -> String;

    /// The names that only one agent can have in this role, in the order in which it takes them.
    fn claims(&self, place: &Place<'_>, keys: &Keys<'_>, _role: Role) -> Vec<Claim> {
        vec![Claim::Needs(self.agent_name(place, keys))]
    }

    fn terms<'a>(&self, case: &Case<'a, '_>, keys: &Keys<'_>) -> Terms<'a>;

    /// For a host with rules, all that apply to the agent: its own, its namesakes' and the config's.
    fn rules_in_force(&self, _: &Case<'_, '_>, _: &Keys<'_>) -> Option<Rules> {
        None
    }

    /// The tools of a server's list that it leaves out.
    fn drops(&self, server: &Server, roster: &Roster) -> Dropped;
}

pub enum Claim {
    /// The agent does not run if a stronger one has this name.
    Needs(String),
    /// The agent also takes this name, if it is free.
    Takes(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Main,
    Subagent,
}

/// Ordered from `No` to `Yes`. In JSON it is a boolean, or null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "Option<bool>")]
pub enum Usable {
    No,
    Unknown,
    Yes,
}

/// One agent in one host, workspace and role.
pub struct Case<'a, 'p> {
    pub machine: &'a Machine,
    pub setup: &'a Setup,
    pub servers: &'a Servers,
    pub speller: Speller<'a>,
    pub knowledge: &'p dyn Knowledge,
    pub place: &'p Place<'a>,
    pub role: Role,
    /// The other files of this agent's name, for a host that merges them.
    pub namesakes: &'p [(Place<'p>, Keys<'p>)],
}

pub struct Access<'a> {
    pub host: &'static dyn Host,
    pub role: Role,
    /// What the host calls the agent.
    pub name: String,
    /// Whether the host runs the agent at all, and why that is not so or not sure.
    pub runs: Usable,
    pub obstacle: Option<Cause>,
    /// Why the host does not see the list that the file has.
    pub loss: Option<Cause>,
    pub speller: Speller<'a>,
    terms: Terms<'a>,
    path: &'a std::path::Path,
    /// The line of the `tools:` entry, or 1 if there is none.
    line: usize,
}

impl<'a> Access<'a> {
    pub fn of(case: &Case<'a, '_>, reading: &Reading<'_>) -> Self {
        let (host, place, keys) = (case.setup.host, case.place, &reading.keys);
        let terms = host.terms(case, keys);
        let flaw = reading.loading.cause(host, keys.source());
        let (skipped, loss) = if reading.is_loaded() { (None, flaw) } else { (flaw, None) };
        let obstacle = place.obstacle.clone().or(skipped).or_else(|| terms.obstacle.clone());
        Self {
            host,
            role: case.role,
            name: host.agent_name(place, keys),
            runs: if obstacle.is_some() { Usable::No } else { Usable::Yes },
            obstacle,
            loss,
            speller: case.speller,
            terms,
            path: place.path,
            line: host
                .dialect()
                .keys()
                .iter()
                .map(|key| keys.line_of(key))
                .find(|line| *line > 1)
                .unwrap_or(1),
        }
    }

    /// Lowers `runs` for a cause outside the agent's file.
    pub fn with_obstacle(self, runs: Usable, cause: Cause) -> Self {
        if runs < self.runs { Self { runs, obstacle: Some(cause), ..self } } else { self }
    }

    /// The whole answer for one tool, with the cause that decides it.
    pub fn judge(&self, tool: Tool<'_>, knowledge: &dyn Knowledge) -> (Usable, Cause) {
        let (permit, supply) = (self.permit(tool), self.supply(tool, knowledge));
        let usable = self.runs.min(permit.usable()).min(supply.usable());
        let cause = match &self.obstacle {
            Some(obstacle) if self.runs == usable => obstacle.clone(),
            _ if permit.usable() == usable => self.cause(permit),
            // A rule that overrides the list explains more than an unprobed server does.
            _ if usable == Usable::Unknown && !self.listed(tool).is_held() => self.cause(permit),
            _ => supply.cause(self.host),
        };
        (usable, cause)
    }

    /// `None` if it gives every tool.
    pub fn list(&self) -> Option<&List> {
        self.terms.list.as_ref()
    }

    /// Whether nothing in the agent's own definition keeps a tool from it.
    pub fn has_every_tool(&self) -> bool {
        let is_wildcard = |it: &Entry| self.speller.is_everything(&it.id);
        let restricts = |rule: &Rule| {
            matches!(rule.effect, Effect::Deny | Effect::Limit)
                && matches!(rule.origin, Origin::Header | Origin::Namesake)
        };
        self.list().is_none_or(|list| list.entries().iter().any(is_wildcard))
            && !self.rules().iter().any(restricts)
    }

    pub fn rules(&self) -> &[Rule] {
        &self.terms.rules
    }

    pub fn servers(&self) -> impl Iterator<Item = &Server> + Clone {
        self.terms.servers.iter().map(|server| &**server)
    }
}

impl<'a> Case<'a, '_> {
    /// The entries of the host's configs that no other entry overrides.
    pub fn configured(&self) -> impl Iterator<Item = &'a Server> + use<'a> {
        let id = self.setup.host.id();
        self.servers.all.iter().filter(move |it| it.host.id() == id && !it.shadowed)
    }
}

impl Role {
    pub const ALL: [Self; 2] = [Self::Main, Self::Subagent];

    pub fn name(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Subagent => "subagent",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Main => "the main agent",
            Self::Subagent => "a subagent",
        })
    }
}

impl From<Usable> for Option<bool> {
    fn from(usable: Usable) -> Self {
        (usable != Usable::Unknown).then_some(usable == Usable::Yes)
    }
}
