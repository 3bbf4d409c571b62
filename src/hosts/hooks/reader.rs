//! From JSON to events, groups and handlers. A part of the wrong shape does not hide the others.

use super::{Event, Group, Handler, HookFile};
use crate::hosts::document::{self, Document};
use crate::model::codes::hook::MALFORMED_SETTINGS;
use crate::model::{Finding, Source, Span};
use crate::syntax::Node;

impl HookFile {
    /// `None` if the file is absent, or sound and without hooks.
    pub(in crate::hosts) fn read(mut self) -> Option<Self> {
        match Document::read_map(&self.path, MALFORMED_SETTINGS) {
            Ok(document) => {
                let Document { source, node: root, .. } = document?;
                Some(self.with(&source, root.get("hooks").filter(|it| !it.is_null())?))
            }
            Err(fault) => {
                self.faults.push(fault);
                Some(self)
            }
        }
    }

    pub(in crate::hosts) fn with(mut self, source: &Source, events: &Node) -> Self {
        let Some(events) = events.as_map() else {
            let message = format!("`hooks` is {}, not a map of events", events.kind());
            self.fault(source, &events.span, message);
            return self;
        };
        for (name, value) in events {
            let entries = self.objects(source, value, "an event");
            let groups = entries.into_iter().filter_map(|it| self.group(source, it)).collect();
            let line = source.line_at(name.span.start).0;
            self.events.push(Event { name: name.to_string(), line, groups });
        }
        self
    }

    fn group(&mut self, source: &Source, entry: &Node) -> Option<Group> {
        let handlers = match entry.get("hooks").filter(|_| !self.grammar.is_flat) {
            Some(list) => self.objects(source, list, "a group's `hooks`"),
            None if self.grammar.needs_groups => {
                let title = self.host.title();
                let message = format!("{title} takes handlers only inside `{{\"hooks\": [...]}}`");
                self.fault(source, &entry.span, message);
                return None;
            }
            None => vec![entry],
        };
        let key = if self.grammar.is_flat { "match" } else { "matcher" };
        let matcher = entry.get(key).filter(|it| !it.is_null());
        if let Some(odd) = matcher.filter(|it| it.as_str().is_none()) {
            self.fault(source, &odd.span, format!("`{key}` is {}, not a string", odd.kind()));
        }
        let line = |node: &Node| source.line_at(node.span.start).0;
        let handler = |entry: &Node| Handler { line: line(entry), entry: entry.clone() };
        Some(Group {
            matcher: entry.text(key).map(str::to_owned),
            line: line(matcher.unwrap_or(entry)),
            handlers: handlers.into_iter().map(handler).collect(),
        })
    }

    fn objects<'n>(&mut self, source: &Source, list: &'n Node, what: &str) -> Vec<&'n Node> {
        let Some(items) = list.as_list() else {
            self.fault(source, &list.span, format!("{what} holds {}, not a list", list.kind()));
            return Vec::new();
        };
        let (objects, others): (Vec<_>, Vec<_>) =
            items.iter().partition(|it| it.as_map().is_some());
        for other in others {
            self.fault(source, &other.span, format!("a hook is {}, not an object", other.kind()));
        }
        objects
    }

    fn fault(&mut self, source: &Source, span: &Span, message: String) {
        self.faults.push(document::place(Finding::new(MALFORMED_SETTINGS, message), source, span));
    }
}
