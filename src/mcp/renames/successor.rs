//! The tool that covers a gone one clearly better than any other does.

use foldhash::{HashMap, HashSet};

use super::coverage::{IN_PARAMETER, IN_SUMMARY, IN_TEXT, LIKE_VERB, SAME_VERB, ToolCoverage};
use super::growth::Growth;
use super::profile::{Profile, Term};
use super::vocabulary::Verbs;
use super::words::mentions;
use super::{Match, Matching, RenameKind};

/// The least score of a lone match, and of one among several into the same tool.
const ALONE: f64 = 0.66;
const IN_COMPANY: f64 = 0.6;
/// The least score of a match with a tool that has not changed.
const REDUNDANT: f64 = 0.85;
/// The least score where the names say the same, and all else may have been rewritten.
const NAMESAKE: f64 = 0.52;
/// If this share of the first sentence is kept, words that were only in the old name may be
/// missing.
const SAME_SUMMARY: f64 = 0.8;
/// If this share of the summary is in the other tool, any mention there accounts for a word.
const LIKE_SUMMARY: f64 = 0.6;
/// The share of a variant's parameters that its stem must take.
const KEPT_PARAMETERS: f64 = 0.7;
/// How far the best candidate must be ahead of the next.
const MARGIN: f64 = 0.04;

struct Claim<'a> {
    from: &'a Profile<'a>,
    to: &'a Profile<'a>,
    coverage: ToolCoverage,
    growth: Growth,
}

/// `earlier` are the matches of other rules.
pub fn matches(matching: &Matching, earlier: &[Match]) -> Vec<Match> {
    let merges = earlier.iter().filter(|found| found.kind == RenameKind::Merge);
    let merged_into: HashSet<_> = merges.map(|found| found.to.as_str()).collect();
    let mut by_successor = HashMap::<_, Vec<_>>::default();
    for claim in
        matching.gone().filter(|from| !from.is_bare()).filter_map(|from| best(matching, from))
    {
        by_successor.entry(claim.to.name).or_default().push(claim);
    }
    let mut found = Vec::new();
    for (name, mut claims) in by_successor {
        claims.retain(|claim| claim.stands_alone() || claim.stands_in_company());
        let has_company = claims.len() > 1 || merged_into.contains(name);
        claims.retain(|claim| has_company || claim.stands_alone());
        found.extend(claims.iter().map(|claim| matching.proposal(claim.from, claim.to)));
    }
    found
}

