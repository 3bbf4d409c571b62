//! What a tool's name says.

use super::Signal;
use super::words::{self, Act, Verb, WORDS, Weight};

pub struct Name {
    pub words: Vec<String>,
}

impl Name {
    /// A server's name in front is dropped, since it may look like a verb: `search_add_page`.
    pub fn new(server: &str, tool: &str) -> Self {
        let mut words = words::of_identifier(tool);
        if words::is_about_dragging(&words) {
            words::drop_as_drag(&mut words);
        }
        let server = words::of_identifier(server);
        let has_verb = |rest: &&[String]| verbs(rest).any(|verb| !verb.is_also_noun());
        let rest = words.strip_prefix(server.as_slice()).filter(has_verb);
        // A prefix with a verb that changes something stays, even if it is the server's name.
        let warns = verbs(&server).any(|verb| verb.changes() && verb.is_only_verb());
        Self { words: rest.filter(|_| !warns).unwrap_or(&words).to_vec() }
    }

    /// The most harmful of the acts that the name joins: `get_or_create` creates.
    pub fn signal(&self) -> Option<Signal> {
        if let (Some(verb), Some(object)) = (self.reading_verb(), self.words.last()) {
            let reason = format!("the name says \"{} {object}\"", verb.word);
            return Some(Signal { act: Act::MostlyRead, weight: Weight::Likely, reason });
        }
        let mut clauses = self.words.split(|word| words::is_conjunction(word));
        let first = clauses.next().and_then(clause);
        let further = clauses.filter_map(|clause| Verb::exact(clause.first()?)).map(signal);
        first.into_iter().chain(further).max_by_key(|signal| (signal.act.tier(), signal.weight))
    }

    /// Its one verb, if that only reads with this object: `resolve_hostname`, not `resolve_alert`.
    pub fn reading_verb(&self) -> Option<Verb> {
        let (object, rest) = self.words.split_last()?;
        let mut changing = verbs(rest).filter(|verb| verb.changes());
        let verb = changing.next()?;
        // In `resolve_alert_by_id`, the last word is not the object.
        let is_plain = !rest.iter().any(|word| word == "by" || words::is_conjunction(word));
        let reads = WORDS.reading_objects.get(verb.word)?.has(object);
        (reads && is_plain && changing.next().is_none()).then_some(verb)
    }

    /// Whether its other verbs are what this one checks: `preview_import`, `validate_update`.
    pub fn only_checks(&self, verb: Verb) -> bool {
        WORDS.checks.has(verb.word)
            && verbs(&self.words).next().is_some_and(|first| first.word == verb.word)
            && verbs(&self.words).all(|other| other.act < Act::Delete)
            && !self.words.iter().any(|word| words::is_conjunction(word))
    }

    /// Whether it sets or unsets a value, which loses nothing.
    pub fn sets_a_value(&self) -> bool {
        main_verb(&self.words).is_some_and(|verb| verb.act == Act::Adjust || verb.word == "set")
    }

    pub fn may_be_help(&self) -> bool {
        [self.words.first(), self.words.last()].into_iter().flatten().any(|word| word == "help")
    }

    pub fn is_view(&self) -> bool {
        view(&self.words).is_some()
    }

    /// Whether the thing that it changes is the user's own: a draft, a star.
    pub fn is_personal(&self) -> bool {
        // In a compound, the last noun is the thing: a `notification_rule` is a rule.
        let thing = self.words.iter().rev().map(|word| word.trim_end_matches('s')).find(|word| {
            WORDS.personal.has(word) || Verb::exact(word).is_none_or(|verb| !verb.is_only_verb())
        });
        thing.is_some_and(|thing| WORDS.personal.has(thing)) && !WORDS.outward.has_any(&self.words)
    }
}

fn clause(words: &[String]) -> Option<Signal> {
    let Some(verb) = main_verb(words) else { return view(words) };
    let leads = words.first().is_some_and(|first| first == verb.word);
    let mut signal = signal(verb);
    if !verb.changes() {
        // `comment_list` lists comments, but `post_search` may post.
        if !leads && verbs(words).any(Verb::changes) {
            signal.weight = signal.weight.min(Weight::Likely);
        }
    } else if verb.is_also_noun() && !leads {
        // `ci_build_status` shows a status, whereas `build_docs` builds.
        return view(words).or(Some(signal));
    } else if leads && words.len() > 1 && verb.act == Act::Run {
        signal.weight = Weight::Likely;
    }
    Some(signal)
}

fn main_verb(words: &[String]) -> Option<Verb> {
    let last = words.last().and_then(|word| Verb::exact(word));
    let is_vague = |verb: Verb| verb.weight() == Weight::Vague;
    if last.is_some_and(|last| WORDS.lookups.has(last.word))
        && verbs(words).filter(|verb| verb.changes()).all(is_vague)
    {
        return last;
    }
    let Some(first) = verbs(words).find(|verb| !verb.is_also_noun()) else {
        return verbs(words).next();
    };
    // `find_replace` leaves out its "and".
    let finds = matches!(first.word, "find" | "search") && words.iter().any(|it| it == "replace");
    if first.is_only_verb() && first.act != Act::MostlyRead && !finds {
        return Some(first);
    }
    // It may be the thing that a later verb acts on: `list_item_delete`, `view_update`.
    let later = verbs(words).find(|verb| verb.changes() && verb.is_only_verb());
    let last = last.filter(|verb| verb.changes() && !verb.is_also_noun());
    later.or(last).filter(|verb| verb.act > first.act).or(Some(first))
}

fn verbs(words: &[String]) -> impl Iterator<Item = Verb> {
    words.iter().filter(|word| !WORDS.narrating.has(word)).filter_map(|word| Verb::exact(word))
}

fn view(words: &[String]) -> Option<Signal> {
    let word = words.last().filter(|word| WORDS.views.has(word))?;
    let reason = format!("the name says \"{word}\"");
    Some(Signal { act: Act::MostlyRead, weight: Weight::Vague, reason })
}

fn signal(verb: Verb) -> Signal {
    Signal::of(verb, "name")
}
