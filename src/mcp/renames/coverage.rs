//! How much of a gone tool's job another tool covers. Unlike likeness, it has a direction: the
//! other tool may do much more.

use super::profile::{Profile, Required, Term};
use super::vocabulary::{Verbs, opposed};
use super::words::{Key, mentions};

/// The score of a word of one name, by where the other tool has it.
const IN_NAME: f64 = 1.0;
const IN_CHOICE: f64 = 0.95;
pub const IN_PARAMETER: f64 = 0.85;
pub const IN_SUMMARY: f64 = 0.75;
pub const IN_TEXT: f64 = 0.5;
const VAGUE: f64 = 0.25;

/// The factor on the score, by how well the verbs agree.
pub const SAME_VERB: f64 = 1.0;
pub const LIKE_VERB: f64 = 0.93;
const POSSIBLE_VERB: f64 = 0.86;

/// The factor on the score for each required parameter that the other tool lacks.
const UNMET: f64 = 0.85;
/// The least score of the new name if a parameter's value names the old tool's subject.
const CHOSEN: f64 = 0.7;

/// Shares are from 0 to 1.
pub struct ToolCoverage {
    /// 0 where the other tool cannot do what this one did.
    pub verb: f64,
    /// The old name's words, in the other tool.
    pub old_name: Explained,
    /// The other tool's name, in the old tool.
    pub new_name: Explained,
    /// None where the old tool had none.
    pub parameters: Option<f64>,
    pub summary: f64,
    /// How many parameters one of the two requires and the other does not take.
    pub unmet: i32,
    /// Whether a parameter's value supplies what the other tool's name lacks of the old one.
    pub is_chosen: bool,
}

pub struct Explained {
    pub share: f64,
    /// The lowest score of any word that is not vague.
    pub least: f64,
    /// The same, among the words that the tool's own first sentence has too.
    pub least_stated: f64,
}

impl ToolCoverage {
    pub fn of(from: &Profile, to: &Profile) -> Self {
        let by_name = from.parameters.share_in(&to.parameters);
        let by_word = from.parameter_words.share_in(&to.parameter_words);
        let by_text = from.parameter_words.share_in(&to.full_text);
        let old_name = explained(from, to);
        let is_spelled = |value: &Vec<Key>| {
            let is_telling = |term: &Term| !term.is_vague && !to.name_words.has(term.key);
            from.terms.iter().any(|term| is_telling(term) && value.contains(&term.key))
                && value
                    .iter()
                    .all(|word| from.text.has(*word) || Verbs::inflected(*word).is_some())
        };
        let is_chosen = old_name.least >= IN_CHOICE && to.variants.iter().any(is_spelled);
        let summary =
            0.75 * from.summary.share_in(&to.full_text) + 0.25 * from.summary.share_in(&to.summary);
        Self {
            verb: verb(from, to),
            old_name,
            new_name: explained(to, from),
            parameters: (!from.parameters.is_empty()).then(|| (by_name + by_word + by_text) / 3.0),
            summary: if from.summary.is_empty() { 0.5 } else { summary },
            unmet: unmet(from, to, is_chosen),
            is_chosen,
        }
    }

    /// The overlap of names, parameters and summaries, regardless of verbs.
    pub fn overlap(&self) -> f64 {
        let least_new_name = if self.is_chosen { CHOSEN } else { 0.0 };
        let by_names = 0.38 * self.old_name.share + 0.22 * self.new_name.share.max(least_new_name);
        match self.parameters {
            Some(parameters) => by_names + 0.23 * parameters + 0.17 * self.summary,
            None => by_names + 0.4 * self.summary,
        }
    }

    pub fn score(&self) -> f64 {
        self.verb * self.overlap() * UNMET.powi(self.unmet)
    }
}

fn unmet(from: &Profile, to: &Profile, is_chosen: bool) -> i32 {
    // One of `get_task` and `list_tasks` stands in for the other only if the ID is optional.
    let is_strict = from.gets_one() != to.gets_one()
        && from.verbs.and(to.verbs).only_read()
        && !to.is_wide()
        && !is_chosen;
    let is_lost = |parameter: &&Required| {
        let is_generalised = parameter
            .words
            .last()
            .is_some_and(|last| to.parameters.has(*last) || (is_chosen && to.full_text.has(*last)));
        let is_reworded = parameter.words.iter().all(|word| to.full_text.has(*word))
            || parameter.words.iter().any(|word| to.parameter_words.has(*word));
        !(to.parameters.has(parameter.name) || is_generalised || (is_reworded && !is_strict))
    };
    let is_new = |parameter: &&Required| {
        let is_known = |word: &Key| from.summary.has(*word) || from.parameter_words.has(*word);
        !from.parameters.has(parameter.name) && (is_strict || !parameter.words.iter().all(is_known))
    };
    let mut unmet = from.required.iter().filter(is_lost).count();
    // A tool without parameters may have been recorded without its schema.
    if !is_chosen && (is_strict || !from.parameters.is_empty()) {
        unmet += to.required.iter().filter(is_new).count();
    }
    unmet.min(2) as i32
}

