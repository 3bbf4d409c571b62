//! The data folders of every VS Code that may serve this machine: editions, profiles and remotes.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::hosts::locations::folder_in;
use crate::machine::read;
use crate::machine::{Machine, normalize};

struct Edition {
    product: &'static str,
    dot_folder: &'static str,
    server_folder: &'static str,
}

const EDITIONS: [Edition; 2] = [
    Edition { product: "Code", dot_folder: ".vscode", server_folder: ".vscode-server" },
    Edition {
        product: "Code - Insiders",
        dot_folder: ".vscode-insiders",
        server_folder: ".vscode-server-insiders",
    },
];

/// The `prompts` folder of every profile that exists. It need not exist itself.
pub fn prompt_folders(machine: &Machine) -> Vec<PathBuf> {
    profiles(machine).into_iter().map(|profile| profile.join("prompts")).collect()
}

/// The folder of every profile that exists: local ones, a server's, and those of the Windows side.
pub fn profiles(machine: &Machine) -> Vec<PathBuf> {
    let local = Platform::CURRENT.user_folders(machine);
    let servers = server_data(machine).map(|data| data.join("User"));
    let windows = windows_side(machine).into_iter().flat_map(|data| users_under(&data));
    local.into_iter().chain(servers).chain(windows).flat_map(profiles_of).collect()
}

/// The settings file of each profile. A window obeys one of them.
pub(super) fn profile_settings(machine: &Machine) -> Vec<PathBuf> {
    let local = Platform::CURRENT.user_folders(machine).into_iter();
    let windows = windows_side(machine).into_iter().flat_map(|data| users_under(&data));
    local.chain(windows).flat_map(profiles_of).map(|it| it.join("settings.json")).collect()
}

/// The settings file of each edition's remote server, which overrides that of the profile.
pub(super) fn server_settings(machine: &Machine) -> Vec<PathBuf> {
    server_data(machine).map(|data| data.join("Machine/settings.json")).collect()
}

/// The folders that may hold an `installed.json`.
pub(super) fn plugin_folders(machine: &Machine) -> Vec<PathBuf> {
    let portable = || Some(folder_in(machine, "VSCODE_PORTABLE")?.join("agent-plugins"));
    if let Some(moved) = folder_in(machine, "VSCODE_AGENT_PLUGINS").or_else(portable) {
        return vec![moved];
    }
    let windows = windows_side(machine);
    let homes =
        std::iter::once(&*machine.home).chain(windows.iter().filter_map(|it| windows_home(it)));
    homes
        .flat_map(|home| EDITIONS.map(|it| home.join(it.dot_folder).join("agent-plugins")))
        .collect()
}

/// The path of a `file:` URI, which under WSL may be one of the Windows side.
pub(super) fn path_of_uri(machine: &Machine, uri: &str) -> Option<PathBuf> {
    let path = Platform::CURRENT.path_of_uri(uri)?;
    local_path(machine, path.to_str()?.trim_start_matches('/')).or(Some(path))
}

/// Under WSL, where a path that starts with a drive is mounted.
pub(super) fn local_path(machine: &Machine, text: &str) -> Option<PathBuf> {
    let (drive, rest) = text.split_once(':').filter(|(drive, _)| drive.len() == 1)?;
    let side = windows_side(machine).pop()?;
    let drives =
        windows_home(&side).and_then(|home| home.ancestors().nth(3)).unwrap_or(Path::new("/mnt"));
    Some(normalize(
        &drives.join(drive.to_lowercase()).join(rest.replace('\\', "/").trim_start_matches('/')),
    ))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Platform {
    Linux,
    MacOs,
    Windows,
}

impl Platform {
    pub const CURRENT: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };

    /// The default profile of each edition.
    fn user_folders(self, machine: &Machine) -> Vec<PathBuf> {
        if let Some(portable) = folder_in(machine, "VSCODE_PORTABLE") {
            return vec![portable.join("user-data/User")];
        }
        let or_home = |variable, usual| {
            folder_in(machine, variable).unwrap_or_else(|| machine.home.join(usual))
        };
        let data = folder_in(machine, "VSCODE_APPDATA").unwrap_or_else(|| match self {
            Self::Linux => or_home("XDG_CONFIG_HOME", ".config"),
            Self::MacOs => machine.home.join("Library/Application Support"),
            Self::Windows => or_home("APPDATA", "AppData/Roaming"),
        });
        users_under(&data).into()
    }

    /// The path of a `file:` URI as VS Code writes one, with even a drive's colon escaped.
    pub fn path_of_uri(self, uri: &str) -> Option<PathBuf> {
        let rest = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
        let path = match rest.strip_prefix('/') {
            Some(path) if self == Self::Windows => {
                let (drive, tail) = path.split_once(':')?;
                format!("{}:{tail}", drive.to_uppercase())
            }
            Some(_) => rest.into_owned(),
            None if self == Self::Windows => format!("//{rest}"),
            None => format!("/{}", rest.strip_prefix("localhost/")?),
        };
        Some(normalize(Path::new(&path)))
    }
}

fn users_under(data: &Path) -> [PathBuf; 2] {
    EDITIONS.map(|edition| data.join(edition.product).join("User"))
}

