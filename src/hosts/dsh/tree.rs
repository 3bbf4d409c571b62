//! Applies the layers of a profile in order, as the harness does, to get the rows that it loads.

use std::collections::HashMap;

use super::file::{File, Part};
use super::{Gap, Home, MCP_CLIENT, Profile, is_core};
use crate::model::Finding;
use crate::model::codes::dsh::{INVALID_ROW, PATCH_IGNORED};
use crate::syntax::{Node, Value};

/// Beyond this many rows, no id is suggested: each suggestion looks at all of them.
const MOST_TO_SUGGEST_FROM: usize = 1000;

pub struct Tree<'a> {
    /// Every row comes after the group that holds it.
    rows: Vec<Row<'a>>,
    by_id: HashMap<&'a str, usize>,
    pub gap: Gap,
    /// The entries that could not be applied.
    pub findings: Vec<Finding>,
}

pub struct Row<'a> {
    /// The entry that added it.
    pub entry: Part<'a>,
    /// The later entries that changed it.
    changes: Vec<Part<'a>>,
    /// The index of the group that holds it.
    pub group: Option<usize>,
    /// It is in a layer that could not be read, and known only by a change to it.
    pub is_assumed: bool,
    /// A later entry replaced the rows of its group.
    is_replaced: bool,
    /// Whether it is on, taking the groups around it into account.
    pub switch: Switch,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    On,
    /// An expression decides.
    Unknown,
    Off,
}

impl<'a> Row<'a> {
    pub fn id(&self) -> Option<&'a str> {
        id_of(self.entry)
    }

    /// The module that it loads. No change can alter that.
    pub fn name(&self) -> Option<&'a str> {
        self.entry.text("name")
    }

    /// A change replaces a field whole.
    pub fn get(&self, key: &str) -> Option<Part<'a>> {
        let last = self.changes.iter().rfind(|change| change.node.get(key).is_some());
        last.unwrap_or(&self.entry).get(key)
    }

    pub fn setting(&self, key: &str) -> Option<Part<'a>> {
        self.get("config")?.get(key)
    }

    /// `finding`, about this row and placed `at` a part of it. It is no error if the row may be off.
    pub fn fault(&self, at: Part, finding: Finding) -> Finding {
        let mut finding = at.place(finding);
        if let Some(id) = self.id() {
            finding = finding.named(id);
        }
        if self.switch == Switch::On { finding } else { finding.demoted() }
    }

    fn is_group(&self) -> bool {
        self.get("group").is_some_and(|it| is_truthy(it.node))
    }
}

impl<'a> Tree<'a> {
    pub fn of_profile(home: &'a Home, profile: &'a Profile) -> Self {
        let mut tree = Self::new(profile.gap);
        let of_bundles = profile.bundles.iter().filter_map(|it| it.patch.as_ref());
        for layer in of_bundles.chain(&profile.patch).chain(&home.patch) {
            for entry in layer.root().items() {
                tree.apply(entry);
            }
        }
        tree.switched()
    }

