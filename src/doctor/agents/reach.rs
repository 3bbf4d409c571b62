//! Checks on the list as a whole: the host's limit on tools, and tools that the file relies on.

use foldhash::HashSet;

use super::linted::{LintedFile, Reader};
use crate::hosts::spelling::{Coverage, Meaning, Speller};
use crate::model::{Finding, ToolId, ToolSet, codes, words};

pub fn check(linted: &LintedFile<'_>) -> Vec<Finding> {
    let Some(tools) = linted.listed() else { return Vec::new() };
    let mut findings = Vec::new();
    // Hosts of another dialect are skipped, since the file was not written for them.
    let native = |reader: &&Reader| reader.host.dialect() == linted.owner.host.dialect();
    for reader in linted.readers().filter(native) {
        let list = List { linted, tools, speller: Speller { host: reader.host, ..linted.speller } };
        let mut own = Vec::from_iter(reader.quirks.most_tools.and_then(|most| list.too_many(most)));
        own.extend(list.builtin_fallback());
        if reader.quirks.has_references {
            own.extend(list.no_delegation().into_iter().chain(list.ungranted_mentions()));
        }
        findings.extend(own.into_iter().map(|finding| reader.weigh(finding)));
    }
    findings
}

/// An agent's tools as one host reads them.
struct List<'a> {
    linted: &'a LintedFile<'a>,
    tools: &'a ToolSet,
    speller: Speller<'a>,
}

impl List<'_> {
    /// A wildcard counts as one tool, since the size of the server is not known here.
    fn too_many(&self, most: usize) -> Option<Finding> {
        let host = self.speller.host;
        let (mut builtins, mut others) = (HashSet::default(), 0);
        for id in self.tools {
            match host.catalogue().get(id) {
                Some(name) => builtins.extend(name.tools().map(|tool| &tool.name)),
                None => others += 1,
            }
        }
        let count = builtins.len() + others;
        (count > most).then(|| {
            let message =
                format!("the agent has {count} tools, and {} sends {most} at most", host.title());
            self.linted.finding(codes::tools::TOO_MANY, self.linted.header.tools_span(), message)
        })
    }

    fn builtin_fallback(&self) -> Option<Finding> {
        let host = self.speller.host;
        let mut fallbacks =
            self.tools.iter().filter_map(|id| Some((id, host.builtin_fallback(id)?)));
        let (id, name) = fallbacks
            .find(|(_, name)| !name.tools().all(|tool| self.coverage().allows(&tool.leaf())))?;
        let message = format!(
            "while its server is down, {} reads `{id}` as its own `{}`",
            host.title(),
            name.text
        );
        Some(self.linted.finding(codes::tools::FALLBACK, self.linted.header.tools_span(), message))
    }

    fn no_delegation(&self) -> Option<Finding> {
        let agents = self.linted.header.field("agents").filter(|field| !field.list().is_empty())?;
        (!self.coverage().allows(&"agent/runSubagent".into())).then(|| {
            let message = "`agents:` has no effect without the `agent` tool".to_owned();
            self.linted.finding(codes::header::NO_DELEGATION, Some(agents.span()), message)
        })
    }

    fn ungranted_mentions(&self) -> Option<Finding> {
        let mut seen = HashSet::default();
        let distinct = self.linted.mentions.iter().filter(|mention| seen.insert(&mention.tool));
        let missing: Vec<_> = distinct.filter(|mention| !self.answers_to(&mention.tool)).collect();
        let line = missing.first()?.line;
        let named = words::some_of(missing.iter().map(|it| format!("`#tool:{}`", it.tool)), 8);
        let message = format!("the prompt refers to {named}, which `tools:` does not grant");
        Some(self.linted.finding(codes::header::MENTION_NOT_GRANTED, None, message).on_line(line))
    }

    /// Whether the agent has, or may have, some of what `name` stands for.
    fn answers_to(&self, name: &ToolId) -> bool {
        if self.tools.contains(name) {
            return true;
        }
        let (coverage, host) = (self.coverage(), self.speller.host);
        if let Some(builtin) = host.catalogue().working(name) {
            return builtin.members().any(|tool| coverage.allows(&tool.leaf()));
        }
        if name.server_tool().is_some() && coverage.allows(&name.verbatim()) {
            return true;
        }
        let whole = name.strip_suffix("/*").unwrap_or(name);
        let is_bare = !name.contains('/');
        self.tools.iter().any(|id| match host.interpret(self.speller, id) {
            Meaning::Server(server) => is_bare || server.written == whole,
            Meaning::Extension if !id.contains('/') => is_bare,
            _ => id.server_tool().is_some_and(|leaf| leaf.server == whole || leaf.tool == whole),
        })
    }

    fn coverage(&self) -> Coverage<'_> {
        Coverage::new(self.speller, self.linted.header.tools())
    }
}
