//! Proposes a tool's tier from its name, description, schema and annotations together.
//!
//! Each source gives a signal. Where signals conflict or are missing, the tier goes up and the
//! tool is marked for review. docs/servers.md has the rules and how well they do.

macro_rules! pattern {
    ($name:ident = $pattern:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new($pattern).expect("the tests use every pattern")
        });
    };
}

mod description;
mod hints;
mod name;
mod program;
mod purpose;
mod schema;
#[cfg(test)]
mod tests;
mod text;
pub(super) mod words;

use name::Name;
use text::Text;
use words::{Act, Verb, Weight};

use crate::model::{RosterTool, Tier};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub tier: Tier,
    /// One short reason.
    pub basis: String,
    /// The signals conflict or are missing, so a person should look.
    pub review: bool,
}

/// What one source says that the tool does.
struct Signal {
    act: Act,
    weight: Weight,
    reason: String,
}

/// What the name, the description and the schema say together.
struct Assessment {
    act: Act,
    tier: Tier,
    basis: String,
    doubt: Doubt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubt {
    None,
    /// An annotation that agrees settles it.
    Unconfirmed,
    /// No annotation settles it.
    Lasting,
}

pub fn classify(server: &str, tool: &RosterTool) -> Judgement {
    let (text, hints) = (Text::new(server, tool), tool.annotations);
    let special = purpose::help(&text).or_else(|| program::assessment(&text, hints));
    match special.or_else(|| text.assessment(hints)) {
        Some(assessment) => hints::weigh(assessment, hints),
        None => hints::alone(hints),
    }
}

/// The tier, where the name alone leaves no doubt about it.
pub fn by_name(tool: &str) -> Option<Tier> {
    let name = Name::new("", tool);
    let signal = name.signal().filter(|signal| signal.weight == Weight::Sure)?;
    let misleads =
        if signal.changes() { name.may_be_help() } else { purpose::names_a_credential(&name) };
    (!misleads).then(|| tier_of(signal.act, &name))
}

fn tier_of(act: Act, name: &Name) -> Tier {
    if act.tier() == Tier::Write && name.is_personal() { Tier::WriteSafe } else { act.tier() }
}

impl Signal {
    fn of(verb: Verb, source: &str) -> Self {
        let reason = format!("the {source} says \"{}\"", verb.word);
        Self { act: verb.act, weight: verb.weight(), reason }
    }

    fn changes(&self) -> bool {
        self.act > Act::Read
    }
}

impl Assessment {
    fn read(basis: &str, doubt: Doubt) -> Self {
        Self { act: Act::Read, tier: Tier::Read, basis: basis.to_owned(), doubt }
    }
}

impl Judgement {
    fn doubtful(tier: Tier, basis: String) -> Self {
        Self { tier, basis, review: true }
    }
}
