//! Gemini CLI's settings, and whether it trusts the workspace.

use std::path::{Path, PathBuf};

use super::dirs::{project_dir, user_dir};
use super::{Gemini, policy_files};
use crate::hosts::access::Cause;
use crate::hosts::document::{Document, Tolerance};
use crate::hosts::{Scope, Settings, folder_in};
use crate::machine::{Machine, real};
use crate::model::Finding;
use crate::model::codes::config::{IGNORED, LOAD_FAILED, UNTRUSTED};

pub const TOLERANCE: Tolerance = Tolerance { comments: true, is_fatal: true, ..Tolerance::NONE };

const LEVELS: [&str; 3] = ["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"];
const SYSTEM: &str = if cfg!(windows) {
    r"C:\ProgramData\gemini-cli\settings.json"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli/settings.json"
} else {
    "/etc/gemini-cli/settings.json"
};

/// What it reads besides its settings.
pub struct State {
    /// The user's answer on this workspace, if there is one.
    pub trust: Result<Option<bool>, Finding>,
    pub policies: Vec<(policy_files::Rule, Cause)>,
    pub switches: ServerSwitches,
}

/// Weakest first.
pub fn files(machine: &Machine) -> Vec<(Scope, PathBuf)> {
    let system =
        folder_in(machine, "GEMINI_CLI_SYSTEM_SETTINGS_PATH").unwrap_or_else(|| SYSTEM.into());
    let defaults = folder_in(machine, "GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
        .unwrap_or_else(|| system.with_file_name("system-defaults.json"));
    let mut files =
        vec![(Scope::Elsewhere, defaults), (Scope::User, user_dir(machine).join("settings.json"))];
    files.extend(
        project_dir(machine).map(|folder| (Scope::Workspace, folder.join("settings.json"))),
    );
    files.push((Scope::Elsewhere, system));
    files
}

pub fn read(machine: &Machine) -> Settings {
    let read_all = |files: Vec<(Scope, PathBuf)>| {
        let mut settings = Settings::default();
        files.iter().for_each(|(scope, path)| settings.read(&Gemini, *scope, path, TOLERANCE));
        settings
    };
    let mut settings = read_all(files(machine));
    let trust = trust(machine, &settings);
    if matches!(trust, Ok(Some(false))) {
        settings = read_all(
            files(machine).into_iter().filter(|(scope, _)| *scope != Scope::Workspace).collect(),
        );
    }
    let (policies, switches) = (policy_files::read(machine), ServerSwitches::read(machine));
    settings.with_state(State { trust, policies, switches })
}

pub fn state(settings: &Settings) -> &State {
    settings.state().expect("these are its own settings")
}

/// Why Gemini CLI exits before it runs any agent.
pub fn fatal(machine: &Machine, settings: &Settings) -> Option<Cause> {
    if let Some(refusal) = settings.ignored.first() {
        return Some(refusal.into());
    }
    if let Some(fault) = settings.unread.first() {
        let message = format!("Gemini CLI does not start with these settings: {}", fault.message);
        return Some(Cause { message, kind: IGNORED.id, ..fault.into() });
    }
    match &state(settings).trust {
        Err(fault) => Some(fault.into()),
        Ok(Some(true)) => None,
        Ok(_) => (machine.is_unattended && has_folder_trust(settings))
            .then(|| (&untrusted(machine)).into()),
    }
}

/// A finding if the workspace is untrusted, so that no project agent loads and no server starts.
/// A new folder counts as trusted where a person can be asked.
pub fn distrust(machine: &Machine, settings: &Settings) -> Option<Finding> {
    let is_trusted = state(settings).trust.as_ref().ok()?.unwrap_or(!machine.is_unattended);
    (!is_trusted).then(|| untrusted(machine))
}

fn trust(machine: &Machine, settings: &Settings) -> Result<Option<bool>, Finding> {
    let variable = |name| machine.var(name).and_then(|value| value.to_str()?.parse::<bool>().ok());
    let restricted = variable("GEMINI_RESTRICTED_MODE").filter(|&is_on| is_on).map(|_| false);
    if let Some(answer) = restricted.or(variable("GEMINI_CLI_TRUST_WORKSPACE")) {
        return Ok(Some(answer));
    }
    if !has_folder_trust(settings) {
        return Ok(Some(true));
    }
    let Some(file) = Document::read_map(&trust_file(machine), LOAD_FAILED)? else {
        return Ok(None);
    };
    file.refusal(&Gemini, TOLERANCE).map_or(Ok(()), Err)?;
    let (root, rules) = (real(&machine.root), file.node.as_map().unwrap_or_default());
    if let Some((key, _)) =
        rules.iter().find(|(_, it)| !it.as_str().is_some_and(|it| LEVELS.contains(&it)))
    {
        let message = format!(
            "Gemini CLI does not start with this file, since `{key}` has no level of trust"
        );
        let finding =
            Finding::new(IGNORED, message).in_file(&file.source.path).on_line(file.line(&key.span));
        return Err(finding.with_remedy(format!("make it one of {}", LEVELS.join(", "))));
    }
    let applying = rules.iter().filter_map(|(key, level)| {
        let (path, level) = (Path::new(&**key), level.as_str()?);
        let folder = if level == "TRUST_PARENT" { path.parent()? } else { path };
        root.starts_with(real(folder)).then_some((key.len(), level != "DO_NOT_TRUST"))
    });
    Ok(applying.rev().max_by_key(|(length, _)| *length).map(|(_, is_trusted)| is_trusted))
}

/// Without it, only a variable makes a workspace untrusted, and its agents still load.
pub fn has_folder_trust(settings: &Settings) -> bool {
    let switches = settings.all(&["security", "folderTrust", "enabled"]);
    let switch = switches.into_iter().rfind(|it| it.scope != Scope::Workspace);
    switch.is_none_or(|it| it.value.as_bool() != Some(false))
}

/// A file of its own state, which counts only as plain JSON.
pub fn strict_json(path: &Path) -> Option<Document> {
    let file = Document::read_map(path, LOAD_FAILED).ok()??;
    file.refusal(&Gemini, Tolerance::NONE).is_none().then_some(file)
}

fn trust_file(machine: &Machine) -> PathBuf {
    folder_in(machine, "GEMINI_CLI_TRUSTED_FOLDERS_PATH")
        .unwrap_or_else(|| user_dir(machine).join("trustedFolders.json"))
}

fn untrusted(machine: &Machine) -> Finding {
    Finding::new(UNTRUSTED, "Gemini CLI does not trust this workspace").in_file(trust_file(machine))
}

/// The file in which `gemini mcp disable` notes servers.
pub enum ServerSwitches {
    Absent,
    Broken(Cause),
    Read(Document),
}

impl ServerSwitches {
    fn read(machine: &Machine) -> Self {
        let path = user_dir(machine).join("mcp-server-enablement.json");
        match strict_json(&path) {
            Some(file) => Self::Read(file),
            None if path.exists() => {
                let message = "Gemini CLI cannot read this file, and so starts no server";
                Self::Broken(
                    Cause::new("server_disabled", message)
                        .at(&path, 1)
                        .with_remedy("make it plain JSON"),
                )
            }
            None => Self::Absent,
        }
    }

    pub fn off(&self, name: &str) -> Option<Cause> {
        let file = match self {
            Self::Absent => return None,
            Self::Broken(cause) => return Some(cause.clone()),
            Self::Read(file) => file,
        };
        let switch = file.node.get(name.trim().to_lowercase().as_str())?.get("enabled")?;
        let cause = Cause::new("server_disabled", format!("`{name}` is switched off"))
            .at(&file.source.path, file.line(&switch.span));
        (switch.as_bool() == Some(false))
            .then(|| cause.with_remedy(format!("run `gemini mcp enable {name}`")))
    }
}
