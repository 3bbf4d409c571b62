//! Reads the fields of a header that hold rules.

use super::entry::Entry;
use super::fields::Field;
use super::header::Header;
use super::refusal::Refusal;
use super::rules::{self, DENY, KEYS, PERMISSIONS, Rules};
use super::{Dialect, scan, value};
use crate::model::codes::agent;
use crate::model::{Span, Tools, Word};
use crate::syntax::{Node, yaml};

impl Header {
    /// Makes the field of `self.key` the entry, and reads the rules under all keys. `Ok(Some(_))`
    /// is an error in rules that can still be replaced.
    pub(super) fn take_rules(&mut self) -> Result<Option<Refusal>, Refusal> {
        let text = self.head.text();
        let (mut own, mut sound, mut damage) = (None, Vec::new(), None);
        for name in KEYS {
            let Some((index, key)) = self.find_key(name)? else { continue };
            let field = &self.others[index];
            expect_bounded(text, field, self.others.get(index + 1))?;
            match read(text, name, field) {
                Ok(value) => sound.push((Word::new(name, key.clone()), value)),
                Err(refusal) => damage = damage.or(Some(refusal)),
            }
            own = own.or((name == self.key).then_some((index, key)));
        }
        if !sound.is_empty() && damage.is_none() {
            self.tools = Tools::Only(Rules::of_fields(sound).ids());
        }
        if let Some((index, key)) = own {
            let field = self.others.remove(index);
            let last = scan::line(text, scan::line_start(text, field.lines.end - 1));
            self.entry = Some(Entry::new(text, key, field, last.span().end));
        }
        Ok(damage)
    }

    /// The fields that hold rules, in the file's order.
    pub(super) fn rule_fields(&self) -> Vec<(&'static str, &Field)> {
        let fields = self.others.iter().chain(self.entry.iter().map(|entry| &entry.field));
        let key_of = |field: &Field| KEYS.into_iter().find(|key| field.is(key, self.head.text()));
        let mut fields: Vec<_> = fields.filter_map(|it| Some((key_of(it)?, it))).collect();
        fields.sort_by_key(|(_, field)| field.lines.start);
        fields
    }

    /// The name in each rule, with its place, and whether that rule denies the tool.
    pub fn rule_names(&self) -> Vec<(Word, bool)> {
        if self.dialect != Dialect::Rules {
            return Vec::new();
        }
        let (text, mut names) = (self.head.text(), Vec::new());
        for (key, field) in self.rule_fields() {
            let Ok(value) = read(text, key, field) else { continue };
            let denies = |it: &Node| it.as_str() == Some(DENY) || it.as_bool() == Some(false);
            let placed = |name: &Word| Word::new(name.text.clone(), shifted(&name.span, field));
            if key == PERMISSIONS {
                let of_rule = |it: &Node| {
                    Some((placed(&it.get("action")?.word()?), denies(it.get("effect")?)))
                };
                names.extend(value.as_list().into_iter().flatten().filter_map(of_rule));
            }
            names.extend(
                value.as_map().into_iter().flatten().map(|(name, it)| (placed(name), denies(it))),
            );
        }
        names
    }
}

/// The value of `field`. Its spans count from the start of the field.
pub(super) fn read(text: &str, name: &str, field: &Field) -> Result<Node, Refusal> {
    let refuse = |span: &Span, message: String| {
        let at = shifted(span, field).start.min(field.lines.end - 1);
        Refusal::new(
            agent::RULES_FORM,
            scan::line(text, scan::line_start(text, at)).span(),
            message,
        )
    };
    let root = yaml::parse(&text[field.lines.clone()])
        .map_err(|error| refuse(&error.span, format!("`{name}:` is not valid YAML: {error}")))?;
    if let Some(key) = root.repeated_key() {
        return Err(refuse(&key.span, format!("`{key}` is there twice")));
    }
    let value = root.get(name).ok_or_else(|| refuse(&root.span, format!("`{name}` is no key")))?;
    match rules::fault(name, value) {
        Some((part, expected)) => {
            let found = part.word().map_or(part.kind().to_owned(), |word| format!("`{word}`"));
            Err(refuse(&part.span, format!("`{name}:` has {found} in place of {expected}")))
        }
        None => Ok(value.clone()),
    }
}

fn shifted(span: &Span, field: &Field) -> Span {
    span.start + field.lines.start..span.end + field.lines.start
}

/// Refuses a field that could not be replaced without touching what belongs to another.
fn expect_bounded(text: &str, field: &Field, next: Option<&Field>) -> Result<(), Refusal> {
    if let Some(reach) = &field.unclosed {
        return Err(value::unclosed(text, reach.start));
    }
    if let Some(stray) = next.filter(|next| next.key.is_none()) {
        let message = "this line is not indented, so it may or may not belong to the rules";
        return Err(Refusal::new(
            agent::RULES_FORM,
            scan::line(text, stray.lines.start).span(),
            message,
        ));
    }
    let has_anchor = |line: &scan::Line<'_>| {
        let value = scan::key(line.content).map(|(_, at)| line.content[at..].trim_start());
        line.is_data() && value.is_some_and(|value| value.starts_with('&'))
    };
    match scan::lines(&text[..field.lines.end], field.lines.start).find(has_anchor) {
        Some(line) => {
            Err(Refusal::new(agent::TOOLS_INDIRECT, line.span(), "the rules have a YAML anchor"))
        }
        None => Ok(()),
    }
}
