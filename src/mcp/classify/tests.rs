use serde_json::{Value, json};

use super::*;
use Tier::{Delete, Read, Write, WriteSafe};

const SURE: bool = false;
const REVIEW: bool = true;

fn judge(name: &str, description: &str, properties: &Value, hints: &Value) -> Judgement {
    let tool = json!({
        "name": name,
        "description": description,
        "inputSchema": {"properties": properties, "$defs": {"Op": {"enum": ["list", "purge"]}}},
        "annotations": hints,
    });
    classify("search", &serde_json::from_value(tool).unwrap())
}

/// Lists every row that fails.
fn check<'a>(rows: impl IntoIterator<Item = (&'a str, Judgement, Tier, bool)>) {
    let wrong: Vec<_> = rows
        .into_iter()
        .filter(|(_, it, tier, review)| (it.tier, it.review) != (*tier, *review))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn names() {
    let rows = [
        ("get_build", Read, SURE),
        ("listRuns", Read, SURE),
        ("garden.plant.describe", Read, SURE),
        ("get_last_update", Read, SURE),
        ("list_deleted_plants", Read, SURE),
        ("comment_list", Read, SURE),
        ("take_screenshot", Read, SURE),
        ("star_plant", WriteSafe, SURE),
        ("create_draft", WriteSafe, SURE),
        ("dismiss_notifications", WriteSafe, SURE),
        ("send_draft", Write, SURE),
        ("create_notification_rule", Write, SURE),
        ("mark_read", Write, SURE),
        ("GetOrCreateBed", Write, SURE),
        ("search_update_ranking", Write, SURE),
        ("archive_list", Write, SURE),
        ("view_update", Write, SURE),
        ("check_out_spade", Write, SURE),
        ("build_docs", Write, SURE),
        ("return_parcel", Write, REVIEW),
        ("bump_version", Write, REVIEW),
        ("", Write, REVIEW),
        ("水やり", Write, REVIEW),
        ("list-item-delete", Delete, SURE),
        ("FIND_AND_REMOVE_WEEDS", Delete, SURE),
        ("delete_draft", Delete, SURE),
    ];
    check(
        rows.map(|(name, tier, review)| {
            (name, judge(name, "", &json!({}), &json!({})), tier, review)
        }),
    );
}

#[test]
fn descriptions() {
    let rows = [
        ("plants", "Lists the plants.", Read, SURE),
        ("plants", "[Beta] Use this tool for fetching plants", Read, SURE),
        ("plants", "Plants by bed. Does not modify anything.", Read, SURE),
        ("plants", "Get plants without watering or deleting them", Read, SURE),
        ("plants", "List who can view and delete plants", Read, SURE),
        ("get_bed", "Call this first. Gets a bed. Create one if needed.", Read, SURE),
        ("garden_order", "Show an order", Read, REVIEW),
        ("plants", "Garden | Add a plant", Write, SURE),
        ("plants", "Adds plants. Not available in read-only mode.", Write, SURE),
        ("get_task", "Gets the next task. Marks it as taken.", Write, REVIEW),
        ("fetch_photo", "Fetches a photo and saves it", Write, REVIEW),
        ("prick_out_list", "Modifies the seedlings", Write, REVIEW),
        ("bump_version", "Bump the version", Write, REVIEW),
        ("run_sprinkler", "Returns the litres used", Write, REVIEW),
        ("beds", "List, create or remove beds", Delete, SURE),
        ("close_garden", "Close it. This cannot be undone.", Delete, REVIEW),
        ("console", "Executes arbitrary Python", Delete, REVIEW),
        ("query", "Run a read-only SQL query", Write, REVIEW),
    ];
    check(rows.map(|(name, text, tier, review)| {
        (text, judge(name, text, &json!({}), &json!({})), tier, review)
    }));
}

#[test]
fn schemas() {
    let described = |text: &str| json!({"type": "string", "description": text});
    let rows = [
        ("find_plants", json!({"query": described("Words to look for")}), Read, SURE),
        ("get_country", json!({"code": described("Two letters")}), Read, SURE),
        ("validate_report", json!({"sql": {}}), Read, SURE),
        ("get_bed", json!({"method": {"enum": ["get", "labels"]}}), Read, SURE),
        (
            "list_events",
            json!({"action": {"enum": ["delete"], "description": "Filter"}}),
            Read,
            SURE,
        ),
        ("get_photo", json!({"outputPath": {}}), WriteSafe, REVIEW),
        ("get_bed", json!({"method": {"enum": ["GET", "POST"]}}), Write, REVIEW),
        ("beds", json!({"action": described("'list' or 'rename'")}), Write, SURE),
        ("save_recipe", json!({"script": {}}), Write, SURE),
        ("beds", json!({"op": {"anyOf": [{"$ref": "#/$defs/Op"}]}}), Delete, SURE),
        ("read_rows", json!({"query": described("Any SQL")}), Delete, REVIEW),
        ("search_rows", json!({"sql": {}}), Delete, REVIEW),
        ("inspect_host", json!({"command": {"type": "array"}}), Delete, REVIEW),
        ("get_bed", json!({"action": 7, "mode": {"$ref": "#/properties/mode"}}), Read, SURE),
    ];
    check(rows.map(|(name, schema, tier, review)| {
        (name, judge(name, "", &schema, &json!({})), tier, review)
    }));
}

#[test]
fn annotations() {
    let read_only = json!({"readOnlyHint": true});
    let changing = json!({"readOnlyHint": false, "destructiveHint": false});
    let destructive = json!({"destructiveHint": true});
    let rows = [
        ("query", &read_only, Read, SURE),
        ("garden_status", &read_only, Read, SURE),
        ("gnome", &read_only, WriteSafe, REVIEW),
        ("tap", &read_only, Write, REVIEW),
        ("type_text", &read_only, Write, REVIEW),
        ("run_sql", &read_only, Write, REVIEW),
        ("erase_beds", &read_only, Delete, REVIEW),
        ("get_token", &changing, WriteSafe, REVIEW),
        ("add_plant", &changing, Write, SURE),
        ("remove_plant", &changing, Delete, REVIEW),
        ("hover", &destructive, Write, REVIEW),
        ("add_plant", &destructive, Write, REVIEW),
        ("update_plant", &destructive, Delete, REVIEW),
        ("remove_plant", &destructive, Delete, SURE),
    ];
    check(rows.map(|(name, hints, tier, review)| {
        (name, judge(name, "", &json!({}), hints), tier, review)
    }));
}

#[test]
fn the_basis_names_both_sides_of_a_conflict() {
    let judgement = judge("tap", "", &json!({}), &json!({"readOnlyHint": true}));
    assert_eq!(judgement.basis, "the name says \"tap\", but it is marked read-only");
}

#[test]
fn a_name_alone_decides_only_when_it_is_sure() {
    let rows = [
        ("list_runs", Some(Read)),
        ("create_bed", Some(Write)),
        ("drop_table", Some(Delete)),
        ("query", None),
        ("git_branch", None),
        ("run_report", None),
        ("gnome", None),
    ];
    for (name, tier) in rows {
        assert_eq!(by_name(name), tier, "{name}");
    }
}
