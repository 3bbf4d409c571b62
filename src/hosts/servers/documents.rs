//! The config files of one survey, each read once however many hosts ask for it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::hosts::document::{self, Document};
use crate::model::codes::config::LOAD_FAILED;
use crate::model::{Finding, Source};
use crate::syntax::Node;

#[derive(Default)]
pub struct Documents {
    read: HashMap<PathBuf, Option<Rc<Document>>>,
    pub findings: Vec<Finding>,
    pub mapless: Vec<PathBuf>,
}

impl Documents {
    /// `None` for a file that is absent, or that is broken and has been reported.
    pub fn get(&mut self, path: &Path) -> Option<Rc<Document>> {
        let read = || match Document::read_map(path, LOAD_FAILED) {
            Ok(document) => document.map(Rc::new),
            Err(cause) => {
                self.findings.push(cause);
                None
            }
        };
        self.read.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// Whether `node` is a map. Anything else but null is reported.
    pub fn expect_map(&mut self, source: &Source, node: &Node) -> bool {
        let is_map = node.as_map().is_some();
        if !is_map && !node.is_null() {
            let message =
                format!("servers must be a map from names to entries, not {}", node.kind());
            self.findings.push(document::place(
                Finding::new(LOAD_FAILED, message),
                source,
                &node.span,
            ));
        }
        is_map
    }
}
