//! The result of `onboard`: a table of tools by tier, and what to run next.

use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use super::{Detail, Exit, Report, View, clean, delta};
use crate::change::Receipt;
use crate::fleet::Context;
use crate::mcp::renames::Changed;
use crate::model::{Finding, Tier, words};
use crate::ops::onboard::{Choice, Choices, Listed, Onboarding, Placement, Standing, TierGroup};
use crate::ops::{Change, Outcome, diff};

/// Names longer than this do not widen their column.
const WIDEST_NAME: usize = 40;

/// An onboarding. The edits of the store, which say the same at length, need `--diff`.
pub struct Onboarded<'a> {
    pub change: Change<Onboarding>,
    pub listed: &'a Listed,
    pub choices: &'a Choices,
    pub table: Table,
}

/// Which tools get a line.
#[derive(Clone, Copy)]
pub enum Table {
    /// All of a new server's; of a known one's, those with news.
    Whole,
    /// Those that the user has spoken on, after a review that showed the rest.
    Choices,
}

impl Report for Onboarded<'_> {
    fn problems(&self) -> Vec<Finding> {
        self.change.problems()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let receipt = match &self.change.outcome {
            Outcome::Previewed => None,
            Outcome::Applied(receipt) => Some(receipt),
            Outcome::Refused | Outcome::Failed(_) => return self.change.text(page, view),
        };
        let (proposal, context) = (&self.change.proposal, view.context);
        proposal.detail.table(page, self.table);
        for row in &proposal.rows {
            let sizes = row.tools.as_ref().map(|(before, after)| format!("{before} -> {after}"));
            delta::row(page, context, row, &sizes.unwrap_or_default());
        }
        if view.diff {
            let draft = proposal.plan.draft();
            let headers = draft.agents.iter().filter_map(diff::of_agent);
            for text in headers.chain(diff::of_files(&context.layout, draft)) {
                delta::unified(page, context, &text);
            }
        }
        self.outcome(page.gap(), context, receipt);
        self.next_steps(page, context, receipt.is_some());
    }

    fn fields(&self, context: &Context) -> Value {
        self.change.fields(context)
    }

    fn exit(&self, context: &Context) -> Exit {
        self.change.exit(context)
    }
}

impl Onboarded<'_> {
    fn outcome(&self, page: &mut Page, context: &Context, receipt: Option<&Receipt>) {
        let proposal = &self.change.proposal;
        let onboarding = &proposal.detail;
        if let Some(commit) = receipt.and_then(|it| it.hand_edits.as_ref()) {
            let note = format!("Your edits of the store were committed first, as {commit}.");
            page.styled(DIM, note).end();
        }
        if proposal.plan.draft().files.is_empty() {
            page.plain("Nothing to change.").end();
            return;
        }
        let mut what = match onboarding.tools.iter().filter(|it| it.standing.is_edit()).count() {
            0 => "the roster".to_owned(),
            edits => format!("the roster and the place of {}", words::count(edits, "tool")),
        };
        if onboarding.creates_store {
            what += &format!(" in a new store, {}", context.machine.show(&context.layout.dir));
        }
        let agents = words::count(proposal.rows.len(), "agent file");
        let agents = match (proposal.rows.len(), receipt) {
            (0, _) => "No agent file changes.".to_owned(),
            (_, None) => format!("Would change {agents}."),
            (_, Some(_)) => format!("Changed {agents}."),
        };
        let Some(receipt) = receipt else {
            page.plain(format_args!("Would record {what}. {agents}")).end();
            page.next_step("To do so", self.listed.command(context, self.choices.iter()).write());
            return;
        };
        let commit = receipt.commit.as_ref().map(|it| format!(" (commit {it})"));
        page.styled(GOOD, format_args!("Recorded {what}{}.", commit.unwrap_or_default()));
        page.plain(" ").plain(agents).end();
        if !proposal.rows.is_empty() {
            page.next_step("To take it back", context.store_verb("undo").write());
        }
    }

    fn next_steps(&self, page: &mut Page, context: &Context, is_written: bool) {
        let onboarding = &self.change.proposal.detail;
        let again = |choices: Vec<_>| self.listed.command(context, choices);
        for group in onboarding.groups.iter() {
            let held = onboarding.standing(Standing::HeldBack).filter(|it| it.tier == group.tier);
            let held: Vec<_> = held.map(|it| (&*it.name, Choice::Tier(it.tier))).collect();
            if !held.is_empty() {
                let (tools, agents) = (words::count(held.len(), "held tool"), holders(group));
                let lead_in = format!("To give {agents} the {tools} of {}", group.name);
                page.next_step(&lead_in, again(held).write());
            }
        }
        if onboarding.gone.iter().any(|it| it.is_referenced || it.successor.is_some()) {
            page.next_step("To deal with what is gone", self.listed.reconcile(context));
        }
        let added = || onboarding.standing(Standing::Added);
        if !is_written && added().next().is_some() {
            let command = self.listed.command(context, self.choices.iter());
            page.next_step("To move a tool", command.option("--tier", "TOOL=TIER"));
        }
        let is_ungranted = |group: &&TierGroup| {
            group.holders.is_empty() && added().any(|tool| tool.tier == group.tier)
        };
        if let Some(group) = onboarding.groups.iter().find(is_ungranted) {
            let lead_in = if is_written { "To grant a group" } else { "Then, to grant a group" };
            page.next_step(lead_in, context.command("grant", ["AGENT", &group.name]).write());
        }
    }
}

