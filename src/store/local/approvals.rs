//! The file of approvals: a JSON object by [`ApprovalKey`]. Many agents have the same list, so each
//! list stands once under `lists`, and an approval gives its place there.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serializer};
use serde_json::value::RawValue;

use super::{Approval, ApprovalKey, Stored};
use crate::machine::durable;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{AgentId, Finding, Tools, codes};
use crate::store::Layout;

const LISTS: &str = "lists";

/// Entries stay unparsed until they are asked for, since most commands want a few of thousands.
#[derive(Default)]
pub struct Approvals {
    entries: BTreeMap<ApprovalKey, Box<RawValue>>,
    lists: Vec<Tools>,
    /// Why the file cannot be read. Nothing is approved then.
    pub fault: Option<Finding>,
}

/// The `tools` of an approval in the file.
#[derive(Deserialize)]
#[serde(untagged)]
enum List {
    At(usize),
    InPlace(Tools),
}

impl Approvals {
    /// Until the first write of this release, that is the hashes of release 0.1.0.
    pub fn load(layout: &Layout) -> Self {
        let loaded = match read(Self::path(layout), Self::parse) {
            Ok(None) => read(legacy_path(layout), Self::parse_legacy),
            current => current,
        };
        match loaded {
            Ok(approvals) => approvals.unwrap_or_default(),
            Err(fault) => Self { fault: Some(fault), ..Self::default() },
        }
    }

    fn parse(bytes: &[u8]) -> serde_json::Result<Self> {
        let mut entries: BTreeMap<ApprovalKey, Box<RawValue>> = serde_json::from_slice(bytes)?;
        let lists = match entries.remove(LISTS) {
            Some(lists) => serde_json::from_str(lists.get())?,
            None => Vec::new(),
        };
        Ok(Self { entries, lists, fault: None })
    }

    fn parse_legacy(bytes: &[u8]) -> serde_json::Result<Self> {
        let hashes: BTreeMap<AgentId, Box<RawValue>> = serde_json::from_slice(bytes)?;
        let entries = hashes.into_iter().map(|(id, hash)| (ApprovalKey::legacy(&id), hash));
        Ok(Self { entries: entries.collect(), ..Self::default() })
    }

    pub fn get(&self, key: &ApprovalKey) -> Option<Stored> {
        let text = self.entries.get(key)?.get();
        if key.is_legacy() {
            return serde_json::from_str(text).map(Stored::Hash).ok();
        }
        let approval: Approval<List> = serde_json::from_str(text).ok()?;
        let tools = match &approval.tools {
            List::At(place) => self.lists.get(*place)?.clone(),
            List::InPlace(tools) => tools.clone(),
        };
        Some(Stored::List(approval.with_tools(tools)))
    }

    /// Whether there is an entry, and it cannot be read. It approves nothing then.
    pub fn is_damaged(&self, key: &ApprovalKey) -> bool {
        self.has(key) && self.get(key).is_none()
    }

    pub fn has_damage(&self) -> bool {
        self.entries.par_iter().any(|(key, _)| self.is_damaged(key))
    }

    /// The keys of the files whose portable path ends with `suffix`.
    pub fn files_ending_with(&self, suffix: &str) -> impl Iterator<Item = &ApprovalKey> {
        self.entries.keys().filter(move |key| key.is_file_ending_with(suffix))
    }

    pub fn has(&self, key: &ApprovalKey) -> bool {
        self.entries.contains_key(key)
    }

    /// Saves the approvals with `changes`, where `None` removes one.
    pub fn update(
        layout: &Layout,
        changes: impl Iterator<Item = (ApprovalKey, Option<Stored>)>,
    ) -> io::Result<()> {
        let old = Self::load(layout);
        let (mut all, mut damaged) = (BTreeMap::from_iter(changes), Vec::new());
        for key in old.entries.keys() {
            if all.contains_key(key) {
                continue;
            }
            match old.get(key) {
                Some(stored) => _ = all.insert(key.clone(), Some(stored)),
                None => damaged.push(key),
            }
        }
        if let Some(unreadable) = old.fault.and_then(|fault| fault.path) {
            std::fs::rename(&unreadable, unreadable.with_extension("unreadable"))?;
        }
        std::fs::create_dir_all(super::folder(layout))?;
        let kept = || all.iter().filter_map(|(key, stored)| Some((key, stored.as_ref()?)));
        durable::replace(&Self::path(layout), |out| Ok(write(out, kept(), &damaged)?))?;
        let lists = kept().filter_map(|(_, stored)| match stored {
            Stored::List(approval) => Some(approval),
            Stored::Hash(_) => None,
        });
        super::callers::save(layout, lists, damaged.is_empty())
    }

    pub fn path(layout: &Layout) -> PathBuf {
        super::folder(layout).join("approvals.json")
    }

    /// Whether this or an earlier release has approved anything here.
    pub fn exist(layout: &Layout) -> io::Result<bool> {
        Ok(Self::path(layout).try_exists()? || legacy_path(layout).try_exists()?)
    }
}

fn write<'a>(
    out: impl io::Write,
    entries: impl Iterator<Item = (&'a ApprovalKey, &'a Stored)>,
    damaged: &[&ApprovalKey],
) -> serde_json::Result<()> {
    let (mut lists, mut places) = (Vec::new(), HashMap::default());
    let mut serializer = serde_json::Serializer::new(out);
    let mut object = serializer.serialize_map(None)?;
    for (key, stored) in entries {
        match stored {
            Stored::List(approval) => {
                let place = *places.entry(&approval.tools).or_insert(lists.len());
                if place == lists.len() {
                    lists.push(&approval.tools);
                }
                object.serialize_entry(key, &approval.clone().with_tools(place))?;
            }
            Stored::Hash(hash) => object.serialize_entry(key, hash)?,
        }
    }
    // Each stays as `null`, to be reported. Its old text could point at another agent's list by now.
    damaged.iter().try_for_each(|key| object.serialize_entry(key, &()))?;
    object.serialize_entry(LISTS, &lists)?;
    object.end()
}

fn legacy_path(layout: &Layout) -> PathBuf {
    super::folder(layout).join("applied.json")
}

/// `None` if there is no such file.
fn read(
    path: PathBuf,
    parse: fn(&[u8]) -> serde_json::Result<Approvals>,
) -> Result<Option<Approvals>, Finding> {
    let approvals = match read::bytes(&path, Limit::OWN_RECORD) {
        Ok(bytes) => parse(&bytes).map_err(|error| error.to_string()),
        Err(ReadError::Missing) => return Ok(None),
        Err(error) => Err(error.to_string()),
    };
    approvals.map(Some).map_err(|cause| {
        let message = format!("cannot read what was approved here, so nothing is healed: {cause}");
        Finding::new(codes::change::BAD_APPROVALS, message).in_file(path)
    })
}
