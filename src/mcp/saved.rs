//! Lists of tools in JSON, as a server sent them or as somebody saved them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use crate::hosts::document;
use crate::machine::Redactor;
use crate::machine::read::ReadError;
use crate::model::codes::roster::{INCOMPLETE, NOT_A_LIST, SECRET_REMOVED, SKIPPED_TOOL};
use crate::model::words::{count, some_of};
use crate::model::{Finding, Hints, Roster, RosterTool, ServerTool};
use crate::syntax::Node;

const MOST_TOOLS: usize = 10_000;
/// Of the tools that are skipped, so many are reported one by one.
const MOST_WARNINGS: usize = 20;
// These are in bytes.
const LONGEST_NAME: usize = 256;
const LONGEST_TEXT: usize = 16 << 10;
const LARGEST_SCHEMA: usize = 128 << 10;

/// A `tools/list` result, the reply around it, the bare list, or a recorded roster.
pub fn read(
    path: &Path,
    server: &str,
    redactor: &Redactor,
) -> Result<(Roster, Vec<Finding>), Finding> {
    let refuse = |code, message: &str| Finding::new(code, message).named(server).in_file(path);
    let (_, root) = document::read(path)?.ok_or_else(|| ReadError::Missing.finding(path))?;
    let result = root.get("result").unwrap_or(&root);
    let Some(list) = result.get("tools").unwrap_or(result).as_list() else {
        let is_error = root.get("error").is_some();
        let what = if is_error { "an error in place of a list" } else { "no list" };
        return Err(refuse(NOT_A_LIST, &format!("the file holds {what} of tools")));
    };
    if result.get("nextCursor").is_some_and(|it| !it.is_null() && it.as_str() != Some("")) {
        return Err(refuse(INCOMPLETE, "the list is incomplete: it has a `nextCursor`"));
    }
    if list.len() > MOST_TOOLS {
        return Err(refuse(NOT_A_LIST, &format!("the list has more than {MOST_TOOLS} entries")));
    }
    let (tools, warnings) = tools(list.iter().map(to_json).collect(), redactor);
    if tools.is_empty() && !list.is_empty() {
        return Err(refuse(NOT_A_LIST, "no entry of the list is a tool with a usable `name`"));
    }
    let title = root
        .text("title")
        .or(root.text("serverName"))
        .or_else(|| root.get("serverInfo")?.text("name"));
    let roster = Roster::listed(server, title.map(|it| bounded(&redactor.evident(it))), tools);
    Ok((roster, warnings.into_iter().map(|it| it.named(server).in_file(path)).collect()))
}

/// The tools that can be granted, without secrets, and a warning for the others. Only a name is required.
pub fn tools(values: Vec<Value>, redactor: &Redactor) -> (Vec<RosterTool>, Vec<Finding>) {
    let (mut tools, mut warnings, mut names) = (Vec::new(), Vec::new(), HashSet::new());
    let (mut skipped, mut scrubbed) = (0, Vec::new());
    for (index, mut value) in values.into_iter().enumerate() {
        // The name is not redacted, since a changed name would look like a tool that is gone.
        let described =
            value.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "name");
        let secrets: usize = described.map(|(_, value)| scrub(value, redactor)).sum();
        let tool = tool(value);
        if secrets > 0 {
            scrubbed.push(format!("`{}`", tool.name));
        }
        let fault = name_fault(&tool.name)
            .or((tools.len() == MOST_TOOLS).then_some("the list is too long"))
            .or_else(|| (!names.insert(tool.name.clone())).then_some("its name is taken"));
        let Some(fault) = fault else {
            tools.push(tool);
            continue;
        };
        skipped += 1;
        if skipped <= MOST_WARNINGS {
            let is_shown = (1..=LONGEST_NAME).contains(&tool.name.len());
            let name = if is_shown { format!(" ({:?})", tool.name) } else { String::new() };
            let message = format!("tool {}{name} is skipped: {fault}", index + 1);
            warnings.push(Finding::new(SKIPPED_TOOL, message));
        }
    }
    if skipped > MOST_WARNINGS {
        let more = count(skipped - MOST_WARNINGS, "more tool");
        warnings.push(Finding::new(SKIPPED_TOOL, format!("{more} skipped")));
    }
    if !scrubbed.is_empty() {
        let message =
            format!("a secret is left out of the description of {}", some_of(scrubbed, 3));
        warnings.push(Finding::new(SECRET_REMOVED, message));
    }
    (tools, warnings)
}

/// Gives the number of texts that held a secret. The JSON parser's own limit bounds the depth.
fn scrub(value: &mut Value, redactor: &Redactor) -> usize {
    match value {
        Value::String(text) => {
            let Cow::Owned(clean) = redactor.evident(text) else { return 0 };
            *text = clean;
            1
        }
        Value::Array(items) => items.iter_mut().map(|item| scrub(item, redactor)).sum(),
        Value::Object(fields) => fields.values_mut().map(|field| scrub(field, redactor)).sum(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    }
}

fn name_fault(name: &str) -> Option<&'static str> {
    let is_leaf =
        || ServerTool::parse(&format!("server/{name}")).is_some_and(|leaf| leaf.tool == name);
    if name.is_empty() {
        Some("it has no name")
    } else if name.len() > LONGEST_NAME {
        Some("its name is too long")
    } else if !is_leaf() || name.contains(char::is_control) {
        Some("`*`, control codes and outer spaces cannot be part of a tool's id")
    } else {
        None
    }
}

