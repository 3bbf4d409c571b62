//! Whether a tool's input schema is itself valid, which some hosts check.

use serde_json::Value;

use crate::hosts::access::Dropped;
use crate::model::Roster;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Draft {
    Seven,
    Of2020,
}

const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];

/// Drops every tool if any input schema is not of type `object`, as some hosts' clients do.
pub fn drop_all_if_any_untyped(roster: &Roster) -> Dropped {
    // A saved list may hold names alone.
    let mut schemas =
        roster.tools.iter().filter(|it| roster.source.is_some() || !it.input_schema.is_null());
    let Some(bad) = schemas.find(|tool| tool.input_schema["type"] != "object") else {
        return Dropped::new();
    };
    let reason = format!("the input schema of `{}` lacks `\"type\": \"object\"`", bad.name);
    roster.tools.iter().map(|tool| (tool.name.clone(), reason.clone())).collect()
}

/// The first keyword whose value breaks the meta-schema. The JSON parser's limit bounds the depth.
pub fn invalid_keyword(schema: &Value, draft: Draft) -> Option<&str> {
    schema.as_object()?.iter().find_map(|(keyword, value)| {
        match subschemas(keyword, value, draft) {
            Some(inner) if inner.iter().all(|it| it.is_object() || it.is_boolean()) => {
                inner.into_iter().find_map(|it| invalid_keyword(it, draft))
            }
            _ => Some(keyword.as_str()),
        }
    })
}

/// The schemas inside the value of `keyword`, or `None` if that value has the wrong form.
fn subschemas<'v>(keyword: &str, value: &'v Value, draft: Draft) -> Option<Vec<&'v Value>> {
    let is_type = |value: &Value| value.as_str().is_some_and(|name| TYPES.contains(&name));
    let is_list_of = |is_item: &dyn Fn(&Value) -> bool| {
        value.as_array().is_some_and(|it| it.iter().all(is_item))
    };
    let is_valid = match keyword {
        "properties" | "patternProperties" | "definitions" => {
            return Some(value.as_object()?.values().collect());
        }
        "$defs" if draft == Draft::Of2020 => return Some(value.as_object()?.values().collect()),
        "allOf" | "anyOf" | "oneOf" => {
            return value.as_array().filter(|it| !it.is_empty()).map(Vec::from_iter);
        }
        "items" if draft == Draft::Seven && value.is_array() => {
            return value.as_array().map(Vec::from_iter);
        }
        "items"
        | "additionalProperties"
        | "contains"
        | "propertyNames"
        | "not"
        | "if"
        | "then"
        | "else" => {
            return Some(vec![value]);
        }
        "type" => is_type(value) || is_list_of(&is_type),
        "required" => is_list_of(&Value::is_string),
        "enum" | "examples" => value.is_array(),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            value.is_number()
        }
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
            value.as_f64().is_some_and(|count| count >= 0.0 && count.fract() == 0.0)
        }
        "title" | "description" | "pattern" | "format" | "$ref" | "$id" | "$schema" => {
            value.is_string()
        }
        "uniqueItems" | "readOnly" => value.is_boolean(),
        _ => true,
    };
    is_valid.then(Vec::new)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_keyword_at_fault_is_found_at_any_depth() {
        for (property, in_seven, in_2020) in [
            (json!({"type": ["string", "null"], "default": {"type": 1}}), None, None),
            (json!({"type": "text"}), Some("type"), Some("type")),
            (json!({"anyOf": [{"required": true}]}), Some("required"), Some("required")),
            (json!({"items": [{}]}), None, Some("items")),
            (json!("string"), Some("properties"), Some("properties")),
        ] {
            let schema = json!({"type": "object", "properties": {"type": property}});
            assert_eq!(invalid_keyword(&schema, Draft::Seven), in_seven, "{schema}");
            assert_eq!(invalid_keyword(&schema, Draft::Of2020), in_2020, "{schema}");
        }
    }
}
