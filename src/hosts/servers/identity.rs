//! Whether two entries, or an entry and a roster, are of one server.

use super::secrets::Secrets;
use super::{Definition, Server, Transport};
use crate::machine::Machine;
use crate::model::RosterSource;

impl Server {
    /// Whether both entries lead to one server, whichever hosts read them.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let folder = |it: &Self| {
            let is_local = it.definition.transport == Transport::Stdio;
            it.plugin.as_ref().filter(|_| is_local).map(|plugin| plugin.root.clone())
        };
        self.name == other.name
            && folder(self) == folder(other)
            && self.workspace.as_ref().zip(other.workspace.as_ref()).is_none_or(|(a, b)| a == b)
            && self.definition == other.definition
    }

    /// Whether their hosts also start them alike, so that one probe speaks for both.
    pub fn starts_like(&self, other: &Self) -> bool {
        let is_literal = || {
            self.definition.cwd.is_none()
                && self.definition.headers_helper.is_none()
                && !self.definition.env.contains_key("PATH")
                && !self.definition.values().any(|it| it.contains('$') || it.starts_with('~'))
        };
        self.is_same_as(other)
            && ((self.launch_rules == other.launch_rules && self.provided == other.provided)
                || is_literal())
    }

    /// Whether both have the same command line or address, whatever else their entries say.
    pub fn runs_the_same_as(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.definition, &other.definition);
        (&ours.command, &ours.args, &ours.url) == (&theirs.command, &theirs.args, &theirs.url)
    }

    pub fn source(&self, machine: &Machine) -> RosterSource {
        RosterSource { place: self.place(machine), fingerprint: self.fingerprint() }
    }

    /// An entry that was edited where it stands is still the same server, as after an upgrade.
    pub fn is_source(&self, source: &RosterSource, machine: &Machine) -> bool {
        source.place == self.place(machine) || source.fingerprint == self.fingerprint()
    }

    fn place(&self, machine: &Machine) -> String {
        match &self.plugin {
            Some(plugin) => format!("plugin {}", plugin.name),
            None => machine.portable(&self.path),
        }
    }

    /// Hashes the command line and URL without their secrets: the store is shared, and a weak
    /// password can be guessed from its hash.
    fn fingerprint(&self) -> String {
        let Definition { command, args, url, .. } = &self.definition;
        let words: Vec<String> = command.iter().chain(args).cloned().collect();
        let mut secrets = Secrets::default();
        secrets.arguments(&words);
        url.iter().for_each(|url| secrets.url(url));
        let mut text = [words, Vec::from_iter(url.clone())].concat().join("\n");
        let mut secrets = secrets.into_values_except("");
        secrets.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        for secret in secrets {
            text = text.replace(&secret, "");
        }
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
    }
}
