//! Agents that a host passes over for another of the same name.

use super::linted::{LintedFile, Reader};
use crate::fleet::Fleet;
use crate::hosts::access::Role;
use crate::model::{Finding, codes};

pub fn check(fleet: &Fleet, linted: &LintedFile<'_>) -> Vec<Finding> {
    let shadowed = |reader: &Reader| {
        let rival = fleet.rival(linted.agent, reader.host, Role::Main).filter(|it| !it.is_first)?;
        let cause = rival.cause(&reader.title());
        let span = cause.line.map(|line| linted.header.source().line(line));
        Some(reader.weigh(linted.finding(codes::header::SHADOWED, span, cause.message)))
    };
    linted.readers().filter_map(shadowed).collect()
}
