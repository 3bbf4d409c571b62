//! Adds rules to `checks.json`, keeping its comments, layout and line endings.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::Value;

use super::Checks;
use crate::model::codes::store::BAD_VALUE;
use crate::model::{Finding, Source};

impl Checks {
    /// The file's text with `rules` after its own.
    pub fn text_with(&self, rules: &[&Value]) -> Result<String, Finding> {
        if let Some(error) = self.findings.iter().find(|finding| finding.is_error()) {
            return Err(error.clone());
        }
        let reads_back = |text: &String| {
            Self::parse(Source::new(&self.source.path, text), self.encoding)
                .is_ok_and(|after| after.rules.len() == self.rules.len() + rules.len())
        };
        append(self.source.text(), rules).filter(reads_back).ok_or_else(|| {
            Finding::new(BAD_VALUE, "the new rules would not read back as they were meant")
                .with_remedy("add them by hand")
                .in_file(&self.source.path)
        })
    }
}

fn append(text: &str, rules: &[&Value]) -> Option<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    let file = root.object_value_or_set();
    if file.properties().is_empty() {
        file.append("schemaVersion", 1.into());
    }
    let list = file.array_value_or_create("checks")?;
    for rule in rules {
        list.append(input(rule));
    }
    Some(root.to_string())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}
