//! What a host provides to a server besides its entry: variables, options and folders.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Input;

#[derive(Clone, Default, PartialEq)]
pub struct Provided {
    /// Added to the environment that the server inherits, and that its variables come from.
    pub env: Vec<(String, String)>,
    /// Added to the environment of a local server, and not to that of a helper.
    pub server_env: Vec<(&'static str, PathBuf)>,
    /// Values by variable name, such as `user_config.port`.
    pub values: BTreeMap<String, Value>,
    /// The variable that names a folder for the plugin's data, and that folder.
    pub data_folder: Option<(&'static str, PathBuf)>,
    /// Without this, the host does not run the entry's `headersHelper`.
    pub helper: Option<HelperSetting>,
}

#[derive(Clone, PartialEq)]
pub enum Value {
    Known(String),
    /// The host keeps it in its secret storage, which is never read, so the user is asked.
    Asked(Input),
}

/// How the host runs a `headersHelper`.
#[derive(Clone, PartialEq)]
pub struct HelperSetting {
    pub cwd: PathBuf,
    /// Whether the user wrote the helper. Any other gets no credentials from the environment.
    pub is_own: bool,
    /// The variables that tell it the server's name and address.
    pub variables: [&'static str; 2],
}