    pub fn of_preset(preset: &'a File) -> Self {
        let mut tree = Self::new(Gap::None);
        tree.insert(preset.root(), None);
        tree.switched()
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| !row.is_replaced)
    }

    /// The rows that are on, or may be.
    pub fn loaded(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows().filter(|row| row.switch != Switch::Off)
    }

    pub fn loading(&self, name: &str) -> impl Iterator<Item = &Row<'a>> {
        self.loaded().filter(move |row| row.name() == Some(name))
    }

    fn new(gap: Gap) -> Self {
        Self { rows: Vec::new(), by_id: HashMap::new(), gap, findings: Vec::new() }
    }

    fn apply(&mut self, entry: Part<'a>) {
        if entry.is_expression() {
            return;
        }
        if !entry.is_map() {
            let message = format!("the entry is {}, not a map", entry.node.kind());
            return self.refuse(
                entry,
                &message,
                "write `- insert:` or `- id: NAME`, with the colon",
            );
        }
        let inserted = entry.get("insert").filter(|it| is_truthy(it.node));
        let Some(id) = id_of(entry) else {
            return match inserted {
                Some(rows) => self.insert(rows, None),
                None => self.ignore(entry, "it has neither an `id` nor rows under `insert`"),
            };
        };
        let Some(&target) = self.by_id.get(id) else { return self.apply_to_unseen(entry, id) };
        let row = &self.rows[target];
        let is_other = |name| row.name() != Some(name) && !row.is_assumed;
        match inserted {
            Some(rows) if row.is_group() || row.is_assumed => self.insert(rows, Some(target)),
            Some(_) => self.ignore(entry, &format!("it inserts into `{id}`, which is no group")),
            None if entry.text("name").is_some_and(is_other) => {
                let message = format!("the entry is ignored: the row `{id}` has another `name`");
                let remedy =
                    "delete `name`; to load another plugin, disable the row and insert one";
                let finding = Finding::new(PATCH_IGNORED, message).with_remedy(remedy);
                self.findings.push(entry.place(finding.named(id)));
            }
            None => self.change(target, entry),
        }
    }

    fn apply_to_unseen(&mut self, entry: Part<'a>, id: &'a str) {
        // The installation's bundles load only its own plugins, and no MCP server.
        let may_be_core = entry.text("name").is_none_or(|it| is_core(it) && it != MCP_CLIENT);
        if self.gap == Gap::Any || (self.gap == Gap::Core && may_be_core) {
            let index = self.add(entry, None);
            self.rows[index].is_assumed = true;
            if let Some(rows) = entry.get("insert") {
                self.insert(rows, Some(index));
            }
            return;
        }
        let message = format!("the entry is ignored: no row before it has the id `{id}`");
        let mut finding = Finding::new(PATCH_IGNORED, message).named(id);
        if entry.get("name").is_none() && self.by_id.len() <= MOST_TO_SUGGEST_FROM {
            finding = finding.suggesting(id, self.by_id.keys().copied());
        }
        self.findings.push(entry.place(finding));
    }

    fn insert(&mut self, rows: Part<'a>, group: Option<usize>) {
        if rows.node.as_list().is_none() && !rows.is_expression() {
            let message = format!("the rows are {}, not a list", rows.node.kind());
            return self.refuse(rows, &message, "start each row with `- `");
        }
        for entry in rows.items().filter(|it| !it.is_expression()) {
            if !entry.is_map() {
                let message = format!("the row is {}, not a map", entry.node.kind());
                self.refuse(entry, &message, "give the row an `id:` and a `name:`");
                continue;
            }
            let index = self.add(entry, group);
            if let Some(inner) = entry.get("config").filter(|_| self.rows[index].is_group()) {
                self.insert(inner, Some(index));
            }
        }
    }

    fn add(&mut self, entry: Part<'a>, group: Option<usize>) -> usize {
        let index = self.rows.len();
        self.by_id.extend(id_of(entry).map(|id| (id, index)));
        self.rows.push(Row {
            entry,
            changes: Vec::new(),
            group,
            is_assumed: false,
            is_replaced: false,
            switch: Switch::On,
        });
        index
    }

    fn change(&mut self, target: usize, entry: Part<'a>) {
        self.rows[target].changes.push(entry);
        if let Some(rows) = entry.get("config").filter(|_| self.rows[target].is_group()) {
            for row in self.rows.iter_mut().filter(|row| row.group == Some(target)) {
                row.is_replaced = true;
            }
            self.insert(rows, Some(target));
        }
    }

    /// Propagates each group's disabled and replaced state to its rows.
    fn switched(mut self) -> Self {
        for index in 0..self.rows.len() {
            let row = &self.rows[index];
            let mut switch = match row.get("disabled") {
                Some(flag) if flag.is_expression() => Switch::Unknown,
                Some(flag) if is_truthy(flag.node) => Switch::Off,
                _ => Switch::On,
            };
            let mut is_replaced = row.is_replaced;
            if let Some(group) = row.group {
                switch = switch.max(self.rows[group].switch);
                is_replaced |= self.rows[group].is_replaced;
            }
            self.rows[index].switch = switch;
            self.rows[index].is_replaced = is_replaced;
        }
        self
    }

    fn refuse(&mut self, at: Part, message: &str, remedy: &str) {
        self.findings.push(at.place(Finding::new(INVALID_ROW, message).with_remedy(remedy)));
        self.gap = Gap::Any;
    }

    fn ignore(&mut self, entry: Part, cause: &str) {
        let finding = Finding::new(PATCH_IGNORED, format!("the entry is ignored: {cause}"));
        self.findings.push(entry.place(finding));
    }
}

fn id_of(entry: Part<'_>) -> Option<&str> {
    match &entry.get("id")?.node.value {
        Value::String(id) | Value::Number(id) if !id.is_empty() => Some(id),
        _ => None,
    }
}

/// JavaScript's truthiness, so the string in `disabled: no` switches a row off.
fn is_truthy(node: &Node) -> bool {
    match &node.value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(text) => text.parse() != Ok(0.0),
        Value::String(text) => !text.is_empty(),
        Value::List(_) | Value::Map(_) => true,
    }
}
