//! OpenCode's config: layers of JSON files and folders, each overriding the previous one.

use std::path::{Path, PathBuf};

use super::{OpenCode, Version, schema};
use crate::hosts::access::Cause;
use crate::hosts::client::{self, Client};
use crate::hosts::document::{self, Document, Tolerance};
use crate::hosts::registry::Registry;
use crate::hosts::{Scope, Settings, folder_in};
use crate::machine::Machine;
use crate::model::codes::config::IGNORED;
use crate::model::{Finding, Source};

pub const FOLDER: &str = ".opencode";
pub const FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
const CONTENT: &str = "OPENCODE_CONFIG_CONTENT";
const MANAGED: &str = if cfg!(windows) {
    r"C:\ProgramData\opencode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/opencode"
} else {
    "/etc/opencode"
};

pub struct State {
    /// `None` if it is unknown. Version 1 is then assumed, and whatever differs in version 2 is
    /// uncertain.
    pub version: Option<Version>,
    /// Weakest first.
    pub layers: Vec<Layer>,
    /// The rules in `OPENCODE_PERMISSION`.
    pub permission: Option<Document>,
    /// Why it does not start.
    pub fatal: Option<Cause>,
}

#[derive(PartialEq)]
pub enum Layer {
    File(Scope, PathBuf),
    /// It may hold agents, skills and commands.
    Folder(Scope, PathBuf),
}

pub fn read(machine: &Machine) -> Settings {
    if !is_in_use(machine) {
        return Settings::default();
    }
    let version = installed_version(machine);
    let settings = read_as(machine, version);
    // Version 1 would not start with this key.
    if version.is_none() && settings.get(&["permissions"]).is_some() {
        return read_as(machine, Some(Version::Two));
    }
    settings
}

fn is_in_use(machine: &Machine) -> bool {
    let has_mark =
        |folder: &Path| FILES.iter().chain(&[FOLDER]).any(|name| folder.join(name).exists());
    ["OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", CONTENT]
        .iter()
        .any(|name| machine.var(name).is_some())
        || [user_dir(machine), machine.home.join(FOLDER), MANAGED.into()]
            .iter()
            .any(|it| it.exists())
        || machine.root.ancestors().any(has_mark)
}

pub fn version(settings: &Settings) -> Option<Version> {
    settings.state::<State>()?.version
}

/// The detected version, or else version 1.
pub fn assumed(settings: &Settings) -> Version {
    version(settings).unwrap_or(Version::One)
}

/// The config folders, weakest first.
pub fn folders(layers: &[Layer]) -> impl DoubleEndedIterator<Item = (Scope, &Path)> {
    layers.iter().filter_map(|layer| match layer {
        Layer::Folder(scope, path) => Some((*scope, &**path)),
        Layer::File(..) => None,
    })
}

pub fn user_dir(machine: &Machine) -> PathBuf {
    let base = folder_in(machine, "XDG_CONFIG_HOME");
    base.unwrap_or_else(|| machine.home.join(".config")).join("opencode")
}

pub fn is_on(machine: &Machine, variable: &str) -> bool {
    machine.var(variable).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}

/// The folders in which it looks for a project's files, from the workspace upward.
pub fn project_folders(machine: &Machine, version: Version) -> Vec<&Path> {
    if is_on(machine, "OPENCODE_DISABLE_PROJECT_CONFIG") {
        Vec::new()
    } else if version == Version::One && machine.repository.is_some() {
        machine.up_to_repository().collect()
    } else {
        machine.root.ancestors().collect()
    }
}

