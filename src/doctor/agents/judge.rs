//! What is wrong with one id for one host, whichever file it stands in.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::slip::{Cure, Slip};
use crate::fleet::{Context, Fleet};
use crate::hosts::spelling::{Meaning, Presence, ServerRef, Speller, Void};
use crate::hosts::{document, vscode};
use crate::model::codes::tools;
use crate::model::{Leaf, Severity, ToolId, ToolSet};

pub struct Judge<'a> {
    context: &'a Context,
    fleet: &'a Fleet,
    /// The names of the sets in VS Code's own toolsets files.
    toolsets: OnceLock<HashSet<String>>,
    /// The leaves of the store's groups, by the name of the tool.
    leaves: OnceLock<HashMap<String, ToolId>>,
}

impl<'a> Judge<'a> {
    pub fn new(context: &'a Context, fleet: &'a Fleet) -> Self {
        Self { context, fleet, toolsets: OnceLock::new(), leaves: OnceLock::new() }
    }

    pub fn granted(&self, speller: Speller<'_>, id: &str) -> Option<Slip> {
        if self.fleet.store.groups().allows(id) {
            return None;
        }
        match speller.meaning(id) {
            _ if id.starts_with('~') => Some(self.toolset(id)),
            Meaning::Builtin(_) | Meaning::Extension | Meaning::Everything => None,
            Meaning::Legacy(name) => Some(Slip::new(tools::LEGACY).renamed_to(name.current)),
            Meaning::Pattern(_) => Some(Slip::new(tools::PATTERN)),
            Meaning::McpTool { server, .. } | Meaning::Server(server) => {
                self.server(speller, id, server)
            }
            Meaning::Bare => Some(self.stranger(speller, id, true)),
            Meaning::Nothing(void) => self.void(speller, id, void),
        }
    }

    /// For an entry of `disallowedTools`.
    pub fn denied(&self, speller: Speller<'_>, id: &str) -> Option<Slip> {
        // A wildcard that grants nothing may still deny.
        if speller.host.denies(speller, id, "any-server/any-tool") {
            return None;
        }
        let slip = self.granted(speller, id)?;
        match slip.severity {
            _ if slip.code == tools::PATTERN => Some(slip),
            _ if slip.code == tools::REMOVED => None,
            Severity::Info => None,
            _ => Some(Slip { code: tools::DENIES_NOTHING, cure: Cure::Edit, ..slip }),
        }
    }

    fn void(&self, speller: Speller<'_>, id: &str, void: Void) -> Option<Slip> {
        Some(match void {
            Void::OnlyInVsCode => return None,
            Void::Removed(name) if name.current.is_empty() => Slip::new(tools::REMOVED).harmless(),
            Void::Removed(name) => Slip::new(tools::REMOVED).renamed_to(name.current),
            Void::WrongCase { right } => Slip::new(tools::MISSPELT).renamed_to(&[right]),
            Void::ToolSpelling { right } => {
                Slip::new(tools::MISSPELT).respelling(id, &right).meaning(&[right])
            }
            Void::ServerSpelling { right } => misspelt_server(id, &right),
            // `rename` takes tools, and no wildcard for one.
            Void::Foreign { here, .. }
                if here.iter().any(|id| matches!(speller.meaning(id), Meaning::Server(_))) =>
            {
                Slip::new(tools::FOREIGN).meaning(&here)
            }
            Void::Foreign { here, .. } => Slip::new(tools::FOREIGN).renamed_to(&here),
            Void::Wildcard => {
                let set = id.strip_suffix("/*").filter(|set| gives_tools(speller, set));
                Slip::new(tools::WILDCARD).meaning(set.map(ToolId::from).as_slice())
            }
            Void::Unknown => self.stranger(speller, id, false),
        })
    }

    fn server(&self, speller: Speller<'_>, id: &str, server: ServerRef<'_>) -> Option<Slip> {
        let slip = |code| Slip::new(code).of_server(server.written);
        if let Some(present) = server.renamed_to {
            return Some(
                slip(tools::LEGACY).meaning(&[present.into()]).respelling(server.written, present),
            );
        }
        if server.presence != Presence::Absent || self.fleet.store.groups().allows(server.written) {
            return None;
        }
        // A server that another host has is no typo.
        let is_real =
            self.fleet.servers().all.iter().any(|it| it.name.eq_ignore_ascii_case(server.written));
        Some(match speller.suggest(id).filter(|meant| !is_real && is_typo_of(id, meant)) {
            Some(meant) if speller.meaning(&meant).name().is_some() => {
                Slip::new(tools::UNKNOWN).renamed_to(&[meant])
            }
            Some(meant) => mistyped_server(speller, id, &meant),
            None => slip(tools::SERVER_ABSENT),
        })
    }

