//! Paths as the store keeps them, as people read them, and as reports may show them.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::Machine;

impl Machine {
    /// The absolute path for text that may start with `~/` or `{root}/`, or be relative to `base`.
    pub fn expand(&self, text: &str, base: &Path) -> PathBuf {
        let anchors = [("~", &self.home), ("{root}", &self.root)];
        let anchored = anchors.into_iter().find_map(|(anchor, folder)| {
            let rest = text.strip_prefix(anchor)?;
            // A store written on Windows may be read anywhere.
            let rest = match rest.as_bytes().first() {
                None | Some(b'/') => rest.to_owned(),
                Some(b'\\') => rest.replace('\\', "/"),
                Some(_) => return None,
            };
            let rest = rest.trim_start_matches('/');
            let nearer = (anchor == "{root}").then(|| self.in_subfolder(rest)).flatten();
            Some(nearer.unwrap_or_else(|| folder.join(rest)))
        });
        normalize(&anchored.unwrap_or_else(|| base.join(text)))
    }

    /// A record may take the current folder for the workspace, where we have found one above it.
    fn in_subfolder(&self, relative: &str) -> Option<PathBuf> {
        let is_below =
            !self.root_is_given && self.cwd != self.root && self.cwd.starts_with(&self.root);
        let is_only_there =
            || !self.root.join(relative).exists() && self.cwd.join(relative).exists();
        (is_below && is_only_there()).then(|| self.cwd.join(relative))
    }

    /// The absolute path for one given on the command line.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        match path.to_str() {
            Some(text) => self.expand(text, &self.cwd),
            None => normalize(&self.cwd.join(path)),
        }
    }

    /// `path` as the store keeps it: with `~/` under the home folder, so that it serves elsewhere.
    pub fn portable(&self, path: &Path) -> String {
        under(path, &self.home, "~").unwrap_or_else(|| path.display().to_string())
    }

    /// `path` with `{root}/`, if it is in the workspace.
    pub fn in_workspace(&self, path: &Path) -> Option<String> {
        under(path, &self.root, "{root}")
    }

    /// The shortest way to name `path` to the person at this terminal.
    pub fn show(&self, path: &Path) -> String {
        match path.strip_prefix(&self.cwd) {
            Ok(rest) if rest != "" && !self.home.starts_with(&self.cwd) => {
                rest.display().to_string()
            }
            _ => self.portable(path),
        }
    }

    /// `path` for a message: as it is on the user's own terminal, and redacted anywhere else.
    pub fn mention(&self, path: &Path) -> String {
        if self.shows_paths { self.show(path) } else { self.redact(path) }
    }

    /// `path` without anything that names this machine or its user.
    pub fn redact(&self, path: &Path) -> String {
        // A workspace above the home folder would spell out the user's name.
        let home_first = path.starts_with(&self.home) && self.home.starts_with(&self.root);
        let in_workspace = under(path, &self.root, "<workspace>").filter(|_| !home_first);
        in_workspace.or_else(|| under(path, &self.home, "~")).unwrap_or_else(|| {
            format!("<external>/{}", path.file_name().unwrap_or_default().display())
        })
    }
}

/// `path` with `label` in place of `folder`, and forward slashes.
fn under(path: &Path, folder: &Path, label: &str) -> Option<String> {
    let mut text = label.to_owned();
    for part in path.strip_prefix(folder).ok()? {
        text.push('/');
        text.push_str(&part.to_string_lossy());
    }
    Some(text)
}

/// `path` with every link followed, even where it leads to nothing yet.
pub fn resolve(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if let Ok(real) = path.canonicalize() {
            return real;
        }
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    let below_existing =
        |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(below_existing).unwrap_or(path)
}

/// `path` without `.` and `..`. Links stay, except where `..` steps back out of one.
pub fn normalize(path: &Path) -> PathBuf {
    let mut clean = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                if clean.is_symlink() {
                    clean = clean.canonicalize().unwrap_or(clean);
                }
                clean.pop();
            }
            other => clean.push(other),
        }
    }
    clean
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn machine(root: &str) -> Machine {
        Machine {
            home: "/home/u".into(),
            root: root.into(),
            cwd: root.into(),
            ..Machine::default()
        }
    }

    #[test]
    fn stored_paths_expand() {
        let expand = |text| machine("/ws").expand(text, Path::new("/store"));
        assert_eq!(expand("~/a/b.md"), Path::new("/home/u/a/b.md"));
        assert_eq!(expand(r"~\a\b.md"), Path::new("/home/u/a/b.md"));
        assert_eq!(expand("{root}/./b.md"), Path::new("/ws/b.md"));
        assert_eq!(expand("../~b.md"), Path::new("/~b.md"));
        assert_eq!(expand("~b.md"), Path::new("/store/~b.md"));
    }

    #[test]
    fn redaction_never_spells_out_the_home_folder() {
        let redact = |root, path| machine(root).redact(Path::new(path));
        assert_eq!(redact("/home/u/ws", "/home/u/ws/a.md"), "<workspace>/a.md");
        assert_eq!(redact("/home", "/home/u/a.md"), "~/a.md");
        assert_eq!(redact("/ws", "/srv/secret/a.md"), "<external>/a.md");
    }
}
