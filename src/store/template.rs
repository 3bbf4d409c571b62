//! The files that a new store starts with.

use std::sync::LazyLock;

use super::toolsets::Toolsets;
use crate::model::{Group, Source};

pub const TOOLSETS: &str = include_str!("../../store-template/toolsets.toolsets.jsonc");
pub const ASSIGNMENTS: &str = include_str!("../../store-template/assignments.yaml");
const PROJECT_TOOLSETS: &str = include_str!("../../store-template/project/toolsets.toolsets.jsonc");
const PROJECT_ASSIGNMENTS: &str = include_str!("../../store-template/project/assignments.yaml");

/// The toolsets and the assignments.
pub fn of(layout: &super::Layout) -> [&'static str; 2] {
    if layout.project.is_some() {
        [PROJECT_TOOLSETS, PROJECT_ASSIGNMENTS]
    } else {
        [TOOLSETS, ASSIGNMENTS]
    }
}

/// Whether `group` came with the template. An edit, or another release, leaves its tools or its description.
pub fn has(group: &Group) -> bool {
    static TEMPLATE: LazyLock<Toolsets> =
        LazyLock::new(|| Toolsets::parse(Source::new("", TOOLSETS), Default::default()));
    let members = |group: &Group| group.members.iter().map(ToString::to_string).collect::<Vec<_>>();
    let original = TEMPLATE.groups.get(&group.name);
    original.is_some_and(|it| it.description == group.description || members(it) == members(group))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::jsonc_format::canonical;

    #[test]
    fn the_toolsets_are_canonical() {
        assert_eq!(canonical(TOOLSETS).unwrap(), TOOLSETS);
    }

    #[test]
    fn following_the_comments_gives_valid_records() {
        let examples = ASSIGNMENTS.lines().filter(|line| line.starts_with("#   "));
        let records: Vec<_> = examples.map(|line| &line[1..]).collect();
        let edited = ASSIGNMENTS.replace("agents: []", "agents:") + &records.join("\n");
        let document: serde_json::Value = serde_saphyr::from_str(&edited).unwrap();
        assert_eq!(document["agents"][0]["except"][0], "web/fetch");
        assert_eq!(document["agents"][1]["unrestricted"], true);
    }
}
