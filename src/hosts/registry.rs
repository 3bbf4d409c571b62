//! The files in which hosts record installed and enabled plugins.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::Settings;
use super::document::{self, Document};
use super::plugin::Listing;
use crate::model::{Finding, Span, Word, codes};
use crate::syntax::Node;

pub struct Registry(pub Document);

impl Deref for Registry {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.0
    }
}

impl Registry {
    /// `None` if the file is absent, or broken, which goes to `findings`.
    pub fn read(path: &Path, findings: &mut Vec<Finding>) -> Option<Self> {
        let document = Document::read_map(path, codes::plugin::STATE_READ_FAILED);
        document.map_err(|fault| findings.push(fault)).ok()?.map(Self)
    }

    /// As [`Self::read`], for a list of installed plugins. An empty file is reported as a fault.
    pub fn read_installed(path: &Path, findings: &mut Vec<Finding>) -> Option<Self> {
        let registry = Self::read(path, findings)?;
        if registry.node.is_null() {
            findings.push(registry.fault(&(0..0), "the file is empty"));
        }
        Some(registry)
    }

    /// The items under a top-level key, which may be absent.
    pub fn list(&self, key: &str, findings: &mut Vec<Finding>) -> &[Node] {
        self.collection(key, Node::as_list, "a list", findings)
    }

    /// The entries under a top-level key, which may be absent.
    pub fn map(&self, key: &str, findings: &mut Vec<Finding>) -> &[(Word, Node)] {
        self.collection(key, Node::as_map, "a map", findings)
    }

    fn collection<T>(
        &self,
        key: &str,
        view: fn(&Node) -> Option<&[T]>,
        expected: &str,
        findings: &mut Vec<Finding>,
    ) -> &[T] {
        let Some(value) = self.node.get(key).filter(|value| !value.is_null()) else { return &[] };
        view(value).unwrap_or_else(|| {
            findings.push(
                self.fault(&value.span, format!("`{key}` is {}, not {expected}", value.kind())),
            );
            &[]
        })
    }

    pub fn folder(&self) -> &Path {
        self.source.path.parent().unwrap_or(&self.source.path)
    }

    pub fn fault(&self, span: &Span, message: impl Into<String>) -> Finding {
        document::place(Finding::new(codes::plugin::STATE_READ_FAILED, message), &self.source, span)
    }

    /// An enabled plugin at `root`, listed at `span` of this file.
    pub fn listing(&self, span: &Span, root: PathBuf) -> Listing {
        let line = self.source.line_at(span.start).0;
        Listing {
            root,
            enabled: true,
            registry: self.source.path.clone(),
            line,
            ..Listing::default()
        }
    }
}

/// What `enabledPlugins` says about one `plugin@marketplace`, and where.
pub struct Switch<'a> {
    pub on: bool,
    pub file: &'a Registry,
    pub span: &'a Span,
}

/// `enabledPlugins` across settings files, of which a later one overrides an earlier.
pub fn switches<'a>(
    settings: &'a Settings,
    findings: &mut Vec<Finding>,
) -> BTreeMap<&'a str, Switch<'a>> {
    let mut switches = BTreeMap::new();
    for (_, file) in settings.files() {
        for (key, value) in file.map("enabledPlugins", findings) {
            // A list of version constraints also means on.
            let on = value.as_bool().unwrap_or(!value.is_null());
            switches.insert(&**key, Switch { on, file, span: &key.span });
        }
    }
    switches
}

/// The two parts of `plugin@marketplace`.
pub fn split_key(key: &str) -> (&str, Option<&str>) {
    match key.rsplit_once('@') {
        Some((name, marketplace)) if !name.is_empty() => (name, Some(marketplace)),
        _ => (key, None),
    }
}