/// Weakest first. No I/O.
pub fn layers(machine: &Machine, version: Version) -> Vec<Layer> {
    let files = |scope, folder: &Path| FILES.map(|name| Layer::File(scope, folder.join(name)));
    let whole = |scope, folder: PathBuf| {
        files(scope, &folder).into_iter().chain([Layer::Folder(scope, folder)])
    };
    let scope_of = |base: &Path| if base == machine.home { Scope::User } else { Scope::Workspace };
    let (upward, extra) =
        (project_folders(machine, version), folder_in(machine, "OPENCODE_CONFIG_DIR"));
    let named = folder_in(machine, "OPENCODE_CONFIG").map(|path| Layer::File(Scope::User, path));
    let loose = upward.iter().rev().flat_map(|base| files(scope_of(base), base));
    let hidden = |base: &&Path| whole(scope_of(base), base.join(FOLDER));
    let content = Layer::File(Scope::User, CONTENT.into());
    let mut layers = Vec::new();
    if version == Version::One {
        let user = user_dir(machine);
        layers.push(Layer::File(Scope::User, user.join("config.json")));
        layers.extend(files(Scope::User, &user).into_iter().chain(named).chain(loose));
        layers.push(Layer::Folder(Scope::User, user));
        // Here the outer folder wins, and the one at home wins over all of the project's.
        layers.extend(upward.iter().chain([&&*machine.home]).flat_map(hidden));
        layers.extend(extra.into_iter().flat_map(|folder| whole(Scope::User, folder)));
        layers.extend([content].into_iter().chain(files(Scope::Elsewhere, Path::new(MANAGED))));
    } else {
        layers.extend(whole(Scope::User, extra.unwrap_or_else(|| user_dir(machine))));
        layers.extend(named.into_iter().chain(loose).chain(upward.iter().rev().flat_map(hidden)));
        layers.extend([content].into_iter().chain(whole(Scope::Elsewhere, MANAGED.into())));
    }
    let mut distinct = Vec::new();
    for layer in layers {
        let is_unset =
            layer == Layer::File(Scope::User, CONTENT.into()) && machine.var(CONTENT).is_none();
        if !is_unset && !distinct.contains(&layer) {
            distinct.push(layer);
        }
    }
    distinct
}

fn read_as(machine: &Machine, version: Option<Version>) -> Settings {
    let (assumed, mut settings) = (version.unwrap_or(Version::One), Settings::default());
    let layers = layers(machine, assumed);
    for layer in &layers {
        match layer {
            Layer::File(scope, path) if path == Path::new(CONTENT) => {
                match of_variable(machine, CONTENT) {
                    Some(Ok(file)) => settings.add(*scope, Registry(file), None),
                    Some(Err(fault)) => settings.unread.push(fault),
                    None => {}
                }
            }
            Layer::File(scope, path) => settings.read(&OpenCode, *scope, path, Tolerance::JSONC),
            Layer::Folder(..) => {}
        }
    }
    let (mut permission, mut fatal) = (None, None);
    if assumed == Version::One {
        permission = of_variable(machine, "OPENCODE_PERMISSION").and_then(Result::ok);
        let invalid: Vec<_> = settings.files().filter_map(|(_, file)| invalid(file)).collect();
        let unread = settings.unread.iter().chain(&settings.ignored).map(|fault| Cause {
            message: format!("OpenCode does not start: {}", fault.message),
            ..fault.into()
        });
        fatal = invalid.iter().map(Cause::from).chain(unread).next();
        settings.ignored.extend(invalid);
    }
    settings.with_state(State { version, layers, permission, fatal })
}

fn of_variable(machine: &Machine, name: &str) -> Option<Result<Document, Finding>> {
    Some(Document::parse(Source::new(name, machine.var(name)?.to_string_lossy())))
}

fn invalid(file: &Document) -> Option<Finding> {
    let (span, cause) = schema::config_fault(&file.node)?;
    let message = format!("OpenCode 1 does not start with this file, since {cause}");
    let finding = Finding::new(IGNORED, message).with_remedy("correct or delete that value");
    Some(document::place(finding, &file.source, &span))
}

/// The installed version, if the files around the program show it.
fn installed_version(machine: &Machine) -> Option<Version> {
    let release = client::version(&OpenCode, &client::on_path(machine, OpenCode.program())?)?;
    let major: u32 = release.split('.').next()?.parse().ok()?;
    Some(if major < 2 { Version::One } else { Version::Two })
}
