//! The entries of `allowed-tools`. One is fine if any host that uses the file can resolve it.

use globset::{Glob, GlobMatcher};

use crate::fleet::Fleet;
use crate::hosts::assets::{Asset, AssetReading, Kind, Skill};
use crate::hosts::runtime;
use crate::hosts::spelling::{Meaning, Presence, Speller, Void};
use crate::model::codes::skill;
use crate::model::words::{join, some_of};
use crate::model::{Finding, Leaf, LeafSet, ServerTool};

/// No tool's name is as long; matching a glob of any length would take too much time and memory.
const LONGEST_GLOB: usize = 256;

pub fn check(fleet: &Fleet, asset: &Asset) -> Vec<Finding> {
    let user =
        asset.plain_users().find(|it| it.host.commands_have_tools() || asset.kind == Kind::Skill);
    let (Some(header), Some(user)) = (&asset.header, user) else {
        return Vec::new();
    };
    let spellers =
        asset.users().map(|it| fleet.snapshot.workspace.speller(it.host, it.plugin.as_deref()));
    let resolver = Resolver { fleet, spellers: spellers.collect(), takes_short_names: true };
    let entries = header.field("allowed-tools").map(|field| field.list()).unwrap_or_default();
    let findings = entries.iter().filter_map(|entry| {
        let line = header.source().line_at(entry.span.start).0;
        Some(resolver.judge(entry)?.named(&user.name).in_file(&asset.path).on_line(line))
    });
    findings.collect()
}

/// Checks the entries as the host's own parser split them. Only a plugin's skill may use short
/// names.
pub fn of_own(fleet: &Fleet, reading: &AssetReading, skill: &Skill) -> Vec<Finding> {
    let speller = fleet.snapshot.workspace.speller(reading.host, reading.plugin.as_deref());
    let resolver =
        Resolver { fleet, spellers: vec![speller], takes_short_names: reading.plugin.is_some() };
    skill
        .tools
        .iter()
        .filter_map(|(entry, line)| Some(resolver.judge(entry)?.on_line(*line)))
        .collect()
}

struct Resolver<'a> {
    fleet: &'a Fleet,
    spellers: Vec<Speller<'a>>,
    takes_short_names: bool,
}

impl Resolver<'_> {
    fn judge(&self, entry: &str) -> Option<Finding> {
        // The arguments in a pattern such as `Bash(git:*)` are not checked.
        let name = entry.split_once('(').map_or(entry, |(name, _)| name).trim();
        let finding = |code, what: &str| {
            let shown = if name.is_empty() { "(" } else { name };
            Some(Finding::new(code, format!("`{shown}` in `allowed-tools` {what}")))
        };
        if entry.contains('(') && !entry.contains(')') {
            return finding(skill::TOOL_REFERENCE_INVALID, "has an unclosed parenthesis");
        }
        let is_glob = name.contains(['*', '?', '[']);
        let glob = if is_glob { matcher(name) } else { None };
        if is_glob && glob.is_none() {
            return finding(skill::TOOL_REFERENCE_INVALID, "is not a valid glob");
        }
        if self.knows(name) {
            return None;
        }
        if lacks_a_part(name) {
            return finding(skill::TOOL_REFERENCE_INVALID, "lacks its server or its tool");
        }
        if glob.as_ref().is_some_and(|glob| self.matches_any(glob)) {
            return None;
        }
        match &self.aliased(name)[..] {
            _ if !self.takes_short_names => {}
            [] => {}
            [_] => return None,
            several => {
                let what = format!("may be any of {}", some_of(several, 4));
                return finding(skill::TOOL_REFERENCE_AMBIGUOUS, &what);
            }
        }
        if glob.is_some() || self.may_come_from_a_server(name) {
            let what = "matches no built-in and no recorded tool";
            return finding(skill::TOOL_REFERENCE_UNVERIFIED, what);
        }
        let hosts = join(self.spellers.iter().map(|it| it.host.title()));
        let unknown = finding(skill::TOOL_REFERENCE_UNKNOWN, &format!("is unknown to {hosts}"))?;
        Some(match self.spellers.iter().find_map(|speller| speller.suggest(name)) {
            Some(meant) => unknown.with_remedy(format!("did you mean `{meant}`?")),
            None => unknown,
        })
    }

    fn knows(&self, name: &str) -> bool {
        let knows = |speller: &Speller<'_>| match speller.meaning(name) {
            // To approve a retired tool does no harm, and serves older releases.
            Meaning::Everything | Meaning::EveryServer | Meaning::Nothing(Void::Removed(_)) => true,
            Meaning::Server(server) if server.presence != Presence::Absent => true,
            Meaning::McpTool { .. } | Meaning::Server(_) => {
                let id = name.into();
                self.recorded().any(|leaf| speller.host.grants_mcp(*speller, &id, leaf))
            }
            meaning => meaning.name().is_some(),
        };
        self.fleet.store.groups().allows(name) || self.spellers.iter().any(knows)
    }

    fn matches_any(&self, glob: &GlobMatcher) -> bool {
        let recorded: LeafSet = self.recorded().map(ServerTool::leaf).collect();
        self.spellers.iter().any(|speller| {
            speller.host.catalogue().names().any(|name| glob.is_match(name.text))
                || speller.translate(&recorded).tools.iter().any(|id| glob.is_match(id.as_str()))
        })
    }

    /// The recorded tools that `name` may be short for. A plugin's own servers come first.
    fn aliased(&self, name: &str) -> Vec<Leaf> {
        let is_own = |leaf: &ServerTool<'_>| {
            self.spellers.iter().filter(|it| it.own_plugin.is_some()).any(|speller| {
                let mut servers = speller.servers.iter();
                servers
                    .any(|it| it.key == leaf.server && it.plugin.as_deref() == speller.own_plugin)
            })
        };
        let fitting =
            self.recorded().filter(|it| it.tool == name || ServerTool::parse(name) == Some(*it));
        let (own, others): (Vec<_>, Vec<_>) = fitting.partition(is_own);
        if own.is_empty() { others } else { own }.into_iter().map(ServerTool::leaf).collect()
    }

    fn may_come_from_a_server(&self, name: &str) -> bool {
        let is_mcp = |it: &Speller<'_>| matches!(it.meaning(name), Meaning::McpTool { .. });
        name.contains(['/', ':']) || name.starts_with("mcp_") || self.spellers.iter().any(is_mcp)
    }

    fn recorded(&self) -> impl Iterator<Item = ServerTool<'_>> {
        self.fleet.store.rosters.iter().flat_map(|roster| {
            roster.tools.iter().map(|tool| ServerTool { server: &roster.server, tool: &tool.name })
        })
    }
}

fn matcher(glob: &str) -> Option<GlobMatcher> {
    if glob.len() > LONGEST_GLOB {
        return None;
    }
    Some(Glob::new(glob).ok()?.compile_matcher())
}

/// `mcp__server` lacks nothing: it stands for the whole server.
fn lacks_a_part(name: &str) -> bool {
    runtime::spelled_out(name).is_some_and(|it| it.server.is_empty() || it.tool.is_empty())
}
