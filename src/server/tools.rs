//! The table of tools.

use rmcp::model::{CallToolResult, JsonObject, Tool, ToolAnnotations};
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::answer::Answer;
use super::call::{Call, misuse};
use super::changes::{Accept, Apply, Assign, EditGroup, Grant, Onboard, Restore, Restrict, Revoke};
use super::questions::{Audit, Check, Doctor, Groups, Reconcile, Why};
use super::{Permission, Session};

pub fn offered(permission: Permission) -> Vec<Entry> {
    let mut tools = vec![
        Entry::of::<Check>("check", "Check agents for drift"),
        Entry::of::<Why>("why", "Explain whether an agent can use a tool"),
        Entry::of::<Doctor>("doctor", "Look for faults"),
        Entry::of::<Audit>("audit", "Show who may do what"),
        Entry::of::<Groups>("groups", "List the groups of tools"),
        Entry::of::<Reconcile>("reconcile", "Compare the store with live tools"),
        Entry::of::<Assign>("assign", "Preview writing intent into files"),
        Entry::of::<Restore>("restore", "Preview restoring baselines"),
        Entry::of::<Grant>("grant", "Preview giving tools"),
        Entry::of::<Revoke>("revoke", "Preview taking tools away"),
        Entry::of::<Restrict>("restrict", "Preview replacing or cutting an intent"),
        Entry::of::<Accept>("accept", "Preview taking a plugin's update"),
        Entry::of::<EditGroup>("edit_group", "Preview editing a group"),
        Entry::of::<Onboard>("onboard", "Preview onboarding a server"),
    ];
    if permission == Permission::Write {
        tools.push(Entry::of::<Apply>("apply", "Apply a previewed change"));
    }
    tools
}

pub struct Entry {
    pub tool: Tool,
    pub run: fn(JsonObject, &mut Session) -> CallToolResult,
}

impl Entry {
    fn of<C: Call>(name: &'static str, title: &str) -> Self {
        let mut schema = schema::<C>();
        let description = schema.shift_remove("description").unwrap_or_default();
        let description = description.as_str().unwrap_or_default().replace('\n', " ");
        let annotations = ToolAnnotations::with_title(title)
            .read_only(!C::WRITES)
            .destructive(C::WRITES)
            .open_world(false);
        let tool = Tool::new(name, description, schema).with_title(title);
        Self { tool: tool.with_annotations(annotations), run: run::<C> }
    }
}

/// Without references and always with `properties`, since some hosts accept nothing else.
fn schema<C: Call>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<C>();
    let mut object = std::mem::take(schema.ensure_object());
    object.shift_remove("title");
    object.entry("properties").or_insert(json!({}));
    object
}

/// Bad arguments are a result too, so that the model sees what to correct.
fn run<C: Call>(arguments: JsonObject, session: &mut Session) -> CallToolResult {
    let call = serde_json::from_value::<C>(Value::Object(arguments)).map_err(misuse);
    let answer = call.and_then(|call| call.call(session));
    answer.unwrap_or_else(|failure| Answer::of(&failure, &session.context)).into()
}
