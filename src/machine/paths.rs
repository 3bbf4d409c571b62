//! Paths as the store keeps them, as people read them, and as reports may show them.

use std::fs;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use super::Machine;

impl Machine {
    /// The absolute path for text that may start with `~/` or `{root}/`, or be relative to `base`.
    pub fn expand(&self, text: &str, base: &Path) -> PathBuf {
        let anchors = [("~", &self.home), ("{root}", &self.root)];
        let anchored = anchors.into_iter().find_map(|(anchor, folder)| {
            let rest = text.strip_prefix(anchor)?;
            if !rest.is_empty() && !rest.starts_with(['/', '\\']) {
                return None;
            }
            // A store edited on Windows may be read anywhere, where a name may also hold a `\`.
            let is_literal = !rest.contains('\\')
                || rest.strip_prefix('/').is_some_and(|rest| folder.join(rest).exists());
            let rest = if is_literal { rest.to_owned() } else { rest.replace('\\', "/") };
            let rest = rest.trim_start_matches('/');
            let nearer = (anchor == "{root}").then(|| self.in_subfolder(rest)).flatten();
            Some(nearer.unwrap_or_else(|| folder.join(rest)))
        });
        self.respelled(normalize(&anchored.unwrap_or_else(|| base.join(text))))
    }

    /// On Windows, `path` with the workspace or the home folder in the letter case that we have for
    /// it, so that comparing paths tells what is inside those.
    pub fn respelled(&self, path: PathBuf) -> PathBuf {
        if !cfg!(windows) {
            return path;
        }
        let below = |folder: &PathBuf| {
            let mut rest = path.components();
            let is_inside = folder.has_root()
                && folder.components().all(|part| {
                    rest.next().is_some_and(|own| is_respelling(own.as_ref(), part.as_ref()))
                });
            is_inside.then(|| folder.components().chain(rest).collect())
        };
        [&self.root, &self.home].into_iter().find_map(below).unwrap_or(path)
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
        under(path, &self.home, "~").unwrap_or_else(|| slashed(path))
    }

    /// `path` with `{root}/`, if it is in the workspace.
    pub fn in_workspace(&self, path: &Path) -> Option<String> {
        under(path, &self.root, "{root}")
    }

    /// The shortest way to name `path` to the person at this terminal.
    pub fn show(&self, path: &Path) -> String {
        match path.strip_prefix(&self.cwd) {
            Ok(rest) if rest != "" && !self.home.starts_with(&self.cwd) => slashed(rest),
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

/// [`Path::strip_prefix`], for where most paths are not in `folder`. It tells those far sooner.
pub fn below<'a>(path: &'a Path, folder: &Path) -> Option<&'a Path> {
    let [own, other] = [path, folder].map(|it| it.as_os_str().as_encoded_bytes());
    let first_difference = own.iter().zip(other).find(|(own, other)| own != other);
    // Separators, dots and the case of a drive may differ in paths that are the same.
    let is_elsewhere = first_difference.is_some_and(|(own, other)| {
        own.is_ascii_alphanumeric()
            && other.is_ascii_alphanumeric()
            && !own.eq_ignore_ascii_case(other)
    });
    if is_elsewhere { None } else { path.strip_prefix(folder).ok() }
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

/// `path` with `/` on every system. Windows takes that too, and no shell takes it for an escape.
pub fn slashed(path: &Path) -> String {
    dunce::simplified(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// `path` with the system's own separator throughout, as a script expects it.
pub fn native(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('/', r"\") } else { text.into_owned() }
}

/// Whether two paths differ in nothing but letter case.
pub fn is_respelling(one: &Path, other: &Path) -> bool {
    let folded = |path| slashed(path).to_lowercase();
    one == other || folded(one) == folded(other)
}

/// `path` with its links followed, as other programs spell it: `canonicalize` adds `\\?\` on Windows.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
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
    for component in dunce::simplified(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                if clean.is_symlink() {
                    clean = real(&clean);
                }
                clean.pop();
            }
            other => clean.push(other),
        }
    }
    clean
}

#[cfg(test)]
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
        assert_eq!(expand(r"~/a\b.md"), Path::new("/home/u/a/b.md"));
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

    #[test]
    fn below_agrees_with_strip_prefix() {
        let paths =
            ["/a/b/c.md", "/a//b/c.md", "/a/./b/c.md", "/a/bb/c.md", "/a/B/c.md", "/a/.b/c.md"];
        for path in paths.map(Path::new) {
            for folder in ["/a/b", "/a/b/", "/a//b", "/a/c", "/a/b/c.md", "a", ""].map(Path::new) {
                assert_eq!(
                    below(path, folder),
                    path.strip_prefix(folder).ok(),
                    "{path:?} {folder:?}"
                );
            }
        }
    }
}