fn server_data(machine: &Machine) -> impl Iterator<Item = PathBuf> {
    let usual = EDITIONS.map(|edition| machine.home.join(edition.server_folder));
    let moved = folder_in(machine, "VSCODE_AGENT_FOLDER").filter(|folder| !usual.contains(folder));
    usual.into_iter().chain(moved).map(|folder| folder.join("data"))
}

/// The default profile at `user`, if it exists, and the others in it.
fn profiles_of(user: PathBuf) -> Vec<PathBuf> {
    let entries = read::entries(&user.join("profiles"));
    // `builtin` holds VS Code's own.
    let others = entries.filter(|entry| entry.file_name() != "builtin").map(|entry| entry.path());
    let mut profiles: Vec<_> = others.chain([user]).filter(|path| path.is_dir()).collect();
    profiles.sort();
    profiles
}

/// Under WSL, the `%APPDATA%` of the Windows user, as far as the environment shows it.
fn windows_side(machine: &Machine) -> Vec<PathBuf> {
    if machine.var("WSL_DISTRO_NAME").is_none() {
        return Vec::new();
    }
    let passed = |variable| machine.var(variable)?.to_str().map(mounted);
    let path = machine.var("PATH").unwrap_or_default();
    let on_path =
        std::env::split_paths(path).filter_map(|entry| windows_home(&entry).map(Path::to_owned));
    let homes = passed("USERPROFILE").into_iter().chain(on_path);
    let mut folders: Vec<_> =
        homes.map(|home| home.join("AppData/Roaming")).chain(passed("APPDATA")).collect();
    folders.sort();
    folders.dedup();
    folders
}

/// Where WSL shows a Windows path. One that WSL has translated already stays.
fn mounted(path: &str) -> PathBuf {
    match path.split_once(':') {
        Some((drive, rest)) if drive.len() == 1 => {
            format!("/mnt/{}{}", drive.to_lowercase(), rest.replace('\\', "/")).into()
        }
        _ => path.into(),
    }
}

/// The `<drive>/Users/<name>` that `path` is in, wherever drives are mounted.
fn windows_home(path: &Path) -> Option<&Path> {
    path.ancestors().find(|home| {
        let mut above = home.iter().rev().skip(1);
        above.next().is_some_and(|users| users.eq_ignore_ascii_case("Users"))
            && above.next().is_some_and(|drive| drive.len() == 1 && drive != "/")
    })
}

#[cfg(test)]
mod tests {
    use super::Platform::{Linux, MacOs, Windows};
    use super::*;

    fn machine(vars: &[(&str, &str)]) -> Machine {
        let vars = vars.iter().map(|(name, value)| (name.into(), value.into())).collect();
        Machine { home: "/u".into(), vars, ..Machine::default() }
    }

    #[test]
    fn each_platform_has_its_user_folder_and_overrides_win_in_order() {
        let (xdg, roaming) = (("XDG_CONFIG_HOME", "/xdg"), ("APPDATA", "/roaming"));
        let (moved, portable) = (("VSCODE_APPDATA", "/moved"), ("VSCODE_PORTABLE", "/stick"));
        for (platform, vars, first) in [
            (Linux, &[roaming][..], "/u/.config/Code/User"),
            (Linux, &[xdg], "/xdg/Code/User"),
            (MacOs, &[xdg], "/u/Library/Application Support/Code/User"),
            (Windows, &[], "/u/AppData/Roaming/Code/User"),
            (Windows, &[roaming], "/roaming/Code/User"),
            (Windows, &[roaming, moved], "/moved/Code/User"),
            (MacOs, &[moved, portable], "/stick/user-data/User"),
        ] {
            assert_eq!(platform.user_folders(&machine(vars))[0], Path::new(first));
        }
    }

    #[test]
    fn file_uris_become_paths() {
        for (platform, uri, path) in [
            (Linux, "file:///u/my%20kit/%C3%A9", Some("/u/my kit/é")),
            (MacOs, "file://localhost/u/kit", Some("/u/kit")),
            (Windows, "file:///c%3A/Users/u/kit", Some("C:/Users/u/kit")),
            (Windows, "file://server/share/kit", Some("//server/share/kit")),
            (Linux, "file://server/share/kit", None),
            (Linux, "https://example.com/kit", None),
        ] {
            assert_eq!(platform.path_of_uri(uri).as_deref(), path.map(Path::new), "{uri}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn wsl_gives_away_the_windows_side() {
        let wsl = ("WSL_DISTRO_NAME", "Ubuntu");
        let path =
            ("PATH", "/bin:/Users/x/bin:/mnt/c/Windows:/mnt/c/Users/A B/bin:/mnt/c/Users/A B/go");
        for hint in [
            path,
            ("USERPROFILE", r"C:\Users\A B"),
            ("USERPROFILE", "/mnt/c/Users/A B"),
            ("APPDATA", r"C:\Users\A B\AppData\Roaming"),
        ] {
            let found = windows_side(&machine(&[wsl, hint]));
            assert_eq!(found, [Path::new("/mnt/c/Users/A B/AppData/Roaming")], "{hint:?}");
            assert!(windows_side(&machine(&[hint])).is_empty());
        }
    }
}
