//! An agent file's header, and its `tools:` entry.

use std::path::Path;

use super::broken::{self, Salvage};
use super::entry::Entry;
use super::fields::{self, Field};
use super::head::Head;
use super::list_value::ListValue;
use super::refusal::Refusal;
use super::value;
use super::{AgentText, Dialect, Patch, scan};
use crate::model::codes::agent;
use crate::model::{Finding, Source, Span, Tools};
use crate::syntax::{Encoding, Node, yaml};

/// Keeps the file through its closing `---`, never the body.
#[derive(Clone, Debug)]
pub struct Header {
    pub(super) head: Head,
    pub(super) dialect: Dialect,
    /// The key of the entry, or the one that it would get.
    pub(super) key: &'static str,
    /// Every field but the entry.
    pub(super) others: Vec<Field>,
    pub(super) entry: Option<Entry>,
    pub(super) tools: Tools,
    /// What is wrong with the entry's syntax. `tools` is then a guess, good only for showing.
    damage: Option<Box<Finding>>,
}

impl Header {
    pub fn read(path: &Path, bytes: &[u8], dialect: Dialect) -> Result<Self, Finding> {
        let header = Self::read_for_edit(path, bytes, dialect)?;
        match header.damage {
            Some(damage) => Err(*damage),
            None => Ok(header),
        }
    }

    /// Also takes an entry with broken syntax, as long as it is certain where it starts and ends.
    pub fn read_for_edit(path: &Path, bytes: &[u8], dialect: Dialect) -> Result<Self, Finding> {
        Self::of(Head::read(path, bytes)?, dialect, None)
    }

    /// The same header as a host of another dialect reads it.
    pub fn in_dialect(&self, dialect: Dialect) -> Result<Self, Finding> {
        Self::of(self.head.clone(), dialect, None)
    }

    /// The same header, with the field of `key` for its entry.
    pub(super) fn at_key(self, key: Option<&str>) -> Result<Self, Finding> {
        match self.dialect.keys().iter().find(|own| Some(**own) == key) {
            Some(&key) if key != self.key => Self::of(self.head, self.dialect, Some(key)),
            _ => Ok(self),
        }
    }

    fn of(head: Head, dialect: Dialect, key: Option<&'static str>) -> Result<Self, Finding> {
        let others = fields::scan(head.text(), &head.inner);
        let is_there =
            |key: &&str| others.iter().any(|field| dialect.is_key(field, key, head.text()));
        let is_filled = |key: &&str| {
            let value = |field: &Field| scan::uncommented(head.text()[field.value.clone()].trim());
            others.iter().any(|it| {
                dialect.is_key(it, key, head.text())
                    && !["", "[]", "''", "\"\""].contains(&value(it))
            })
        };
        let key = match dialect.keys() {
            [only] => only,
            keys => {
                let mut keys = keys.iter().copied();
                key.or(keys.clone().find(is_filled))
                    .or(keys.find(is_there))
                    .unwrap_or(dialect.key())
            }
        };
        let mut header =
            Self { head, dialect, key, others, entry: None, tools: Tools::All, damage: None };
        let key_lines = expect_key_lines(header.head.text(), header.others.first());
        key_lines.map_err(|refusal| refusal.in_source(header.source()))?;
        if dialect == Dialect::Rules {
            let damage = header.take_rules().map_err(|it| it.in_source(header.source()))?;
            let damage = damage.map(|it| it.in_source(header.source()).into());
            return Ok(Self { damage, ..header });
        }
        let Err(refusal) = header.take_entry() else { return Ok(header) };

        let damage = refusal.in_source(header.source());
        let salvage = broken::salvage(header.head.text(), &header.head.inner, key);
        let Some(Salvage { entry, others, names }) = salvage else { return Err(damage) };
        header.others = others;
        if !matches!(header.find_key(key), Ok(None)) {
            return Err(damage);
        }
        let tools = Tools::Only(dialect.split(&names).collect());
        Ok(Self { entry: Some(entry), tools, damage: Some(damage.into()), ..header })
    }

    pub fn damage(&self) -> Option<&Finding> {
        self.damage.as_deref()
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The key of the entry, or the one that it would get.
    pub fn key(&self) -> &'static str {
        self.key
    }

