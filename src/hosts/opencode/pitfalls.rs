//! Rules that OpenCode accepts, and that do less or more than they seem to.

use super::rules::{self, Action, Rule, Table};
use super::schema::{Form, NATIVE_ONLY};
use super::{Version, spelling};
use crate::frontmatter::Keys;
use crate::frontmatter::rules::{ANY, PERMISSION, PERMISSIONS};
use crate::hosts::Speller;
use crate::hosts::access::Flaw;
use crate::model::codes::header::IGNORED_KEY;
use crate::model::codes::rule::{IGNORED, OVERRIDDEN, REACHES_FURTHER, RESTRICTS_NOTHING};
use crate::model::{Code, words};
use crate::syntax::Node;

/// `version` is `None` if it may be either.
pub fn all(keys: &Keys<'_>, version: Option<Version>, speller: Speller<'_>) -> Vec<Flaw> {
    let header = Header { keys, version, rules: Table::of(keys.root(), 0).into_rules() };
    let flaws = [
        header.ignored_key().or_else(|| header.restricts_nothing()),
        header.overridden(),
        header.ignored_alias(),
        header.conflicting_edit_keys(),
        header.fetch_through_execute(),
        header.wide_wildcard(speller),
    ];
    flaws.into_iter().flatten().collect()
}

struct Header<'a> {
    keys: &'a Keys<'a>,
    version: Option<Version>,
    /// Those of `tools:` and `permission:`.
    rules: Vec<Rule>,
}

impl Header<'_> {
    fn ignored_key(&self) -> Option<Flaw> {
        let has = |key: &&str| self.keys.get(key).is_some();
        if self.version != Some(Version::Two) && has(&PERMISSIONS) {
            let cause = format!("OpenCode 1 ignores `{PERMISSIONS}:`");
            let remedy = format!("write the rules under `{PERMISSION}:`, which both versions read");
            return Some(flaw(IGNORED_KEY, self.keys.line_of(PERMISSIONS), cause, remedy));
        }
        let is_native = Form::of_header(self.keys.root(), Version::Two) == Form::Native;
        let key = [PERMISSION, "tools"]
            .into_iter()
            .find(has)
            .filter(|_| is_native && self.version != Some(Version::One))?;
        let native = NATIVE_ONLY.into_iter().find(has)?;
        let cause = format!("beside `{native}:`, OpenCode 2 ignores `{key}:`");
        Some(flaw(
            IGNORED_KEY,
            self.keys.line_of(key),
            cause,
            format!("delete `{native}:` or `{key}:`"),
        ))
    }

    fn restricts_nothing(&self) -> Option<Flaw> {
        let is_list = self
            .keys
            .get("tools")
            .and_then(Node::as_map)
            .is_some_and(|it| it.iter().any(|(key, _)| **key != *ANY));
        (is_list && self.rules.iter().all(|rule| rule.action == Action::Allow)).then(|| {
            let cause = "everything starts allowed in OpenCode, so a map of `true` leaves the agent every tool";
            flaw(RESTRICTS_NOTHING, self.keys.line_of("tools"), cause.into(), RESTRICTS_NOTHING.remedy.into())
        })
    }

    /// A rule for one tool, before one for all that says the opposite.
    fn overridden(&self) -> Option<Flaw> {
        let mut pairs = self.rules.iter().enumerate().filter_map(|(at, rule)| {
            let covers =
                |later: &&Rule| later.resource == ANY && rules::matches(&later.key, &rule.key);
            let later = self.rules[at + 1..].iter().rfind(covers)?;
            (later.action != rule.action && rule.key != ANY).then_some((rule, later))
        });
        let (rule, later) = pairs.next()?;
        let wide = if later.key == rule.key {
            format!("its `\"{ANY}\"`")
        } else {
            format!("`{}`", later.key)
        };
        let cause = format!(
            "the last rule that matches wins, so {wide} overrides this one for `{}`",
            rule.key
        );
        Some(flaw(OVERRIDDEN, self.line(rule), cause, format!("put {wide} first")))
    }

    fn ignored_alias(&self) -> Option<Flaw> {
        if self.version == Some(Version::Two) {
            return None;
        }
        let names = self.keys.get(PERMISSION)?.as_map()?.iter().map(|(key, _)| key);
        let mut ignored = names.filter_map(|key| {
            let own = match &**key {
                "write" | "patch" | "apply_patch" => "edit",
                "shell" => "bash",
                "subagent" => "task",
                _ => return None,
            };
            let action = |key: &str| {
                self.rules
                    .iter()
                    .rfind(|it| rules::matches(&it.key, key))
                    .map_or(Action::Allow, |it| it.action)
            };
            (action(key) != action(own)).then_some((key, own))
        });
        let (key, own) = ignored.next()?;
        let cause = format!(
            "OpenCode 1 ignores `{key}` under `{PERMISSION}:`, and in version 2 it decides on `{own}`"
        );
        Some(flaw(
            IGNORED,
            self.keys.line(&key.span),
            cause,
            format!("write one rule, for `{own}`"),
        ))
    }

    fn conflicting_edit_keys(&self) -> Option<Flaw> {
        let tools = self.keys.get("tools")?.as_map()?.iter();
        let tied: Vec<_> =
            tools.filter(|(key, _)| ["edit", "write", "patch"].contains(&&**key)).collect();
        let ((key, last), others) = (tied.last()?, &tied[..tied.len() - 1]);
        let (lost, _) = others.iter().find(|(_, it)| it.as_bool() != last.as_bool())?;
        let cause = format!(
            "`{lost}` and `{key}` are one permission, so the later `{key}` decides on both"
        );
        Some(flaw(REACHES_FURTHER, self.keys.line(&key.span), cause, "keep one of them".into()))
    }

    fn fetch_through_execute(&self) -> Option<Flaw> {
        let rule = rules::deciding(&self.rules, "webfetch").filter(|it| it.hides())?;
        (self.version == Some(Version::Two) && rules::offers(&self.rules, "execute")).then(|| {
            let cause =
                "in OpenCode 2 the agent can still fetch any address, with `execute`".into();
            flaw(IGNORED, self.line(rule), cause, "add `execute: deny`".into())
        })
    }

    fn wide_wildcard(&self, speller: Speller<'_>) -> Option<Flaw> {
        self.rules.iter().enumerate().find_map(|(at, rule)| {
            let own = rule.key.strip_suffix(ANY)?;
            speller.servers.iter().find(|it| spelling::prefix(&it.key) == own)?;
            let mut others = spelling::also_reached(speller, &rule.key);
            others.retain(|other| {
                self.rules[at..].iter().all(|it| it.key != spelling::prefix(other) + ANY)
            });
            let cause =
                format!("`{}` also matches the tools of {}", rule.key, words::join(&others));
            let remedy = "name the tools, or add a later rule for the others".into();
            (!others.is_empty()).then(|| flaw(REACHES_FURTHER, self.line(rule), cause, remedy))
        })
    }

    fn line(&self, rule: &Rule) -> usize {
        rule.at.as_ref().map_or(1, |(_, span)| self.keys.line(span))
    }
}

fn flaw(code: &'static Code, line: usize, cause: String, remedy: String) -> Flaw {
    Flaw { code, ..Flaw::new(line, cause, remedy) }
}
