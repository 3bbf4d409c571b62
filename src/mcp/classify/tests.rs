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
        ("plants", "Plants by bed. Does not modify anything.", Read, REVIEW),
        ("plants", "Get plants without watering or deleting them", Read, SURE),
        ("plants", "List who can view and delete plants", Read, SURE),
        ("plants", "AUTH REQUIRED: Needs a key. Fetch the plants.", Read, SURE),
        ("plants", "DELETE: Find the plants", Delete, SURE),
        ("pump_status", "Current state of the pump", Read, REVIEW),
        ("pump_status", "Report the pump's state", Read, REVIEW),
        ("bump_version", "Bump version", Write, REVIEW),
        ("return_parcel", "Return a parcel", Write, REVIEW),
        ("check_beds", "Check the beds", Read, REVIEW),
        ("check_beds", "Detect (and optionally fix) leaks", Write, REVIEW),
        ("fetch_seed", "Fetch a seed and store it", Write, REVIEW),
        ("fetch_seed", "Fetch a seed and store details", Read, SURE),
        ("download_map", "Download the map to disk", WriteSafe, REVIEW),
        ("download_map", "Download the map as text", Read, REVIEW),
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
        ("console", "Executes arbitrary Python", Delete, SURE),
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
        ("validate_report", json!({"sql": {}}), Read, REVIEW),
        ("get_bed", json!({"method": {"enum": ["get", "labels"]}}), Read, SURE),
        (
            "list_events",
            json!({"action": {"enum": ["delete"], "description": "Filter"}}),
            Read,
            SURE,
        ),
        ("scan_beds", json!({"auto_fix": {"type": "boolean"}}), Write, REVIEW),
        ("get_price", json!({"apply_discount": {"type": "boolean"}}), Read, SURE),
        (
            "fetch_page",
            json!({"steps": {"items": {"properties": {"type": {"enum": ["wait", "click"]}}}}}),
            Write,
            REVIEW,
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
        ("get_plant", &changing, WriteSafe, REVIEW),
        ("get_plant", &destructive, Write, REVIEW),
        ("check_beds", &read_only, Read, SURE),
        ("scroll", &read_only, WriteSafe, SURE),
        ("open_gate", &changing, Write, SURE),
        ("gnome", &changing, Write, SURE),
        ("get_token", &changing, Write, SURE),
        ("get_token", &read_only, Write, REVIEW),
        ("add_plant", &changing, Write, SURE),
        ("remove_plant", &changing, Delete, REVIEW),
        ("hover", &destructive, Write, SURE),
        ("add_plant", &destructive, Write, SURE),
        ("update_plant", &destructive, Delete, SURE),
        ("remove_plant", &destructive, Delete, SURE),
    ];
    check(rows.map(|(name, hints, tier, review)| {
        (name, judge(name, "", &json!({}), hints), tier, review)
    }));
}

/// Rows of a name, a description and the tier that they give without annotations.
fn check_tiers(properties: &Value, rows: &[(&str, &str, Tier)]) {
    for (name, text, tier) in rows {
        let judgement = judge(name, text, properties, &json!({}));
        assert_eq!(judgement.tier, *tier, "{name}: {text}: {judgement:?}");
    }
}

#[test]
fn a_word_in_passing_is_no_verdict() {
    let rows = [
        ("page_drag", "Perform drag and drop between two elements", Write),
        ("drag_and_drop", "", Write),
        ("page_drop", "Drop files onto an element", Write),
        ("drop_bed", "Drop a bed", Delete),
        ("set_label", "Set or clear the label", Write),
        ("set_label", "Set the label and delete the old ones", Delete),
        ("hide_marker", "Remove the marker", WriteSafe),
        ("get_goals", "Get goals with status and check-in data", Read),
        ("preview_import", "Preview an import", Read),
        ("check_and_import", "Check the file", Write),
        ("find_replace", "Find text", Write),
        ("resolve_hostname", "Resolve a host", Read),
        ("resolve_alert_by_id", "Resolve an alert", Write),
        ("page_snapshot", "Capture an accessibility snapshot", Read),
        ("disk_snapshot", "Capture a snapshot", Write),
    ];
    check_tiers(&json!({}), &rows);
}

#[test]
fn a_read_that_starts_a_job_writes() {
    let rows = [
        ("inspect_fleet", "Trigger a new inspection of the fleet", Write),
        ("analyze_soil", "Analyze the soil. This starts a background job.", Write),
        ("analyze_soil", "Analyze the soil in the background", Write),
        ("scan_beds", "Scan the beds. Returns a job ID.", Write),
        ("get_harvest", "Get the harvest. Start a job first.", Read),
        ("scan_status", "Check on a scan. Returns a job ID and its state.", Read),
        ("get_triggers", "Trigger history", Read),
    ];
    check_tiers(&json!({}), &rows);
}

#[test]
fn a_read_that_issues_a_credential_writes() {
    let rows = [
        ("get_token", "", Write),
        ("get_token", "get token", Write),
        ("get_presigned_url", "Get a URL for a photo", Write),
        ("get_login_link", "", Write),
        ("get_entry", "Returns a short-lived key for the shed", Write),
        ("get_token", "Get a coin by its symbol", Read),
        ("get_access_token", "Get the details of a token", Read),
        ("get_token_usage", "", Read),
        ("list_credentials", "", Read),
        ("check_credentials", "", Read),
    ];
    check_tiers(&json!({}), &rows);
}

#[test]
fn a_query_runner_reads_if_it_says_so_without_reserve() {
    let rows = [
        ("ledger_read", "Execute read-only queries", Read),
        ("query", "Run a read-only SQL query", Read),
        ("read_query", "Execute a SELECT query", Read),
        ("run_sql", "Run SQL. Only SELECT is allowed. INSERT is rejected.", Read),
        ("run_sql", "Run SQL", Delete),
        ("run_sql", "Run SELECT, INSERT or UPDATE", Delete),
        ("run_sql", "Run SQL. Read-only by default.", Write),
    ];
    check_tiers(&json!({"sql": {}}), &rows);
    check_tiers(&json!({"command": {}}), &[("shell", "Run a read-only command", Write)]);
}

#[test]
fn help_on_a_write_reads() {
    let rows = [
        ("create_chart_help", "Get usage for creating a chart", Read),
        ("create_chart", "Returns the instructions for creating a chart", Read),
        ("erase_beds", "Returns the instructions for it", Delete),
        ("update_schema", "Returns the schema after the update", Write),
        ("create_guide", "Create a guide for a plant", Write),
        ("update_guide", "Get the guide for a plant and update it", Write),
    ];
    check_tiers(&json!({}), &rows);
    let (text, hints) = ("Returns the instructions for it", json!({"readOnlyHint": true}));
    assert!(judge("create_chart", text, &json!({}), &hints).review);
    assert!(!judge("create_chart_help", text, &json!({}), &hints).review);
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
        ("get_access_token", None),
        ("create_bed_help", None),
    ];
    for (name, tier) in rows {
        assert_eq!(by_name(name), tier, "{name}");
    }
}
