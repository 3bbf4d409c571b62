//! What OpenCode offers an agent.

use std::borrow::Cow;

use super::config::{self, State};
use super::definitions::Merged;
use super::rules::{self, ANYTHING, Action, Rule};
use super::tools::{self, NEED_NAMING, OTHER_KEYS};
use super::{OpenCode, Version, header, locations, pitfalls};
use crate::frontmatter::rules::ANY;
use crate::frontmatter::{AgentText, Keys, Rules};
use crate::hosts::access::{
    AccessRules, Case, Cause, Claim, Dropped, Effect, Entry, Flaw, List, Origin, Reading, Role,
    Selector, Terms, Usable,
};
use crate::hosts::servers::schema;
use crate::hosts::spelling::{Builtin, Kind};
use crate::hosts::{Place, Server, Speller, Spelling};
use crate::model::Roster;

impl AccessRules for OpenCode {
    fn read<'a>(&self, text: AgentText<'a>, place: &Place<'_>) -> Reading<'a> {
        header::read(text, place)
    }

    fn pitfalls(&self, place: &Place<'_>, keys: &Keys<'_>, speller: Speller<'_>) -> Vec<Flaw> {
        pitfalls::all(keys, config::version(place.settings), speller)
    }

    fn agent_name(&self, place: &Place<'_>, keys: &Keys<'_>) -> String {
        locations::name(place, keys.root().text("name"))
    }

    /// Namesakes merge, except that version 1 takes one file from each config folder.
    fn claims(&self, place: &Place<'_>, keys: &Keys<'_>, _: Role) -> Vec<Claim> {
        let base = locations::folder_of(place).and_then(|folder| folder.parent());
        let base = base.filter(|_| config::assumed(place.settings) == Version::One);
        let (name, is_mode) = (self.agent_name(place, keys), locations::is_mode(place));
        Vec::from_iter(
            base.map(|base| Claim::Needs(format!("{}:{is_mode}:{name}", base.display()))),
        )
    }

    fn terms<'a>(&self, case: &Case<'a, '_>, keys: &Keys<'_>) -> Terms<'a> {
        let (name, settings) = (self.agent_name(case.place, keys), &case.setup.settings);
        let view = |version| View::of(case, Merged::of(case, keys, &name, version));
        let assumed = view(config::assumed(settings));
        let other = config::version(settings).is_none().then(|| view(Version::Two));
        let fatal = settings.state::<State>().and_then(|state| state.fatal.clone());
        let mut terms = Terms {
            servers: case.configured().map(Cow::Borrowed).collect(),
            obstacle: fatal.or_else(|| assumed.merged.obstacle(case.role)),
            ..Terms::default()
        };
        match other.as_ref().filter(|other| other.is_open() != assumed.is_open()) {
            Some(other) => {
                let open = if other.is_open() { other } else { &assumed };
                open.add_list(&mut terms);
                terms.add(Effect::Doubt, Selector::Given(ANY.into()), Origin::Host, by_version());
            }
            None => assumed.add_list(&mut terms),
        }
        for tool in self.catalogue().tools() {
            let offering = assumed.offering(tool);
            // Version 2 shows `skill` to every agent, but obeys the rule on it.
            let other = other.as_ref().filter(|_| tool.name != "skill").map(|it| it.offering(tool));
            offering.or(other).add_to(&mut terms, case, tool);
        }
        terms
    }

    fn rules_in_force(&self, case: &Case<'_, '_>, keys: &Keys<'_>) -> Option<Rules> {
        let (name, version) =
            (self.agent_name(case.place, keys), config::assumed(&case.setup.settings));
        let mut rules = Merged::of(case, keys, &name, version).rules();
        if version == Version::One {
            // The list is read by version 2's names, some of which are void here.
            rules.retain(|rule| {
                OpenCode.catalogue().get(&rule.key).is_none_or(|it| it.kind == Kind::Tool)
            });
        }
        let item =
            |rule: &Rule| Rules::item(rules::alias(&rule.key), &rule.resource, rule.action.name());
        Some(Rules::listed(rules.iter().map(item).collect()))
    }

    fn drops(&self, _: &Server, roster: &Roster) -> Dropped {
        schema::drop_all_if_any_untyped(roster)
    }
}

/// One agent in one version.
struct View<'v> {
    case: &'v Case<'v, 'v>,
    merged: Merged<'v>,
    rules: Vec<Rule>,
}

/// Whether one built-in is offered, and why.
struct Offering {
    usable: Usable,
    /// It is offered, but some calls are refused or asked about.
    is_limited: bool,
    origin: Origin,
    cause: Cause,
}

impl<'v> View<'v> {
    fn of(case: &'v Case<'v, 'v>, merged: Merged<'v>) -> Self {
        Self { case, rules: merged.rules(), merged }
    }

    /// Whether it gets a tool that no rule names.
    fn is_open(&self) -> bool {
        rules::offers(&self.rules, ANYTHING)
    }

