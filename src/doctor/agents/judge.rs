//! Finds what is wrong with one tool id for one host, independently of the file that lists it.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::problem::{Fix, IdProblem};
use crate::fleet::{Context, Fleet};
use crate::hosts::runtime::ToolName;
use crate::hosts::spelling::{Meaning, Presence, ServerRef, Speller, Void};
use crate::hosts::{self, document};
use crate::machine::read;
use crate::model::codes::tools;
use crate::model::{Leaf, ServerTool, Severity, ToolId};

pub struct Judge<'a> {
    context: &'a Context,
    fleet: &'a Fleet,
    /// The names of the sets in VS Code's own toolsets files.
    toolsets: OnceLock<HashSet<String>>,
    /// The leaves of the store's groups, by the name of the tool.
    leaves: OnceLock<HashMap<String, Leaf>>,
}

impl<'a> Judge<'a> {
    pub fn new(context: &'a Context, fleet: &'a Fleet) -> Self {
        Self { context, fleet, toolsets: OnceLock::new(), leaves: OnceLock::new() }
    }

    pub fn granted(&self, speller: Speller<'_>, id: &str) -> Option<IdProblem> {
        if self.fleet.store.groups().allows(id) {
            return None;
        }
        match speller.meaning(id) {
            _ if id.starts_with('~') => Some(self.toolset(id)),
            Meaning::Builtin(_)
            | Meaning::Extension
            | Meaning::Everything
            | Meaning::Several(_)
            | Meaning::EveryServer => None,
            Meaning::Legacy(name) => Some(IdProblem::new(tools::LEGACY).renamed_to(name.current)),
            Meaning::Pattern(_) => Some(IdProblem::new(tools::PATTERN)),
            Meaning::McpTool { server, .. } | Meaning::Server(server) => {
                self.server(speller, id, server)
            }
            Meaning::Bare => Some(self.unknown_name(speller, id, true)),
            Meaning::Nothing(void) => self.void(speller, id, void),
        }
    }

    /// Judges an entry of the host's deny list, such as `disallowedTools`.
    pub fn denied(&self, speller: Speller<'_>, id: &str) -> Option<IdProblem> {
        // A wildcard that grants nothing may still deny.
        if speller.denies(id, &"any-server/any-tool".into()) {
            return None;
        }
        let problem = self.granted(speller, id)?;
        match problem.severity {
            _ if problem.code == tools::PATTERN => Some(problem),
            _ if problem.code == tools::REMOVED => None,
            Severity::Info => None,
            _ => Some(IdProblem { code: tools::DENIES_NOTHING, fix: Fix::Edit, ..problem }),
        }
    }

    fn void(&self, speller: Speller<'_>, id: &str, void: Void) -> Option<IdProblem> {
        Some(match void {
            Void::ForAnotherReader => return None,
            Void::Removed(name) if name.current.is_empty() => {
                IdProblem::new(tools::REMOVED).harmless()
            }
            Void::Removed(name) => IdProblem::new(tools::REMOVED).renamed_to(name.current),
            Void::WrongCase { right } => IdProblem::new(tools::MISSPELT).renamed_to(&[right]),
            Void::ToolSpelling { right } => {
                IdProblem::new(tools::MISSPELT).respelling(id, &right).meaning(&[right])
            }
            Void::ServerSpelling { right } => misspelt_server(id, &right),
            // `rename` takes tools, and no wildcard for one.
            Void::Foreign { here, .. }
                if here.iter().any(|id| matches!(speller.meaning(id), Meaning::Server(_))) =>
            {
                IdProblem::new(tools::FOREIGN).meaning(&here)
            }
            Void::Foreign { here, .. } => IdProblem::new(tools::FOREIGN).renamed_to(&here),
            Void::Wildcard => {
                let set = id.strip_suffix("/*").filter(|set| gives_tools(speller, set));
                IdProblem::new(tools::WILDCARD).meaning(set.map(ToolId::from).as_slice())
            }
            Void::Unknown => self.unknown_name(speller, id, false),
        })
    }

