use serde_json::{Map, Value, json};

use super::*;

/// `p!` is required, `p=a|b` is an enum, `p~a|b` has its values only in its description, and
/// `p[a,b]` is a list of objects.
fn parameter(text: &str) -> (String, Value) {
    let text = text.replace('!', "");
    if let Some((name, values)) = text.split_once('=') {
        (name.into(), json!({"enum": Vec::from_iter(values.split('|'))}))
    } else if let Some((name, values)) = text.split_once('~') {
        (name.into(), json!({"description": format!("One of: {}.", values.replace('|', ", "))}))
    } else if let Some((name, fields)) = text.trim_end_matches(']').split_once('[') {
        let properties: Map<_, _> = fields.split(',').map(parameter).collect();
        (name.into(), json!({"items": {"properties": properties}}))
    } else {
        (text, json!({}))
    }
}

/// Tools as `name: description: parameters`, parted by `;`.
fn roster(tools: &str) -> Roster {
    let tool = |text: &str| {
        let mut parts = text.split(':').map(str::trim);
        let mut next = || parts.next().unwrap_or_default().to_owned();
        let (name, description) = (next(), next());
        let parameters = next();
        let properties: Map<_, _> = parameters.split_whitespace().map(parameter).collect();
        let required = parameters.split_whitespace().filter_map(|text| text.split_once('!'));
        let required: Vec<_> = required.map(|(name, _)| name).collect();
        let input_schema = json!({"properties": properties, "required": required});
        RosterTool { name, description, input_schema, ..RosterTool::default() }
    };
    Roster {
        server: "workiq".into(),
        tools: tools.split(';').map(tool).collect(),
        ..Roster::default()
    }
}

/// A match that is not sure ends in `?`.
fn check(cases: &[(&str, &str, &str)]) {
    for (old, new, expected) in cases {
        let show = |Match { from, to, kind, sure }| {
            format!("{from} {kind:?} {to}{}", if sure { "" } else { "?" })
        };
        let found: Vec<_> = find(&roster(old), &roster(new)).into_iter().map(show).collect();
        assert_eq!(found.join("; "), *expected, "{old} => {new}");
    }
}

#[test]
fn a_name_alone_is_sure_only_when_respelled() {
    check(&[
        ("getHTTPLog", "get-http-log", "getHTTPLog Rename get-http-log"),
        ("Query", "query", "Query Case query"),
        ("get_log", "get-log; getLog", ""),
        ("ask_work_iq", "ask: Asks a question; list_files", "ask_work_iq Rename ask?"),
        ("list_notes", "notes_list", "list_notes Rename notes_list?"),
        ("remove_note", "delete_note", "remove_note Rename delete_note?"),
        ("get_note", "get_notes", ""),
        ("get_note", "get_note_tags", ""),
        ("--; é", "__; ß", ""),
    ]);
}

#[test]
fn a_description_and_parameters_make_it_sure() {
    check(&[
        (
            "consult: Answers a question about mail: question",
            "ask: Answers a question about mail: question; list_files: Lists files",
            "consult Rename ask",
        ),
        (
            "consult: Answers a question about mail: question",
            "ask: Answers a question about mail: folder limit",
            "consult Rename ask?",
        ),
        (
            "copy_simulator: Copies a simulator: id",
            "copy_sim: Copies one simulator: id",
            "copy_simulator Rename copy_sim?",
        ),
        (
            "ping: Checks the link; sync: Syncs all pages; whoami",
            "wiki_ping: Checks the link; wiki_sync: Mirrors a space; wiki_whoami",
            "ping Rename wiki_ping; sync Rename wiki_sync?; whoami Rename wiki_whoami?",
        ),
    ]);
}

#[test]
fn opposites_siblings_and_ties_are_left_alone() {
    for (old, new) in [
        ("get_row", "delete_row"),
        ("add_row", "remove_row"),
        ("row", "drop_row"),
        ("lock_row", "unlock_row"),
        ("row_up", "row_down"),
    ] {
        let [old, new] = [old, new].map(|name| format!("{name}: Acts on one table row: table id"));
        check(&[(&old, &new, "")]);
    }
    check(&[
        (
            "set_title: Sets the title of an open ticket in a project: project ticket value",
            "set_owner: Sets the owner of an open ticket in a project: project ticket value",
            "",
        ),
        ("get_tag: Gets a tag of a note: note tag_id!", "list_tags: Lists a note's tags: note", ""),
        ("a1: Does some work: x", "b1: Does some work: x; c1: Does some work: x", ""),
        (
            "a1: Does some work: x; k: Does some work: x",
            "b1: Does some work: x; k: Does some work: x",
            "",
        ),
        ("alpha: A tool", "beta: A tool", ""),
        (
            "localstorage_list: Lists all localStorage key value pairs",
            "sessionstorage_list: Lists all sessionStorage key value pairs",
            "",
        ),
    ]);
}