/// A field of the wrong type counts as absent.
fn tool(mut value: Value) -> RosterTool {
    let schema = ["inputSchema", "input_schema"].into_iter().find_map(|key| {
        let schema = value.get_mut(key)?.take();
        schema.is_object().then_some(schema)
    });
    let annotations = &value["annotations"];
    // `listedAs` and `appOnly` are keys of a recorded roster; `serverToolName` and `visibility`, of VS Code's cache.
    let name = value["listedAs"]
        .as_str()
        .or(value["serverToolName"].as_str())
        .or(value["name"].as_str())
        .or(value.as_str())
        .unwrap_or_default();
    let audience = value["_meta"]["ui"]["visibility"].as_array();
    RosterTool {
        name: name.replace('/', "_"),
        listed_as: name.contains('/').then(|| name.to_owned()),
        app_only: audience.is_some_and(|it| !it.contains(&"model".into()))
            || value["appOnly"] == true
            || value["visibility"] == 2,
        tier: None,
        title: value["title"].as_str().or(annotations["title"].as_str()).map(bounded),
        description: value["description"].as_str().map(bounded).unwrap_or_default(),
        annotations: Hints {
            read_only: annotations["readOnlyHint"].as_bool(),
            destructive: annotations["destructiveHint"].as_bool(),
            idempotent: annotations["idempotentHint"].as_bool(),
            open_world: annotations["openWorldHint"].as_bool(),
        },
        input_schema: schema.map(bounded_schema).unwrap_or_default(),
    }
}

fn bounded(text: &str) -> String {
    text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned()
}

/// Prunes an oversized schema from its deepest levels up, since parameter names matter most.
fn bounded_schema(mut schema: Value) -> Value {
    for depth in [32, 6, 3, 2, 0] {
        prune(&mut schema, depth);
        if schema.to_string().len() <= LARGEST_SCHEMA {
            break;
        }
    }
    schema
}

fn prune(value: &mut Value, depth: usize) {
    match value {
        Value::Object(map) if depth == 0 => map.clear(),
        Value::Array(items) if depth == 0 => items.clear(),
        Value::Object(map) => map.values_mut().for_each(|value| prune(value, depth - 1)),
        Value::Array(items) => items.iter_mut().for_each(|value| prune(value, depth - 1)),
        _ => {}
    }
}

fn to_json(node: &Node) -> Value {
    use crate::syntax::Value as Parsed;
    match &node.value {
        Parsed::Null => Value::Null,
        Parsed::Bool(flag) => Value::Bool(*flag),
        Parsed::Number(text) => text.parse().map_or(Value::Null, Value::Number),
        Parsed::String(text) => text.as_str().into(),
        Parsed::List(items) => items.iter().map(to_json).collect(),
        Parsed::Map(map) => map.iter().map(|(key, it)| (key.to_string(), to_json(it))).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::machine::Machine;

    fn redactor() -> Redactor {
        Redactor::new(&Machine::default(), [])
    }

    #[test]
    fn reads_every_saved_form_and_refuses_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tools.json");
        for (text, expected) in [
            ("\u{feff}{\"tools\": [{\"name\": \"a\"},]} // saved", Ok("a")),
            (r#"{"id": 1, "result": {"tools": [{"name": "a"}], "nextCursor": null}}"#, Ok("a")),
            (r#"[{"name": "a", "description": 1, "annotations": []}, "b"]"#, Ok("a b")),
            (r#"{"server": "x", "tools": [{"name": "a", "tier": "read"}]}"#, Ok("a")),
            (r#"{"tools": []}"#, Ok("")),
            (r#"{"result": {"tools": [], "nextCursor": "2"}}"#, Err("roster.incomplete")),
            (r#"{"error": {"code": 1}}"#, Err("roster.not_a_list")),
            ("[1, 2]", Err("roster.not_a_list")),
            ("{", Err("file.syntax")),
        ] {
            std::fs::write(&path, text).unwrap();
            let names =
                read(&path, "db", &redactor()).map_err(|it| it.code.id).map(|(roster, _)| {
                    assert!(
                        roster.server == "db" && roster.tools.iter().all(|it| it.tier.is_none())
                    );
                    roster.tools.iter().map(|it| &*it.name).collect::<Vec<_>>().join(" ")
                });
            assert_eq!(names, expected.map(str::to_owned), "{text}");
        }
    }

    #[test]
    fn a_name_that_cannot_be_a_leaf_is_skipped() {
        let names = ["a.b", "", "a/b", "a*", "a\u{9b}", " a", "a.b", &"a".repeat(300)];
        let (tools, warnings) = tools(names.map(|name| json!({"name": name})).into(), &redactor());
        assert_eq!((tools.len(), warnings.len()), (2, 6), "a slash is replaced");
    }

    #[test]
    fn warnings_and_tools_stay_small() {
        let choices = vec!["choice"; 50_000];
        let mut values = vec![json!(null); 1000];
        values.push(json!({"name": "a", "description": "é".repeat(LONGEST_TEXT),
            "inputSchema": {"properties": {"sql": {"enum": choices}}}}));
        let (tools, warnings) = tools(values, &redactor());
        assert_eq!((warnings.len(), tools[0].description.len()), (MOST_WARNINGS + 1, LONGEST_TEXT));
        assert_eq!(tools[0].input_schema, json!({"properties": {"sql": {"enum": []}}}));
    }
}
