//! Finds the few ids that could give a leaf, or the reverse, without comparing every pair.
//!
//! Hosts change the case and the punctuation of a tool's name, but never its letters and digits.

use foldhash::HashMap;

use super::{Meaning, Speller, Void};
use crate::hosts::runtime;
use crate::model::{Leaf, ServerTool, ToolId};

pub struct ToolIndex<T> {
    by_name: HashMap<String, Vec<T>>,
    /// Those that any lookup must consider: sets, wildcards and built-ins.
    others: Vec<T>,
}

impl ToolIndex<ToolId> {
    pub fn of_ids(speller: Speller<'_>, ids: &[ToolId]) -> Self {
        let mut index = Self { by_name: HashMap::default(), others: Vec::new() };
        for id in ids {
            match key_of_id(speller, id) {
                Some(key) => index.by_name.entry(key).or_default().push(id.clone()),
                None => index.others.push(id.clone()),
            }
        }
        index
    }

    pub fn for_leaf(&self, leaf: &Leaf) -> Vec<&ToolId> {
        let named = keys_of_leaf(leaf).into_iter().filter_map(|key| self.by_name.get(&key));
        named.flatten().chain(&self.others).collect()
    }
}

impl ToolIndex<Leaf> {
    pub fn of_leaves(leaves: Vec<Leaf>) -> Self {
        let mut by_name: HashMap<String, Vec<Leaf>> = HashMap::default();
        for leaf in &leaves {
            for key in keys_of_leaf(leaf) {
                by_name.entry(key).or_default().push(leaf.clone());
            }
        }
        Self { by_name, others: leaves }
    }

    pub fn for_id(&self, speller: Speller<'_>, id: &ToolId) -> &[Leaf] {
        match key_of_id(speller, id) {
            Some(key) => self.by_name.get(&key).map_or(&[], Vec::as_slice),
            None => &self.others,
        }
    }
}

/// `None` unless `id` names one tool, and it is certain where that name starts.
fn key_of_id(speller: Speller<'_>, id: &str) -> Option<String> {
    let tool = match speller.host.interpret(speller, id) {
        Meaning::McpTool { server, tool } if !speller.host.is_delimited() => {
            // Such a name may have been cut, or may end in a hash.
            let is_changed = id.contains("...") || id.contains("__");
            return (!is_changed).then(|| joint_key(&[server.written, tool].concat()));
        }
        Meaning::McpTool { tool, .. } => tool,
        Meaning::Extension => ServerTool::parse(id)?.tool,
        // Such a word can only be the whole name of a tool or of a server.
        Meaning::Bare | Meaning::Nothing(Void::Foreign { .. } | Void::ForAnotherReader) => {
            return (!id.contains(['/', '*'])).then(|| key(id));
        }
        // With a dash it may be the name that a host derives from a server and a tool.
        Meaning::Nothing(Void::Unknown)
            if !id.contains('-') || runtime::spelled_out(id).is_some() =>
        {
            return (!id.contains(['/', '*'])).then(|| key(id));
        }
        _ => return None,
    };
    let is_delimited = id.strip_suffix(tool)?.ends_with(['/', '_']);
    (is_delimited && !tool.contains("__")).then(|| key(tool))
}

/// The index keys of a leaf: its tool, its server (which an id may name alone), and both joined.
fn keys_of_leaf(leaf: &Leaf) -> Vec<String> {
    let mut keys: Vec<_> = leaf.rsplit('/').take(2).map(key).collect();
    keys.push(joint_key(leaf));
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// The key of a server and a tool joined in one word, without any `mcp` prefix.
fn joint_key(name: &str) -> String {
    key(name).trim_start_matches("mcp").to_owned()
}

fn key(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
