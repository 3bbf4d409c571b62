//! The first screen: as many of the most pressing concerns as fit, and a count of the rest.

mod concern;
mod exposed;

use std::collections::HashMap;

use super::{Page, View};
use crate::doctor::triage::{Concern, Triage};
use crate::fleet::Context;
use crate::model::{Severity, words};

/// A terminal of 25 rows, less the prompt.
const SCREEN: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    /// Where it is, summed up in a line.
    Brief,
    /// Every place.
    Full,
}

/// The severity of each finding that a screen does not show.
pub struct LeftOut(Vec<Severity>);

pub fn everything(page: &mut Page, view: &View<'_>, triage: &Triage<'_>) {
    draw(page, view, triage, &Vec::from_iter(&triage.concerns), Detail::Full);
}

/// Leaves room for what `footer` draws, but for the most pressing concern in any case.
pub fn first_screen(
    page: &mut Page,
    view: &View<'_>,
    triage: &Triage<'_>,
    footer: impl FnOnce(&mut Page, &LeftOut),
) -> LeftOut {
    let footer = page.rows(|page| footer(page, &LeftOut::of(triage.concerns.iter())));
    // A gap sets the footer apart.
    let room = SCREEN.saturating_sub(footer + 1);
    let pressing: Vec<_> =
        triage.concerns.iter().filter(|it| it.is_pressing(view.context)).collect();
    let rows = |concerns: &[&Concern<'_>], detail| {
        page.rows(|page| draw(page, view, triage, concerns, detail))
    };
    let cases: usize = pressing.iter().map(|it| it.cases.len()).sum();
    let (shown, detail) = if cases <= room && rows(&pressing, Detail::Full) <= room {
        (pressing, Detail::Full)
    } else {
        let room = room.saturating_sub(rows(&[], Detail::Brief));
        let size =
            |it: &Concern<'_>| page.rows(|page| concern::draw(page, view, it, Detail::Brief));
        (choose(&pressing, room, size), Detail::Brief)
    };
    draw(page, view, triage, &shown, detail);
    let is_shown = |concern| shown.iter().any(|it| std::ptr::eq(*it, concern));
    LeftOut::of(triage.concerns.iter().filter(|it| !is_shown(*it)))
}

/// Each code has a turn before any has a second, so that one kind of fault cannot fill the screen.
fn choose<'c, 'a>(
    ranked: &[&'c Concern<'a>],
    mut room: usize,
    size: impl Fn(&Concern<'_>) -> usize,
) -> Vec<&'c Concern<'a>> {
    let (mut turns, mut queue) = (HashMap::new(), Vec::new());
    for (rank, concern) in ranked.iter().enumerate() {
        let turn = turns.entry((concern.severity, concern.code.id)).or_insert(0);
        *turn += 1;
        queue.push((concern.severity, *turn, rank));
    }
    queue.sort();
    let mut chosen = Vec::new();
    for (.., rank) in queue {
        let size = size(ranked[rank]);
        if size > room && !chosen.is_empty() {
            break;
        }
        room = room.saturating_sub(size);
        chosen.push(rank);
    }
    chosen.sort();
    chosen.into_iter().map(|rank| ranked[rank]).collect()
}

fn draw(
    page: &mut Page,
    view: &View<'_>,
    triage: &Triage<'_>,
    concerns: &[&Concern<'_>],
    detail: Detail,
) {
    let (above, below) = concerns.split_at(concerns.partition_point(|it| it.breaks_store));
    above.iter().for_each(|it| concern::draw(page, view, it, detail));
    triage.exposed.iter().for_each(|it| exposed::draw(page, view, it, detail));
    below.iter().for_each(|it| concern::draw(page, view, it, detail));
}

impl Detail {
    /// Starts an entry. Only full ones are set apart.
    fn start(self, page: &mut Page) -> &mut Page {
        if self == Self::Full { page.gap() } else { page }
    }
}

impl LeftOut {
    pub const NOTHING: Self = Self(Vec::new());

    fn of<'c, 'a: 'c>(concerns: impl Iterator<Item = &'c Concern<'a>>) -> Self {
        Self(concerns.flat_map(|it| &it.cases).map(|case| case.finding.severity).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Says what `verb` shows with `--all`, if anything.
    pub fn draw(&self, page: &mut Page, context: &Context, verb: &str) {
        let counts = [Severity::Error, Severity::Warning, Severity::Info].into_iter().filter_map(
            |severity| {
                let number = self.0.iter().filter(|it| **it == severity).count();
                (number > 0).then(|| words::count(number, &format!("more {severity}")))
            },
        );
        if !self.is_empty() {
            page.next_step(
                &format!("To see {}", words::join(counts)),
                context.verb(verb).flag("--all"),
            );
        }
    }
}
