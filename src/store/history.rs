//! The store's history, told in tools gained and lost.

use foldhash::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;

use super::message;
use crate::model::{AgentId, Delta, Failure, ToolSet, Tools};
use crate::store::Layout;
use crate::store::git::{self, ChangedFile, Commit, Oid, Repo};
use crate::syntax::{Encoding, jsonc};

#[derive(Debug)]
pub struct Entry {
    /// The short id.
    pub commit: String,
    pub time: jiff::ZonedDateTime,
    pub in_project: bool,
    pub author: String,
    pub subject: String,
    pub agents: Vec<(AgentId, Delta)>,
    /// The other files of the store that changed.
    pub files: Vec<String>,
}

/// The latest `most` changes, newest first; with `concerns`, only about the ids that it accepts.
pub fn read(
    layout: &Layout,
    concerns: Option<&dyn Fn(&AgentId) -> bool>,
    most: usize,
) -> Result<Vec<Entry>, Failure> {
    let Some(repo) = Repo::with_history(layout)? else { return Ok(Vec::new()) };
    let reader = Reader { repo: &repo, layout, concerns };
    let entries = repo.log().and_then(|commits| {
        commits
            .filter_map(|commit| commit.and_then(|it| reader.entry(&it)).transpose())
            .take(most)
            .collect()
    });
    Ok(entries.map_err(|error| repo.broken(&error))?)
}

/// The list that each of `ids` had when it was adopted or first written, if the history has it.
pub fn first_lists(layout: &Layout, mut ids: HashSet<&AgentId>) -> HashMap<AgentId, Tools> {
    let mut lists = HashMap::default();
    let Ok(Some(repo)) = Repo::open(layout) else { return lists };
    let reader = Reader { repo: &repo, layout, concerns: None };
    let mut commits = repo.log().into_iter().flatten().flatten();
    while !ids.is_empty()
        && let Some(commit) = commits.next()
    {
        let message = commit.message();
        for (id, delta) in message::parse(&message).unwrap_or_default() {
            let name = ids.get(&id).and_then(|id| layout.tracked_name(&layout.baseline(id)));
            let Some(file) = name.map(|name| commit.versions(&name)) else { continue };
            let is_adoption = message.starts_with("adopt:");
            if !is_adoption && file.before.is_some() {
                continue;
            }
            ids.remove(&id);
            // `save` records a file that the user may have edited already.
            let blob = file.after.filter(|_| !message.starts_with("save:"));
            if let Some(Recorded { tools, .. }) = blob.and_then(|blob| reader.recorded(blob)) {
                lists.insert(id, if is_adoption { tools } else { delta.before(&tools) });
            }
        }
    }
    lists
}

struct Reader<'a> {
    repo: &'a Repo,
    layout: &'a Layout,
    concerns: Option<&'a dyn Fn(&AgentId) -> bool>,
}

/// The part of a baseline that every version of it has.
#[derive(Deserialize)]
struct Recorded {
    name: AgentId,
    #[serde(deserialize_with = "Tools::deserialize")]
    tools: Tools,
}

impl Reader<'_> {
    fn entry(&self, commit: &Commit) -> Result<Option<Entry>, git::Error> {
        let message = commit.message();
        let in_project = self.layout.project.is_some();
        let [baselines, rosters] = self.layout.folders();
        // Our own commit messages also list healed files, which change no baseline.
        let (mut agents, folders) = match message::parse(&message).filter(|_| !in_project) {
            Some(agents)
                if self.concerns.is_some() && !agents.iter().any(|(id, _)| self.wants(id)) =>
            {
                return Ok(None);
            }
            Some(agents) => (agents, vec![rosters]),
            None => (Vec::new(), vec![baselines.clone(), rosters]),
        };
        let mut files = Vec::new();
        for file in commit.changes(&folders)? {
            // A partial clone lacks old blobs. Fail rather than show an empty history.
            [file.before, file.after]
                .into_iter()
                .flatten()
                .try_for_each(|it| self.repo.expect(it))?;
            match self.baseline_change(&file, &baselines) {
                Some(change) => agents.push(change),
                None => files.push(file.name),
            }
        }
        agents.retain(|(id, _)| self.wants(id));
        let is_ours = !in_project || !files.is_empty();
        Ok(((self.concerns.is_none() && is_ours) || !agents.is_empty()).then(|| Entry {
            commit: git::short(commit.id()),
            time: commit.local_time(),
            in_project,
            author: commit.author(),
            subject: message.lines().next().unwrap_or_default().to_owned(),
            agents,
            files,
        }))
    }

    /// `None` for any other file, and for a baseline that cannot be read.
    fn baseline_change(&self, file: &ChangedFile, baselines: &Path) -> Option<(AgentId, Delta)> {
        if !self.layout.dir.join(&file.name).starts_with(baselines) {
            return None;
        }
        let mut name = None;
        let [before, after] = [file.before, file.after].map(|blob| {
            let Some(blob) = blob else { return Some(Tools::Only(ToolSet::default())) };
            let recorded = self.recorded(blob)?;
            name = Some(recorded.name);
            Some(recorded.tools)
        });
        Some((name?, Delta::between(&before?, &after?)))
    }

    fn recorded(&self, blob: Oid) -> Option<Recorded> {
        let bytes = self.repo.blob(blob).ok()?;
        jsonc::deserialize(&Encoding::of(&bytes).decode(&bytes).ok()?).ok()
    }

    fn wants(&self, id: &AgentId) -> bool {
        self.concerns.is_none_or(|concerns| concerns(id))
    }
}
