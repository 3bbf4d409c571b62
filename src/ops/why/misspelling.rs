//! An entry of the file that was meant to give the tool, and does not.

use super::{Inquiry, Reason, Section};
use crate::hosts::runtime::ToolName;
use crate::hosts::spelling::{Meaning, Presence, Void};
use crate::model::{Leaf, ToolId, Tools, words};

pub struct Misspelling<'a> {
    pub written: &'a ToolId,
    pub right: ToolId,
    /// What is written is known to give nothing, so that replacing it takes nothing away.
    pub is_void: bool,
}

impl<'a> Misspelling<'a> {
    pub fn find(inquiry: &Inquiry<'a>, leaf: &Leaf) -> Option<Self> {
        let Tools::Only(spelled) = inquiry.written(leaf) else { return None };
        let [right] = &*spelled else { return None };
        let mut ids = inquiry.agent.tools()?.listed()?.iter().filter(|id| *id != right);
        ids.find_map(|written| {
            let is_void = judge(inquiry, written, right)?;
            Some(Self { written, right: right.clone(), is_void })
        })
    }

    pub fn reason(&self, inquiry: &Inquiry) -> Reason {
        let (Self { written, right, .. }, host) = (self, inquiry.agent.host.title());
        let message = if self.is_void {
            format!("the file lists `{written}`, which {host} does not take for `{right}`")
        } else {
            format!("the file lists `{written}`, which may be a misspelling of `{right}`")
        };
        Section::Listed.says("misspelt", message)
    }
}

/// `None` unless `id` looks meant as `right`; then whether it surely gives nothing.
fn judge(inquiry: &Inquiry, id: &ToolId, right: &ToolId) -> Option<bool> {
    let (speller, store) = (inquiry.speller, &inquiry.fleet.store);
    let is_near = words::closest(id, [right.as_str()]).is_some();
    match speller.meaning(id) {
        Meaning::Nothing(
            Void::WrongCase { right: meant }
            | Void::ServerSpelling { right: meant }
            | Void::ToolSpelling { right: meant },
        ) => (meant == *right).then_some(true),
        Meaning::Nothing(Void::Foreign { here, .. }) => {
            here.contains(right).then_some(here.len() == 1)
        }
        Meaning::Nothing(Void::Removed(name)) => name.current.contains(right).then_some(true),
        Meaning::Nothing(Void::Unknown) | Meaning::Bare => {
            let is_meant = is_near
                || id == right.server_and_name().1
                || speller.suggest(id).as_ref() == Some(right);
            (is_meant && !store.groups().allows(id)).then_some(true)
        }
        Meaning::McpTool { server, tool } if is_near => {
            let is_grouped = speller.to_leaf(id).is_some_and(|it| store.groups().mentions(&it));
            match (
                server.presence,
                server.key().and_then(|key| inquiry.fleet.roster_for(inquiry.agent, key)),
            ) {
                (_, Some(roster)) => {
                    let is_it = |name: &str| crate::hosts::runtime::is_spelling_of(tool, name);
                    (!roster.tools.iter().any(|it| is_it(&it.name))).then_some(true)
                }
                (Presence::Shipped, None) => None,
                (_, None) => (!is_grouped).then_some(false),
            }
        }
        _ => None,
    }
}
