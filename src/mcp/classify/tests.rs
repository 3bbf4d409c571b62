use serde_json::{Value, json};

use super::*;
use Tier::{Delete, Read, Write, WriteSafe};

fn judge(name: &str, description: &str, properties: Value, hints: Value) -> (Tier, bool) {
    let tool = json!({
        "name": name,
        "description": description,
        "inputSchema": {"properties": properties, "$defs": {"Op": {"enum": ["list", "purge"]}}},
        "annotations": hints,
    });
    let judgement = classify("garden", &serde_json::from_value(tool).unwrap());
    (judgement.tier, judgement.review)
}

#[test]
fn names() {
    for (name, tier) in
        [("get_build", Read), ("addPlant", Write), ("star_plant", WriteSafe), ("drop_bed", Delete)]
    {
        assert_eq!(judge(name, "", json!({}), json!({})).0, tier, "{name}");
        assert_eq!(by_name(name), Some(tier), "{name}");
    }
}
