//! Merges the definitions of one agent: its file, its namesakes and the config.

use super::config::{Layer, State};
use super::locations::{self, SUBFOLDERS};
use super::rules::{self, Rule, Table};
use super::schema::{self, Form};
use super::{Version, tools};
use crate::frontmatter::Keys;
use crate::frontmatter::rules::PERMISSION;
use crate::hosts::Place;
use crate::hosts::access::{Case, Cause, Origin, Role};
use crate::hosts::document::Document;
use crate::model::{Source, Span};
use crate::syntax::Node;

/// One agent as one version puts it together.
pub struct Merged<'a> {
    pub version: Version,
    name: &'a str,
    /// The configs, and then the agent's definitions. Each in the order in which they are read.
    parts: Vec<Part<'a>>,
    configs: usize,
    /// The rules in `OPENCODE_PERMISSION` are the last of the configs.
    has_variable: bool,
}

struct Part<'a> {
    node: &'a Node,
    source: &'a Source,
    origin: Origin,
    form: Form,
    is_mode: bool,
}

impl<'a> Merged<'a> {
    pub fn of(case: &'a Case<'_, '_>, keys: &'a Keys<'_>, name: &'a str, version: Version) -> Self {
        let (settings, state) = (&case.setup.settings, case.setup.settings.state::<State>());
        let variable =
            state.and_then(|it| it.permission.as_ref()).filter(|_| version == Version::One);
        let configs = settings.files().map(|(_, file)| &**file).chain(variable);
        let mut parts: Vec<_> =
            configs.map(|file| Part::in_config(file, &file.node, Origin::Settings)).collect();
        let configs = parts.len();

        let namesakes = case.namesakes.iter().map(|(place, keys)| (place, keys, Origin::Namesake));
        let mut files: Vec<_> = namesakes.chain([(case.place, keys, Origin::Header)]).collect();
        // An agent without a file is all in the config.
        files.retain(|(place, ..)| case.setup.inline.iter().all(|it| it.path != place.path));
        files.sort_by_key(|(place, ..)| {
            (
                SUBFOLDERS.iter().position(|it| {
                    locations::folder_of(place).is_some_and(|own| own.ends_with(it))
                }),
                place.path,
            )
        });
        let of_file = |(place, keys, origin): (&Place<'_>, &'a Keys<'_>, Origin)| Part {
            node: keys.root(),
            source: keys.source(),
            origin,
            form: Form::of_header(keys.root(), version),
            is_mode: locations::is_mode(place),
        };
        for layer in state.iter().flat_map(|state| &state.layers) {
            match layer {
                Layer::File(_, path) => {
                    let file = settings.files().find(|(_, file)| file.source.path == *path);
                    parts.extend(file.and_then(|(_, file)| Part::named(file, name, version)));
                }
                Layer::Folder(_, base) => {
                    let is_here = |(place, ..): &mut (&Place<'_>, _, _)| {
                        locations::folder_of(place).and_then(|it| it.parent()) == Some(base)
                    };
                    parts.extend(files.extract_if(.., is_here).map(of_file));
                }
            }
        }
        // A file that is kept elsewhere is judged as if it were the strongest.
        parts.extend(files.into_iter().map(of_file));
        if version == Version::One {
            let modes = settings
                .files()
                .filter_map(|(_, file)| Some((file, file.node.get("mode")?.get(name)?)));
            parts.extend(modes.map(|(file, node)| Part {
                is_mode: true,
                ..Part::in_config(file, node, Origin::Namesake)
            }));
        }
        Self { version, name, parts, configs, has_variable: variable.is_some() }
    }

    pub fn rules(&self) -> Vec<Rule> {
        let (name, first) = self.start();
        let mut rules = tools::defaults(name, self.version);
        rules.splice(1..1, tools::secret_files());
        let configs = || self.parts.iter().enumerate().take(self.configs);
        let own = self.parts.iter().enumerate().skip(first);
        if self.version == Version::Two {
            for (number, Part { node, .. }) in configs() {
                rules.extend(rules::aliased(Table::of_tools(node.get("tools"), number)));
                rules.extend(rules::aliased(Table::of_permission(node.get(PERMISSION), number)));
                rules.extend(rules::listed(node, number));
            }
            rules.extend(
                own.flat_map(|(number, it)| rules::of_version_two(it.node, it.form, number)),
            );
            return rules;
        }
        let is_variable = |number| self.has_variable && number + 1 == self.configs;
        let tools = configs().filter(|(number, _)| !is_variable(*number));
        let tools = tools.map(|(number, it)| Table::of_tools(it.node.get("tools"), number));
        let permissions = configs().map(|(number, it)| {
            Table::of_permission(
                if is_variable(number) { Some(it.node) } else { it.node.get(PERMISSION) },
                number,
            )
        });
        let permission = permissions.fold(Table::default(), Table::merged);
        rules.extend(tools.fold(Table::default(), Table::merged).merged(permission).into_rules());
        let own = own.map(|(number, it)| Table::of(it.node, number));
        rules.extend(own.fold(Table::default(), Table::merged).into_rules());
        rules
    }

