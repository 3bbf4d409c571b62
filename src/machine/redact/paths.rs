//! Absolute paths in free text, in the form of any system.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::patterns::compile;
use crate::machine::{Machine, real};

const SLASHES: [char; 2] = ['/', '\\'];

/// Where a path starts. A slash within a word, as in `db/query`, starts none.
static START: LazyLock<Regex> = LazyLock::new(|| {
    compile(r#"(?:^|[\s"'`(\[{<=,;:|@])((?:file://|\\\\\?\\)?)(/?[A-Za-z]:[/\\]|/|\\\\)"#)
});

/// The rest of a path. A folder's name may hold spaces, as in `Program Files (x86)`.
static REST: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"[^\s/\\"'`<>|*?:;,=()\[\]{}]+"#;
    let more = format!(r" (?:[A-Z0-9](?:{name})?|\(x86\)|-)");
    compile(&format!(r"^[/\\]*(?:{name}(?:{more})*[/\\]+)*(?:{name})?"))
});

/// The folders that have a label, as text may spell them. The innermost comes first.
pub struct Folders(Vec<(String, &'static str)>);

impl Folders {
    pub fn of(machine: &Machine) -> Self {
        let mut folders = Vec::new();
        for (folder, label) in [(&machine.home, "~"), (&machine.root, "<workspace>")] {
            for path in [folder.clone(), real(folder)] {
                let plain = path.to_string_lossy().trim_end_matches(SLASHES).to_owned();
                let forms = [plain.replace('\\', "/"), plain.replace('\\', r"\\"), plain];
                folders.extend(forms.into_iter().filter(|it| !it.is_empty()).map(|it| (it, label)));
            }
        }
        folders.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        folders.dedup();
        Self(folders)
    }

    pub fn hide<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !text.contains(SLASHES) {
            return text.into();
        }
        let (mut clean, mut done, mut from) = (String::new(), 0, 0);
        while let Some(found) = START.captures_at(text, from) {
            let (Some(scheme), Some(root)) = (found.get(1), found.get(2)) else { break };
            // `file:///C:/x` has a slash before its drive.
            let start = root.start() + usize::from(root.len() == "/C:/".len());
            let is_url = text[..start].ends_with(':') && text[start..].starts_with("//");
            from = root.end();
            if !is_url && let Some((length, label)) = self.label(&text[start..], from - start) {
                clean.extend([&text[done..scheme.start()], &label]);
                (done, from) = (start + length, start + length);
            }
        }
        self.hide_embedded(clean + &text[done..]).into()
    }

    /// The length of the path that `text` starts with, and what to say in its place.
    fn label(&self, text: &str, root: usize) -> Option<(usize, String)> {
        let end_from = |at: usize| at + REST.find(&text[at..]).map_or(0, |rest| rest.end());
        if let Some((folder, label)) = self.0.iter().find(|(folder, _)| is_within(text, folder)) {
            let end = end_from(folder.len());
            let below = text[folder.len()..end].replace(r"\\", "/").replace('\\', "/");
            return Some((end, format!("{label}{below}")));
        }
        let end = end_from(root);
        let mut names = text[root..end].split(SLASHES).filter(|name| !name.is_empty());
        let last = names.next_back()?;
        // A path of one component reveals nothing, and is often a command such as `/mcp`.
        names.next().map(|_| (end, format!("<external>/{last}")))
    }

    /// Catches what is joined to other text, as in `-I/home/name`.
    fn hide_embedded(&self, text: String) -> String {
        let deep = self.0.iter().filter(|(folder, _)| folder.matches(SLASHES).count() > 1);
        deep.fold(
            text,
            |text, (folder, label)| {
                if text.contains(folder) { text.replace(folder, label) } else { text }
            },
        )
    }
}

fn is_within(text: &str, folder: &str) -> bool {
    let goes_on = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let Some((head, rest)) = text.split_at_checked(folder.len()) else { return false };
    let is_same = if cfg!(windows) { head.eq_ignore_ascii_case(folder) } else { head == folder };
    is_same && !rest.trim_start_matches('.').starts_with(goes_on)
}
