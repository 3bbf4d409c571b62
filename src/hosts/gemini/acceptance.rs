//! Which of a project's agents the user has accepted. Gemini CLI keeps a hash of each file.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::dirs::user_dir;
use super::header;
use super::settings::strict_json;
use crate::frontmatter::AgentText;
use crate::machine::read::{self, Limit};
use crate::machine::{Machine, real};
use crate::model::Finding;
use crate::model::codes::header::AWAITS_ACCEPTANCE;

/// The agent files that were edited since they were accepted. A person is asked about a new one when
/// a session starts, so that one is missing only in a run without them.
pub fn unaccepted(machine: &Machine, files: &[PathBuf]) -> Vec<(PathBuf, Finding)> {
    let all = strict_json(&user_dir(machine).join("acknowledgments/agents.json"));
    let of_root = |root: &Path| all.as_ref()?.node.get(root.to_str()?);
    let accepted = of_root(&machine.root).or_else(|| of_root(&real(&machine.root)));
    if accepted.is_none() && !machine.is_unattended {
        return Vec::new();
    }
    let finding = |path: &PathBuf| {
        let bytes = read::bytes(path, Limit::AGENT).ok()?;
        let (source, encoding) = AgentText::decode(path, &bytes);
        let reading = header::read(AgentText { source: &source, encoding });
        let name = reading.keys.root().text("name")?.to_owned();
        let hash = format!("{:x}", Sha256::digest(String::from_utf8_lossy(&bytes).as_bytes()));
        let why = match accepted.and_then(|it| it.text(&name)) {
            Some(known) if known == hash => return None,
            Some(_) => "it has changed since you accepted it",
            None if machine.is_unattended => "you have not accepted it",
            None => return None,
        };
        let finding =
            Finding::new(AWAITS_ACCEPTANCE, format!("Gemini CLI does not load `{name}`: {why}"));
        Some((path.clone(), finding.named(name).in_file(path)))
    };
    files.iter().filter_map(finding).collect()
}
