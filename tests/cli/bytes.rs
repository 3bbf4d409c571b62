//! Only the `tools:` entry changes, and `undo` gives every byte back.

use std::fs;

use crate::world::{COMMON, World};

/// A file, and what it must become; `@` stands for the new entry, and a line with `%` for one
/// such line for each tool.
const SHAPES: &[(&str, &str)] = &[
    ("\u{feff}---\ntools: [a/b]\n---\nBody", "\u{feff}---\n@\n---\nBody"),
    (
        "---\r\ntools:\r\n  - a/b\r\nmodel: m\r\n---\r\n",
        "---\r\ntools:\r\n  - %\r\nmodel: m\r\n---\r\n",
    ),
    (
        "---\n# why\nv: 1.10\ntools: a/b, c/d # note\n\non: no\n---\n",
        "---\n# why\nv: 1.10\n@ # note\n\non: no\n---\n",
    ),
    (
        "---\ntools:\n  [\n    'a/b',\n  ]\ndescription: Use when: x\n---\n",
        "---\ntools:\n  [\n    '%',\n  ]\ndescription: Use when: x\n---\n",
    ),
    (
        "---\nx:\n  tools: ['*']\ntools:\n- a/b\n---\ntools: [c/d]\n",
        "---\nx:\n  tools: ['*']\ntools:\n- %\n---\ntools: [c/d]\n",
    ),
    ("---\nname: é\n---\nBody\n", "---\nname: é\n@\n---\nBody\n"),
    ("No header.\n", "---\n@\n---\nNo header.\n"),
];

fn filled(shape: &str) -> String {
    let tools = COMMON["tools: [".len()..].trim_end_matches(']').split(", ");
    let fill = |line: &str| match line.contains('%') {
        true => tools.clone().map(|tool| line.replace('%', tool)).collect(),
        false => line.replace('@', COMMON),
    };
    shape.split_inclusive('\n').map(fill).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_shape_is_spliced_and_undone_exactly() {
    for encode in [|text: &str| text.as_bytes().to_vec(), utf16] {
        let world = World::new();
        let path = |at: usize| world.root.join(format!("agents/a{at}.agent.md"));
        let contents =
            || (0..SHAPES.len()).map(|at| fs::read(path(at)).unwrap()).collect::<Vec<_>>();
        for (at, (before, _)) in SHAPES.iter().enumerate() {
            world.put(path(at), encode(before));
        }
        world.store_with(
            &(0..SHAPES.len()).map(|at| format!("a{at}: [~common]\n")).collect::<String>(),
        );
        let before = contents();

        world.run("assign --agents-dir agents --write").ok();
        let expected: Vec<_> = SHAPES.iter().map(|(_, after)| encode(&filled(after))).collect();
        assert_eq!(contents(), expected);
        world.run("assign --agents-dir agents --write").ok().says("Nothing to change");
        world.run("undo --write").ok();
        assert_eq!(contents(), before);
    }
}

#[test]
fn a_file_with_the_right_set_is_not_written() {
    let world = World::new();
    let eng = world.agent("eng", "tools:\n  - 'db/query'\n  - db/list_tables");
    let before = (world.read(&eng), fs::metadata(&eng).unwrap().modified().unwrap());
    world.assign(&[("eng", "read_db")]);
    world.run("assign --write").ok();
    assert_eq!((world.read(&eng), fs::metadata(&eng).unwrap().modified().unwrap()), before);
    assert!(world.read(world.store.join("agent-states/eng.json")).contains("db/query"));
}

#[test]
#[cfg(unix)]
fn links_and_modes_stay_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use crate::world::agent_text;
    let world = World::new();
    let real = world.put(world.base.join("dotfiles/eng.agent.md"), agent_text("eng", ""));
    let link = world.root.join("eng.agent.md");
    symlink(&real, &link).unwrap();
    world.store_with("eng: [~common]\n");

    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    assert_eq!(
        world.run("assign --agents-dir . --write --json").exits(2).codes()[0],
        "intent.file_read_only"
    );
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    world.run("assign --agents-dir . --write").ok();
    assert!(link.is_symlink());
    assert_eq!(
        (fs::metadata(&real).unwrap().permissions().mode() & 0o777, world.entry(&real)),
        (0o640, COMMON.into())
    );
}
