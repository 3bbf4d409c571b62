//! Whether the port of the web interface is free, from what Linux shows in `/proc`.

use std::fs;
use std::path::{Path, PathBuf};

use super::TreeContext;
use crate::hosts::dsh::Gap;
use crate::machine::read::entries;
use crate::machine::read::{self, Limit};
use crate::model::Finding;
use crate::model::codes::dsh::PORT_TAKEN;

const DEFAULT_PORT: u16 = 3080;
/// In the command line of the harness, installed or run from its source.
const OWN_PATHS: [&str; 3] = ["/dsh\0", "/@deepseek-ai/dsh/", "/deepseek-harness/"];
const LISTENING: &str = "0A";
/// 127.0.0.1, and every address of IPv4 or IPv6, as the kernel prints them.
const ADDRESSES: [&str; 3] = ["0100007F", "00000000", "00000000000000000000000000000000"];

pub fn check(context: &TreeContext) -> Vec<Finding> {
    if !cfg!(target_os = "linux") {
        return Vec::new();
    }
    let Some(port) = port(context) else { return Vec::new() };
    // A process that we may not inspect could be the harness itself.
    let Some(process) = listener(port).and_then(|socket| holder(&socket)) else {
        return Vec::new();
    };
    let command = text(&process.join("cmdline"));
    if command.starts_with("dsh") || OWN_PATHS.iter().any(|part| command.contains(part)) {
        return Vec::new();
    }
    let (program, profile) = (text(&process.join("comm")), &context.profile.name);
    let message = format!("`{}` listens on port {port}, which `{profile}` needs", program.trim());
    vec![Finding::new(PORT_TAKEN, message).named(profile).in_file(&context.profile.folder)]
}

fn port(context: &TreeContext) -> Option<u16> {
    let Some(row) = context.tree.rows().find(|row| row.id() == Some("webserver")) else {
        let is_unseen = context.tree.gap != Gap::None;
        return (is_unseen && context.profile.lists("@deepseek-ai/dsh-web-app"))
            .then_some(DEFAULT_PORT);
    };
    let port = row.setting("port")?;
    // The expression that ships with the row stands for `--port`, or else the default.
    if port.is_expression() && port.path() == row.entry.path() && !row.is_assumed {
        return Some(DEFAULT_PORT);
    }
    port.node.word()?.parse().ok()
}

/// The socket that listens on `port`, as the target of a link in `/proc/PID/fd`.
fn listener(port: u16) -> Option<PathBuf> {
    let addresses = ADDRESSES.map(|address| format!("{address}:{port:04X}"));
    let table = text(Path::new("/proc/net/tcp")) + &text(Path::new("/proc/net/tcp6"));
    table.lines().find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, local, _, LISTENING, _, _, _, _, _, inode, ..]
            if addresses.iter().any(|it| it == local) =>
        {
            Some(format!("socket:[{inode}]").into())
        }
        _ => None,
    })
}

fn holder(socket: &Path) -> Option<PathBuf> {
    let mut processes = entries(Path::new("/proc")).map(|it| it.path());
    processes.find(|process| {
        let mut files = entries(&process.join("fd"));
        files.any(|file| fs::read_link(file.path()).is_ok_and(|it| it == socket))
    })
}

fn text(path: &Path) -> String {
    String::from_utf8_lossy(&read::bytes(path, Limit::AGENT).unwrap_or_default()).into_owned()
}
