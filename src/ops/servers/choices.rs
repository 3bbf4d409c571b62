//! The user's decisions about single tools, from the review or from flags.

use std::collections::BTreeMap;
use std::fmt;

use super::ServerEvidence;
use crate::hosts::runtime::ToolName;
use crate::model::codes::onboard::BAD_CHOICE;
use crate::model::{Failure, Finding, Leaf, ServerTool, Tier, words};

/// Each is also the consent for agents to gain or lose that tool. `T` names a tool: as it was
/// typed, or as a leaf once the servers are listed.
#[derive(Clone)]
pub struct Choices<T = Leaf> {
    pub tiers: BTreeMap<T, Choice>,
    pub fates: BTreeMap<T, Fate<T>>,
}

/// Where a listed tool goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Tier(Tier),
    /// In none of the server's groups, now and on later runs.
    LeaveOut,
}

/// What becomes of a tool that its server no longer lists.
#[derive(Clone, PartialEq, Eq)]
pub enum Fate<T = Leaf> {
    /// This one takes its place, wherever it is named.
    Follow(T),
    Drop,
    /// It stays as it is for now, even if its rename is sure.
    Wait,
}

impl<T> Default for Choices<T> {
    fn default() -> Self {
        Self { tiers: BTreeMap::new(), fates: BTreeMap::new() }
    }
}

impl Choices<String> {
    /// Reads `TOOL=TIER`, `OLD=NEW` and `TOOL` words. It needs no list, so a typo shows before a
    /// slow server starts.
    pub fn parse(tiers: &[String], follows: &[String], drops: &[String]) -> Result<Self, Failure> {
        let (mut choices, mut faults) = (Self::default(), Vec::new());
        faults.extend(tiers.iter().filter_map(|word| choices.add_tier(word).err()));
        for word in follows {
            let added = match word.split_once('=') {
                Some((old, new)) => {
                    set_fate(&mut choices.fates, old.to_owned(), Fate::Follow(new.to_owned()))
                }
                None => Err(Finding::new(BAD_CHOICE, format!("`--follow {word}` is not OLD=NEW"))
                    .with_remedy(
                        "give the tool that is gone, `=`, and the one that takes its place",
                    )),
            };
            faults.extend(added.err());
        }
        for old in drops {
            faults.extend(set_fate(&mut choices.fates, old.clone(), Fate::Drop).err());
        }
        if faults.is_empty() { Ok(choices) } else { Err(faults.into()) }
    }

    pub fn resolve(&self, evidence: &ServerEvidence) -> Result<Choices, Failure> {
        let (mut choices, mut faults) = (Choices::default(), Vec::new());
        for (name, &choice) in &self.tiers {
            match leaf(evidence, name).and_then(|leaf| listed(evidence, leaf)) {
                Ok(leaf) => faults.extend(set_tier(&mut choices.tiers, leaf, choice).err()),
                Err(fault) => faults.push(fault),
            }
        }
        for (name, fate) in &self.fates {
            match resolve_fate(evidence, name, fate) {
                Ok((old, fate)) => faults.extend(set_fate(&mut choices.fates, old, fate).err()),
                Err(fault) => faults.push(fault),
            }
        }
        if faults.is_empty() { Ok(choices) } else { Err(faults.into()) }
    }

    fn add_tier(&mut self, word: &str) -> Result<(), Finding> {
        let Some((tool, tier)) = word.rsplit_once('=') else {
            return Err(Finding::new(BAD_CHOICE, format!("`--tier {word}` is not TOOL=TIER"))
                .with_remedy(format!("write it as `--tier {word}=write`; {}", tier_names())));
        };
        set_tier(&mut self.tiers, tool.to_owned(), Choice::parse(tier)?)
    }
}

fn set_fate<T: Ord + Clone + fmt::Display>(
    fates: &mut BTreeMap<T, Fate<T>>,
    old: T,
    fate: Fate<T>,
) -> Result<(), Finding> {
    match fates.insert(old.clone(), fate.clone()) {
        Some(earlier) if earlier != fate => {
            Err(Finding::new(BAD_CHOICE, format!("`{old}` is named twice"))
                .with_remedy("give each tool one `--follow` or one `--drop`"))
        }
        _ => Ok(()),
    }
}