fn explained(named: &Profile, other: &Profile) -> Explained {
    let (mut sum, mut total, mut least, mut least_stated) = (0.0, 0.0, IN_NAME, IN_NAME);
    for term in &named.terms {
        let mut weight = named.name_words.weight_of(term.key);
        let worth = worth(term, other);
        if term.is_vague {
            weight *= VAGUE;
        } else {
            least = least.min(worth);
            if term.is_stated {
                least_stated = least_stated.min(worth);
            }
        }
        sum += weight * worth;
        total += weight;
    }
    // A name that is only a verb gets a neutral score.
    Explained { share: if total > 0.0 { sum / total } else { IN_TEXT }, least, least_stated }
}

fn worth(term: &Term, tool: &Profile) -> f64 {
    if tool.name_words.has(term.key) {
        IN_NAME
    } else if tool.choices.has(term.key) || mentions(&tool.phrase.words, &term.word) {
        IN_CHOICE
    } else if !tool.full_text.has(term.key) {
        // The update of `create_or_update`, and the lock of `unlock`.
        let is_offered = Verbs::of(&term.word).is_some_and(|verb| tool.verbs.has_any(verb))
            || tool.core.iter().any(|word| word.strip_prefix("un") == Some(&term.word));
        if is_offered { IN_SUMMARY } else { 0.0 }
    } else if tool.parameter_words.has(term.key) || tool.options.has(term.key) {
        IN_PARAMETER
    } else if tool.summary.has(term.key) {
        IN_SUMMARY
    } else {
        IN_TEXT
    }
}

/// Whether a caller can ask for `word`.
fn offers(tool: &Profile, word: &str) -> bool {
    let key = Key::of(word);
    tool.choices.has(key) || tool.parameters.has(key)
}

fn only_reads(tool: &Profile) -> Option<bool> {
    let by_verbs = (!tool.verbs.is_empty()).then(|| tool.verbs.only_read());
    tool.tool.annotations.read_only.or(by_verbs)
}

fn verb(from: &Profile, to: &Profile) -> f64 {
    if is_ruled_out(from, to) {
        return 0.0;
    }
    let verb = from.verb.unwrap_or_default();
    if to.verbs.has_any(verb) {
        return SAME_VERB;
    }
    if verb.only_read() && to.verbs.has_any(Verbs::READ) {
        let is_search = !to.verbs.has_any(Verbs::FETCH);
        return if from.gets_one() && is_search { POSSIBLE_VERB } else { LIKE_VERB };
    }
    // Its name leaves open what it does.
    let is_open = to.verbs.is_empty() || to.phrase.verb == Some(Verbs::MANAGE);
    if let (Some(read), Some(reads)) = (only_reads(from), only_reads(to))
        && read != reads
        && (reads || to.phrase.verb != Some(Verbs::MANAGE) || !to.operations.is_empty())
    {
        return 0.0;
    }
    match from.phrase.words.difference(&from.phrase.subject).next() {
        Some(written) => other_verb(from, to, written, is_open),
        // A verb that no family has is among the name's terms, and is looked for with them.
        None if is_open || to.is_wide() || to.phrase.verb.is_none() => LIKE_VERB,
        None if to.verbs.has_any(Verbs::UPDATE.and(Verbs::WRITE)) => LIKE_VERB,
        None if verb.is_empty() && only_reads(from) == only_reads(to) => POSSIBLE_VERB,
        None => 0.0,
    }
}

fn is_ruled_out(from: &Profile, to: &Profile) -> bool {
    let reversed = opposed(&from.phrase.words, &to.phrase.words);
    // The successor of a tool with several operations must offer them all.
    let mut operations = from.operations.iter().filter_map(|operation| operation.verb);
    reversed.is_some_and(|word| !offers(to, word))
        || (to.verbs == Verbs::DELETE && from.verb != Some(Verbs::DELETE))
        || (from.operations.len() > 1 && operations.any(|verb| !to.verbs.has_any(verb)))
}

/// For an old name whose verb, `written`, is of no family that `to` has.
fn other_verb(from: &Profile, to: &Profile, written: &str, is_open: bool) -> f64 {
    let verb = from.verb.unwrap_or_default();
    let stores = Verbs::CREATE.and(Verbs::UPDATE).and(Verbs::WRITE);
    let is_upsert = to.verbs.has_any(Verbs::WRITE) || to.phrase.words.contains("set");
    let updates = to.verbs.has_any(Verbs::UPDATE.and(Verbs::WRITE));
    let is_mentioned = to.full_text.has(Key::of(written));
    let is_field = |term: &Term| to.parameter_words.has(term.key) && !to.name_words.has(term.key);

    // `add_task_label` and `rename_task` are each one field of `update_task`.
    let sets_a_field = match written {
        "add" | "remove" | "clear" => from.terms.iter().any(is_field),
        "rename" => is_mentioned || offers(to, "name") || offers(to, "title"),
        _ => is_mentioned && !verb.has_any(stores.and(Verbs::DELETE)),
    };
    let is_like = (verb.has_any(stores) && is_upsert && to.operations.is_empty())
        || to.choices.has(Key::of(written))
        || (!verb.has_any(stores) && offers(to, written));
    let is_possible = (updates && sets_a_field)
        || (is_open && verb != Verbs::DELETE && to.operations.is_empty())
        || ((is_open || to.is_wide()) && is_mentioned);
    if is_like {
        LIKE_VERB
    } else if is_possible {
        POSSIBLE_VERB
    } else {
        0.0
    }
}