    fn server(&self, speller: Speller<'_>, id: &str, server: ServerRef<'_>) -> Option<IdProblem> {
        let problem = |code| IdProblem::new(code).of_server(server.written);
        if let Some(present) = server.renamed_to {
            return Some(
                problem(tools::LEGACY)
                    .meaning(&[present.into()])
                    .respelling(server.written, present),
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
                IdProblem::new(tools::UNKNOWN).renamed_to(&[meant])
            }
            Some(meant) => mistyped_server(speller, id, &meant),
            None => problem(tools::SERVER_ABSENT),
        })
    }

    /// Judges a name that the host does not know. With `searches_servers`, the host also looks for
    /// it among the tools of servers.
    fn unknown_name(&self, speller: Speller<'_>, id: &str, searches_servers: bool) -> IdProblem {
        if self.fleet.store.groups().get(id).is_some() || self.toolsets().contains(id) {
            return self.toolset(id);
        }
        let bare = IdProblem::new(tools::BARE_TOOL);
        let bare = if searches_servers { bare.harmless() } else { bare };
        if let Some(leaf) = self.leaves().get(id) {
            return bare.meaning(&speller.spell(leaf));
        }
        let is_word = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        let unknown = IdProblem::new(tools::UNKNOWN);
        match speller.suggest(id).filter(|meant| !is_compound_of(id, meant)) {
            Some(meant) => unknown.renamed_to(&[meant]),
            // Built-ins are in camel case; MCP tools nearly never are.
            None if id.contains('_') && id.chars().all(is_word) => bare,
            None if !searches_servers || id.contains([' ', '(']) => unknown,
            None if !id.contains(char::is_uppercase) => {
                IdProblem::new(tools::SERVER_ABSENT).of_server(id)
            }
            None if is_like_a_builtin(speller, id) => unknown,
            // An extension may bring it.
            None => unknown.harmless(),
        }
    }

    fn toolset(&self, id: &str) -> IdProblem {
        let is_group = self.fleet.store.groups().get(id).is_some();
        IdProblem {
            fix: if is_group { Fix::Grant } else { Fix::Edit },
            ..IdProblem::new(tools::TOOLSET)
        }
    }

    fn toolsets(&self) -> &HashSet<String> {
        self.toolsets.get_or_init(|| {
            let folders = hosts::toolset_folders(&self.context.machine);
            let files = folders.iter().flat_map(|folder| read::entries(folder));
            let files =
                files.filter(|it| it.file_name().to_string_lossy().ends_with(".toolsets.jsonc"));
            let mut names = HashSet::new();
            for (_, root) in files.filter_map(|file| document::read(&file.path()).ok()?) {
                names.extend(root.as_map().into_iter().flatten().map(|(name, _)| name.to_string()));
            }
            names
        })
    }

    fn leaves(&self) -> &HashMap<String, Leaf> {
        self.leaves.get_or_init(|| {
            let members = self.fleet.store.groups().assignable().flat_map(|group| &group.members);
            let leaves = members.filter_map(|member| ServerTool::parse(member));
            leaves.map(|leaf| (leaf.tool.to_owned(), leaf.leaf())).collect()
        })
    }
}

fn gives_tools(speller: Speller<'_>, id: &str) -> bool {
    matches!(speller.meaning(id), Meaning::Builtin(_) | Meaning::Extension)
}

fn misspelt_server(id: &str, right: &ToolId) -> IdProblem {
    let (problem, written) =
        (IdProblem::new(tools::SERVER_MISSPELT).respelling(id, right), ToolId::from(id));
    match (written.server_and_name().0, right.server_and_name().0) {
        (Some(old), Some(new)) => problem.of_server(old).meaning(&[new.into()]),
        _ => problem.meaning(std::slice::from_ref(right)),
    }
}

/// A typo is wrong for every host, so the fix is a global rename if `meant` names a configured
/// server.
fn mistyped_server(speller: Speller<'_>, id: &str, meant: &ToolId) -> IdProblem {
    let problem = misspelt_server(id, meant);
    let is_key = |name: &ToolId| {
        speller.servers.iter().any(|server| server.plugin.is_none() && server.key == name.as_str())
    };
    if problem.instead.iter().all(is_key) {
        IdProblem { fix: Fix::Rename, ..problem }
    } else {
        problem
    }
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
