//! Claude Code's plugins: those of marketplaces, and those that people put among their skills.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::dirs::{config_dir, plugins_dir};
use super::{Claude, servers, settings};
use crate::hosts::document::{self, Tolerance};
use crate::hosts::folder::{Depth, Folder, is_any_markdown, subfolders};
use crate::hosts::marketplace::{self, Marketplace};
use crate::hosts::plugin::Listing;
use crate::hosts::registry::{self, Registry, Switch};
use crate::hosts::{Manifest, Settings};
use crate::machine::{Machine, real};
use crate::model::{Finding, codes};
use crate::syntax::Node;

const MANIFEST: &str = ".claude-plugin/plugin.json";
/// The marketplace name of a plugin in a `skills` folder.
const AMONG_SKILLS: &str = "skills-dir";

type Switches<'a> = BTreeMap<&'a str, Switch<'a>>;

pub fn list(machine: &Machine, settings: &Settings, findings: &mut Vec<Finding>) -> Vec<Listing> {
    let switches = registry::switches(settings, findings);
    let mut listings = installed(machine, &switches, findings);
    let mut folders = vec![config_dir(machine).join("skills")];
    folders.extend(settings::is_trusted(machine).then(|| machine.root.join(".claude/skills")));
    for root in folders.iter().flat_map(|folder| subfolders(folder)) {
        let Some(mut listing) = among_skills(root, &switches) else { continue };
        listing.enabled &=
            !listings.iter().any(|other| other.enabled && other.name == listing.name);
        listings.push(listing);
    }
    listings
}

pub fn agents_in(path: PathBuf) -> Folder {
    Folder::new(path, Depth::Recursive, is_any_markdown)
}

pub fn refusal(manifest: &Manifest, root: &Path) -> Option<Finding> {
    let refuse = |node: &Node, cause: &str| {
        let message = format!("Claude Code does not load the plugin, since {cause}");
        document::place(
            Finding::new(codes::plugin::INVALID_MANIFEST, message),
            &manifest.source,
            &node.span,
        )
        .demoted()
    };
    let name =
        manifest.node.get("name").filter(|name| name.as_str().is_some_and(|it| it.contains(' ')));
    let agents = manifest.node.get("agents").map_or(&[][..], Node::one_or_many);
    let is_refused = |item: &&Node| {
        item.as_str().is_some_and(|it| !it.starts_with("./") || root.join(it).is_dir())
    };
    let misnamed = || Some(refuse(name?, "its name has a blank"));
    let misplaced = || {
        Some(refuse(
            agents.iter().find(is_refused)?,
            "`agents` may only name files, each with `./` first",
        ))
    };
    let invalid = || {
        manifest.node.get("mcpServers")?.as_map()?.iter().find_map(|(name, entry)| {
            Some(refuse(
                entry,
                &format!("for its server `{name}`, {}", servers::entry_fault(entry)?),
            ))
        })
    };
    manifest.refusal(&Claude, Tolerance::BOM).or_else(misnamed).or_else(misplaced).or_else(invalid)
}

fn among_skills(root: PathBuf, switches: &Switches<'_>) -> Option<Listing> {
    let path = root.join(MANIFEST);
    let (_, manifest) = document::read(&path).ok()??;
    let name = manifest.text("name")?;
    let by_default = manifest.get("defaultEnabled").and_then(Node::as_bool) != Some(false);
    Some(Listing {
        name: Some(name.to_owned()),
        marketplace: Some(AMONG_SKILLS.to_owned()),
        enabled: switches.get(&*format!("{name}@{AMONG_SKILLS}")).map_or(by_default, |it| it.on),
        root,
        registry: path,
        line: 1,
        ..Listing::default()
    })
}

fn installed(
    machine: &Machine,
    switches: &Switches<'_>,
    findings: &mut Vec<Finding>,
) -> Vec<Listing> {
    let path = plugins_dir(machine).join("installed_plugins.json");
    let Some(installed) = Registry::read_installed(&path, findings) else { return Vec::new() };
    let marketplaces = marketplaces(machine, findings);

    let mut listings = Vec::new();
    for (key, value) in installed.map("plugins", findings) {
        let enabled = switches.get(&**key).is_some_and(|switch| switch.on);
        // Version 1 of the file has one install where version 2 has a list.
        let installs = value.one_or_many();
        let nearest = nearest_install(machine, installs);
        // One that is installed for another project is listed, so that its tools are right.
        let install = nearest.or(installs.first().filter(|_| enabled));
        let Some(install) = install else { continue };
        let (name, marketplace) = registry::split_key(key);
        let known = marketplace.and_then(|name| marketplaces.get(name));
        let in_place =
            known.filter(|known| known.in_place).and_then(|known| known.index.root_of(name));
        let copy = || Some(machine.expand(install.text("installPath")?, installed.folder()));
        let Some(root) = in_place.or_else(copy) else {
            findings.push(
                installed.fault(&key.span, format!("`{key}` has no `installPath`")).named(name),
            );
            continue;
        };
        let extra = known.map(|known| known.index.agents_of(name, &root, findings));
        listings.push(Listing {
            name: Some(name.to_owned()),
            marketplace: marketplace.map(str::to_owned),
            version: install.text("version").map(str::to_owned),
            enabled: enabled && nearest.is_some(),
            extra: extra.into_iter().flatten().map(agents_in).collect(),
            ..installed.listing(&key.span, root)
        });
    }
    listings
}

/// Of a plugin's installs, the one for this workspace, else the one for every workspace.
fn nearest_install<'a>(machine: &Machine, installs: &'a [Node]) -> Option<&'a Node> {
    // Claude Code notes a project by its real path.
    let real_root = real(&machine.root);
    let nearness = |install: &'a Node| {
        let project = install.text("projectPath").unwrap_or_default();
        let applies = machine.root.starts_with(project) || real_root.starts_with(project);
        applies.then_some(((project.len(), install.text("scope") == Some("local")), install))
    };
    installs.iter().filter_map(nearness).max_by_key(|(key, _)| *key).map(|(_, install)| install)
}

struct Known {
    index: Marketplace,
    /// Its plugins load from its own folder, not from their copies in the cache.
    in_place: bool,
}

fn marketplaces(machine: &Machine, findings: &mut Vec<Finding>) -> HashMap<String, Known> {
    let path = plugins_dir(machine).join("known_marketplaces.json");
    let Some(file) = Registry::read(&path, findings) else { return HashMap::new() };
    let entries = file.node.as_map().unwrap_or_default().iter();
    let known = entries.filter_map(|(name, entry)| {
        let local = marketplace::local_folder(entry);
        let folder = machine.expand(local.or(entry.text("installLocation"))?, file.folder());
        let index = Marketplace::read(folder, &[".claude-plugin/marketplace.json"], findings)?;
        Some((name.to_string(), Known { index, in_place: local.is_some() }))
    });
    known.collect()
}
