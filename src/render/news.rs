//! Changes from plugin updates, each shown once with the agents that it affects.

use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use crate::doctor::{News, UpstreamChange};
use crate::fleet::{Context, Offer, OfferKind};
use crate::model::{Tier, ToolId, ToolSet, Tools, words};

pub fn text(page: &mut Page, context: &Context, news: &News) {
    for newcomer in &news.newcomers {
        let is_loud = newcomer.tools == Tools::All;
        page.gap().styled(BOLD, &newcomer.id).plain("  ");
        if is_loud {
            page.styled(CAUTION, format_args!("! {}", newcomer.predicate()));
        } else {
            page.plain(newcomer.predicate());
        }
        let (purpose, command) = newcomer.next_step(context);
        page.end().plain("  ").next_step(purpose, command);
    }
    news.stories.iter().for_each(|it| story(page, it));
    if !news.stories.is_empty() {
        page.gap()
            .next_step("To take upstream's changes, or --decline them", context.verb("accept"));
    }
}

fn story(page: &mut Page, UpstreamChange { offer, agents, tiers }: &UpstreamChange) {
    let remark = match offer.kind {
        OfferKind::Change => "upstream changed the list",
        OfferKind::FirstList => "upstream now ships a list, in place of every tool",
        OfferKind::NoList => "upstream dropped its list; yours stays",
        OfferKind::Unsure => {
            "upstream's list differs, and history does not tell whose change that is"
        }
    };
    page.gap().styled(BOLD, words::some_of(agents, 6)).plain("  ").plain(remark).end();
    let added: Vec<_> =
        offer.added.iter().map(|id| with_tier(id, tiers.get(id).copied())).collect();
    if !added.is_empty() {
        let (style, sign) =
            if offer.kind == OfferKind::FirstList { (DIM, "  = ") } else { (GOOD, "  + ") };
        page.styled(style, sign).list(added.iter().map(String::as_str)).end();
    }
    if !offer.removed.is_empty() {
        page.styled(BAD, "  - ").list(offer.removed.iter().map(ToolId::as_str)).end();
    }
}

pub fn with_tier(id: &ToolId, tier: Option<Tier>) -> String {
    format!("{id} ({})", tier.map_or("tier unknown", Tier::name))
}

/// `added` and `removed` hold only what is surely upstream's change to a list.
pub fn fields(offer: Option<&Offer>) -> Value {
    let nothing = ToolSet::default();
    let mut fields = json!({"added": nothing, "removed": nothing});
    let Some(Offer { kind, added, removed }) = offer else { return fields };
    match kind {
        OfferKind::Change => fields = json!({"added": added, "removed": removed}),
        OfferKind::Unsure => fields["unsure"] = json!({"added": added, "removed": removed}),
        OfferKind::FirstList => fields["first_list"] = json!(added),
        OfferKind::NoList => fields["no_list"] = json!(true),
    }
    fields
}