fn best<'a>(matching: &Matching<'a>, from: &'a Profile) -> Option<Claim<'a>> {
    let mut ranked = Vec::new();
    for &to in matching.near(from) {
        let (coverage, growth) = (ToolCoverage::of(from, to), Growth::of(matching, from, to));
        ranked.push((coverage.score() * growth.weight(), Claim { from, to, coverage, growth }));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut ranked = ranked.into_iter();
    let (score, claim) = ranked.next()?;
    let is_ahead = ranked.next().is_none_or(|(next, _)| score - next >= MARGIN);
    let is_part = claim.coverage.is_chosen || claim.to.is_wide() || claim.became_a_field();
    let are_apart = matching.keeps_apart(from, claim.to) && !is_part;
    (is_ahead && !are_apart).then_some(claim)
}

impl Claim<'_> {
    fn stands_alone(&self) -> bool {
        let (score, is_met) = (self.coverage.score(), self.coverage.unmet == 0);
        match self.growth {
            Growth::Unchanged => score >= REDUNDANT && self.was_offered_already(),
            Growth::Grown if score >= IN_COMPANY && self.is_stem() => true,
            _ if score >= IN_COMPANY && self.became_a_field() => true,
            _ if score >= NAMESAKE && self.are_namesakes() => true,
            _ => score >= ALONE && is_met && self.explains_both_names(),
        }
    }

    fn stands_in_company(&self) -> bool {
        let ToolCoverage { old_name: old, new_name: new, is_chosen, .. } = &self.coverage;
        let is_explained = (old.least >= IN_SUMMARY && new.least > 0.0)
            || (old.least > 0.0 && self.to.is_wide())
            || (self.is_stem() && self.keeps_parameters());
        // `set_colour` into `update_lamp`, where each takes the other's noun as a parameter.
        let is_field = old.least.min(new.least) >= IN_PARAMETER
            && self.keeps_parameters()
            && !self.to.verbs.only_read();
        let is_variant = *is_chosen && (self.is_chosen_by_every_call() || self.keeps_parameters());
        self.growth != Growth::Unchanged
            && self.coverage.score() >= IN_COMPANY
            && (is_variant || is_field || (self.share_a_noun() && (*is_chosen || is_explained)))
    }

    /// Whether each name's words are found in the other tool. This rules out siblings, which differ
    /// only in a word of their names.
    fn explains_both_names(&self) -> bool {
        let ToolCoverage { old_name: old, new_name: new, is_chosen, summary, .. } = &self.coverage;
        let least =
            if self.keeps_parameters() && *summary >= LIKE_SUMMARY { IN_TEXT } else { IN_SUMMARY };
        let by_value = *is_chosen && self.is_chosen_by_every_call();
        let by_words =
            self.share_a_noun() && (*is_chosen || (old.least >= least && new.least > 0.0));
        let by_summary = self.keeps_summary() && old.least_stated > 0.0 && new.least_stated > 0.0;
        by_value || by_words || by_summary
    }

    /// Servers often add the wider tool first, and drop the narrow ones a release later.
    fn was_offered_already(&self) -> bool {
        let ToolCoverage { old_name, is_chosen, verb, .. } = &self.coverage;
        let is_field = old_name.least >= IN_PARAMETER && self.from.says_more_than(self.to);
        let is_offered = *is_chosen || is_field;
        self.is_stem() && is_offered && *verb >= SAME_VERB && self.keeps_parameters()
    }

    /// `close_ticket` and `set_ticket_title`, where `update_ticket` takes `closed` and `title`.
    fn became_a_field(&self) -> bool {
        self.to.verbs.has_any(Verbs::UPDATE.and(Verbs::WRITE))
            && self.is_stem()
            && self.coverage.old_name.least >= IN_PARAMETER
            && self.from.says_more_than(self.to)
    }

    /// An optional choice may be a mere filter.
    fn is_chosen_by_every_call(&self) -> bool {
        self.to.requires_a_choice || self.to.is_wide()
    }

    /// Whether the new name is the old one with words left out: `export` for `export_async`.
    fn is_stem(&self) -> bool {
        self.to.phrase.subject.is_subset(&self.from.phrase.subject) && self.share_a_noun()
    }

    fn keeps_parameters(&self) -> bool {
        self.coverage.parameters.is_none_or(|kept| kept >= KEPT_PARAMETERS)
    }

    /// Whether the names share a noun. Also true if either has none.
    fn share_a_noun(&self) -> bool {
        let (from, to) = (self.from, self.to);
        let is_shared = |term: &Term| !term.is_vague && mentions(&to.phrase.words, &term.word);
        from.terms.is_empty()
            || to.terms.iter().all(|term| term.is_vague)
            || from.terms.iter().any(is_shared)
    }

    fn keeps_summary(&self) -> bool {
        self.from.summary.keys().len() >= 2
            && self.from.summary.share_in(&self.to.summary) >= SAME_SUMMARY
    }

    /// `get_user_info` and `describe_user`, or `find_users` and `list_users`.
    fn are_namesakes(&self) -> bool {
        let (from, to, verb) = (self.from, self.to, self.coverage.verb);
        let is_in_name_of =
            |tool: &Profile, term: &Term| term.is_vague || mentions(&tool.phrase.words, &term.word);
        let both_read = verb >= LIKE_VERB && from.verbs.and(to.verbs).only_read();
        (verb >= SAME_VERB || both_read)
            && from.gets_one() == to.gets_one()
            && from.terms.iter().any(|term| !term.is_vague)
            && from.terms.iter().all(|term| is_in_name_of(to, term))
            && to.terms.iter().all(|term| is_in_name_of(from, term))
    }
}
