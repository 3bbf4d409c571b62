//! What a tool's parameters say.

use serde_json::Value;

use super::Signal;
use super::name::Name;
use super::words::{self, Act, WORDS};

pub struct Schema<'a> {
    parameters: Vec<Parameter<'a>>,
}

struct Parameter<'a> {
    name: &'a str,
    words: Vec<String>,
    description: Vec<String>,
    /// The values that it is limited to, if any.
    choices: Vec<&'a str>,
    takes_text: bool,
}

impl<'a> Schema<'a> {
    pub fn new(schema: &'a Value) -> Self {
        let properties = schema["properties"].as_object().into_iter().flatten();
        Self { parameters: properties.map(|(name, it)| Parameter::new(name, it, schema)).collect() }
    }

    /// The most harmful value of a parameter that chooses the operation.
    pub fn operation(&self) -> Option<Signal> {
        let selectors = self.parameters.iter().filter(|it| WORDS.selectors.has_any(&it.words));
        let signals = selectors.filter(|it| it.words.len() == 1).flat_map(|parameter| {
            parameter.choices.iter().filter_map(|choice| {
                let signal = Name::new("", choice).signal()?;
                // As HTTP's method, `POST` is no noun.
                let sure = signal.sure || choice.eq_ignore_ascii_case("post");
                let reason = format!("`{}` can be \"{choice}\"", parameter.name);
                sure.then_some(Signal { sure, reason, ..signal })
            })
        });
        signals.max_by_key(|signal| signal.act)
    }

    /// The parameter that takes code, a command or SQL. `about` is what the tool says of itself.
    pub fn program(&self, about: &[String]) -> Option<&'a str> {
        let is_program = |parameter: &&Parameter| {
            let Some(last) = parameter.words.last() else { return false };
            let in_language = [&parameter.words, &parameter.description, about]
                .iter()
                .any(|words| WORDS.languages.has_any(words));
            WORDS.programs.has(last) || WORDS.maybe_programs.has(last) && in_language
        };
        let free = self.parameters.iter().filter(|it| it.takes_text && it.choices.is_empty());
        free.into_iter().find(is_program).map(|parameter| parameter.name)
    }

    /// A parameter that names a file to write.
    pub fn output(&self) -> Option<Signal> {
        let parameter = self.parameters.iter().find(|it| it.takes_text && it.is_output())?;
        let reason = format!("it writes a file to `{}`", parameter.name);
        Some(Signal { act: Act::Adjust, sure: true, reason })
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
        let choices = forms.iter().flat_map(|&form| {
            form["enum"].as_array().into_iter().flatten().chain([&form["const"]])
        });
        let is_scalar =
            |form: &&Value| matches!(form["type"].as_str(), Some("boolean" | "integer" | "number"));
        Self {
            name,
            words: words::of_identifier(name),
            description: words::of_prose(property["description"].as_str().unwrap_or_default()),
            choices: choices.filter_map(Value::as_str).collect(),
            takes_text: !forms.iter().any(is_scalar),
        }
    }

    fn is_output(&self) -> bool {
        let says_so =
            self.description.iter().take(12).any(|word| word == "save" || word == "write");
        self.words.last().is_some_and(|last| WORDS.paths.has(last))
            && (WORDS.outputs.has_any(&self.words) || says_so)
    }
}

/// Follows one local `$ref`, which is how Python's SDK writes an enum.
fn target<'a>(form: &Value, root: &'a Value) -> Option<&'a Value> {
    root.pointer(form["$ref"].as_str()?.strip_prefix('#')?)
}
