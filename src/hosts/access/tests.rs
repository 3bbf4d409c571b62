use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::hosts::{ALL, DEFAULT, Scope, Settings, plugin};
use crate::syntax::fuzz;

/// For each host: `l` if it sees the list, `*` if it gives every tool, `-` if it skips the agent.
fn all_outcomes(bytes: &[u8], in_plugin: bool) -> String {
    let (source, encoding) = AgentText::decode(Path::new("a.md"), bytes);
    let (settings, path) = (Settings::default(), Path::new("agents/a.md"));
    let plugin =
        Arc::new(plugin::Listing::default().open(DEFAULT, &Machine::default(), &mut Vec::new()).0);
    let plugin = in_plugin.then_some(&plugin);
    let place = Place {
        settings: &settings,
        path,
        relative: path,
        scope: Scope::User,
        plugin,
        rank: 0,
        obstacle: None,
    };
    let outcome =
        |host: &&dyn Host| match host.read(AgentText { source: &source, encoding }, &place).loading
        {
            Loading::AsWritten => 'l',
            Loading::Unrestricted(_) => '*',
            Loading::Skipped(_) => '-',
        };
    ALL.iter().map(outcome).collect()
}

/// Of the hosts that share files: VS Code, Copilot CLI and Claude Code.
fn outcomes(bytes: &[u8], in_plugin: bool) -> String {
    all_outcomes(bytes, in_plugin).chars().take(3).collect()
}

fn file(lines: &str) -> String {
    format!("---\nname: a\n{lines}\ntools: [a]\n---\n")
}

/// In the order VS Code, Copilot CLI, Claude Code.
#[test]
fn parsers_stumble_where_their_hosts_do() {
    for (lines, expected) in [
        ("description: d", "lll"),
        ("description: \"a\n  b\" # c\nx:\n- 'y': [z]", "lll"),
        ("description: a: b c", "l-l"),
        ("description: @x", "l-l"),
        ("description: *a b*", "l-l"),
        ("description: a\ndescription: b", "l-l"),
        ("description: d\nskills:\n\t- a", "l-l"),
        ("description: d\nargument-hint: [a] [b]", "*-l"),
        ("description: 'it's'", "*--"),
        ("description: \"a\" b", "*--"),
        ("description: 'a' or: 'b'", "*--"),
        ("description: d\nstray line", "*--"),
        ("description: \"a \\d b\"", "l--"),
        ("description: a: b\n  more", "l--"),
        ("description: a:", "l--"),
        ("description: d\nx:\n  y: a: b", "l--"),
        ("description: |\n  text\nx: @y", "l--"),
        ("description: d\nx: [\n  a,\n  b\n]", "lll"),
        ("description: d\nx: [\na,\nb\n]", "ll-"),
        ("description: \"a\nb\"", "ll-"),
        ("description: d\nx1: a: b", "l--"),
        ("description: a --- b", "ll*"),
        ("description: [a]", "l--"),
        ("description: d\ninfer: maybe", "l-l"),
        ("description: d\nx:\n  - a\n  b", "*--"),
        ("x: y", "l--"),
    ] {
        assert_eq!(outcomes(file(lines).as_bytes(), false), expected, "{lines}");
    }
}

#[test]
fn a_header_that_is_not_found_leaves_some_agents_with_every_tool() {
    let sound = file("description: d");
    assert_eq!(outcomes(format!("\u{feff}{sound}").as_bytes(), false), "*ll");
    assert_eq!(outcomes(format!("\n{sound}").as_bytes(), false), "*--");
    assert_eq!(outcomes(format!("\n{sound}").as_bytes(), true), "*-*");
    assert_eq!(outcomes(b"No header, and so no list to lose", true), "l-l");
}

proptest! {
    #![proptest_config(fuzz::config())]

    #[test]
    fn any_file_is_read_without_a_panic(
        bytes in fuzz::mutated(vec![
            file("description: \"é\n  b\" # c\nx:\n- 'y': [z, {a: b}]\n- |\n  é"),
            "---\r\nname: a: b\r\ntools:\r\n\t- a\r\n---\r\n".to_owned(),
        ]),
    ) {
        prop_assert_eq!(all_outcomes(&bytes, true).len(), ALL.len());
    }
}