impl Onboarding {
    pub fn table(&self, page: &mut Page, table: Table) {
        let is_shown = |tool: &&Placement| match table {
            Table::Whole => self.is_first || tool.has_news(),
            Table::Choices => tool.is_chosen || tool.standing == Standing::HeldBack,
        };
        let shown: Vec<_> = self.tools.iter().filter(is_shown).collect();
        let width = name_width(shown.iter().copied());
        page.styled(BOLD, &self.server);
        page.plain(format_args!(" lists {}.", words::count(self.tools.len(), "tool")));
        let marked = shown.iter().filter(|tool| tool.review).count();
        if marked > 0 {
            page.plain(" ").styled(CAUTION, "?");
            page.plain(format_args!(" marks {marked} to review."));
        }
        page.end();
        for group in self.groups.iter() {
            let is_member = |tool: &Placement| tool.group.is_some() && tool.tier == group.tier;
            let size = self.tools.iter().filter(|tool| is_member(tool)).count();
            if size > 0 {
                heading(page.gap(), group, size);
                rows(page, width, shown.iter().copied().filter(|tool| is_member(tool)));
            }
        }
        for group in self.groups.iter() {
            let held = self.standing(Standing::HeldBack).filter(|tool| tool.tier == group.tier);
            let why = format!("from {}, since {} would gain them", group.name, holders(group));
            section(page, width, ["Held back", &why], held);
        }
        let is_out = |tool: &&Placement| {
            matches!(tool.standing, Standing::LeftOut | Standing::Removed | Standing::Unusable)
        };
        section(page, width, ["Left out", "of the groups"], shown.iter().copied().filter(is_out));
        self.gone_text(page);
    }

    fn gone_text(&self, page: &mut Page) {
        if !self.gone.is_empty() {
            page.gap().styled(BOLD, "Gone").plain(" from the server").end();
        }
        for gone in &self.gone {
            page.styled(BAD, "  -  ").plain(&gone.name);
            match &gone.successor {
                Some(successor) => page.plain(format_args!("  seems to be {successor} now")),
                None if gone.is_referenced => page.styled(DIM, "  still named in the store"),
                None => page,
            }
            .end();
        }
    }
}

impl Detail for Onboarding {
    fn fields(&self, _: &Context) -> Value {
        let tools = self.tools.iter().map(|tool| {
            json!({
                "name": tool.name,
                "tier": tool.tier,
                "basis": tool.basis,
                "review": tool.review,
                "group": tool.group,
                "status": status(tool.standing),
                "changed": tool.changes.iter().map(change_name).collect::<Vec<_>>(),
            })
        });
        let is_used = |group: &&TierGroup| self.tools.iter().any(|tool| tool.tier == group.tier);
        let groups = (self.groups.iter().filter(is_used))
            .map(|it| json!({"name": it.name, "tier": it.tier, "holders": it.holders}));
        let gone = self.gone.iter().map(|it| json!({"name": it.name, "successor": it.successor}));
        json!({
            "server": self.server,
            "tools": tools.collect::<Vec<_>>(),
            "groups": groups.collect::<Vec<_>>(),
            "gone": gone.collect::<Vec<_>>(),
        })
    }
}

fn heading(page: &mut Page, group: &TierGroup, size: usize) {
    page.styled(BOLD, &group.name);
    page.plain(format_args!("  {}: {}", words::count(size, "tool"), tier_meaning(group.tier)));
    if !group.holders.is_empty() {
        page.styled(DIM, format_args!("  held by {}", holders(group)));
    }
    page.end();
}

fn section<'a>(
    page: &mut Page,
    width: usize,
    [title, rest]: [&str; 2],
    tools: impl Iterator<Item = &'a Placement>,
) {
    let mut tools = tools.peekable();
    if tools.peek().is_some() {
        page.gap().styled(BOLD, title).plain(" ").plain(rest).end();
        rows(page, width, tools);
    }
}

fn rows<'a>(page: &mut Page, width: usize, tools: impl Iterator<Item = &'a Placement>) {
    for tool in tools {
        match tool.standing {
            Standing::Added | Standing::Moved => page.styled(GOOD, "  +"),
            Standing::Removed => page.styled(BAD, "  -"),
            _ => page.plain("   "),
        };
        if tool.review {
            page.styled(CAUTION, "?")
        } else {
            page.plain(" ")
        };
        page.plain(format_args!(" {:width$}  ", clean(&tool.name)));
        page.styled(if tool.changes.is_empty() { DIM } else { CAUTION }, reason(tool)).end();
    }
}

/// The width of a column of these tools' names.
pub fn name_width<'a>(tools: impl Iterator<Item = &'a Placement>) -> usize {
    let lengths = tools.map(|tool| clean(&tool.name).chars().count());
    lengths.filter(|&length| length <= WIDEST_NAME).max().unwrap_or_default()
}

/// Why the tool has its tier, after what has changed about it.
pub fn reason(tool: &Placement) -> String {
    match words::join(tool.changes.iter().map(change_name)) {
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

fn change_name(change: &Changed) -> &'static str {
    match change {
        Changed::Annotations => "annotations",
        Changed::Description => "description",
        Changed::Schema => "schema",
    }
}

fn status(standing: Standing) -> &'static str {
    match standing {
        Standing::Added => "added",
        Standing::Moved => "moved",
        Standing::Removed => "removed",
        Standing::Kept => "kept",
        Standing::LeftOut => "left_out",
        Standing::HeldBack => "held_back",
        Standing::Renamed => "renamed",
        Standing::Unusable => "unusable",
    }
}
