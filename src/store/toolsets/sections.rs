//! In a project's toolsets, a comment for each agent gives its new groups a place of their own.
//! Git cannot merge two additions at the end of a file.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{GroupEdit, Toolsets};
use crate::model::{AgentId, Finding, Group, Source};
use crate::store::document;

const HEADING: &str = "  // for ";

impl Toolsets {
    /// Adds a heading for each of `agents`, in sorted position so that two branches seldom
    /// conflict.
    pub fn with_sections<'a>(&self, agents: impl Iterator<Item = &'a AgentId>) -> Self {
        let (Ok(root), text) = (document::jsonc(&self.source), self.source.text()) else {
            return self.clone();
        };
        let lines = text.match_indices(HEADING).filter(|(at, _)| text[..*at].ends_with('\n'));
        let old: Vec<_> =
            lines.filter_map(|(at, _)| Some((text[at..].lines().next()?, at))).collect();
        let mut places = BTreeMap::<usize, BTreeSet<String>>::new();
        for new in agents.filter(|id| self.section(id).is_none()).map(heading) {
            let next = old.iter().find(|(other, _)| **other > *new).or(old.last());
            let at = next.map_or(root.span.start + 1, |(_, at)| text[..*at].trim_end().len());
            places.entry(at).or_default().insert(new);
        }
        let insert = |toolsets: Self, (at, headings): (usize, BTreeSet<String>)| {
            let ends_line = text.get(at..).is_some_and(|it| it.starts_with(['\r', '\n']));
            let headings = Vec::from_iter(headings).join("\n");
            let lines = format!("\n{headings}{}", if ends_line { "" } else { "\n" });
            toolsets.inserted(at, &lines).unwrap_or(toolsets)
        };
        places.into_iter().rev().fold(self.clone(), insert)
    }

    /// Adds `groups` in the section of `agent` or, failing that, at the end.
    pub fn with_groups(&self, agent: Option<&AgentId>, groups: &[Group]) -> Result<Self, Finding> {
        let text: String = groups.iter().map(entry).collect();
        if let Some(edited) = agent.and_then(|id| self.inserted(self.section(id)?, &text)) {
            return Ok(edited);
        }
        let addition = |group: &Group| GroupEdit::Add {
            name: group.name.to_string(),
            description: group.description.clone(),
            members: group.members.iter().map(ToString::to_string).collect(),
        };
        self.edited(&groups.iter().map(addition).collect::<Vec<_>>())
    }

    /// Where the heading of `agent` ends.
    fn section(&self, agent: &AgentId) -> Option<usize> {
        let (text, heading) = (self.source.text(), heading(agent));
        let mut ends = text.match_indices(&heading).map(|(at, _)| at + heading.len());
        ends.find(|&end| text[end..].starts_with(['\r', '\n']))
    }

    /// The toolsets with `text` inserted at `at`; `None` if they would have errors.
    fn inserted(&self, at: usize, text: &str) -> Option<Self> {
        let (above, below) = self.source.text().split_at_checked(at)?;
        let text = if below.contains("\r\n") { &text.replace('\n', "\r\n") } else { text };
        let source = Source::new(&self.source.path, [above, text, below].concat());
        let edited = Self::parse(source, self.encoding);
        (!edited.findings.iter().any(Finding::is_error)).then_some(edited)
    }
}

fn heading(agent: &AgentId) -> String {
    format!("{HEADING}{}", agent.escape_debug())
}

/// One tool a line, with a comma after the last, so that later edits are one-line diffs too.
fn entry(Group { name, members, description, .. }: &Group) -> String {
    let tools: String = members.iter().map(|it| format!("\n      {},", json!(&**it))).collect();
    let about = description.iter().map(|it| format!("\n    \"description\": {},", json!(it)));
    let about: String = about.collect();
    format!("\n  {}: {{\n    \"tools\": [{tools}\n    ],{about}\n  }},", json!(&**name))
}
