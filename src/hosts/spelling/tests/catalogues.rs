//! What must hold for every name in every catalogue.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;

use super::speller;
use crate::hosts;
use crate::hosts::spelling::{Builtin, Kind, Name, Speller, store_catalogue};
use crate::model::{Leaf, LeafSet, Tier, ToolSet};
use crate::store::template;

fn spellers() -> impl Iterator<Item = Speller<'static>> {
    hosts::names().map(speller)
}

fn store_names() -> Vec<&'static str> {
    let mut names: Vec<_> = store_catalogue().names().map(|name| name.text).collect();
    names.sort_unstable();
    names
}

fn tools_behind(speller: Speller, ids: &ToolSet) -> Vec<&'static Builtin> {
    ids.iter().filter_map(|id| speller.meaning(id).name()).flat_map(Name::tools).collect()
}

fn assert_no_more_than(intent: &LeafSet) {
    let meant = tools_behind(speller("vscode"), &intent.iter().map(Leaf::verbatim).collect());
    for speller in spellers() {
        for given in tools_behind(speller, &speller.translate(intent).tools) {
            let case = format!("{intent:?} gives {} {}", speller.host.id(), given.name);
            assert!(meant.iter().any(|tool| tool.tier >= given.tier), "{case}");
            for power in &given.powers {
                assert!(meant.iter().any(|tool| tool.powers.contains(power)), "{case}");
            }
        }
    }
}

#[test]
fn no_name_gains_a_tier_or_a_power() {
    store_names().into_iter().for_each(|name| assert_no_more_than(&LeafSet::from_iter([name])));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nor_do_several_together(names in subsequence(store_names(), 2..6)) {
        assert_no_more_than(&LeafSet::from_iter(names));
    }
}

#[test]
fn every_tool_has_a_store_entry_that_gives_it_back() {
    for speller in spellers() {
        for name in speller.host.catalogue().names().filter(|it| !speller.host.rejects(it.text)) {
            let leaf = speller.to_leaf(&name.text.into());
            assert!(leaf.is_some() || name.kind != Kind::Tool, "{}", name.text);
            let Some(leaf) = leaf else { continue };
            assert!(leaf.server_tool().is_some() || speller.host.knows(&leaf), "{leaf}");
            assert!(speller.grants(&name.text.into(), &leaf), "{leaf}");
            let written = speller.spell(&leaf);
            assert_eq!(written, ToolSet::from_iter([name.text]));
        }
    }
}

#[test]
fn unfolding_a_name_gives_no_other_tool() {
    for speller in spellers() {
        for name in speller.host.catalogue().names() {
            let Some(entries) = speller.unfold(&name.text.into()) else { continue };
            for tool in tools_behind(speller, &speller.translate(&entries).tools) {
                // Copilot CLI offers `skill` whatever the list says.
                assert!(
                    name.gives(tool) || tool.name == "skill",
                    "{} unfolds to {}",
                    name.text,
                    tool.name
                );
            }
        }
    }
}

#[test]
fn tiers_agree_with_the_template() {
    let lines = template::TOOLSETS.lines().filter(|line| !line.trim_start().starts_with("//"));
    let groups: serde_json::Map<_, _> = serde_json::from_str(&lines.collect::<String>()).unwrap();
    let mut tiered = Vec::new();
    for (group, body) in &groups {
        let members: ToolSet = serde_json::from_value(body["tools"].clone()).unwrap();
        if let Some(tier) = Tier::of_group(group) {
            tiered.extend(members.iter().map(|leaf| (leaf.to_string(), tier)));
        } else if let Some(set) = store_catalogue().get(group) {
            assert_eq!(*members, *set.current, "{group}");
        }
    }
    let tools = store_catalogue().names().filter(|name| name.kind == Kind::Tool);
    let mut catalogued: Vec<_> = tools.map(|it| (it.text.to_owned(), it.tier().unwrap())).collect();
    tiered.sort();
    catalogued.sort();
    assert_eq!(tiered, catalogued);
}
