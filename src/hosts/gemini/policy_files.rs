//! Reads the rules in the user's `policies/*.toml`.

use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::dirs::user_dir;
use crate::hosts::access::Cause;
use crate::hosts::folder::with_extension;
use crate::machine::Machine;
use crate::machine::read::{self, Limit};

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    rule: Vec<Spanned<Rule>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    tool_name: Value,
    pub decision: String,
    pub priority: u16,
    /// Every other key narrows the rule, but for a message or a name.
    #[serde(flatten)]
    others: toml::Table,
}

impl Rule {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names =
            self.tool_name.as_array().map_or(std::slice::from_ref(&self.tool_name), Vec::as_slice);
        names.iter().filter_map(Value::as_str)
    }

    /// Whether the rule withholds the tool. A denial for certain arguments or for one subagent only
    /// refuses calls.
    pub fn hides(&self) -> bool {
        let narrowing = ["subagent", "argsPattern", "commandPrefix", "commandRegex"];
        self.decision == "deny" && narrowing.iter().all(|key| !self.others.contains_key(*key))
    }

    pub fn is_conditional(&self) -> bool {
        self.others.keys().any(|key| !["name", "denyMessage", "deny_message"].contains(&&**key))
    }
}

pub fn read(machine: &Machine) -> Vec<(Rule, Cause)> {
    let paths = with_extension(&user_dir(machine).join("policies"), "toml");
    paths.iter().filter_map(|path| read_rules(path)).flatten().collect()
}

/// It skips a file that it cannot read.
fn read_rules(path: &Path) -> Option<Vec<(Rule, Cause)>> {
    let (source, _) = read::text(path, Limit::AGENT).ok()?;
    let rules = toml::from_str::<File>(source.text()).ok()?.rule.into_iter().map(|rule| {
        let cause = Cause::new("denied", "a policy's rule denies it");
        let cause =
            cause.at(path, source.line_at(rule.span().start).0).with_remedy("change that rule");
        (rule.into_inner(), cause)
    });
    Some(rules.collect())
}
