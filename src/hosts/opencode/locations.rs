//! Where OpenCode keeps agents.

use std::path::{Path, PathBuf};

use super::config::{self, FILES, FOLDER, Layer, State};
use super::{OpenCode, Version};
use crate::hosts::folder::{Depth, Folder, is_markdown};
use crate::hosts::{InlineAgent, Locations, Place, Scope, Settings, document, folder_in};
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::agent::INLINE;

/// In the order in which it reads them.
pub const SUBFOLDERS: [&str; 4] = ["agent", "agents", "mode", "modes"];
/// Built in, and never offered to a user.
const INTERNAL: [&str; 3] = ["compaction", "summary", "title"];

impl Locations for OpenCode {
    fn folders(&self, machine: &Machine) -> Vec<(Scope, Folder)> {
        let user = (Scope::User, config::user_dir(machine));
        let all = [(Scope::Workspace, machine.root.join(FOLDER)), user];
        all.iter().flat_map(|(scope, base)| agents_in(*scope, base)).collect()
    }

    fn configured_folders(
        &self,
        _: &Machine,
        settings: &Settings,
        _: &mut Vec<Finding>,
    ) -> Vec<(Scope, Folder)> {
        let layers = settings.state::<State>().map_or(&[][..], |state| &state.layers);
        config::folders(layers).rev().flat_map(|(scope, base)| agents_in(scope, base)).collect()
    }

    fn inline_agents(&self, settings: &Settings) -> Vec<InlineAgent> {
        let Some(state) = settings.state::<State>() else { return Vec::new() };
        let mut agents = Vec::<InlineAgent>::new();
        for section in ["agent", "agents", "mode"].iter().flat_map(|key| settings.all(&[key])) {
            let file = &section.file.source;
            for (name, _) in section.value.as_map().unwrap_or_default() {
                let is_known =
                    agents.iter().any(|it| it.name == **name) || has_file(&state.layers, name);
                if is_known || INTERNAL.contains(&&**name) {
                    continue;
                }
                let message =
                    format!("`{name}` is defined in OpenCode's config, which is never edited");
                let mut path = file.path.clone().into_os_string();
                path.push(format!("#{name}"));
                agents.push(InlineAgent {
                    name: name.to_string(),
                    path: path.into(),
                    scope: section.scope,
                    note: document::place(Finding::new(INLINE, message), file, &name.span),
                });
            }
        }
        agents
    }

    fn reads_in_project(&self, name: &str) -> bool {
        let inside = name.rsplit_once(&format!("{FOLDER}/")).and_then(|(_, it)| it.split_once('/'));
        FILES.iter().any(|file| Path::new(name).ends_with(file))
            || inside
                .is_some_and(|(folder, file)| SUBFOLDERS.contains(&folder) && file.ends_with(".md"))
    }

    fn owned_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        let usual = [FOLDER.into(), config::user_dir(machine)];
        usual.into_iter().chain(folder_in(machine, "OPENCODE_CONFIG_DIR")).collect()
    }

    fn is_workspace(&self, folder: &Path) -> bool {
        FILES.iter().chain(&[FOLDER]).any(|mark| folder.join(mark).exists())
    }
}

/// The folder of agents that holds the file, such as `.opencode/agents`.
pub fn folder_of<'a>(place: &Place<'a>) -> Option<&'a Path> {
    place.path.ancestors().nth(place.relative.components().count())
}

/// A mode is an agent that is always primary.
pub fn is_mode(place: &Place<'_>) -> bool {
    folder_of(place).is_some_and(|folder| folder.ends_with("mode") || folder.ends_with("modes"))
}

/// Its path below the folder of agents, unless version 1 finds a `name:`.
pub fn name(place: &Place<'_>, declared: Option<&str>) -> String {
    let by_path = place.relative.to_string_lossy().replace('\\', "/");
    let declared = declared.filter(|_| config::assumed(place.settings) == Version::One);
    declared.unwrap_or(by_path.strip_suffix(".md").unwrap_or(&by_path)).to_owned()
}

/// Best first.
fn agents_in(scope: Scope, base: &Path) -> impl Iterator<Item = (Scope, Folder)> {
    SUBFOLDERS.into_iter().rev().map(move |name| {
        let depth = if name.starts_with("mode") { Depth::TopLevel } else { Depth::Recursive };
        (scope, Folder::new(base.join(name), depth, is_markdown).with_headerless_files())
    })
}

/// Whether the agent `name` has a file, in which case the config only adds to it.
fn has_file(layers: &[Layer], name: &str) -> bool {
    let mut folders =
        config::folders(layers).flat_map(|(_, base)| SUBFOLDERS.map(|it| base.join(it)));
    folders.any(|folder| folder.join(format!("{name}.md")).is_file())
}
