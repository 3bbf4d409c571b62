//! From an assignment to the tools that the agent's file should list.

use super::entries::{EntryRules, MOST_FAULTS};
use crate::hosts::spelling::Speller;
use crate::model::{Finding, Leaf, LeafSet, Severity, ToolId, ToolSet, Tools, Word, codes, words};
use crate::store::Store;
use crate::store::assignments::Assignment;

#[derive(Clone)]
pub struct Intent {
    /// In the store's spelling, without `keep`.
    pub leaves: LeafSet,
    /// As the agent's file should spell it.
    pub tools: Tools,
}

/// The agent's intent, or `None` if an error, here or already in `findings`, puts it in doubt.
pub fn resolve(
    rules: &EntryRules,
    assignment: &Assignment,
    speller: Speller<'_>,
    findings: &mut Vec<Finding>,
) -> Option<Intent> {
    let store = rules.store;
    let source = &store.assignments.source;
    findings.extend(assignment.findings.iter().cloned());
    if !store.has_sound_groups() {
        return None;
    }
    let entries = || assignment.groups.iter().chain(&assignment.except);
    findings.extend(
        entries()
            .filter_map(|entry| rules.judge(entry, source, speller.host).err())
            .take(MOST_FAULTS),
    );
    findings.extend(rules.faults_behind(entries().map(|entry| &**entry), speller.host));
    if findings.iter().any(Finding::is_error) {
        return None;
    }
    let intent = if assignment.unrestricted {
        Intent { leaves: LeafSet::default(), tools: Tools::All }
    } else {
        Expansion { store, assignment, speller }.intent(findings)
    };
    (!findings.iter().any(Finding::is_error)).then_some(intent)
}

struct Expansion<'a> {
    store: &'a Store,
    assignment: &'a Assignment,
    speller: Speller<'a>,
}

impl Expansion<'_> {
    fn intent(&self, findings: &mut Vec<Finding>) -> Intent {
        let Self { assignment, speller, .. } = self;
        let granted = self.expand(&assignment.groups);
        let excepted = self.expand(&assignment.except);
        let leaves = if excepted.is_empty() { granted.clone() } else { granted.without(&excepted) };
        let translation = speller.translate_with(&leaves, &self.only_from_presets(&leaves));
        findings.extend(translation.notes.into_iter().map(|note| self.at_record(note)));
        if translation.tools.is_empty() && assignment.keep.is_empty() && !leaves.is_empty() {
            let message = format!("none of its tools exists in {}", speller.host.title());
            findings.push(self.at_record(Finding::new(codes::intent::NOTHING_LEFT, message)));
        }
        if assignment.keep.is_empty() && assignment.except.is_empty() {
            return Intent { leaves, tools: Tools::Only(speller.as_written(translation.tools)) };
        }

        // Several leaves can map to one native tool, so `except` is applied again after
        // translation.
        let spelled = translation.tools.iter().filter(|id| !self.is_among(id, &excepted));
        let kept = assignment.keep.iter().map(|entry| ToolId::from(&**entry));
        let tools: ToolSet = spelled.cloned().chain(kept).collect();
        let untrimmed = speller.translate(&granted).tools;
        let faults = assignment.except.iter().filter_map(|entry| {
            let withheld = self.expand(std::slice::from_ref(entry));
            let takes_something = withheld.iter().any(|tool| granted.contains(tool))
                || untrimmed.iter().any(|id| self.is_among(id, &withheld));
            self.defeated(entry, &withheld, &tools)
                .or_else(|| (!takes_something).then(|| self.unused(entry, &leaves)))
        });
        findings.extend(faults);
        Intent { leaves, tools: Tools::Only(speller.as_written(tools)) }
    }

    /// A preset is meant for every host, so it is no fault if one has only a part of it.
    fn only_from_presets(&self, leaves: &LeafSet) -> LeafSet {
        let groups = self.store.groups();
        let is_preset = |entry: &&str| groups.get(entry).is_some_and(|group| group.is_preset());
        let (presets, others): (Vec<_>, Vec<_>) =
            self.assignment.groups.iter().map(|entry| &**entry).partition(is_preset);
        if presets.is_empty() { LeafSet::default() } else { leaves.without(&groups.expand(others)) }
    }

    /// An error for an `except` entry whose tool is still granted by a wildcard, a set or an alias.
    fn defeated(&self, entry: &Word, withheld: &LeafSet, tools: &ToolSet) -> Option<Finding> {
        let is_kept = |id: &ToolId| self.assignment.keep.iter().any(|kept| **kept == **id);
        let is_joint = |id: &ToolId| {
            let name = self.speller.host.catalogue().get(id);
            name.is_some_and(|name| name.tools().any(|tool| tool.joint))
        };
        let is_wide =
            |id: &&ToolId| is_kept(id) || is_joint(id) || self.speller.unfold(id).is_some();
        let (id, tool) = tools.iter().filter(is_wide).find_map(|id| {
            Some((
                id,
                withheld.iter().find(|tool| **id == ***tool || self.speller.grants(id, tool))?,
            ))
        })?;
        let message = format!("`{tool}` is excepted, but `{id}` still grants it");
        Some(
            Finding::new(codes::intent::EXCEPT_DEFEATED, message)
                .at(&self.store.assignments.source, &entry.span),
        )
    }

    fn unused(&self, entry: &Word, leaves: &LeafSet) -> Finding {
        let finding = Finding::new(
            codes::intent::EXCEPT_UNUSED,
            format!("`except: {entry}` takes nothing away"),
        )
        .at(&self.store.assignments.source, &entry.span);
        let held = || leaves.iter().map(Leaf::as_str);
        let groups = self.store.groups();
        // A typo here would hand out the very tool that it was meant to withhold.
        if groups.get(entry).is_none()
            && !groups.mentions(entry)
            && words::closest(entry, held()).is_some()
        {
            return finding.with_severity(Severity::Error).suggesting(entry, held());
        }
        finding
    }

    /// Whether the file's `id` is just one of the store's `tools`.
    fn is_among(&self, id: &ToolId, tools: &LeafSet) -> bool {
        tools.contains_word(id)
            || self.speller.to_leaf(id).is_some_and(|leaf| tools.contains(&leaf))
    }

    fn expand(&self, entries: &[Word]) -> LeafSet {
        self.store.groups().expand(entries.iter().map(|entry| &**entry))
    }

    fn at_record(&self, finding: Finding) -> Finding {
        finding.at(&self.store.assignments.source, self.assignment.target.span())
    }
}