    /// Why it does not run the agent in `role`.
    pub fn obstacle(&self, role: Role) -> Option<Cause> {
        let (name, first) = self.start();
        let definitions = &self.parts[self.configs..];
        let switch = match self.version {
            Version::One => definitions.iter().rev().find_map(|it| Some((it, it.switch()?))),
            Version::Two => definitions.last().and_then(|it| Some((it, it.switch()?))),
        };
        if let Some((part, flag)) = switch.filter(|(_, flag)| flag.as_bool() == Some(true)) {
            let cause =
                Cause::new("agent_disabled", "it is disabled").with_remedy("delete that key");
            return Some(part.place(cause, &flag.span));
        }
        let set =
            self.parts[first..].iter().rfind(|it| it.is_mode || it.node.get("mode").is_some());
        let mode = match (set, name, self.version) {
            (Some(part), ..) => {
                part.node.text("mode").filter(|_| !part.is_mode).unwrap_or("primary")
            }
            (None, "general" | "explore", _) => "subagent",
            (None, _, Version::One) => "all",
            (None, _, Version::Two) => "primary",
        };
        let message = match (self.version, role, mode) {
            (Version::One, Role::Main, "subagent") => "its `mode` is `subagent`",
            (Version::Two, Role::Subagent, "primary") => {
                "its `mode` is `primary`, as it is by default in OpenCode 2"
            }
            _ => return None,
        };
        Some(Cause::new("role", message).with_remedy("set `mode: all`"))
    }

    /// Where `rule` is made, and `cause` at that place.
    pub fn trace(&self, rule: &Rule, cause: Cause) -> (Origin, Cause) {
        match &rule.at {
            Some((number, span)) => {
                (self.parts[*number].origin, self.parts[*number].place(cause, span))
            }
            None => (Origin::Host, cause),
        }
    }

    /// The name whose built-in rules count, and the first definition that does. In version 2 one that
    /// disables the agent wipes out all before it.
    fn start(&self) -> (&str, usize) {
        let is_off = |it: &Part<'_>| it.switch().and_then(Node::as_bool) == Some(true);
        match self.parts[self.configs..].iter().rposition(is_off) {
            Some(at)
                if self.version == Version::Two && self.configs + at + 1 < self.parts.len() =>
            {
                ("", self.configs + at + 1)
            }
            _ => (self.name, self.configs),
        }
    }
}

impl<'a> Part<'a> {
    fn in_config(file: &'a Document, node: &'a Node, origin: Origin) -> Self {
        Self { node, source: &file.source, origin, form: Form::Legacy, is_mode: false }
    }

    /// The definition of `name` in one config, which takes one of its sections.
    fn named(file: &'a Document, name: &str, version: Version) -> Option<Self> {
        let sections: &[&str] = match version {
            Version::One => &["agent", "agents"],
            Version::Two => &["agents", "mode", "agent"],
        };
        sections.iter().find_map(|&section| {
            let node = file.node.get(section)?.get(name)?;
            let form = if section == "agents" { Form::Native } else { Form::Legacy };
            let is_skipped =
                version == Version::Two && schema::agent_fault(node, form, version).is_some();
            (!is_skipped).then(|| Self {
                form,
                is_mode: section == "mode",
                ..Self::in_config(file, node, Origin::Namesake)
            })
        })
    }

    fn switch(&self) -> Option<&'a Node> {
        self.node.get(if self.form == Form::Native { "disabled" } else { "disable" })
    }

    fn place(&self, cause: Cause, span: &Span) -> Cause {
        cause.at(&self.source.path, self.source.line_at(span.start).0)
    }
}
