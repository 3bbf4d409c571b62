//! The tools that an entry lets its host take from a server.

/// Each list comes with the key that holds it.
#[derive(Clone, Default)]
pub struct Filter {
    pub only: Option<(&'static str, Vec<String>)>,
    pub except: Option<(&'static str, Vec<String>)>,
}

impl Filter {
    /// The intersection of two filters.
    pub fn and(&self, other: &Self) -> Self {
        let only = match (&self.only, &other.only) {
            (Some((key, ours)), Some((_, theirs))) => {
                Some((*key, ours.iter().filter(|it| theirs.contains(it)).cloned().collect()))
            }
            (ours, theirs) => ours.clone().or(theirs.clone()),
        };
        let except = self
            .except
            .iter()
            .chain(&other.except)
            .cloned()
            .reduce(|(key, ours), (_, theirs)| (key, [ours, theirs].concat()));
        Self { only, except }
    }

    /// The key that keeps `tool` out.
    pub fn withholding(&self, tool: &str) -> Option<&'static str> {
        let has = |names: &[String]| names.iter().any(|name| name == tool);
        let left_out = self.only.as_ref().filter(|(_, names)| !has(names));
        left_out.or(self.except.as_ref().filter(|(_, names)| has(names))).map(|(key, _)| *key)
    }
}
