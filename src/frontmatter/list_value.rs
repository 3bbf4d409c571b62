//! The tools in the value of an entry that is a list or a string.

use std::sync::LazyLock;

use super::Dialect;
use super::fields::Field;
use super::head::Head;
use super::refusal::Refusal;
use super::value::{self, Form, Scalar};
use crate::model::codes::file;
use crate::model::{Memo, ToolSet, Tools};

#[derive(Clone)]
pub(super) struct ListValue {
    pub tools: Tools,
    /// It means no tools without saying `[]`.
    pub is_blank: bool,
    /// From the colon through the value's last character.
    pub length: usize,
}

/// Values by their text. Agents with the same groups have the same entry, and a write reads each
/// entry several times. It is then parsed and held once.
static KNOWN: LazyLock<Memo<(Dialect, String), Option<ListValue>>> = LazyLock::new(Memo::bounded);

/// In bytes. It keeps the cache small in a program that runs for days.
const LONGEST_KNOWN: usize = 16 << 10;

impl ListValue {
    pub fn read(head: &Head, dialect: Dialect, field: &Field) -> Result<Self, Refusal> {
        let parse = || Self::parse(head, dialect, field);
        if field.value.len() > LONGEST_KNOWN
            || field.unclosed.is_some()
            || !head.is_exact(&field.value)
        {
            return parse();
        }
        let text = head.text()[field.value.clone()].to_owned();
        match KNOWN.get_or((dialect, text), || parse().ok()) {
            Some(value) => Ok(value),
            // A refusal points into its own file, so it is not shared.
            None => parse(),
        }
    }

    fn parse(head: &Head, dialect: Dialect, field: &Field) -> Result<Self, Refusal> {
        let value = value::read(head.text(), field)?;
        let length = value.end - field.value.start;
        let tools = match value.form {
            // In a skill, `null` is a name like any other, and gives nothing.
            Form::Blank if dialect == Dialect::Skill && length > 0 => {
                Tools::Only(ToolSet::default())
            }
            _ => dialect.meaning(ids_in(head, dialect, &value.form)?),
        };
        let is_empty = tools.listed().is_some_and(|ids| ids.is_empty());
        let is_blank =
            is_empty && dialect != Dialect::Skill && !matches!(value.form, Form::List(_));
        Ok(Self { tools, is_blank, length })
    }
}

fn ids_in(head: &Head, dialect: Dialect, form: &Form) -> Result<ToolSet, Refusal> {
    let scalars = match form {
        Form::Blank => &[],
        Form::Scalar(names) => std::slice::from_ref(names),
        Form::List(items) => items.as_slice(),
    };
    if let Some(Scalar { span, .. }) = scalars.iter().find(|it| !head.is_exact(&it.span)) {
        let message = "the name of a tool is not valid UTF-8 or UTF-16";
        return Err(Refusal::new(file::ENCODING, span.clone(), message));
    }
    Ok(match form {
        Form::Scalar(names) => dialect.split(&names.text).collect(),
        _ if dialect == Dialect::Skill => scalars
            .iter()
            .flat_map(|item| item.text.split(','))
            .map(str::trim)
            .filter(|id| !id.is_empty())
            .collect(),
        _ => scalars.iter().map(|item| &*item.text).filter(|id| !id.is_empty()).collect(),
    })
}
