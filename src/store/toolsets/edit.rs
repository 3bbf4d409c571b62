//! Edits of the toolsets file that keep its comments, layout and line endings.

use std::collections::HashSet;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode, CstWhitespace};

use super::Toolsets;
use crate::model::codes::store::{BAD_VALUE, DUPLICATE_KEY};
use crate::model::{Finding, Group, Source};
use crate::syntax::jsonc_format::canonical;

/// The longest list of a new group that fits on the line of its key.
const ONE_LINE: usize = 86;

#[derive(Clone, Debug)]
pub enum GroupEdit {
    Add { name: String, description: Option<String>, members: Vec<String> },
    SetMembers { name: String, members: Vec<String> },
    Remove { name: String },
}

impl Toolsets {
    /// A copy with `edits` made in order. A file in the canonical layout stays in it.
    pub fn edited(&self, edits: &[GroupEdit]) -> Result<Self, Finding> {
        if edits.is_empty() {
            return Ok(self.clone());
        }
        if let Some(error) = self.findings.iter().find(|finding| finding.is_error()) {
            return Err(error.clone());
        }
        let expected = self.outline_after(edits)?;
        (self.text_after(edits))
            .map(|text| Self::parse(Source::new(&self.source.path, text), self.encoding))
            .filter(|edited| !edited.findings.iter().any(Finding::is_error))
            .filter(|edited| edited.outline() == expected)
            .ok_or_else(|| {
                Finding::new(BAD_VALUE, "the edited groups would not read back as they were meant")
                    .with_remedy("make this change by hand")
                    .in_file(&self.source.path)
            })
    }

    fn outline(&self) -> Vec<Outline> {
        self.groups.iter().map(Outline::of).collect()
    }

    fn outline_after(&self, edits: &[GroupEdit]) -> Result<Vec<Outline>, Finding> {
        let mut groups = self.outline();
        for edit in edits {
            let (GroupEdit::Add { name, .. }
            | GroupEdit::SetMembers { name, .. }
            | GroupEdit::Remove { name }) = edit;
            let refusal = |code, state| {
                Finding::new(code, format!("the group `{name}` {state}")).in_file(&self.source.path)
            };
            match (edit, groups.iter_mut().find(|group| group.name == *name)) {
                (GroupEdit::Add { description, members, .. }, None) => groups.push(Outline {
                    name: name.clone(),
                    members: members.clone(),
                    description: description.clone(),
                    icon: None,
                }),
                (GroupEdit::Add { .. }, Some(_)) => return Err(refusal(DUPLICATE_KEY, "exists")),
                (GroupEdit::SetMembers { members, .. }, Some(group)) => {
                    group.members.clone_from(members)
                }
                (GroupEdit::Remove { .. }, Some(_)) => groups.retain(|group| group.name != *name),
                (GroupEdit::SetMembers { .. } | GroupEdit::Remove { .. }, None) => {
                    return Err(refusal(BAD_VALUE, "does not exist"));
                }
            }
        }
        Ok(groups)
    }

    fn text_after(&self, edits: &[GroupEdit]) -> Option<String> {
        let before = self.source.text();
        let root = CstRootNode::parse(before, &ParseOptions::default()).ok()?;
        let groups = root.object_value()?;
        let mut names = HashSet::new();
        for group in groups.properties() {
            if !names.insert(group.name()?.decoded_value().ok()?) {
                group.remove();
            }
        }
        for edit in edits {
            match edit {
                GroupEdit::Add { name, description, members } => {
                    add(&groups, name, description.as_deref(), members)?;
                }
                GroupEdit::SetMembers { name, members } => {
                    let list = groups.object_value(name)?.array_value_or_create("tools")?;
                    set_members(&list, members)?;
                }
                GroupEdit::Remove { name } => groups.get(name)?.remove(),
            }
        }
        let after = root.to_string();
        let was_canonical = canonical(before).is_ok_and(|laid_out| laid_out == before);
        if was_canonical { canonical(&after).ok() } else { Some(after) }
    }
}

/// A group without its source positions, for comparison.
#[derive(PartialEq)]
struct Outline {
    name: String,
    members: Vec<String>,
    description: Option<String>,
    icon: Option<String>,
}

impl Outline {
    fn of(group: &Group) -> Self {
        Self {
            name: group.name.to_string(),
            members: group.members.iter().map(ToString::to_string).collect(),
            description: group.description.clone(),
            icon: group.icon.clone(),
        }
    }
}

