//! The settings files that one host obeys in one workspace.

use std::any::Any;
use std::path::{Path, PathBuf};

use super::access::Cause;
use super::document::{self, Tolerance};
use super::registry::Registry;
use super::{Host, Scope};
use crate::model::{Code, Finding};
use crate::syntax::Node;

#[derive(Default)]
pub struct Settings {
    /// Weakest first.
    files: Vec<(Scope, Registry)>,
    /// The sets of files of which a session obeys one, if the active set cannot be determined.
    alternatives: Vec<Vec<PathBuf>>,
    /// The files that cannot be read, so that agents or plugins may have been missed.
    pub unread: Vec<Finding>,
    /// The files that we can read and the host cannot.
    pub ignored: Vec<Finding>,
    /// Host-specific data, read in advance so that access needs no I/O.
    state: Option<Box<dyn Any + Send + Sync>>,
}

/// A value, and the file that holds it.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub value: &'a Node,
    pub scope: Scope,
    pub file: &'a Registry,
}

impl Settings {
    /// Reads a file that overrides all earlier ones.
    pub fn read(&mut self, host: &dyn Host, scope: Scope, path: &Path, tolerance: Tolerance) {
        if let Some(file) = Registry::read(path, &mut self.unread) {
            let refusal = file.refusal(host, tolerance);
            self.add(scope, file, refusal);
        }
    }

    pub fn add(&mut self, scope: Scope, file: Registry, refusal: Option<Finding>) {
        match refusal {
            Some(refusal) => self.ignored.push(refusal),
            None => self.files.push((scope, file)),
        }
    }

    /// Weakest first.
    pub fn files(&self) -> impl DoubleEndedIterator<Item = (Scope, &Registry)> {
        self.files.iter().map(|(scope, file)| (*scope, file))
    }

    pub fn with_state(self, state: impl Any + Send + Sync) -> Self {
        Self { state: Some(Box::new(state)), ..self }
    }

    /// `None` where the host is not in use.
    pub fn state<T: Any>(&self) -> Option<&T> {
        self.state.as_ref()?.downcast_ref()
    }

    pub fn set_alternatives(&mut self, alternatives: Vec<Vec<PathBuf>>) {
        self.alternatives = alternatives;
    }

    /// Each set of files that one session may obey, weakest first. There is at least one.
    pub fn stacks(&self) -> Vec<Vec<(Scope, &Registry)>> {
        if self.alternatives.is_empty() {
            return vec![self.files().collect()];
        }
        let stack = |paths: &Vec<PathBuf>| {
            self.files().filter(|(_, file)| paths.contains(&file.source.path)).collect()
        };
        self.alternatives.iter().map(stack).collect()
    }

    /// The value that wins in each of [`Self::stacks`].
    pub fn possible(&self, keys: &[&str]) -> Vec<Option<Setting<'_>>> {
        let winner = |stack: Vec<_>| stack.into_iter().rev().find_map(|it| Setting::of(it, keys));
        self.stacks().into_iter().map(winner).collect()
    }

    /// The value of each file that has one under these nested keys, weakest first.
    pub fn all<'a>(&'a self, keys: &[&str]) -> Vec<Setting<'a>> {
        self.files().filter_map(|file| Setting::of(file, keys)).collect()
    }

    /// The value that wins.
    pub fn get(&self, keys: &[&str]) -> Option<Setting<'_>> {
        self.all(keys).pop()
    }

    /// The setting that wins, if it has this value.
    pub fn flag(&self, keys: &[&str], value: bool) -> Option<Setting<'_>> {
        self.get(keys).filter(|setting| setting.value.as_bool() == Some(value))
    }

    /// The items of the lists under these keys, of all files together.
    pub fn items(&self, keys: &[&str]) -> Vec<Setting<'_>> {
        self.all(keys).into_iter().flat_map(Setting::items).collect()
    }
}

impl<'a> Setting<'a> {
    fn of((scope, file): (Scope, &'a Registry), keys: &[&str]) -> Option<Self> {
        let value = keys.iter().try_fold(&file.node, |node, key| node.get(key))?;
        Some(Self { value, scope, file })
    }

    pub fn items(self) -> impl Iterator<Item = Self> + use<'a> {
        self.value.as_list().unwrap_or_default().iter().map(move |value| Self { value, ..self })
    }

    pub fn is(&self, text: &str) -> bool {
        self.value.as_str() == Some(text)
    }

    /// A cause that points at this value.
    pub fn cause(&self, kind: &'static str, message: impl Into<String>) -> Cause {
        self.place(Cause::new(kind, message))
    }

    pub fn finding(&self, code: &'static Code, message: impl Into<String>) -> Finding {
        document::place(Finding::new(code, message), &self.file.source, &self.value.span)
    }

    pub fn place(&self, cause: Cause) -> Cause {
        cause.at(&self.file.source.path, self.file.line(&self.value.span))
    }
}
