//! A parsed document that remembers where each part stood.

use smol_str::SmolStr;

use crate::model::{Span, Word};

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub value: Value,
    /// All of a scalar; at least the opening of a list or map.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    /// As written, so that `1.10` stays `1.10`.
    Number(SmolStr),
    String(SmolStr),
    List(Vec<Node>),
    /// In the file's order. A repeated key is there twice, for the reader to judge.
    Map(Vec<(Word, Node)>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
}