fn set_tier<T: Ord + Clone + fmt::Display>(
    tiers: &mut BTreeMap<T, Choice>,
    tool: T,
    choice: Choice,
) -> Result<(), Finding> {
    match tiers.insert(tool.clone(), choice) {
        Some(earlier) if earlier != choice => {
            Err(Finding::new(BAD_CHOICE, format!("`{tool}` is given {earlier} and {choice}"))
                .with_remedy("give each tool one tier"))
        }
        _ => Ok(()),
    }
}

fn resolve_fate(
    evidence: &ServerEvidence,
    old: &str,
    fate: &Fate<String>,
) -> Result<(Leaf, Fate), Finding> {
    let old = leaf(evidence, old)?;
    let new = match fate {
        Fate::Follow(new) => new,
        Fate::Drop => return Ok((old, Fate::Drop)),
        Fate::Wait => return Ok((old, Fate::Wait)),
    };
    let server = old.server_and_name().0.unwrap_or_default();
    // The store may spell the server in another case.
    let mut servers = evidence.rosters().map(|roster| &*roster.server);
    let server = servers
        .clone()
        .find(|it| *it == server)
        .or_else(|| servers.find(|it| it.eq_ignore_ascii_case(server)))
        .unwrap_or(server);
    let tool = new.strip_prefix(server).and_then(|it| it.strip_prefix('/')).unwrap_or(new);
    let new = listed(evidence, ServerTool { server, tool }.leaf())?;
    Ok((old, Fate::Follow(new)))
}

/// A name needs its server where several were listed.
fn leaf(evidence: &ServerEvidence, name: &str) -> Result<Leaf, Finding> {
    match &evidence.rosters().collect::<Vec<_>>()[..] {
        _ if name.contains('/') => Ok(name.into()),
        [only] => Ok(ServerTool { server: &only.server, tool: name }.leaf()),
        _ => Err(Finding::new(
            BAD_CHOICE,
            format!("it is not clear which server `{name}` is a tool of"),
        )
        .with_remedy(format!("write it as `SERVER/{name}`, or name one server"))),
    }
}

fn listed(evidence: &ServerEvidence, leaf: Leaf) -> Result<Leaf, Finding> {
    let (server, tool) = leaf.server_and_name();
    let Some(roster) = evidence.rosters().find(|roster| Some(&*roster.server) == server) else {
        return Err(Finding::new(BAD_CHOICE, format!("`{leaf}` is of no server that was listed")));
    };
    if roster.tool(tool).is_some() {
        return Ok(leaf);
    }
    Err(Finding::new(BAD_CHOICE, format!("`{}` lists no tool `{tool}`", roster.server))
        .suggesting(tool, roster.tools.iter().map(|tool| &*tool.name)))
}

impl Choice {
    pub fn all() -> impl Iterator<Item = Self> {
        Tier::ALL.into_iter().map(Self::Tier).chain([Self::LeaveOut])
    }

    fn name(self) -> &'static str {
        match self {
            Self::Tier(tier) => tier.name(),
            Self::LeaveOut => "none",
        }
    }

    fn parse(name: &str) -> Result<Self, Finding> {
        Self::all().find(|choice| choice.name() == name).ok_or_else(|| {
            let fault = Finding::new(BAD_CHOICE, format!("`{name}` is not a tier"));
            // A group's name, or the end of one, is the likeliest mistake.
            match Tier::of_group(name).or_else(|| (name == "safe").then_some(Tier::WriteSafe)) {
                Some(tier) if words::closest(name, Self::all().map(Self::name)).is_none() => {
                    fault.with_remedy(format!("did you mean `{tier}`?"))
                }
                _ => fault.with_remedy(tier_names()).suggesting(name, Self::all().map(Self::name)),
            }
        })
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

fn tier_names() -> String {
    format!("the tiers are {}, and `none` leaves a tool out", words::join(Tier::ALL))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Roster;
    use crate::ops::servers::EvidenceKind;

    #[test]
    fn two_spellings_of_a_tool_cannot_get_different_fates() {
        let mut evidence = ServerEvidence::empty(EvidenceKind::Listed);
        evidence.add(Roster::named("db", ["query"]), Vec::new());
        let resolve = |follows: &[String], drops: &[String]| {
            Choices::parse(&[], follows, drops).unwrap().resolve(&evidence)
        };

        let failure = resolve(&["select=query".into()], &["db/select".into()]).err().unwrap();
        assert_eq!(failure.findings[0].message, "`db/select` is named twice");

        let agreeing = resolve(&[], &["select".into(), "db/select".into()]).unwrap();
        assert_eq!(agreeing.fates.len(), 1);
    }
}
