//! `forget --server`: take a server's roster, groups and tools out of the store and its agents.

use super::References;
use super::groups::TierGroups;
use crate::doctor::Inputs;
use crate::fleet::Fleet;
use crate::hosts::spelling::Meaning;
use crate::model::codes::mcp::UNKNOWN_SERVER;
use crate::model::{Failure, Finding, ToolId, ToolSet, Tools, Word};
use crate::ops::edit_intent::Expander;
use crate::ops::rename::{Rename, RenameScope, Renaming};
use crate::plan::Edit;
use crate::store::Store;
use crate::store::assignments::{Lists, RecordEdit};
use crate::store::toolsets::GroupEdit;

pub fn edit<'a>(fleet: &'a Fleet, server: &str) -> Result<Edit<'a>, Failure> {
    fleet.store.expect_sound()?;
    let references = References::of(fleet);
    if !references.servers().contains(server) {
        let fault = Finding::new(UNKNOWN_SERVER, format!("the store has no server `{server}`"));
        let fault = fault.named(server).with_remedy("`groups` shows what the store has");
        return Err(Failure::not_here(fault.suggesting(server, references.servers())));
    }
    let leaves =
        references.leaves().filter(|leaf| leaf.server == server && !references.is_builtin(*leaf));
    let names: ToolSet =
        leaves.map(|leaf| leaf.leaf().verbatim()).chain(written(fleet, server)).collect();
    let drops: Vec<_> =
        names.iter().map(|old| Rename::Tool { old: old.clone(), new: Vec::new() }).collect();
    let renaming = Renaming::new(fleet, &drops, RenameScope::Managed);
    let mut store = renaming.store()?;
    remove_groups(&mut store, &TierGroups::of(fleet, fleet.store.groups(), server))?;
    store.rosters.remove(server);
    let mut edit = Edit::new(fleet, "forget", Inputs::Records).with_store(store)?;
    renaming.carry(&mut edit);
    Ok(edit.titled(format!("the server {server}")))
}

/// What managed agents have of the server in their host's spelling, wildcards included.
fn written(fleet: &Fleet, server: &str) -> Vec<ToolId> {
    let mut ids = Vec::new();
    for agent in &fleet.agents {
        let Some(record) = &agent.assignment else { continue };
        let listed =
            agent.tools().into_iter().chain(agent.saved()).filter_map(Tools::listed).flatten();
        for word in record.keep.iter().map(|word| &**word).chain(listed.map(ToolId::as_str)) {
            if let Meaning::Server(meant) | Meaning::McpTool { server: meant, .. } =
                Expander::of(fleet, agent).meaning(word)
                && meant.key().unwrap_or(meant.written) == server
            {
                ids.push(word.into());
            }
        }
    }
    ids
}

/// Removes those of the server's groups that give nothing now, and every mention of them.
fn remove_groups(store: &mut Store, own: &TierGroups) -> Result<(), Finding> {
    let groups = store.groups();
    let is_empty = |name: &&str| groups.tools_of(name).is_some_and(|tools| tools.is_empty());
    let removed: Vec<&str> = own.iter().map(|group| &*group.name).filter(is_empty).collect();
    let without = |list: &[Word]| -> Vec<String> {
        list.iter().filter(|word| !removed.contains(&&***word)).map(Word::to_string).collect()
    };
    let group_edits = groups.iter().filter_map(|group| {
        let (name, members) = (group.name.to_string(), without(&group.members));
        if removed.contains(&&*name) {
            return Some(GroupEdit::Remove { name });
        }
        (members.len() < group.members.len()).then_some(GroupEdit::SetMembers { name, members })
    });
    let group_edits: Vec<_> = group_edits.collect();
    let record_edits = store.assignments.agents.iter().filter_map(|record| {
        let lists = Lists {
            groups: without(&record.groups),
            except: without(&record.except),
            ..Lists::of(record)
        };
        (lists != Lists::of(record)).then_some(RecordEdit::Set(record.position, lists))
    });
    let record_edits: Vec<_> = record_edits.collect();
    store.toolsets = store.toolsets.edited(&group_edits)?;
    if !record_edits.is_empty() {
        store.assignments = store.assignments.edited(&record_edits)?;
    }
    Ok(())
}
