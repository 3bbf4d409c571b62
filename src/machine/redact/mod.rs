//! The one place where secrets, and what names this machine, are taken out of text.

mod paths;
mod patterns;
#[cfg(test)]
mod tests;
mod values;

use std::borrow::Cow;
use std::sync::Arc;

pub use patterns::{Url, names_a_secret};

use super::Machine;
use paths::Folders;
use values::Values;

/// What stands in for a secret. No part of the secret is kept.
const HIDDEN: &str = "[redacted]";
/// The length limit of a redacted line, in characters.
const LONGEST: usize = 400;

#[derive(Clone)]
pub struct Redactor {
    values: Values,
    /// `None` where paths are shown.
    folders: Option<Arc<Folders>>,
}

impl Redactor {
    /// Of `secrets`, those that give nothing away, such as `1` and `true`, are left in text.
    pub fn new(machine: &Machine, secrets: impl IntoIterator<Item = String>) -> Self {
        let folders = (!machine.shows_paths).then(|| Arc::new(Folders::of(machine)));
        Self { values: Values::new(secrets), folders }
    }

    /// Takes a few milliseconds off the first use, for a thread that has nothing else to do.
    pub fn compile_patterns() {
        Self::new(&Machine::default(), []).text("a/b");
    }

    /// `text` as one short line that is safe to publish, unless the machine shows paths.
    pub fn text(&self, text: &str) -> String {
        let text = patterns::without_colour(text);
        let mut text = self.credentials(&text);
        if let Some(folders) = &self.folders {
            text = then(text, |text| folders.hide(text));
        }
        // Truncate last, since no pattern would match half a secret.
        cut(one_line(&text))
    }

    /// `text` without anything that may be a credential. Paths stay, for the user's own eyes.
    pub fn credentials<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let text = then(self.secrets_only(text), patterns::without_url_secrets);
        then(text, patterns::without_labelled_secrets)
    }

    /// `text` without what is all but certain to be a secret. Prose and examples read as before.
    pub fn evident<'t>(&self, text: &'t str) -> Cow<'t, str> {
        then(self.secrets_only(text), patterns::without_evident_secrets)
    }

    /// `text` without the configured secrets and unmistakable tokens, and otherwise as it is.
    pub fn secrets_only<'t>(&self, text: &'t str) -> Cow<'t, str> {
        then(self.values.hide(text), patterns::without_tokens)
    }
}

/// Applies one more step, copying only if that changes something.
fn then<'t>(text: Cow<'t, str>, step: impl FnOnce(&str) -> Cow<'_, str>) -> Cow<'t, str> {
    match step(&text) {
        Cow::Owned(changed) => changed.into(),
        Cow::Borrowed(_) => text,
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn cut(mut text: String) -> String {
    let mut starts = text.char_indices().map(|(at, _)| at).skip(LONGEST - 1);
    if let (Some(last), Some(_)) = (starts.next(), starts.next()) {
        text.truncate(last);
        text.push('…');
    }
    text
}