#[test]
fn merges_are_found_and_never_sure() {
    check(&[
        (
            "get_note; list_note_tags; delete_note",
            "note_read: Reads: method=get|get_tags; tag_read: Reads: method=get",
            "get_note Merge note_read?; list_note_tags Merge note_read?",
        ),
        ("tab_close; tabs", "tabs: Manages tabs: action=list|close", "tab_close Merge tabs?"),
        ("get_tag; notes", "notes: Reads notes: method=get|get_tags", ""),
        ("search_notes", "note_read: Reads: method=get|get_tags", ""),
        ("close_window; tabs", "tabs: Manages tabs: action=list|close", ""),
        (
            "build_app_id: Builds an app by id: id; build_app_name: Builds an app by name: name",
            "build_app: Builds an app: id name",
            "build_app_id Merge build_app?; build_app_name Merge build_app?",
        ),
    ]);
}

#[test]
fn variants_fold_under_any_parameter_with_values() {
    let old = "get_rainfall: Rain at a place: place!; get_wind: Wind speed and heading: place!";
    let both = "get_rainfall Merge get_weather?; get_wind Merge get_weather?";
    check(&[
        (old, "get_weather: Reads a station: place! measure!=rainfall|wind", both),
        (old, "get_weather: Reads a station: place! measure=rainfall|wind", both),
        (old, "get_weather: Reads a station: place! measure~rainfall|wind", both),
        (old, "get_weather: Reads a station: place! measure!=snow|fog", ""),
        (old, "delete_weather: Forgets readings: place! measure!=rainfall|wind", ""),
        (
            "list_lamps: Lists the lamps: room; list_fans: Lists the fans: room",
            "list: Shows what the house has: room kind!=lamps|fans",
            "list_fans Merge list?; list_lamps Merge list?",
        ),
    ]);
}

#[test]
fn a_family_folds_into_one_manager() {
    let old = "create_alarm: Creates an alarm: time!; delete_alarm: Deletes an alarm: alarm_id!; \
        snooze_alarm: Snoozes an alarm: alarm_id!";
    let all = "create_alarm Merge manage_alarm?; delete_alarm Merge manage_alarm?; \
        snooze_alarm Merge manage_alarm?";
    check(&[
        (old, "manage_alarm: Works on alarms: action!~create|delete|snooze time alarm_id", all),
        (old, "manage_alarm: Create, delete or snooze an alarm: action! time alarm_id", all),
        (old, "manage_alarm: Works on alarms: action!=mute|test alarm_id", ""),
        (old, "manage_timer: Works on timers: action!=create|delete|snooze time timer_id", ""),
    ]);
}

#[test]
fn operations_are_found_behind_references() {
    let mut tools = roster("alarms: Works on alarms").tools.to_vec();
    tools[0].input_schema = json!({
        "properties": {"request": {"oneOf": [{"$ref": "#/$defs/Call"}, {"$ref": "#"}]}},
        "$defs": {
            "Call": {"properties": {"action": {"$ref": "#/$defs/Verb"}}},
            "Verb": {"enum": ["create", "delete"], "anyOf": [{"$ref": "#/$defs/Verb"}]},
        },
    });
    let new = Roster { tools: tools.into_iter().collect(), ..Roster::default() };
    assert_eq!(find(&roster("create_alarm; delete_alarm"), &new).len(), 2);
}

#[test]
fn get_and_list_become_one_plural() {
    let old = "get_plant: Gets a plant by its ID: plant_id!; list_plants: Lists all plants: bed";
    let both = "get_plant Merge get_plants?; list_plants Merge get_plants?";
    check(&[
        (old, "get_plants: Returns one plant, or those of a bed: plant_id bed", both),
        (old, "get_plants: Returns one plant, or those of a bed: ids bed", both),
        (old, "list_plants: Lists all plants: bed plant_id", "get_plant Merge list_plants?"),
        (old, "list_plants: Lists all plants: bed", ""),
    ]);
}

#[test]
fn a_singular_becomes_a_plural_with_a_list() {
    let old = "add_plant: Adds a plant to a bed: species! bed!";
    check(&[
        (
            old,
            "add_plants: Plants one or more: plants![species,bed]",
            "add_plant Rename add_plants?",
        ),
        (old, "add_beds: Lays out beds: beds![width,soil]", ""),
        (
            "water_plant: Waters a plant: plant_id!",
            "water_plants: Gives water to several plants at once: plant_ids!",
            "water_plant Rename water_plants?",
        ),
    ]);
}

#[test]
fn suffixed_variants_become_the_stem() {
    let stem = "print_label: Prints a label: text!";
    let old = format!("{stem}; print_label_async: Prints a label and returns at once: text!");
    check(&[
        (&old, "print_label: Prints a label: text! async", "print_label_async Merge print_label?"),
        (&old, "print_label: Prints a label: text! wait", "print_label_async Merge print_label?"),
        (&old, stem, ""),
        (
            "get_map_raw: Gets a map as bytes: area!; get_map_pretty: Gets a map to show: area!",
            "get_map: Gets a map: area! styled",
            "get_map_pretty Merge get_map?; get_map_raw Merge get_map?",
        ),
    ]);
}

