mod editing;
mod properties;
mod reading;

use std::path::Path;

use super::Dialect::{self, List, Words};
use super::{Header, Patch, verify};
use crate::model::{Finding, Tools};

fn read(bytes: impl AsRef<[u8]>, dialect: Dialect) -> Result<Header, Finding> {
    Header::read(Path::new("a.agent.md"), bytes.as_ref(), dialect)
}

fn read_for_edit(bytes: impl AsRef<[u8]>, dialect: Dialect) -> Result<Header, Finding> {
    Header::read_for_edit(Path::new("a.agent.md"), bytes.as_ref(), dialect)
}

fn only(ids: &[&str]) -> Tools {
    Tools::Only(ids.iter().copied().collect())
}

fn file(header: &str) -> String {
    format!("---\n{header}\n---\ntools: [in/body]\n")
}

/// Makes the file say `tools`, and checks all that holds for every edit.
fn edit(before: &[u8], tools: &Tools, dialect: Dialect) -> Vec<u8> {
    let header = read_for_edit(before, dialect).unwrap();
    let stored = serde_json::to_string(&header.patch(tools)).unwrap();
    let patch: Patch = serde_json::from_str(&stored).unwrap();
    let after = patch.apply(before).unwrap();
    let result = read(&after, dialect).unwrap();
    assert!(result.is_settled_on(tools) && patch.is_applied(&after));
    assert_eq!(patch.preview(&header), result.source().text());
    assert_eq!(result.patch(tools).apply(&after).unwrap(), after);
    assert_eq!(patch.reversed().apply(&after).unwrap(), before);
    assert_eq!(verify(before, &after, tools, dialect), Ok(()));
    assert_eq!(verify(&after, before, header.tools(), dialect), Ok(()));
    after
}
