//! What a tool's parameters say.

use serde_json::Value;

use super::Signal;
use super::name::Name;
use super::words::{self, Act, WORDS, Weight};

pub struct Schema<'a> {
    parameters: Vec<Parameter<'a>>,
}

pub struct Parameter<'a> {
    pub name: &'a str,
    words: Vec<String>,
    description: &'a str,
    /// The values that it is limited to, if any.
    choices: Vec<&'a str>,
    takes_text: bool,
    is_flag: bool,
}

impl<'a> Schema<'a> {
    pub fn new(schema: &'a Value) -> Self {
        let properties = schema["properties"].as_object().into_iter().flatten();
        Self { parameters: properties.map(|(name, it)| Parameter::new(name, it, schema)).collect() }
    }

    /// The worst change that a parameter can choose.
    pub fn operation(&self) -> Option<Signal> {
        let selectors = self.parameters.iter().filter(|it| it.is_selector());
        let signals = selectors.flat_map(|parameter| {
            parameter.operations().into_iter().filter_map(|choice| {
                let act = Name::new("", choice)
                    .signal()
                    .filter(|it| {
                        // As HTTP's method, "post" is no noun.
                        it.weight == Weight::Sure || choice.eq_ignore_ascii_case("post")
                    })?
                    .act;
                let reason = format!("`{}` can be \"{choice}\"", parameter.name);
                Some(Signal { act, weight: Weight::Sure, reason })
            })
        });
        signals.filter(Signal::changes).max_by_key(|signal| signal.act)
    }

    /// A flag that turns a change on or off: `auto_fix`, `dry_run`.
    pub fn switch(&self) -> Option<Signal> {
        let switches = |parameter: &&Parameter| {
            let mut words = parameter.words.iter().filter(|word| *word != "auto");
            let changes = words.next().is_some_and(|verb| WORDS.switches.has(verb));
            // With an object, as in `apply_discount`, it may only shape the answer.
            let is_bare = words.next().is_none_or(|it| matches!(it.as_str(), "as" | "if" | "run"));
            parameter.is_flag && changes && is_bare
        };
        let reason = format!("it has the flag `{}`", self.parameters.iter().find(switches)?.name);
        Some(Signal { act: Act::Add, weight: Weight::Likely, reason })
    }

    /// The parameter that takes code, a command or SQL. `about` are words of the name and
    /// description.
    pub fn program(&self, about: &[String]) -> Option<&Parameter<'a>> {
        let about_code = WORDS.languages.has_any(about);
        let about_queries = WORDS.query_languages.has_any(about);
        let about_search = WORDS.lookups.has_any(about);
        let is_program = |parameter: &&Parameter| {
            let Some(last) = parameter.words.last() else { return false };
            let description = words::of_prose(parameter.description);
            let in_code = about_code
                || WORDS.languages.has_any(&parameter.words)
                || WORDS.languages.has_any(&description);
            // The query of a search is a search term, even in a search of SQL's manual.
            let in_queries = WORDS.query_languages.has_any(&description)
                || !about_search
                    && (about_queries || WORDS.query_languages.has_any(&parameter.words));
            WORDS.programs.has(last)
                || WORDS.code.has(last) && in_code
                || WORDS.queries.has(last) && in_queries
        };
        let free = self.parameters.iter().filter(|it| it.takes_text && it.choices.is_empty());
        // A command beside a query is the greater danger.
        free.filter(is_program).min_by_key(|parameter| parameter.holds_a_query())
    }

    pub fn has_destination(&self) -> bool {
        self.parameters.iter().any(|it| it.takes_text && WORDS.destinations.has_any(&it.words))
    }

    /// A parameter that names a file to write.
    pub fn output(&self) -> Option<Signal> {
        let parameter = self.parameters.iter().find(|it| it.takes_text && it.is_output())?;
        let reason = format!("it can write a file to `{}`", parameter.name);
        Some(Signal { act: Act::Adjust, weight: Weight::Sure, reason })
    }
}

impl<'a> Parameter<'a> {
    fn new(name: &'a str, property: &'a Value, root: &'a Value) -> Self {
        let alternatives = ["anyOf", "oneOf", "allOf"].map(|key| property[key].as_array());
        let forms: Vec<&Value> = [property, &property["items"]]
            .into_iter()
            .chain(alternatives.into_iter().flatten().flatten())
            .map(|form| target(form, root).unwrap_or(form))
            .collect();
        // A list of steps names each step's kind in a field.
        let step = &property["items"]["properties"];
        let choices =
            forms.iter().copied().chain([&step["type"], &step["action"]]).flat_map(|form| {
                form["enum"].as_array().into_iter().flatten().chain([&form["const"]])
            });
        let is_scalar =
            |form: &&Value| matches!(form["type"].as_str(), Some("boolean" | "integer" | "number"));
        Self {
            name,
            words: words::of_identifier(name),
            description: property["description"].as_str().unwrap_or_default(),
            choices: choices.filter_map(Value::as_str).collect(),
            takes_text: !forms.iter().any(is_scalar),
            is_flag: forms.iter().any(|form| form["type"] == "boolean"),
        }
    }

    pub fn holds_a_query(&self) -> bool {
        self.words.last().is_some_and(|it| WORDS.queries.has(it) || WORDS.query_languages.has(it))
    }

    fn is_selector(&self) -> bool {
        matches!(self.words.as_slice(), [word] if WORDS.selectors.has(word))
            && !WORDS.filters.has_any(&words::of_prose(self.description))
    }

    /// Its choices, or else the words that its description quotes.
    fn operations(&self) -> Vec<&'a str> {
        if !self.choices.is_empty() {
            return self.choices.clone();
        }
        let quoted = self.description.split(['\'', '"', '`']).skip(1).step_by(2);
        quoted.filter(|text| !text.contains(' ')).collect()
    }

    fn is_output(&self) -> bool {
        let saves = |word: &String| matches!(word.as_str(), "save" | "write");
        let says_so = words::of_prose(self.description).iter().any(saves);
        self.words.last().is_some_and(|last| WORDS.paths.has(last))
            && (WORDS.outputs.has_any(&self.words) || says_so)
    }
}

/// Follows one local `$ref`, which is how Python's SDK writes an enum.
fn target<'a>(form: &Value, root: &'a Value) -> Option<&'a Value> {
    root.pointer(form["$ref"].as_str()?.strip_prefix('#')?)
}
