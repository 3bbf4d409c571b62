//! The formats of logs, told apart by the keys of their first rows.

use std::fmt;

use serde::Serialize;
use serde::de::{Deserializer, MapAccess, Visitor};

use super::json::Field;
use crate::hosts::{self, Host};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    ClaudeCode,
    /// VS Code's transcripts have this format too.
    CopilotCli,
    #[serde(rename = "vscode")]
    VsCode,
    Dsh,
}

impl Format {
    /// The host that writes it, unless that is one whose agents we do not keep.
    pub fn host(self) -> Option<&'static dyn Host> {
        match self {
            Self::ClaudeCode => Some(&hosts::claude::Claude),
            Self::CopilotCli => Some(&hosts::copilot::Copilot),
            Self::VsCode => Some(&hosts::vscode::VsCode),
            Self::Dsh => None,
        }
    }

    /// The format of the first row in `head` that gives one away. The last row may be cut short.
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        // The whole comes first, for one object that is spread over many lines.
        let rows = std::iter::once(head).chain(head.split(|&byte| byte == b'\n'));
        rows.map(Shape::of).find_map(|shape| shape.format())
    }

    /// Whether a row means something without those before it.
    pub(super) fn has_independent_rows(self) -> bool {
        self != Self::VsCode
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The keys and the `type` of an object, as far as it parses.
#[derive(Default)]
struct Shape {
    keys: Vec<String>,
    kind: String,
}

impl Shape {
    fn of(row: &[u8]) -> Self {
        let mut shape = Self::default();
        // The keys before an error are as telling as any.
        let _ = serde_json::Deserializer::from_slice(row).deserialize_map(&mut shape);
        shape
    }

    fn format(&self) -> Option<Format> {
        let has = |key: &str| self.keys.iter().any(|own| own == key);
        let kind = self.kind.as_str();
        let is_chat = ["requests", "responderUsername", "requesterUsername"].into_iter().any(has);
        if kind.is_empty() && (is_chat || (has("kind") && (has("v") || has("k")))) {
            Some(Format::VsCode)
        } else if (kind == "session" && has("createdAt")) || (kind.contains('/') && has("seq")) {
            Some(Format::Dsh)
        } else if super::copilot::knows(kind) && has("data") {
            Some(Format::CopilotCli)
        } else if has("parentUuid") || (super::claude::knows(kind) && self.has_claude_key()) {
            Some(Format::ClaudeCode)
        } else {
            None
        }
    }

    fn has_claude_key(&self) -> bool {
        const KEYS: [&str; 6] =
            ["uuid", "sessionId", "message", "messageId", "leafUuid", "operation"];
        self.keys.iter().any(|key| KEYS.contains(&key.as_str()))
    }
}

impl<'de> Visitor<'de> for &mut Shape {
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
