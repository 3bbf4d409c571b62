//! `log`: the store's history, in tools gained and lost.

use crate::change::{self, history};
use crate::fleet::{Context, Fleet};
use crate::model::{Failure, Finding, codes};

pub struct Log {
    pub entries: Vec<history::Entry>,
    /// There are older entries than these.
    pub more: bool,
    pub findings: Vec<Finding>,
}

pub fn read(context: &Context, name: Option<&str>, most: usize) -> Result<Log, Failure> {
    if !context.layout.dir.exists() {
        let finding = Finding::new(codes::usage::NO_STORE, "there is no store here yet");
        return Err(finding.in_file(&context.layout.dir).into());
    }
    let found =
        name.map(|name| Fleet::load(context).find(context, name).map(|agent| agent.id.clone()));
    // An agent that is gone still has a history, under the id that it had.
    let id = found.as_ref().and_then(|found| found.as_deref().ok()).or(name);
    let mut entries = history::read(&context.layout, id, most.saturating_add(1))?;
    if let Some(Err(finding)) = found
        && (entries.is_empty() || finding.code == codes::usage::AMBIGUOUS_AGENT)
    {
        return Err(finding.into());
    }
    let more = entries.len() > most;
    entries.truncate(most);
    Ok(Log { entries, more, findings: change::interrupted(&context.layout).into_iter().collect() })
}
