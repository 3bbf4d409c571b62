//! The toolsets file: named groups of tools.

mod edit;
mod sections;

use std::collections::HashSet;

pub use edit::GroupEdit;

use super::document;
use super::shape::{Field, Shape};
use crate::model::codes::store::{BAD_VALUE, GROUP_CYCLE};
use crate::model::{Finding, Group, Groups, Source, Word};
use crate::syntax::{Encoding, Node};

const KEYS: [&str; 3] = ["tools", "description", "icon"];

#[derive(Clone, Default)]
pub struct Toolsets {
    pub source: Source,
    pub encoding: Encoding,
    pub groups: Groups,
    pub findings: Vec<Finding>,
}

impl Toolsets {
    /// Reads what can be read. A malformed group is still defined, so that its users are not
    /// blamed for it.
    pub fn parse(source: Source, encoding: Encoding) -> Self {
        let (groups, mut findings) = match document::jsonc(&source) {
            Ok(root) => read_groups(&source, &root),
            Err(finding) => (Vec::new(), vec![finding]),
        };
        let groups = Groups::new(groups);
        findings.extend(groups.cycles().into_iter().map(|(group, member)| {
            let message = format!("`{}` includes itself through `{member}`", group.name);
            Finding::new(GROUP_CYCLE, message).named(&group.name).at(&source, &member.span)
        }));
        Self { source, encoding, groups, findings }
    }
}

fn read_groups(source: &Source, root: &Node) -> (Vec<Group>, Vec<Finding>) {
    let mut file = Shape::new(source);
    if root.is_null() {
        // Read as "no groups", a truncated file would turn `read` or `execute` into the host's own set.
        file.report(
            BAD_VALUE,
            &root.span,
            "the file is empty".to_owned(),
            "write `{}` if there are no groups",
        );
    } else if root.as_map().is_none() {
        let message = format!("the file must be a map of groups, not {}", root.kind());
        file.report(BAD_VALUE, &root.span, message, r#"write `{"name": {"tools": [...]}}`"#);
    }
    let mut groups = Vec::new();
    // Two branches may each have brought the same group.
    let mut seen = HashSet::new();
    let fields = root.as_map().unwrap_or_default().iter();
    let fields = fields
        .filter(|(name, body)| seen.insert((&name.text, source.text().get(body.span.clone()))));
    for field in file.distinct(fields) {
        let mut shape = Shape::new(source);
        groups.push(read_group(&mut shape, field));
        file.findings.extend(shape.about(&field.0));
    }
    (groups, file.findings)
}

fn read_group(shape: &mut Shape<'_>, field: &Field) -> Group {
    let (name, body) = field;
    let mut group =
        Group { name: name.clone(), members: Vec::new(), description: None, icon: None };
    if name.trim().is_empty() {
        shape.report(BAD_VALUE, &name.span, "a group has no name", "name the group, or remove it");
    }
    let Some(fields) = body.as_map() else {
        let remedy = format!(r#"write `{}: {{"tools": [...]}}`"#, shape.written(&name.span));
        shape.mismatch(field, "a map with `tools`", remedy);
        return group;
    };
    for field @ (key, _) in shape.distinct(fields) {
        match &**key {
            "tools" => group.members = shape.names(field, string),
            "description" => group.description = read_text(shape, field),
            "icon" => group.icon = read_text(shape, field),
            _ => shape.unknown_key(key, &KEYS),
        }
    }
    group
}

fn read_text(shape: &mut Shape<'_>, field @ (_, value): &Field) -> Option<String> {
    if value.as_str().is_none() && !value.is_null() {
        shape.mismatch(field, "a string", "write it as text in double quotes");
    }
    value.as_str().map(str::to_owned)
}

/// In JSON a name has quotes, so a number is not one.
fn string(node: &Node) -> Option<Word> {
    node.as_str().and(node.word())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::LeafSet;
    use crate::store::shape::assert_findings;

    fn parse(text: &str) -> Toolsets {
        Toolsets::parse(Source::new("toolsets", text), Encoding::Utf8)
    }

    #[test]
    fn reads_groups_as_json5() {
        let Toolsets { groups, findings, .. } = parse(
            "// mine\n{a: {tools: ['s/a', 'b',], description: 'A', icon: 'eye'}, b: {tools: ['s/b']}, c: {}}",
        );
        assert_eq!(findings, []);
        assert_eq!(groups.expand(["a", "c"]), LeafSet::from_iter(["s/a", "s/b"]));
        let group = groups.get("a").unwrap();
        assert_eq!((group.description.as_deref(), group.icon.as_deref()), (Some("A"), Some("eye")));
    }

    #[test]
    fn reports_every_fault_of_shape() {
        assert_findings(
            |text| parse(text).findings,
            &[
                ("", &["1 store.bad_value: the file is empty | write `{}` if there are no groups"]),
                ("[]", &["1 store.bad_value … not a list"]),
                ("{a: {},\na: {tools: []}}", &["2 store.duplicate_key … on line 1"]),
                ("{a: {tools: [], tools: []}}", &["store.duplicate_key"]),
                ("{'': {}}", &["no name"]),
                (r#"{"a": ["s/a"]}"#, &[r#"`"a": {"tools": [...]}`"#]),
                (r#"{"a": {"tools": "s/a"}}"#, &[r#"`"tools": ["s/a"]`"#]),
                (
                    "{a: {tools: [1, null, '', []]}}",
                    &["a number", "null", "empty string", "a list"],
                ),
                ("{a: {tool: []},\nb: {icon: 1}}", &["1 … did you mean `tools`?", "2 … a string"]),
                ("{a: {colour: 1}}", &["tools, description, icon"]),
                ("{a: {tools: ['b']},\nb: {tools: ['a']}}", &["2 store.group_cycle"]),
            ],
        );
    }
}
