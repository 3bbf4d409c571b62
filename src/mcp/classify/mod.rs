//! Proposes a tool's tier from its name, description, schema and annotations together.
//!
//! Each source gives a signal. Where signals conflict or are missing, the tier goes up and the
//! tool is marked for review. docs/tiers.md has the rules and how well they do.

mod description;
mod name;
mod schema;
#[cfg(test)]
mod tests;
pub(super) mod words;

use description::Description;
use name::Name;
use schema::Schema;
use words::{Act, Verb, WORDS, Weight};

use crate::model::{Hints, RosterTool, Tier};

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

pub fn classify(server: &str, tool: &RosterTool) -> Judgement {
    let text = Text::new(server, tool);
    if let Some(judgement) = text.as_program(tool.annotations) {
        return judgement;
    }
    match text.verdict(tool.annotations) {
        Some((act, judgement)) => with_hints(judgement, act, tool.annotations),
        None => by_hints_alone(tool.annotations),
    }
}

/// The tier, where the name alone leaves no doubt about it.
pub fn by_name(tool: &str) -> Option<Tier> {
    let name = Name::new("", tool);
    let signal = name.signal().filter(|signal| signal.weight == Weight::Sure)?;
    Some(tier_of(signal.act, &name))
}

/// Everything about a tool but its annotations.
struct Text<'a> {
    name: Name,
    description: Description,
    schema: Schema<'a>,
}

impl<'a> Text<'a> {
    fn new(server: &str, tool: &'a RosterTool) -> Self {
        let prose = Some(&tool.description).filter(|it| !it.is_empty()).or(tool.title.as_ref());
        Self {
            name: Name::new(server, &tool.name),
            description: Description::new(prose.map_or("", String::as_str)),
            schema: Schema::new(&tool.input_schema),
        }
    }

    /// A tool that runs what it is given can do anything.
    fn as_program(&self, hints: Hints) -> Option<Judgement> {
        let about = [self.name.words.as_slice(), &self.description.opening].concat();
        let verb = self.description.opening.first().and_then(|word| Verb::inflected(word));
        let acts = [self.name.signal().map(|signal| signal.act), verb.map(|verb| verb.act)];
        let runs = acts.contains(&Some(Act::Run));
        // Saving a script or checking its syntax does not run it.
        let only_handles = WORDS.handles.has_any(&self.name.words);
        let basis = match self.schema.program(&about) {
            Some(parameter) if runs || !only_handles => {
                format!("it runs whatever `{parameter}` holds")
            }
            _ if runs && names_a_program(&about) => {
                "it runs arbitrary code, commands or SQL".to_owned()
            }
            _ => return None,
        };
        let limited = hints.read_only == Some(true) || self.description.claims_read_only();
        Some(if limited {
            Judgement::doubtful(Tier::Write, format!("{basis}, though it claims to only read"))
        } else {
            Judgement::doubtful(Tier::Delete, basis)
        })
    }

    /// What the text says, if it says enough.
    fn verdict(&self, hints: Hints) -> Option<(Act, Judgement)> {
        let said = [self.name.signal(), self.description.signal(), self.schema.operation()];
        let signals: Vec<Signal> = said.into_iter().flatten().collect();
        let conflict = signals.iter().any(Signal::changes) && !signals.iter().all(Signal::changes);
        // A word with other meanings gives way to one without. Among equals the first speaks.
        let signal = signals.into_iter().rev().max_by_key(|it| (it.weight, it.act.tier()))?;
        if !signal.changes() && signal.weight == Weight::Vague && hints.read_only != Some(true) {
            return None;
        }
        let (signal, review) = match self.schema.output() {
            Some(output) if !signal.changes() => (output, true),
            _ => {
                let guessed = signal.changes() && signal.weight == Weight::Vague;
                (signal, conflict || guessed)
            }
        };
        if signal.changes() && signal.act < Act::Delete && self.description.warns_of_loss() {
            let basis = "the description warns that it cannot be undone".to_owned();
            return Some((Act::Delete, Judgement::doubtful(Tier::Delete, basis)));
        }
        let tier = tier_of(signal.act, &self.name);
        Some((signal.act, Judgement { tier, basis: signal.reason, review }))
    }
}

fn names_a_program(words: &[String]) -> bool {
    WORDS.programs.has_any(words)
        || WORDS.languages.has_any(words)
        || WORDS.query_languages.has_any(words)
        || words.iter().any(|word| word == "code" || word == "arbitrary")
}

fn tier_of(act: Act, name: &Name) -> Tier {
    if act.tier() == Tier::Write && name.is_personal() { Tier::WriteSafe } else { act.tier() }
}

/// Annotations can raise a tier, and never lower one.
fn with_hints(judgement: Judgement, act: Act, hints: Hints) -> Judgement {
    let Judgement { tier, basis, .. } = &judgement;
    let against =
        |tier, hint| Judgement::doubtful(tier, format!("{basis}, but it is marked {hint}"));
    match (tier, hints.read_only, hints.destructive) {
        (Tier::Read, Some(true), Some(true)) => against(Tier::WriteSafe, "destructive"),
        (Tier::Read, Some(true), _) => {
            Judgement { basis: format!("{basis}, and it is marked read-only"), ..judgement }
        }
        (_, Some(true), _) => against(*tier, "read-only"),
        (Tier::Read | Tier::WriteSafe, _, Some(true)) => against(Tier::Write, "destructive"),
        (Tier::Read, Some(false), _) => against(Tier::WriteSafe, "as not read-only"),
        (Tier::Write, _, Some(true)) if act == Act::Add => against(Tier::Write, "destructive"),
        (Tier::Write, _, Some(true)) => against(Tier::Delete, "destructive"),
        (Tier::Delete, _, Some(false)) => against(Tier::Delete, "as not destructive"),
        _ => judgement,
    }
}

fn by_hints_alone(hints: Hints) -> Judgement {
    let (tier, basis) = match (hints.read_only, hints.destructive) {
        (_, Some(true)) => (Tier::Delete, "it is marked destructive, and nothing else tells"),
        (Some(true), _) => (Tier::WriteSafe, "it is marked read-only, and nothing confirms that"),
        (Some(false), _) => (Tier::Write, "it is marked as not read-only, and nothing else tells"),
        (None, _) => (Tier::Write, "nothing tells what it does"),
    };
    Judgement::doubtful(tier, basis.to_owned())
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

impl Judgement {
    fn doubtful(tier: Tier, basis: String) -> Self {
        Self { tier, basis, review: true }
    }
}
