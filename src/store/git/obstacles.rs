//! States of the repository in which nothing may be committed.

use git2::{AttrCheckFlags, BranchType, Error, RepositoryState as State};

use super::{Repo, word};
use crate::model::words::shell_word;
use crate::model::{Finding, codes};

impl Repo {
    /// Why no commit can be made now, lock files aside.
    pub fn obstacle(&self) -> Option<Finding> {
        let found = self.find_obstacle().unwrap_or_else(|error| Some(self.broken(&error)));
        found.map(|finding| finding.in_file(&self.layout.dir))
    }

    fn find_obstacle(&self) -> Result<Option<Finding>, Error> {
        let git = format!("git -C {}", word(&self.layout.dir));
        let unfinished = |message: &str, remedy: String| {
            Some(Finding::new(codes::change::GIT_UNFINISHED, message).with_remedy(remedy))
        };
        if let Some(verb) = operation(self.git.state()) {
            let remedy = format!(
                "resolve any conflicts and run `{git} {verb} --continue`, or give it up with `{git} {verb} --abort`"
            );
            return Ok(unfinished(&format!("the store has an unfinished `git {verb}`"), remedy));
        }
        if self.git.index()?.has_conflicts() {
            let remedy = format!("resolve them, then run `{git} add --update`");
            return Ok(unfinished("the store has unresolved conflicts", remedy));
        }
        if self.git.head_detached()? {
            let remedy = format!("run `{git} {}`", self.command_to_reach_a_branch()?);
            let finding = Finding::new(codes::change::GIT_DETACHED, "the store is not on a branch");
            return Ok(Some(finding.with_remedy(remedy)));
        }
        self.head()?.map(|head| head.tree()).transpose()?;
        self.required_filter()
    }

    /// The first file of the store that git would not commit without running a filter.
    fn required_filter(&self) -> Result<Option<Finding>, Error> {
        let config = self.git.config()?;
        if config.entries(Some(r"^filter\..*\.required$"))?.next().is_none() {
            return Ok(None);
        }
        let future = self.layout.folders().map(|folder| folder.join("new.json"));
        let future = self.layout.files().into_iter().chain(future);
        let future = future.filter_map(|path| self.layout.tracked_name(&path));
        for name in self.names_on_disk()?.into_iter().chain(future) {
            let filter = self.git.get_attr(name.as_ref(), "filter", AttrCheckFlags::default())?;
            let is_required =
                |it: &&str| config.get_bool(&format!("filter.{it}.required")) == Ok(true);
            if let Some(filter) = filter.filter(is_required) {
                let message = format!(
                    "git must pass {name} through the filter `{filter}`, which agent-doctor cannot run"
                );
                return Ok(Some(Finding::new(codes::change::GIT_FILTER, message)));
            }
        }
        Ok(None)
    }

    fn command_to_reach_a_branch(&self) -> Result<String, Error> {
        if self.git.state() == State::Bisect {
            return Ok("bisect reset".to_owned());
        }
        let branches = self.git.branches(Some(BranchType::Local))?.flatten();
        let latest = branches
            .map(|(branch, _)| branch)
            .max_by_key(|branch| branch.get().peel_to_commit().map(|tip| tip.time()).ok());
        Ok(match latest.as_ref().and_then(|branch| branch.get().shorthand().ok()) {
            Some(name) => format!("switch {}", shell_word(name)),
            None => "switch --create main".to_owned(),
        })
    }
}

/// The git command that is halfway done.
fn operation(state: State) -> Option<&'static str> {
    match state {
        State::Clean | State::Bisect => None,
        State::Merge => Some("merge"),
        State::Revert | State::RevertSequence => Some("revert"),
        State::CherryPick | State::CherryPickSequence => Some("cherry-pick"),
        State::ApplyMailbox => Some("am"),
        State::Rebase
        | State::RebaseInteractive
        | State::RebaseMerge
        | State::ApplyMailboxOrRebase => Some("rebase"),
    }
}
