//! `onboard`: sort a server's tools into tiered groups, and record its roster.

mod choices;
mod groups;
mod listing;
mod placement;

pub use choices::{Choice, Choices};
pub use groups::{TierGroup, TierGroups};
pub use listing::Listed;
pub use placement::{Gone, Placement, Standing};

use crate::doctor::Inputs;
use crate::fleet::{Context, Fleet};
use crate::model::codes::onboard::{OUTGROWN, STILL_LISTED};
use crate::model::{Failure, Finding, Groups, Leaf, Roster, Tier, words};
use crate::plan::Edit;
use crate::store::Store;
use placement::Sorter;

pub struct Onboarding {
    pub server: String,
    /// One for each tier, whether it has tools or not.
    pub groups: TierGroups,
    /// Every tool that the server lists, by name.
    pub tools: Vec<Placement>,
    pub gone: Vec<Gone>,
    /// No roster of this server was recorded before.
    pub is_first: bool,
    pub creates_store: bool,
}

/// Starts nothing and asks nothing: the listing and the user's choices are all that it goes by.
pub fn edit<'a>(
    on_disk: &'a Fleet,
    listed: &Listed,
    choices: &Choices,
) -> Result<Edit<'a, Onboarding>, Failure> {
    choices.expect_listed(&listed.roster)?;
    on_disk.store.expect_sound()?;
    let completed = on_disk.completed();
    let fleet = completed.as_ref().unwrap_or(on_disk);

    let server = &listed.roster.server;
    let groups = TierGroups::of(fleet, server);
    let sorter = Sorter::new(&fleet.store, &listed.roster, &groups);
    let (tools, gone) = (sorter.place_all(choices), sorter.gone());
    let roster = sorter.roster(&tools, &gone);
    let mut store = Store::clone(&fleet.store);
    store.toolsets = store.toolsets.edited(&groups.edits(store.groups(), server, &tools))?;
    store.rosters.set(roster.clone());

    let onboarding = Onboarding {
        server: server.clone(),
        groups,
        tools,
        gone,
        is_first: on_disk.store.rosters.get(server).is_none(),
        creates_store: !on_disk.store.exists(),
    };
    // Faults of intent must not stand in the way: a group that it lacks may be one of these.
    let mut edit = Edit::new(on_disk, "onboard", Inputs::Records).with_store(store)?;
    edit.report(listed.notes.iter().cloned());
    edit.report(onboarding.warnings(fleet.context(), listed, edit.after().store.groups()));
    let placed = onboarding.tools.iter().filter(|tool| tool.standing.is_edit() || tool.is_chosen);
    super::holders::carry(&mut edit, &placed.map(|tool| tool.leaf.clone()).collect());
    Ok(edit.titled(onboarding.title(&roster)).with_detail(onboarding))
}

impl Onboarding {
    pub fn standing(&self, standing: Standing) -> impl Iterator<Item = &Placement> {
        self.tools.iter().filter(move |tool| tool.standing == standing)
    }

    /// The tools that this change puts into a group or takes out of one.
    fn moving(&self) -> impl Iterator<Item = &Leaf> {
        self.tools.iter().filter(|tool| tool.standing.is_edit()).map(|tool| &tool.leaf)
    }

    fn title(&self, roster: &Roster) -> String {
        let what = match self.moving().count() {
            0 => format!("roster of {}", words::count(roster.tools.len(), "tool")),
            moving => words::count(moving, "tool"),
        };
        format!("{} ({what})", self.server)
    }

    fn warnings(&self, context: &Context, listed: &Listed, groups: &Groups) -> Vec<Finding> {
        let outgrown = self.tools.iter().filter_map(|tool| {
            let tier = tool.outgrown?;
            let message = format!(
                "`{}` has changed and now seems to be of tier {tier}, not {}",
                tool.leaf, tool.tier
            );
            let command = listed.command(context, [(&*tool.name, Choice::Tier(tier))]).write();
            Some(Finding::new(OUTGROWN, message).with_remedy(format!("`{command}` moves it")))
        });
        let chosen = self.tools.iter().filter(|tool| tool.is_chosen);
        let still_listed = chosen.filter_map(|tool| {
            let is_lower = |tier: Tier| tool.group.is_none() || tier < tool.tier;
            let group = groups.assignable().find(|group| {
                group.tier().is_some_and(is_lower)
                    && groups.tools_of(&group.name).is_some_and(|it| it.contains(&tool.leaf))
            })?;
            let message = format!("`{}` still gives `{}`", group.name, tool.leaf);
            Some(Finding::new(STILL_LISTED, message).in_file(&context.layout.toolsets))
        });
        outgrown.chain(still_listed).map(|it| it.named(&self.server)).collect()
    }
}
