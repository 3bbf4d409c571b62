//! What the user says about single tools, in the review or with `--tier`.

use std::collections::BTreeMap;
use std::fmt;

use crate::model::codes::onboard::BAD_CHOICE;
use crate::model::{Failure, Finding, Roster, Tier, words};

/// By the tool's name. A choice is also the consent for agents to gain or lose that tool.
#[derive(Clone, Default)]
pub struct Choices(BTreeMap<String, Choice>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Tier(Tier),
    /// In none of the server's groups, now and on later runs.
    LeaveOut,
}

impl Choices {
    /// Reads `TOOL=TIER` words. It needs no roster, so a typo shows before a slow server starts.
    pub fn parse(server: &str, words: &[String]) -> Result<Self, Failure> {
        let (mut choices, mut faults) = (Self::default(), Vec::new());
        for word in words {
            faults.extend(choices.add(server, word).err());
        }
        if faults.is_empty() { Ok(choices) } else { Err(faults.into()) }
    }

    pub fn expect_listed(&self, roster: &Roster) -> Result<(), Failure> {
        let unlisted = self.0.keys().filter(|tool| roster.tool(tool).is_none());
        let fault = |tool: &String| {
            Finding::new(BAD_CHOICE, format!("`{}` lists no tool `{tool}`", roster.server))
                .suggesting(tool, roster.tools.iter().map(|tool| &*tool.name))
        };
        let faults: Vec<_> = unlisted.map(fault).collect();
        if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
    }

    pub fn get(&self, tool: &str) -> Option<Choice> {
        self.0.get(tool).copied()
    }

    pub fn set(&mut self, tool: &str, choice: Choice) {
        self.0.insert(tool.to_owned(), choice);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Choice)> {
        self.0.iter().map(|(tool, choice)| (&**tool, *choice))
    }

    fn add(&mut self, server: &str, word: &str) -> Result<(), Finding> {
        let Some((tool, tier)) = word.rsplit_once('=') else {
            return Err(Finding::new(BAD_CHOICE, format!("`--tier {word}` is not TOOL=TIER"))
                .with_remedy(format!("write it as `--tier {word}=write`; {}", tier_names())));
        };
        let tool = tool.strip_prefix(server).and_then(|it| it.strip_prefix('/')).unwrap_or(tool);
        let choice = Choice::parse(tier)?;
        match self.0.insert(tool.to_owned(), choice).filter(|earlier| *earlier != choice) {
            None => Ok(()),
            Some(earlier) => {
                Err(Finding::new(BAD_CHOICE, format!("`{tool}` is given {earlier} and {choice}"))
                    .with_remedy("give each tool one tier"))
            }
        }
    }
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