    /// Whether the file has a header at all.
    pub fn exists(&self) -> bool {
        self.head.exists()
    }

    /// [`Tools::All`] without a key or a header. A blank value is an empty list.
    pub fn tools(&self) -> &Tools {
        &self.tools
    }

    /// The file's text through the closing `---`; empty if it has no header.
    pub fn source(&self) -> &Source {
        &self.head.source
    }

    /// How many bytes of the file it takes.
    pub fn size(&self) -> usize {
        self.head.in_bytes(&(0..self.head.text().len())).end
    }

    /// Where the `tools` key is.
    pub fn tools_span(&self) -> Option<Span> {
        self.entry.as_ref().map(|entry| entry.key.clone())
    }

    pub fn text(&self) -> AgentText<'_> {
        AgentText { source: self.source(), encoding: self.head.encoding }
    }

    pub fn encoding(&self) -> Encoding {
        self.head.encoding
    }

    /// Whether the entry means no tools without saying `[]`.
    pub fn is_blank(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| entry.is_blank)
    }

    /// Whether the file already says `tools` to every host. A blank value never does, since
    /// Copilot CLI cannot load it.
    pub fn is_settled_on(&self, tools: &Tools) -> bool {
        self.tools == *tools && !self.is_blank() && self.damage.is_none() && !self.is_ragged()
    }

    /// Whether the dashes of a block list are out of line, which YAML refuses or misreads.
    pub(super) fn is_ragged(&self) -> bool {
        let list = self.entry.as_ref().filter(|_| self.dialect != Dialect::Rules);
        let text = list.map_or("", |entry| &self.head.text()[entry.span.clone()]);
        let Some(first_end) = memchr::memchr(b'\n', text.as_bytes()) else { return false };
        let items = text[first_end..].lines().filter(|line| line.trim_start().starts_with("- "));
        let mut indents = items.map(|line| line.find('-'));
        indents.next().is_some_and(|first| indents.any(|indent| indent != first))
    }

    /// The edit that makes the file say `tools`. [`Tools::All`] removes the key, and a file without
    /// a header gets one.
    pub fn patch(&self, tools: &Tools) -> Patch {
        Patch::new(self, tools)
    }

    /// Reads a file that is about to be edited, or just was.
    pub(super) fn reread(bytes: &[u8], dialect: Dialect) -> Result<Self, super::Conflict> {
        Ok(Self::read_for_edit(Path::new(""), bytes, dialect)?)
    }

    pub(super) fn line_of(&self, span: &Span) -> usize {
        self.source().line_at(span.start).0
    }

    pub(super) fn entry_text(&self) -> Option<String> {
        self.entry.as_ref().map(|entry| self.head.text()[entry.span.clone()].to_owned())
    }

    pub(super) fn entry_line(&self) -> Option<usize> {
        self.entry.as_ref().map(|entry| self.line_of(&entry.key))
    }

    /// Whether the entry is a list of dashes, whose last line is an item's, comment included.
    pub(super) fn ends_with_item(&self) -> bool {
        let text = self.head.text();
        self.entry.as_ref().is_some_and(|entry| {
            let last = scan::line(text, scan::line_start(text, entry.span.end));
            last.start > entry.span.start && scan::is_item(last.content)
        })
    }

    /// Whether the fences hold the entry and nothing else.
    pub(super) fn is_only_entry(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| entry.extent == self.head.inner)
    }

    fn take_entry(&mut self) -> Result<(), Refusal> {
        let text = self.head.text();
        let Some((index, key)) = self.find_key(self.key)? else { return Ok(()) };
        let field = self.others.remove(index);
        // A copy has no room to spare, which adds up in a large fleet.
        self.others = self.others.clone();
        let ListValue { tools, is_blank, length } =
            ListValue::read(&self.head, self.dialect, &field)?;
        let end = field.value.start + length;
        let stray = self.others.get(index).filter(|next| next.key.is_none());
        if let Some(stray) = stray.filter(|_| text[..end].ends_with([',', ':'])) {
            let message = format!(
                "this line is not indented, so it may or may not belong to `{}:`",
                self.key
            );
            let line = scan::line(text, stray.lines.start).span();
            return Err(Refusal::new(agent::TOOLS_FORM, line, message));
        }
        self.entry = Some(Entry { is_blank, ..Entry::new(text, key, field, end) });
        self.tools = tools;
        Ok(())
    }

    /// The field of `name`, and where that key is.
    pub(super) fn find_key(&self, name: &str) -> Result<Option<(usize, Span)>, Refusal> {
        let text = self.head.text();
        let mut found: Option<(usize, Span)> = None;
        let mut unclosed: Option<&Span> = None;
        for (index, field) in self.others.iter().enumerate() {
            let Some(key) = field.key.clone().filter(|_| self.dialect.is_key(field, name, text))
            else {
                expect_no_disguise(text, field, name)?;
                expect_no_inner_list(text, field, self.dialect)?;
                unclosed = field.unclosed.as_ref().or(unclosed);
                continue;
            };
            if let Some(reach) = unclosed.filter(|reach| reach.contains(&key.start)) {
                return Err(value::unclosed(text, reach.start));
            }
            if let Some((_, first)) = found {
                let message = format!("`{name}:` is also on line {}", self.line_of(&first));
                return Err(Refusal::new(agent::DUPLICATE_TOOLS, key, message));
            }
            found = Some((index, key));
        }
        // A key of the header's own wins over a merged one.
        let merge = self.others.iter().find(|field| field.is("<<", text));
        if let Some(merge) = merge.filter(|_| found.is_none() && text.contains(name)) {
            let message = format!("this merge key may bring in a `{name}:` entry");
            return Err(Refusal::new(agent::TOOLS_INDIRECT, merge.lines.clone(), message));
        }
        Ok(found)
    }
}

