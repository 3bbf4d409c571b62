//! A server's tools by group, each with its mark and its reason.

use crate::hosts::runtime::ToolName;
use crate::model::{Tier, words};
use crate::ops::servers::{Placement, ServerReport, Sorting, Standing, TierGroup};
use crate::render::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page, clean};
use crate::render::wrapped;

/// Names longer than this do not widen their column.
const WIDEST_NAME: usize = 30;

/// Which tools get a line.
#[derive(Clone, Copy)]
pub enum Table {
    /// All of a new server's; of a known one's, those with news.
    Whole,
    /// The chosen and the held-back tools, after a review that showed the rest.
    Choices,
}

impl ServerReport {
    pub fn table(&self, page: &mut Page, table: Table) {
        page.gap().styled(BOLD, &self.name);
        match &self.sorting {
            Some(sorting) => self.groups_text(page, sorting, table),
            None => _ = page.end(),
        }
        self.gone_text(page);
    }

    fn groups_text(&self, page: &mut Page, sorting: &Sorting, table: Table) {
        let is_shown = |tool: &&Placement| match table {
            Table::Whole => self.is_first || tool.has_news(),
            Table::Choices => tool.is_chosen || tool.standing == Standing::HeldBack,
        };
        let shown: Vec<_> = sorting.tools.iter().filter(is_shown).collect();
        let width = name_width(shown.iter().copied());
        let those = |wanted: &dyn Fn(&Placement) -> bool| -> Vec<_> {
            shown.iter().copied().filter(|tool| wanted(tool)).collect()
        };

        page.plain(format_args!(" lists {}.", words::count(self.listed, "tool")));
        let marked = those(&|tool| tool.review).len();
        if marked > 0 {
            page.plain(" ").styled(CAUTION, "?").plain(format_args!(" marks {marked} to review."));
        }
        page.end().gap();
        for group in sorting.groups.iter() {
            let is_member = |tool: &Placement| tool.group.is_some() && tool.tier == group.tier;
            let size = sorting.tools.iter().filter(|tool| is_member(tool)).count();
            if size > 0 {
                heading(page, group, size);
                rows(page, width, &those(&is_member));
            }
        }
        for group in sorting.groups.iter() {
            let held = those(&|it| it.standing == Standing::HeldBack && it.tier == group.tier);
            let why = format!("from {}, since {} would gain them", group.name, holders(group));
            section(page, width, ["Held back", &why], &held);
        }
        let out = those(&|tool| matches!(tool.standing, Standing::LeftOut | Standing::Removed));
        section(page, width, ["Left out", "of the groups"], &out);
    }

    fn gone_text(&self, page: &mut Page) {
        if !self.missing.is_empty() {
            page.gap().styled(BOLD, "Gone").plain(" from the server").end();
        }
        for tool in &self.missing {
            page.plain("     ").plain(tool.leaf.server_and_name().1);
            let candidates =
                words::join(tool.candidates.iter().map(|it| it.leaf.server_and_name().1));
            match self.succession_of(&tool.leaf).map(|it| (it.to.server_and_name().1, &it.obstacle)) {
                Some((successor, None)) => page.plain(format_args!("  is now {successor}")),
                Some((successor, Some(_))) => {
                    page.plain(format_args!("  seems to be {successor} now"))
                }
                None if tool.is_dropped => page.plain("  dropped"),
                None if !tool.in_use => page,
                None if candidates.is_empty() => page.styled(DIM, "  still in use"),
                None => page.styled(DIM, format_args!("  still in use; closest: {candidates}")),
            }
            .end();
        }
    }
}

fn heading(page: &mut Page, group: &TierGroup, size: usize) {
    page.styled(BOLD, &group.name).plain("  ").plain(words::count(size, "tool"));
    page.styled(DIM, format_args!(" ({})", tier_meaning(group.tier)));
    if !group.holders.is_empty() {
        page.plain(format_args!(", held by {}", holders(group)));
    }
    page.end();
}

fn section(page: &mut Page, width: usize, [title, rest]: [&str; 2], tools: &[&Placement]) {
    if !tools.is_empty() {
        page.gap().styled(BOLD, title).plain(" ").plain(rest).end();
        rows(page, width, tools);
    }
}

fn rows(page: &mut Page, width: usize, tools: &[&Placement]) {
    const NARROWEST_REASON: usize = 24;
    let indent = "  +? ".len() + width + 2;
    let room = page.width().saturating_sub(indent).max(NARROWEST_REASON);
    for tool in tools {
        match tool.standing {
            Standing::Added | Standing::Moved => page.styled(GOOD, "  +"),
            Standing::Removed => page.styled(BAD, "  -"),
            _ => page.plain("   "),
        };
        let name = clean(&tool.name);
        page.styled(CAUTION, if tool.review { "?" } else { " " });
        page.plain(format_args!(" {name:width$}"));
        let mut padding = 2;
        if name.chars().count() > width {
            page.end();
            padding = indent;
        }
        let style = if tool.review { CAUTION } else { DIM };
        for line in wrapped(&reason(tool), room) {
            page.plain(" ".repeat(padding)).styled(style, line).end();
            padding = indent;
        }
    }
    if !tools.is_empty() {
        page.gap();
    }
}

/// The width of a column of these tools' names.
pub fn name_width<'a>(tools: impl Iterator<Item = &'a Placement>) -> usize {
    let lengths = tools.map(|tool| clean(&tool.name).chars().count());
    lengths.filter(|&length| length <= WIDEST_NAME).max().unwrap_or_default()
}

/// Why the tool has its tier, after what has changed about it.
pub fn reason(tool: &Placement) -> String {
    match words::join(tool.changes.iter().map(|part| part.name())) {
        changed if changed.is_empty() => tool.basis.clone(),
        changed => format!("{changed} changed; {}", tool.basis),
    }
}

pub fn tier_meaning(tier: Tier) -> &'static str {
    match tier {
        Tier::Read => "nothing changes",
        Tier::WriteSafe => "personal and reversible",
        Tier::Write => "others see it",
        Tier::Delete => "cannot be undone",
    }
}

pub fn holders(group: &TierGroup) -> String {
    words::some_of(&group.holders, 8)
}