fn add(groups: &CstObject, name: &str, about: Option<&str>, members: &[String]) -> Option<()> {
    let mut fields = vec![("tools".to_owned(), CstInputValue::from(members.to_vec()))];
    fields.extend(about.map(|text| ("description".to_owned(), text.into())));
    let list = groups.append(name, fields.into()).object_value()?.array_value("tools")?;
    if list.to_string().chars().count() > ONE_LINE {
        list.ensure_multiline();
    }
    Some(())
}

/// Touches only the items that differ. One that is replaced keeps its place, and so its comments.
fn set_members(list: &CstArray, members: &[String]) -> Option<()> {
    let items: Vec<_> =
        list.elements().iter().map(CstNode::as_string_lit).collect::<Option<_>>()?;
    let old: Vec<_> = items.iter().map(|item| item.decoded_value().ok()).collect::<Option<_>>()?;
    for (gone, incoming) in crate::syntax::differences(&old, members) {
        let mut gone = items[gone].iter().cloned();
        for at in incoming {
            let member = members[at].as_str();
            match gone.next() {
                // Replacing the node instead would take time linear in the length of the list.
                Some(item) => item.set_raw_value(serde_json::Value::from(member).to_string()),
                None => insert(list, at, member.into()),
            }
        }
        gone.for_each(|item| item.remove());
    }
    // An insertion in the middle of a line brings a space of its own, beside the one that was there.
    for pair in list.children().windows(2) {
        if pair.iter().all(CstNode::is_whitespace) {
            pair[0].clone().remove();
        }
    }
    Some(())
}

/// The crate indents by depth, which a list that was laid out by hand need not follow.
fn insert(list: &CstArray, at: usize, member: CstInputValue) {
    let usual = list.elements().iter().find_map(indent_of).map(|indent| indent.value());
    if let (Some(indent), Some(usual)) = (indent_of(&list.insert(at, member)), usual) {
        indent.set_value(usual);
    }
}

/// The space before an item that starts its line.
fn indent_of(item: &CstNode) -> Option<CstWhitespace> {
    let space = item.previous_sibling()?.as_whitespace()?;
    space.previous_sibling()?.is_newline().then_some(space)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::template;
    use crate::syntax::Encoding;

    fn edited(text: &str, edit: GroupEdit) -> Result<String, Finding> {
        let toolsets = Toolsets::parse(Source::new("toolsets", text), Encoding::Utf8);
        toolsets.edited(&[edit]).map(|edited| edited.source.text().to_owned())
    }

    fn set(members: &str) -> GroupEdit {
        let members = members.split_whitespace().map(Into::into).collect();
        GroupEdit::SetMembers { name: "g".into(), members }
    }

    fn new_group(name: &str, size: usize) -> GroupEdit {
        let members = (0..size).map(|n| format!("db/tool_{n}")).collect();
        GroupEdit::Add { name: name.into(), description: Some("A \"b\"".into()), members }
    }

    #[test]
    fn only_the_members_that_differ_change() {
        let file = |list: &str| format!("// top\r\n{{g: {{tools: [{list}]}}}}");
        let lines = "\r\n  'a', // one\r\n  'b', // two\r\n";
        for (before, members, after) in [
            ("'a', 'b'", "a b", "'a', 'b'"),
            ("'a', 'b', 'c'", "a c", "'a', 'c'"),
            ("'a', 'b'", "a x y b", r#"'a', "x", "y", 'b'"#),
            (lines, "x b", "\r\n  \"x\", // one\r\n  'b', // two\r\n"),
            (lines, "a b c", "\r\n  'a', // one\r\n  'b', // two\r\n  \"c\",\r\n"),
        ] {
            assert_eq!(edited(&file(before), set(members)), Ok(file(after)));
        }
    }

    #[test]
    fn a_group_without_a_list_gets_one() {
        assert!(edited("{g: {}}", set("a")).unwrap().contains(r#""tools": ["a"]"#));
    }

    #[test]
    fn a_new_group_is_laid_out_canonically() {
        for size in 0..12 {
            for file in ["{}", template::TOOLSETS] {
                let text = edited(file, new_group("new", size)).unwrap();
                assert_eq!(text.trim_end(), canonical(&text).unwrap().trim_end());
            }
        }
    }

    #[test]
    fn refuses_what_cannot_be_done() {
        for (text, edit) in [
            ("{g: {}}", new_group("g", 1)),
            ("{}", set("a")),
            ("{g: ", set("a")),
            ("{}", new_group("", 1)),
        ] {
            assert!(edited(text, edit).is_err(), "{text}");
        }
    }
}
