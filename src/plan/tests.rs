//! The gate, given edits that no operation should make as well as those that they do.

use super::{Action, Actor, Asked, Edit, Mapping, validate};
use crate::doctor::Inputs;
use crate::fleet::Fleet;
use crate::fleet::tests::{Disk, show, with_assignments};
use crate::model::{ToolSet, Tools};
use Actor::{Agent, Person, Watcher};

const READ: &str = "groups: [read_db]";
const BOTH: &str = "groups: [~all]";
const READ_CAPPED: &str = "groups: [read_db], max_tier: read";
const BOTH_CAPPED: &str = "groups: [~all], max_tier: read";

#[derive(Clone, Copy, Debug)]
enum Do {
    /// Edits the store, and names no agent.
    Nothing,
    Assign,
    /// Assigns, having been asked for this tool.
    Grant(&'static str),
    /// Carries the edit by adding the first tool, having been asked for the second.
    Add(&'static str, &'static str),
    /// Carries the edit by dropping the id, having been asked to revoke the leaf.
    Drop(&'static str, &'static str),
    Rename(&'static str, &'static str),
    Restore(&'static str),
    Heal,
}

/// One agent, whose file lists `file`, whose approval is `approved`, and whose record has `old`.
struct Case {
    file: &'static str,
    approved: &'static str,
    old: &'static str,
}

const IN_SYNC: Case = Case { file: "teamdb/query", approved: "teamdb/query", old: READ };
const CAPPED: Case = Case { old: READ_CAPPED, ..IN_SYNC };
const DRIFTED: Case = Case { file: "teamdb/drop, teamdb/query", ..IN_SYNC };

fn ids(text: &str) -> ToolSet {
    text.split(", ").filter(|id| !id.is_empty()).collect()
}

fn record(lists: &str) -> String {
    format!("agents: [{{filepath: ~/app/.github/agents/eng.agent.md, {lists}}}]")
}

/// The codes that block the edit, or else what its file and its approval become.
fn judge(case: &Case, new: &str, action: Do, actor: Actor) -> String {
    let disk = Disk::new(&record(case.old));
    let path = "app/.github/agents/eng.agent.md";
    disk.agent(path, &format!("tools: [{}]", case.file));
    let approvals = serde_json::json!({format!("file:~/{path}"): {"tools": ids(case.approved)}});
    disk.put("store/.git/agent-doctor/approvals.json", &approvals.to_string());
    let file = std::fs::File::options().write(true).open(disk.context.machine.home.join(path));
    file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();

    let fleet = Fleet::load(&disk.context);
    let edit = Edit::new(&fleet, "test", Inputs::Records);
    let mut edit = edit.with_store(with_assignments(&fleet, &record(new))).unwrap();
    act(&mut edit, &fleet, action);
    let plan = validate(&disk.context, edit, actor);
    if plan.is_blocked() {
        let codes: Vec<_> = plan.verdict().blockers.iter().map(|it| it.code.id).collect();
        return codes.join(" ");
    }
    let writes = plan.writes();
    let file = writes.agents.iter().find(|it| it.splice.is_some()).map(|it| &it.after);
    let approved = writes.approvals.first().and_then(|it| Some(&it.after.as_ref()?.tools));
    let approval = approved.filter(|tools| **tools != Tools::Only(ids(case.approved)));
    let [file, approval] = [file, approval].map(|tools| tools.map_or("same".to_owned(), show));
    format!("file {file}, approval {approval}")
}

fn act(edit: &mut Edit<'_>, fleet: &Fleet, action: Do) {
    let agent = &fleet.agents[0];
    let granting = |id| Asked { granted: ids(id), ..Asked::default() };
    let mut carry = |dropped: &str, added: &str, asked: &(dyn Fn() -> Asked + Sync)| {
        let map = |old: &ToolSet| old.without(&ids(dropped)).with(&ids(added));
        edit.carry(|_, _| Some(Mapping { asked: asked(), map }));
    };
    match action {
        Do::Nothing => {}
        Do::Add(id, asked) => carry("", id, &|| granting(asked)),
        Do::Drop(id, leaf) => {
            carry(id, "", &|| Asked { revoked: [leaf].into_iter().collect(), ..Asked::default() });
        }
        Do::Rename(old, new) => {
            carry(old, new, &|| Asked {
                renamed: vec![(old.into(), new.into())],
                ..Asked::default()
            });
        }
        Do::Assign => edit.push(agent, Action::Assign, Asked::default()),
        Do::Grant(id) => edit.push(agent, Action::Assign, granting(id)),
        Do::Restore(list) => {
            edit.push(agent, Action::Restore(Tools::Only(ids(list))), Asked::default())
        }
        Do::Heal => edit.push(agent, Action::Heal, Asked::default()),
    }
}

#[track_caller]
fn check(rows: &[(&Case, &str, Do, Actor, &str)]) {
    for &(case, new, action, actor, expected) in rows {
        assert_eq!(judge(case, new, action, actor), expected, "{action:?} to {new}, by {actor:?}");
    }
}

const INSERT: &str = "teamdb/insert";
const GAINS_INSERT: &str =
    "file [teamdb/insert, teamdb/query], approval [teamdb/insert, teamdb/query]";

#[test]
fn nothing_is_gained_unasked() {
    check(&[
        (&IN_SYNC, BOTH, Do::Grant(INSERT), Person, GAINS_INSERT),
        (&IN_SYNC, BOTH, Do::Add(INSERT, INSERT), Person, GAINS_INSERT),
        (&IN_SYNC, BOTH, Do::Grant("teamdb/drop"), Person, "grant.unproven"),
        (&IN_SYNC, BOTH, Do::Assign, Person, "grant.unproven"),
        (&IN_SYNC, BOTH, Do::Nothing, Person, "grant.unproven"),
        (&IN_SYNC, "unrestricted: true", Do::Grant(INSERT), Person, "grant.unproven"),
        (&DRIFTED, READ, Do::Add(INSERT, ""), Person, "grant.unproven"),
        // A new name is only for a list that has the old one.
        (&DRIFTED, READ, Do::Rename("teamdb/other", INSERT), Person, "grant.unproven"),
        (&IN_SYNC, "groups: [no_such_group]", Do::Nothing, Person, "intent.unknown_entry"),
    ]);
}

#[test]
fn a_carried_edit_keeps_drift_and_approves_none_of_it() {
    let query = Do::Drop("teamdb/query", "TeamDb/query");
    check(&[
        (&DRIFTED, "groups: []", query, Person, "file [teamdb/drop], approval []"),
        (
            &DRIFTED,
            READ,
            Do::Rename("teamdb/drop", "teamdb/wipe"),
            Person,
            "file [teamdb/query, teamdb/wipe], approval same",
        ),
        (&DRIFTED, READ, query, Person, "grant.unproven"),
        (&Case { file: "'teamdb/*'", ..IN_SYNC }, "groups: []", query, Person, "grant.unproven"),
    ]);
}

#[test]
fn a_ceiling_holds_for_every_actor_but_a_person_going_back() {
    let above = Case { file: "", approved: "teamdb/insert, teamdb/query", ..CAPPED };
    let misspelt = Case { old: "groups: [read_db], max_tier: raed", ..above };
    let breached = Case { file: above.approved, old: BOTH_CAPPED, ..above };
    let both = Do::Restore(above.approved);
    check(&[
        (&CAPPED, BOTH_CAPPED, Do::Grant(INSERT), Person, "intent.above_max_tier"),
        (&CAPPED, BOTH_CAPPED, Do::Add(INSERT, INSERT), Person, "intent.above_max_tier"),
        (&CAPPED, BOTH_CAPPED, Do::Add(INSERT, INSERT), Agent, "serve.above_ceiling"),
        (
            &CAPPED,
            "groups: [write_db], max_tier: read",
            Do::Rename("teamdb/query", INSERT),
            Person,
            "intent.above_max_tier",
        ),
        (&CAPPED, READ_CAPPED, both, Person, GAINS_INSERT),
        (&CAPPED, READ_CAPPED, both, Agent, "serve.above_ceiling"),
        (&CAPPED, READ_CAPPED, Do::Restore("other/tool"), Agent, "serve.above_ceiling"),
        (&above, READ_CAPPED, Do::Heal, Watcher, "intent.above_max_tier"),
        (&misspelt, misspelt.old, Do::Heal, Watcher, "store.bad_value"),
        // Refusing would leave the agent with more.
        (
            &breached,
            "groups: [write_db], max_tier: read",
            Do::Drop("teamdb/query", "TeamDb/query"),
            Person,
            "file [teamdb/insert], approval [teamdb/insert]",
        ),
    ]);
}

#[test]
fn a_heal_writes_the_approval_into_a_whole_file() {
    check(&[
        (
            &Case { old: BOTH, ..DRIFTED },
            BOTH,
            Do::Heal,
            Watcher,
            "file [teamdb/query], approval same",
        ),
        (&Case { file: "\"todo", ..IN_SYNC }, READ, Do::Heal, Watcher, "watch.incomplete"),
    ]);
}