    /// Adds the list, if there is one, and the rules as far as they concern other tools than built-ins.
    fn add_list(&self, terms: &mut Terms<'_>) {
        let last_for_all = self.rules.iter().rposition(|rule| rule.key == ANY).unwrap_or_default();
        let (is_closed, mut entries) = (self.rules[last_for_all].hides(), Vec::new());
        for rule in &self.rules[last_for_all..] {
            let (origin, cause) = self.trace(rule);
            if is_closed && !rule.hides() {
                entries.push(Entry::plain(
                    &rule.key,
                    cause.line.filter(|_| origin == Origin::Header).unwrap_or(1),
                ));
            }
            let is_builtin =
                OpenCode.catalogue().get(&rule.key).is_some() || OTHER_KEYS.contains(&&*rule.key);
            let is_told_by_list = if rule.hides() {
                rule.key == ANY && origin == Origin::Header
            } else {
                terms.rules.is_empty() && (!is_closed || origin == Origin::Header)
            };
            if !is_builtin && !is_told_by_list {
                let effect = if rule.hides() { Effect::Deny } else { Effect::Allow };
                terms.add(effect, Selector::Given((*rule.key).into()), origin, cause);
            }
        }
        terms.list = is_closed.then(|| List::new(&OpenCode, entries));
    }

    fn offering(&self, tool: &Builtin) -> Offering {
        let (name, version, settings) =
            (&*tool.name, self.merged.version, &self.case.setup.settings);
        let by_host = |usable, kind, message: String| {
            Offering::new(usable, Origin::Host, Cause::new(kind, message))
        };
        let (available, condition) =
            tools::availability(name, version, self.case.machine, settings);
        let only = |kind| by_host(available, kind, format!("OpenCode offers it only {condition}"));
        let rule = tools::key(name, version).and_then(|key| rules::deciding(&self.rules, key));
        let Some(rule) = rule.filter(|_| available != Usable::No) else {
            return only("off_by_default");
        };
        let (origin, cause) = self.trace(rule);
        let is_delegated = version == Version::One && self.case.role == Role::Subagent;
        let primary_only = settings.get(&["experimental", "primary_tools"]);
        if rule.hides() && version == Version::Two && name == "skill" {
            by_host(
                Usable::Yes,
                "always",
                "OpenCode 2 shows it to every agent, and refuses the calls".into(),
            )
        } else if rule.hides() {
            Offering::new(Usable::No, origin, cause)
        } else if is_delegated
            && NEED_NAMING.contains(&name)
            && self.rules.iter().all(|it| it.key != name)
        {
            by_host(Usable::No, "role", format!("a subagent gets `{name}` only if a rule names it"))
        } else if let Some(item) =
            primary_only.filter(|_| is_delegated).and_then(|it| it.items().find(|it| it.is(name)))
        {
            let cause =
                item.cause("denied", "`experimental.primary_tools` keeps it from subagents");
            Offering::new(Usable::No, Origin::Settings, cause)
        } else if available == Usable::Unknown {
            only("conditional")
        } else {
            let is_limited =
                rule.at.is_some() && (rule.action != Action::Allow || rule.resource != ANY);
            Offering { is_limited, ..Offering::new(Usable::Yes, origin, cause) }
        }
    }

    fn trace(&self, rule: &Rule) -> (Origin, Cause) {
        let text = format!("`{}: {}`", rule.key, rule.action.name());
        let (origin, cause) = self
            .merged
            .trace(rule, Cause::new(if rule.hides() { "denied" } else { "allowed" }, ""));
        let message = match origin {
            _ if rule.resource != ANY && origin == Origin::Header => {
                format!("the file allows only some calls of `{}`", rule.key)
            }
            _ if rule.resource != ANY => format!("only some calls of `{}` are allowed", rule.key),
            Origin::Header => format!("the last rule of the file that matches it is {text}"),
            Origin::Namesake => {
                format!("a definition of the same name is merged in, and has {text}")
            }
            Origin::Settings => format!("the config has {text} for every agent"),
            Origin::Host => format!("OpenCode has {text} built in for this agent"),
        };
        let remedy = matches!(origin, Origin::Namesake | Origin::Settings)
            .then(|| "change that rule".to_owned());
        (origin, Cause { message, remedy, ..cause })
    }
}

impl Offering {
    fn new(usable: Usable, origin: Origin, cause: Cause) -> Self {
        Self { usable, is_limited: false, origin, cause }
    }

    /// Combines the verdicts of both versions. If they differ the result is unknown, with the cause
    /// of the more permissive one.
    fn or(self, other: Option<Self>) -> Self {
        let Some(other) = other.filter(|other| other.usable != self.usable) else { return self };
        let (Self { origin, cause, .. }, version) =
            if other.usable > self.usable { (other, 2) } else { (self, 1) };
        let message = format!(
            "no file tells the version of OpenCode, and in version {version} {}",
            cause.message
        );
        Self::new(Usable::Unknown, origin, Cause { kind: "conditional", message, ..cause })
    }

    /// Adds rules for the verdict where the list alone would give another.
    fn add_to(self, terms: &mut Terms<'_>, case: &Case<'_, '_>, tool: &'static Builtin) {
        let Self { usable, is_limited, origin, cause } = self;
        let gives = |entry: &Entry| OpenCode.interpret(case.speller, &entry.id).gives(tool);
        let is_listed = terms.list.as_ref().is_none_or(|list| list.entries().iter().any(gives));
        let is_merged_in = origin == Origin::Namesake && terms.list.is_some();
        let mut add =
            |effect| terms.add(effect, Selector::builtins(&[&tool.name]), origin, cause.clone());
        match usable {
            Usable::No if is_listed || origin != Origin::Header => add(Effect::Deny),
            Usable::No => {}
            _ if !is_listed || is_merged_in => add(Effect::Allow),
            _ if is_limited => add(Effect::Limit),
            _ => {}
        }
        if usable == Usable::Unknown {
            add(Effect::Doubt);
        }
    }
}

fn by_version() -> Cause {
    Cause::new("conditional", "it depends on the version of OpenCode, which no file here tells")
        .with_remedy("put an `opencode` from npm or Homebrew on PATH")
}