/// Refuses a header that is not made of lines with keys.
fn expect_key_lines(text: &str, first: Option<&Field>) -> Result<(), Refusal> {
    if let Some(line) = scan::lines(text, 0).find(|line| line.content.contains('\r')) {
        let message = "this line holds a carriage return, which only some hosts take for its end";
        return Err(Refusal::new(agent::HEADER_FORM, line.span(), message));
    }
    match first.map(|field| scan::line(text, field.lines.start)) {
        Some(line) if scan::continues_a_key(line.content) => {
            let message = "the header starts with a bracket or a list item, not with a key";
            Err(Refusal::new(agent::HEADER_FORM, line.span(), message))
        }
        _ => Ok(()),
    }
}

/// In a skill, a key counts at any depth, as under `metadata:`.
fn expect_no_inner_list(text: &str, field: &Field, dialect: Dialect) -> Result<(), Refusal> {
    if dialect != Dialect::Skill {
        return Ok(());
    }
    let root = yaml::parse(&text[field.lines.clone()]).ok();
    let mut maps: Vec<&Node> =
        root.iter().flat_map(Node::as_map).flatten().map(|(_, value)| value).collect();
    while let Some(map) = maps.pop() {
        for (key, value) in map.as_map().unwrap_or_default() {
            if dialect.keys().iter().any(|name| key.eq_ignore_ascii_case(name)) {
                let message = format!(
                    "`{key}` counts as the list even inside another key; move it to the top level"
                );
                return Err(Refusal::new(
                    agent::TOOLS_INDIRECT,
                    field.key.clone().unwrap_or_default(),
                    message,
                ));
            }
            maps.push(value);
        }
    }
    Ok(())
}

/// Refuses another field that is meant as the entry, or that some host takes for it.
fn expect_no_disguise(text: &str, field: &Field, name: &str) -> Result<(), Refusal> {
    let line = scan::line(text, field.lines.start);
    let Some((before, after)) = line.content.split_once(name) else { return Ok(()) };
    let before = before.trim_end_matches(['"', '\'']);
    let after = after.trim_start_matches(['"', '\'']).trim_ascii_start();
    let is_marked = before.starts_with(['&', '!', '?'])
        && before.ends_with(scan::BLANKS)
        && scan::key(before).is_none();
    if before.is_empty() && after.starts_with(':') {
        let message = format!("hosts do not see `{name}:` without a space after the colon");
        Err(Refusal::new(agent::TOOLS_UNSPACED, line.span(), message))
    } else if is_marked && (after.is_empty() || after.starts_with([':', '#'])) {
        let message = format!("the `{name}` key is written with an anchor, a tag or `?`");
        Err(Refusal::new(agent::TOOLS_INDIRECT, line.span(), message))
    } else {
        Ok(())
    }
}
