//! Shell tools. A host may have several, so revoking one does not stop an agent running commands.

use super::{Expander, IntentEditor};
use crate::hosts::spelling::{Builtin, Name, Power, store_catalogue};
use crate::model::codes::grant::SHELL_STAYS;
use crate::model::{Finding, Leaf, ToolId, ToolSet, words};

/// The warning for an agent that loses a shell among `taken`, and keeps another among `ids`.
pub fn staying(editor: &IntentEditor<'_>, taken: &[Leaf], ids: &ToolSet) -> Option<Finding> {
    let has_shell = |name: &Name| name.tools().any(is_shell);
    let own = |id: &str| editor.expander.meaning(id).name();
    taken.iter().filter_map(|it| store_catalogue().get(it).or(own(it))).find(|it| has_shell(it))?;
    let shells: Vec<_> =
        ids.iter().map(ToolId::as_str).filter(|id| gives_one(editor.expander, id)).collect();
    (!shells.is_empty()).then(|| {
        let (id, names) = (&editor.agent.id, words::join(&shells));
        let message = format!("`{id}` can still run commands, with {names}");
        let command = editor.context.command("revoke", [editor.name].into_iter().chain(shells));
        let remedy = format!("to take every shell, also run `{}`", command.write());
        editor.finding(SHELL_STAYS, message).with_remedy(remedy)
    })
}

/// The shells that only the agent's host has, if `name` stands for the whole `execute` set.
pub fn implied_by(expander: Expander<'_>, name: &str) -> Vec<Leaf> {
    let (store, own) = (store_catalogue(), expander.speller.host.catalogue());
    let mut known = store.get("execute").into_iter().flat_map(Name::members);
    if !store.working(name).is_some_and(|set| known.all(|tool| set.gives(tool))) {
        return Vec::new();
    }
    let shells = own.names().flat_map(Name::members).filter(|tool| is_shell(tool));
    shells.map(Builtin::leaf).filter(|it| store.get(it).is_none()).collect()
}

pub fn gives_one(expander: Expander<'_>, id: &str) -> bool {
    expander.meaning(id).name().is_some_and(|name| name.tools().any(is_shell))
}

fn is_shell(tool: &Builtin) -> bool {
    tool.powers.contains(&Power::Shell)
}
