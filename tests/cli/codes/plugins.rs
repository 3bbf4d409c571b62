//! What a plugin's update brings.

use super::Step::{Cause, Install, Put, Remove, Run};
use super::{ASSIGNMENTS, Case, Step, check};

const SHIPPED: Step = Install("1", "tools: Read");
const ADOPT: Step = Run("adopt kit:review --write");
const UPDATE: Step = Install("2", "tools: Read, Bash");

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("upstream.changed", 0, &[SHIPPED, ADOPT, Cause(&UPDATE), Run("assign --write")], "doctor"),
    ("upstream.no_list", 0, &[SHIPPED, ADOPT, Cause(&Install("2", "")), Run("assign --write")], "doctor"),
    ("upstream.moved", 0, &[SHIPPED, ADOPT, Cause(&Remove("../home/.claude/plugins/cache/market/kit/1/agents/review.md")), Put("../home/.claude/plugins/cache/market/kit/1/agents/reviewer.md", "---\nname: reviewer\ndescription: An agent\ntools: Read\n---\nDo the work.\n")], "doctor"),
    ("upstream.unknown", 0, &[UPDATE, Put(ASSIGNMENTS, "agents: [{plugin: kit, name: review, id: review, groups: [], keep: [Read]}]\n"), Cause(&Put("../home/.copilot/agent-doctor/agent-states/review.json", r#"{"name": "review", "tools": ["Read"]}"#))], "accept"),
    ("upstream.held_back", 0, &[SHIPPED, ADOPT, Cause(&Run("restrict kit:review --max-tier read --write")), UPDATE], "accept"),
    ("policy.applied", 0, &[SHIPPED, Cause(&Put(ASSIGNMENTS, "agents: [{plugin: kit, name: '*', groups: [read_files]}]\n"))], "assign"),
];

#[test]
fn each_situation_gives_its_code_and_status() {
    check(CASES);
}
