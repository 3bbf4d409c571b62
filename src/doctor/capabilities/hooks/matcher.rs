//! Whether a `matcher` can ever fire.

use std::sync::LazyLock;

use regress::Regex;

use crate::hosts::hooks::{Event, HookFile, Matching};
use crate::hosts::spelling::{Catalogue, Kind};
use crate::model::codes::hook::{INVALID_MATCHER, MATCHER_NEVER_FIRES};
use crate::model::{Finding, words};

/// A longer pattern is not compiled, since that recurses.
const LONGEST: usize = 2000;

/// Captures the escapes, repeats and flags of other dialects that RE2 refuses. The other branches
/// step over classes and escapes.
static NOT_IN_RE2: LazyLock<regex::Regex> = LazyLock::new(|| {
    let pattern = r"\[(?:\\.|[^\]])+\]|(\\[ceghuGHKRZ]|[*+?][*+]|\(\?[a-z]*x)|\\.";
    regex::Regex::new(pattern).expect("the pattern is valid")
});

pub fn check(file: &HookFile, event: &Event, matcher: &str) -> Option<Finding> {
    let matching = file.grammar.matching;
    if matching == Matching::Ignored || matcher == "*" || matcher.len() > LONGEST {
        return None;
    }
    if matching == Matching::WholeRe2 && !event.is_about_tools(file.grammar) {
        return None;
    }
    if matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c)) {
        return event.is_about_tools(file.grammar).then(|| names(file, event, matcher))?;
    }
    // The matchers of this event are file names.
    if event.name == "FileChanged" {
        return None;
    }
    match syntax_error(matching, matcher) {
        None => event.is_about_tools(file.grammar).then(|| with_arguments(file, matcher))?,
        Some(error) => {
            let message = format!("the matcher is not a valid regular expression: {error}");
            Some(Finding::new(INVALID_MATCHER, message))
        }
    }
}

fn syntax_error(matching: Matching, matcher: &str) -> Option<String> {
    let in_javascript = Regex::new(matcher).err().map(|error| error.to_string());
    if matching != Matching::WholeRe2 {
        return in_javascript;
    }
    // Neither crate knows RE2's quoting, between `\Q` and `\E`.
    if matcher.contains(r"\Q") {
        return None;
    }
    if let Some(foreign) = NOT_IN_RE2.captures_iter(matcher).find_map(|it| it.get(1)) {
        return Some(format!("RE2 has no `{}`", foreign.as_str()));
    }
    // The `regex` crate lacks what RE2 lacks, but is stricter about a stray brace or escape.
    let error = regex::Regex::new(matcher).err()?.to_string();
    let lacking = ["look-around", "backreferences"].into_iter().find(|it| error.contains(it));
    lacking.map(|it| format!("RE2 has no {it}")).or(in_javascript)
}

/// A name that is like no tool's may be newer than the catalogue, and passes.
fn names(file: &HookFile, event: &Event, matcher: &str) -> Option<Finding> {
    let (catalogue, title) = (file.host.catalogue(), file.host.title());
    let matching = file.grammar.matching;
    let never = |message: String| Finding::new(MATCHER_NEVER_FIRES, message);
    if matches!(matching, Matching::Whole | Matching::WholeRe2 | Matching::Search)
        && matcher.contains(',')
    {
        let message = format!("{title} does not split a matcher at commas");
        return Some(never(message).with_remedy("join the names with `|`"));
    }
    if file.grammar.translates_names {
        return None;
    }
    let names = || matcher.split(['|', ',']).map(str::trim);
    if names().all(|name| catalogue.get(name).is_some_and(|it| it.kind == Kind::Removed)) {
        return Some(never(format!("{title} no longer has `{matcher}`")));
    }
    if matching == Matching::Search
        && names().any(|name| tools(catalogue).any(|tool| tool.contains(name)))
    {
        return None;
    }
    let misspelled = names().filter(|name| catalogue.get(name).is_none()).find_map(|name| {
        if let Some(pattern) = (file.grammar.server_matcher)(name) {
            let finding = never(format!("`{name}` is a server, and a plain name matches exactly"));
            return Some(finding.with_remedy(format!("write `{pattern}`")));
        }
        let meant = words::closest(name, tools(catalogue))?;
        Some(never(format!("{title} has no tool `{name}`")).suggesting(name, [meant]))
    });
    if misspelled.is_some() || names().any(|it| (file.grammar.may_be_called)(&event.name, it)) {
        return misspelled;
    }
    let finding = never(format!("in `{}`, {title} calls no tool `{matcher}`", event.name));
    Some(finding.with_remedy("use the name that `agent-doctor access` shows for the tool"))
}

/// The form of a permission rule, `Bash(git *)`, which as a regex fits no tool.
fn with_arguments(file: &HookFile, matcher: &str) -> Option<Finding> {
    let (tool, _) = matcher.strip_suffix(')')?.split_once('(')?;
    file.host.catalogue().working(tool)?;
    let regex = match file.grammar.matching {
        Matching::Whole | Matching::WholeRe2 => Regex::new(&format!("^(?:{matcher})$")).ok()?,
        Matching::ExactOrSearch | Matching::Search | Matching::Ignored => {
            Regex::new(matcher).ok()?
        }
    };
    let fires = tools(file.host.catalogue()).chain([tool]).any(|name| regex.find(name).is_some());
    (!fires).then(|| {
        let message = format!("a matcher sees only the tool's name, so `{tool}(…)` never fires");
        Finding::new(MATCHER_NEVER_FIRES, message)
            .with_remedy(format!("match `{tool}`, and test the arguments in the hook"))
    })
}

fn tools(catalogue: &Catalogue) -> impl Iterator<Item = &str> {
    catalogue.names().flat_map(|name| name.members()).map(|tool| tool.name.as_str())
}