#[test]
fn setters_become_one_update() {
    let old = "set_lamp_colour: Sets the colour of a lamp: lamp! colour!; \
        rename_lamp: Gives a lamp another name: lamp! name!; \
        set_brightness: Dims a lamp: lamp! brightness!; delete_lamp: Deletes a lamp: lamp!";
    check(&[
        (
            old,
            "update_lamp: Changes a lamp's settings: lamp! colour name brightness",
            "rename_lamp Merge update_lamp?; set_brightness Merge update_lamp?; \
             set_lamp_colour Merge update_lamp?",
        ),
        (old, "update_lamp: Installs firmware: lamp! version", ""),
        (old, "get_lamp: Reads a lamp's settings: lamp! colour name brightness", ""),
    ]);
}

#[test]
fn a_noun_changes_across_a_family() {
    let family = |noun: &str, fields: &str| {
        format!(
            "create_{noun}: Creates a {noun}: {fields}; delete_{noun}: Deletes a {noun}: {noun}_id!"
        )
    };
    let old = family("board", "width height grid");
    check(&[
        (
            &old,
            &family("canvas", "width height grid"),
            "create_board Rename create_canvas?; delete_board Rename delete_canvas?",
        ),
        (&old, &family("user", "mail role phone"), ""),
    ]);
}

#[test]
fn the_same_description_and_parameters_outweigh_the_verb() {
    let old = "get_report: Adds up the sales of a month: month";
    check(&[
        (old, "run_totals: Adds up the sales of a month: month", "get_report Rename run_totals?"),
        (old, "run_totals: Adds up the costs of a year: year", ""),
    ]);
}

#[test]
fn authors_can_name_the_successor() {
    check(&[
        ("old_way", "fresh: Does more. Replaces old_way.", "old_way Rename fresh?"),
        ("old_way: Deprecated. Use `fresh` instead.", "fresh: Does more", "old_way Rename fresh?"),
        ("old_way", "fresh: Does more. Call old_way first.", ""),
    ]);
}

#[test]
fn a_tool_that_several_became_is_no_sure_rename() {
    check(&[
        (
            "mail: Sends a letter to one address: address text; post_card",
            "send: Sends a letter to one address: address text; x",
            "mail Rename send",
        ),
        (
            "mail: Sends a letter to one address: address text; post_card: Deprecated, see `send`",
            "send: Sends a letter to one address: address text; x",
            "mail Merge send?; post_card Merge send?",
        ),
    ]);
}

#[test]
fn candidates_are_few_and_ranked() {
    let old = roster("get_tag: Gets a tag of a note: note tag_id!; reboot: Restarts the machine");
    let tools = ["list_tags", "add_tag", "move_tag", "copy_tag"];
    let new = roster(&tools.map(|name| format!("{name}: For a note's tags: note")).join(";"));
    let ranked = candidates(&old, &new);
    assert_eq!(Vec::from_iter(ranked.keys()), ["get_tag"]);
    assert_eq!((ranked["get_tag"].len(), &*ranked["get_tag"][0]), (3, "list_tags"));
}

#[test]
fn odd_schemas_and_text_are_read() {
    let text = "İß ǅs 🙂 \"'` (: - • a. ééé Deprecated replaces ``";
    let schemas = [
        json!(null),
        json!({"properties": [], "required": 1, "$defs": "x"}),
        json!({"properties": {"": 1, "action": {"enum": [1, "", text], "$ref": "é"}}}),
        json!({"properties": {text: {"description": text}}, "required": [text, null]}),
    ];
    let [old, new] = ["İ", "_"].map(|prefix| {
        let tool = |(at, schema): (usize, &Value)| RosterTool {
            name: prefix.repeat(at + 1),
            description: text.into(),
            input_schema: schema.clone(),
            ..RosterTool::default()
        };
        Roster { tools: schemas.iter().enumerate().map(tool).collect(), ..Roster::default() }
    });
    assert!(candidates(&old, &new).len() <= schemas.len());
}

#[test]
fn thousands_of_tools_are_matched() {
    let [old, new] = ["get", "fetch"].map(|verb| {
        let tool = |n| format!("{verb}_item{n}x: Reads item{n}x from the shelf: id");
        roster(&(0..5000).map(tool).collect::<Vec<_>>().join(";"))
    });
    let found = find(&old, &new);
    assert_eq!(found.len(), 5000);
    assert!(found.iter().all(|found| found.to == found.from.replace("get", "fetch")));
}

#[test]
fn changes_ignore_layout() {
    let tools = roster("a: Reads a row: x y; a: Reads  a\nrow: y x; a: Drops a row: x").tools;
    assert_eq!(changes(&tools[0], &tools[1]), []);
    assert_eq!(changes(&tools[0], &tools[2]), [Changed::Description, Changed::Schema]);
    let mut hinted = tools[0].clone();
    hinted.annotations.read_only = Some(false);
    assert_eq!(changes(&tools[0], &hinted), [Changed::Annotations]);
}
