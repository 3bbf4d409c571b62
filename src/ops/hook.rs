//! `hook`: have a host heal at the start of a session, and ask `guard` before each tool.

use std::fs;
use std::path::{Path, PathBuf};

use crate::doctor::Inputs;
use crate::fleet::{Context, Fleet};
use crate::hosts::Host;
use crate::hosts::guard::{Guard, HookCommands};
use crate::machine::slashed;
use crate::model::codes::guard::FOREIGN_FILE;
use crate::model::words::shell_word;
use crate::model::{Failure, Finding};
use crate::plan::{Edit, FileChange};
use crate::store::Layout;

pub struct Hooks {
    pub host: &'static dyn Host,
    pub path: PathBuf,
    /// `None` where they are removed.
    pub commands: Option<HookCommands>,
}

pub fn edit<'a>(
    fleet: &'a Fleet,
    host: &'static dyn Host,
    guard: &dyn Guard,
    remove: bool,
) -> Result<Edit<'a, Hooks>, Failure> {
    let context = fleet.context();
    let commands = HookCommands {
        at_session_start: command_line(
            context,
            &format!("watch --write --once --hook {}", host.id()),
        ),
        before_tool: command_line(context, &format!("guard --host {}", host.id())),
    };
    let (path, content) = guard.hook_file(&context.machine, &commands);
    let file =
        FileChange::of_path(path.clone(), (!remove).then(|| format!("{content:#}\n").into()))?;
    let old = file.as_ref().and_then(|file| file.before.as_deref()).map(String::from_utf8_lossy);
    let foreign = old.filter(|old| !old.contains("watch --write --once")).map(|_| {
        Finding::new(FOREIGN_FILE, "this file has hooks that are not ours, and loses them")
            .in_file(&path)
    });
    let object = format!("{}{}", host.id(), if remove { " --remove" } else { "" });
    let mut edit =
        Edit::new(fleet, "hook", Inputs::Nothing).with_files(Vec::from_iter(file)).titled(object);
    edit.report(foreign);
    Ok(edit.with_detail(Hooks { host, path, commands: (!remove).then_some(commands) }))
}

/// Removes the folders that held nothing but the hooks' file.
pub fn tidy(path: &Path) {
    const OWN_FOLDERS: usize = 2;
    _ = path.ancestors().skip(1).take(OWN_FOLDERS).try_for_each(fs::remove_dir);
}

/// A host may run it with another `PATH` and without our variables.
fn command_line(Context { machine, layout, .. }: &Context, arguments: &str) -> String {
    let word = |path: &Path| shell_word(&slashed(path)).into_owned();
    let mut line = format!("{} {arguments}", word(&machine.stable_program_path()));
    if layout.dir != machine.absolute(Path::new(Layout::USUAL_DIR)) {
        line += &format!(" --store {}", word(&layout.dir));
    }
    line
}
