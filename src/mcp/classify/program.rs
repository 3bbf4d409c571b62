//! Tools that run the code, command or query that they are given.

use super::words::{Act, Verb, WORDS};
use super::{Assessment, Doubt, Text};
use crate::model::{Hints, Tier};

/// Such a tool can do anything, unless it takes only queries that read.
pub fn assessment(text: &Text, hints: Hints) -> Option<Assessment> {
    let about = [text.name.words.as_slice(), &text.description.opening].concat();
    let verb = text.description.opening.first().and_then(|word| Verb::inflected(word));
    let acts = [text.name.signal().map(|signal| signal.act), verb.map(|verb| verb.act)];
    let runs = acts.contains(&Some(Act::Run));
    // Saving a script or checking its syntax does not run it.
    let only_handles = WORDS.handles.has_any(&text.name.words);
    let (basis, is_query) = match text.schema.program(&about) {
        Some(parameter) if runs || !only_handles => {
            (format!("it runs whatever `{}` holds", parameter.name), parameter.holds_a_query())
        }
        _ if runs && names_a_program(&about) => {
            let is_query =
                WORDS.query_languages.has_any(&about) && !WORDS.languages.has_any(&about);
            ("it runs arbitrary code, commands or SQL".to_owned(), is_query)
        }
        _ => return None,
    };
    if is_query && text.only_queries() {
        return Some(Assessment::read("it runs only queries that read", Doubt::Unconfirmed));
    }
    if hints.read_only == Some(true) || text.description.claims_read_only() {
        let basis = format!("{basis}, though it claims to only read");
        return Some(Assessment { act: Act::Run, tier: Tier::Write, basis, doubt: Doubt::Lasting });
    }
    let doubt = if runs { Doubt::None } else { Doubt::Unconfirmed };
    Some(Assessment { act: Act::Run, tier: Tier::Delete, basis, doubt })
}

fn names_a_program(words: &[String]) -> bool {
    WORDS.programs.has_any(words)
        || WORDS.languages.has_any(words)
        || WORDS.query_languages.has_any(words)
        || words.iter().any(|word| word == "code" || word == "arbitrary")
}
