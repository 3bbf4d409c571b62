//! Whether the system can start a file by its path.

use std::io::Read;
use std::path::Path;

use crate::machine::{Machine, read};
use crate::model::Finding;
use crate::model::codes::environment::SCRIPT_CANNOT_RUN;

/// Silent about a file that is absent, and on Windows, which goes by the suffix.
pub fn cannot_run(machine: &Machine, path: &Path) -> Option<Finding> {
    const HEAD: u64 = 256;
    let fault = |what: &str, remedy: &str| {
        let message = format!("{} {what}", machine.mention(path));
        Some(Finding::new(SCRIPT_CANNOT_RUN, message).with_remedy(remedy))
    };
    if cfg!(windows) {
        return None;
    }
    if path.is_dir() {
        return fault("is a folder", "name the script in it");
    }
    let mut head = Vec::new();
    read::open(path).ok()?.0.take(HEAD).read_to_end(&mut head).ok()?;
    let first_line = head.split(|&byte| byte == b'\n').next()?;
    if which::which_in(path, None::<&str>, &machine.root).is_err() {
        fault("is not executable", "run `chmod +x` on it")
    } else if head.contains(&0) {
        None
    } else if !first_line.starts_with(b"#!") {
        fault("does not start with `#!`", "name its interpreter on the first line")
    } else if first_line.ends_with(b"\r") {
        fault("has a `#!` line that ends in CRLF", "save it with LF line endings")
    } else {
        None
    }
}
