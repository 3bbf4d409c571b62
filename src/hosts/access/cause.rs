//! Why a host offers or withholds something, and where that is decided.

use std::path::{Path, PathBuf};

use crate::model::{Code, Finding};

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// A fixed word for scripts, or the code of the finding behind it.
    pub kind: &'static str,
    pub message: String,
    pub path: Option<PathBuf>,
    pub line: Option<usize>,
    /// What would change it.
    pub remedy: Option<String>,
}

impl Cause {
    pub fn new(kind: &'static str, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), path: None, line: None, remedy: None }
    }

    pub fn at(self, path: &Path, line: usize) -> Self {
        Self { path: Some(path.to_owned()), line: Some(line), ..self }
    }

    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    /// A finding at this cause's file and line, with `lead` before its message.
    pub fn finding(&self, code: &'static Code, lead: &str) -> Finding {
        let finding = Finding::new(code, format!("{lead}{}", self.message));
        let remedy = self.remedy.clone().unwrap_or_else(|| finding.remedy.clone());
        Finding { path: self.path.clone(), line: self.line, remedy, ..finding }
    }
}

impl From<&Finding> for Cause {
    fn from(finding: &Finding) -> Self {
        Self {
            kind: finding.code.id,
            message: finding.message.clone(),
            path: finding.path.clone(),
            line: finding.line,
            remedy: Some(finding.remedy.clone()),
        }
    }
}
