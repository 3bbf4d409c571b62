//! `allow`, `ask` and `deny` rules of the form `Tool(specifier)`. Findings never quote a specifier,
//! since saved rules hold whole commands with their tokens.

use super::document;
use crate::model::codes::permission::{
    EMPTY_SPECIFIER, INVALID_RULE, MALFORMED_SPECIFIER, OUTSIDE_WORKSPACE, PADDED_SPECIFIER,
};
use crate::model::{Finding, Source};
use crate::syntax::Node;

/// `judge` gets the key of a list and the text of one rule in it.
pub fn check(
    source: &Source,
    permissions: &Node,
    judge: impl Fn(&str, &str) -> Result<(), Finding>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for key in ["allow", "ask", "deny"] {
        let Some(list) = permissions.get(key).filter(|list| !list.is_null()) else { continue };
        let mut report = |node: &Node, finding: Finding| {
            findings.push(document::place(finding.named(key), source, &node.span));
        };
        let Some(rules) = list.as_list() else {
            let message = format!("`{key}` is {}, not a list", list.kind());
            report(list, Finding::new(INVALID_RULE, message));
            continue;
        };
        for node in rules {
            let verdict = match node.as_str() {
                Some(text) => judge(key, text.trim()),
                None => Err(invalid(node.kind())),
            };
            if let Err(fault) = verdict {
                report(node, fault);
            }
        }
    }
    findings
}

pub struct Rule<'a> {
    pub tool: &'a str,
    pub specifier: Option<&'a str>,
}

impl<'a> Rule<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Finding> {
        let (tool, rest) = text.split_once('(').map_or((text, None), |(a, b)| (a, Some(b)));
        if tool.is_empty() || !tool.chars().all(|c| c.is_alphanumeric() || "_-.*:/".contains(c)) {
            return Err(invalid(if text.is_empty() {
                "empty"
            } else {
                "not of the form `Tool(…)`"
            }));
        }
        match rest.map(|rest| rest.strip_suffix(')')) {
            Some(None) => {
                Err(Finding::new(MALFORMED_SPECIFIER, format!("`{tool}(…` does not end with `)`")))
            }
            Some(Some(inner)) if inner.trim().is_empty() => {
                Err(Finding::new(EMPTY_SPECIFIER, format!("`{tool}()` has no specifier")))
            }
            specifier => Ok(Self { tool, specifier: specifier.flatten() }),
        }
    }

    pub fn check_padding(&self) -> Result<(), Finding> {
        if self.specifier.is_none_or(|it| it.trim() == it) {
            return Ok(());
        }
        let message = format!("the specifier of `{}(…)` starts or ends with a blank", self.tool);
        Err(Finding::new(PADDED_SPECIFIER, message))
    }

    /// For a rule whose specifier is a path. In this host an absolute one starts with `absolute`.
    pub fn check_inside(&self, absolute: &str) -> Result<(), Finding> {
        let path = self.specifier.unwrap_or_default();
        if path.starts_with(absolute)
            || path.starts_with('~')
            || path.split('/').any(|it| it == "..")
        {
            let message = format!("`{}(…)` allows a path outside the workspace", self.tool);
            return Err(Finding::new(OUTSIDE_WORKSPACE, message));
        }
        Ok(())
    }
}

fn invalid(what: &str) -> Finding {
    Finding::new(INVALID_RULE, format!("a rule is {what}"))
}
