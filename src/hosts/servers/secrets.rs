//! Collects the values of an entry that must be redacted from all output.

use std::collections::BTreeSet;
use std::path::Path;

use crate::machine::Machine;
use crate::machine::redact::{Url, names_a_secret};

#[derive(Default)]
pub struct Secrets(BTreeSet<String>);

impl Secrets {
    /// Adds a variable or a header if its name marks a secret, or its value is not plainly
    /// harmless.
    pub fn setting(&mut self, name: &str, value: &str) {
        if names_a_secret(name) {
            self.credential(value);
        } else if !is_ordinary(value) {
            self.whole_and_parts(value);
        }
    }

    /// Adds a value that is known to be secret.
    pub fn credential(&mut self, value: &str) {
        self.whole_and_parts(value);
        // A scheme comes before its token, as in `Bearer abc`.
        if let [_, token] = value.split_whitespace().collect::<Vec<_>>()[..] {
            self.0.insert(token.to_owned());
        }
    }

    pub fn url(&mut self, text: &str) {
        let Some(url) = Url::split(text) else { return };
        match url.credentials.split_once(':') {
            Some((user, password)) => {
                self.random(user);
                self.0.insert(password.to_owned());
            }
            None => self.url_part("", url.credentials),
        }
        url.address.split('/').skip(1).for_each(|segment| self.random(segment));
        for pair in url.query.split(['&', '#']) {
            let (name, value) = pair.split_once('=').unwrap_or(("", pair));
            self.url_part(name, value);
        }
    }

    /// Arguments are mostly packages and folders, so only those that look like secrets are added.
    pub fn arguments(&mut self, args: &[String]) {
        let mut flag = "";
        for arg in args {
            if names_a_secret(flag) && !arg.starts_with('-') {
                self.credential(arg);
            } else if let ("-e" | "--env" | "-H" | "--header" | "--headers", Some((name, value))) =
                (flag, arg.split_once(['=', ':']))
            {
                self.setting(name, value.trim());
            }
            self.parts(arg);
            flag = if arg.starts_with('-') && !arg.contains('=') { arg } else { "" };
        }
    }

    /// Adds the secrets of this process's environment, which a server inherits and may print.
    pub fn inherited(&mut self, machine: &Machine) {
        for (name, value) in &machine.vars {
            let value = value.to_string_lossy();
            if names_a_secret(&name.to_string_lossy()) && !is_ordinary(&value) {
                self.credential(&value);
            }
        }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The secrets, except substrings of the name `server`, which is printed anyway.
    pub fn into_values_except(self, server: &str) -> Vec<String> {
        // An unexpanded variable is no secret, and error messages need to name it.
        let is_variable = |text: &str| text.starts_with("${") && text.ends_with('}');
        self.0.into_iter().filter(|it| !server.contains(it) && !is_variable(it)).collect()
    }

    fn whole_and_parts(&mut self, value: &str) {
        self.0.insert(value.to_owned());
        self.parts(value);
    }

    /// The secrets within a connection string, a script, a list of cookies or some JSON.
    fn parts(&mut self, text: &str) {
        let words = text.split(|c: char| c.is_whitespace() || ";,\"'".contains(c));
        let mut label = "";
        for word in words.filter(|word| !matches!(*word, "" | ":" | "=")) {
            self.url(word);
            let (name, value) = word.split_once('=').unwrap_or((label, word));
            if names_a_secret(name) || name.eq_ignore_ascii_case("bearer") {
                self.0.insert(value.to_owned());
            }
            self.random(value);
            label = if word.contains(['=', '/', '@']) || !is_label(word) { "" } else { word };
        }
    }

    fn url_part(&mut self, name: &str, value: &str) {
        if names_a_secret(name) || !is_ordinary(value) {
            self.0.insert(value.to_owned());
        }
    }

    /// Adds `word` if it looks like a generated token.
    fn random(&mut self, word: &str) {
        let is_token = |c: char| c.is_ascii_alphanumeric() || "-_=+".contains(c);
        let digits = word.chars().filter(char::is_ascii_digit).count();
        if word.len() >= 16 && digits >= 3 && word.chars().all(is_token) {
            self.0.insert(word.to_owned());
        }
    }
}

/// Whether the word after this one is its value.
fn is_label(word: &str) -> bool {
    word.starts_with("--") || word.ends_with(':') || word.eq_ignore_ascii_case("bearer")
}

/// A plain word, a small number, or a path, which is redacted as a path.
fn is_ordinary(value: &str) -> bool {
    let after_initial = value.get(1..).unwrap_or_default();
    let is_word = value.len() <= 12
        && value.chars().all(|c| c.is_ascii_alphabetic())
        && !after_initial.contains(char::is_uppercase);
    let is_number = value.len() <= 6 && value.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_path = || {
        let path = Path::new(value);
        let folders = path.ancestors().filter(|folder| folder.parent().is_some());
        path.is_absolute() && folders.last().is_some_and(Path::exists)
    };
    is_word || is_number || is_path()
}
