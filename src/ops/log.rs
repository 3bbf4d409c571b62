//! `log`: the store's history, in tools gained and lost.

use crate::fleet::{Context, Fleet, NotFound, fits_id};
use crate::model::{AgentId, Failure, Finding, codes};
use crate::store::{history, local};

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
    let found = name.map(|name| Fleet::load(context).find(name).map(|agent| agent.id.clone()));
    let (id, unknown) = match found.transpose() {
        Ok(id) => (id, None),
        // A pattern, or an agent that is gone and still has a history under the id that it had.
        Err(NotFound::Unknown(finding)) => (name.map(Into::into), Some(finding)),
        Err(NotFound::Ambiguous(finding)) => return Err(finding.into()),
    };
    let fits = id.map(|pattern| move |id: &AgentId| fits_id(&pattern, id));
    let concerns = fits.as_ref().map(|fits| fits as &dyn Fn(&AgentId) -> bool);
    let mut entries = history::read(&context.layout, concerns, most.saturating_add(1))?;
    if let Some(finding) = unknown.filter(|_| entries.is_empty()) {
        return Err(finding.into());
    }
    let more = entries.len() > most;
    entries.truncate(most);
    Ok(Log { entries, more, findings: local::interrupted(&context.layout).into_iter().collect() })
}
