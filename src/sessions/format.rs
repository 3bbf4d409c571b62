//! The formats of logs, told apart by the keys of their first rows.

use std::path::{Path, PathBuf};

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};

use super::json::Field;
use super::lines::Lines;
use super::tally::Tally;
use super::{Class, Search};
use crate::machine::Machine;

/// How one program logs its sessions.
#[derive(Debug)]
pub struct Format {
    /// As JSON spells it.
    pub name: &'static str,
    /// The program, as people call it.
    pub writer: &'static str,
    pub detect: fn(&RowKeys) -> bool,
    pub search: fn(&mut Search, &Machine),
    pub read: fn(&mut Lines, &mut Tally<'_>),
    /// `None` unless subagents have logs of their own.
    pub subagents: Option<Subagents>,
    pub never_shows: &'static [Class],
    /// Whether a row means something without those before it.
    pub has_independent_rows: bool,
    /// Whether a row of an unknown type is a fault, rather than a sign of a newer release.
    pub has_fixed_types: bool,
    /// Whether every call of a built-in is there, under the tool's own name.
    pub shows_builtins: bool,
}

/// Maps between the paths of a session's main log and of its subagents' logs.
#[derive(Debug)]
pub struct Subagents {
    /// The session's main log, if this one is a subagent's.
    pub main_of: fn(&Path) -> Option<PathBuf>,
    /// The subagents' logs of a main log, sorted.
    pub logs_of: fn(&Path) -> Vec<PathBuf>,
}

impl Format {
    /// The format of the first recognized row in `head`. The last row may be truncated.
    pub(super) fn of(head: &[u8], formats: &[&'static Self]) -> Option<&'static Self> {
        // Try all of `head` first, in case it is one object that spans many lines.
        let rows = std::iter::once(head).chain(head.split(|&byte| byte == b'\n'));
        rows.map(RowKeys::of).find_map(|row| formats.iter().copied().find(|it| (it.detect)(&row)))
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

/// The keys and the `type` of an object, as far as it parses.
#[derive(Default)]
pub struct RowKeys {
    keys: Vec<String>,
    pub kind: String,
}

impl RowKeys {
    fn of(row: &[u8]) -> Self {
        let mut keys = Self::default();
        // The keys read before a syntax error are enough to detect the format.
        let _ = serde_json::Deserializer::from_slice(row).deserialize_map(&mut keys);
        keys
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key)
    }
}

impl<'de> Visitor<'de> for &mut RowKeys {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let is_type = key == "type";
            self.keys.push(key);
            let value: Field = map.next_value()?;
            if is_type {
                self.kind = value.text().unwrap_or_default().into_owned();
            }
        }
        Ok(())
    }
}