    /// A name that the host does not know. One that `searches_servers` may yet find it on a server.
    fn stranger(&self, speller: Speller<'_>, id: &str, searches_servers: bool) -> Slip {
        if self.fleet.store.groups().get(id).is_some() || self.toolsets().contains(id) {
            return self.toolset(id);
        }
        let bare = Slip::new(tools::BARE_TOOL);
        let bare = if searches_servers { bare.harmless() } else { bare };
        if let Some(leaf) = self.leaves().get(id) {
            return bare.meaning(&speller.translate(&ToolSet::from_iter([leaf.clone()])).tools);
        }
        let is_word = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        let unknown = Slip::new(tools::UNKNOWN);
        match speller.suggest(id).filter(|meant| !is_compound_of(id, meant)) {
            Some(meant) => unknown.renamed_to(&[meant]),
            // Built-ins are in camel case; MCP tools nearly never are.
            None if id.contains('_') && id.chars().all(is_word) => bare,
            None if !searches_servers || id.contains([' ', '(']) => unknown,
            None if !id.contains(char::is_uppercase) => {
                Slip::new(tools::SERVER_ABSENT).of_server(id)
            }
            None if is_like_a_builtin(speller, id) => unknown,
            // An extension may bring it.
            None => unknown.harmless(),
        }
    }

    fn toolset(&self, id: &str) -> Slip {
        let is_group = self.fleet.store.groups().get(id).is_some();
        Slip { cure: if is_group { Cure::Grant } else { Cure::Edit }, ..Slip::new(tools::TOOLSET) }
    }

    fn toolsets(&self) -> &HashSet<String> {
        self.toolsets.get_or_init(|| {
            let folders = vscode::prompt_folders(&self.context.machine);
            let files =
                folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
            let files =
                files.filter(|it| it.file_name().to_string_lossy().ends_with(".toolsets.jsonc"));
            let mut names = HashSet::new();
            for (_, root) in files.filter_map(|file| document::read(&file.path()).ok()?) {
                names.extend(root.as_map().into_iter().flatten().map(|(name, _)| name.to_string()));
            }
            names
        })
    }

    fn leaves(&self) -> &HashMap<String, ToolId> {
        self.leaves.get_or_init(|| {
            let members = self.fleet.store.groups().assignable().flat_map(|group| &group.members);
            let leaves = members.filter_map(|member| Leaf::parse(member));
            leaves.map(|leaf| (leaf.tool.to_owned(), leaf.id())).collect()
        })
    }
}

fn gives_tools(speller: Speller<'_>, id: &str) -> bool {
    matches!(speller.meaning(id), Meaning::Builtin(_) | Meaning::Extension)
}

fn misspelt_server(id: &str, right: &ToolId) -> Slip {
    let (slip, written) =
        (Slip::new(tools::SERVER_MISSPELT).respelling(id, right), ToolId::from(id));
    match (written.server_and_name().0, right.server_and_name().0) {
        (Some(old), Some(new)) => slip.of_server(old).meaning(&[new.into()]),
        _ => slip.meaning(std::slice::from_ref(right)),
    }
}

/// A typo is wrong for every host, so it is renamed everywhere if `meant` has the server's own key.
fn mistyped_server(speller: Speller<'_>, id: &str, meant: &ToolId) -> Slip {
    let slip = misspelt_server(id, meant);
    let is_key = |name: &ToolId| {
        speller.servers.iter().any(|server| server.plugin.is_none() && server.key == name.as_str())
    };
    if slip.instead.iter().all(is_key) { Slip { cure: Cure::Rename, ..slip } } else { slip }
}

/// Stricter than a suggestion, since `gitlab` beside `github`, or `db2` beside `db1`, is no mistake.
fn is_typo_of(id: &str, meant: &ToolId) -> bool {
    let server = |id: &ToolId| id.server_and_name().0.unwrap_or(id).to_lowercase();
    let (written, meant) = (server(&id.into()), server(meant));
    let stem = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let allowed = if written.len() > 8 { 2 } else { 1 };
    let is_sibling = written != meant && stem(&written) == stem(&meant);
    !is_sibling && strsim::osa_distance(&written, &meant) <= allowed
}

/// Whether `id` is `meant` with a word more, as `websearch` is to `search`.
fn is_compound_of(id: &str, meant: &ToolId) -> bool {
    let tool = meant.server_and_name().1;
    !id.contains('/') && id.len() >= tool.len() + 3 && id.contains(tool)
}

/// Whether one built-in has all the words of `id`, which is in camel case.
fn is_like_a_builtin(speller: Speller<'_>, id: &str) -> bool {
    let spaced: String =
        id.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect();
    let words = spaced.to_lowercase();
    speller.host.catalogue().names().any(|name| {
        let name = name.text.to_lowercase();
        words.split(' ').all(|word| name.contains(word))
    })
}
