use super::*;

fn edited(before: &str, tools: &Tools) -> String {
    String::from_utf8(edit(before.as_bytes(), tools, List)).unwrap()
}

#[test]
fn the_entry_is_replaced_or_added_where_hosts_see_it() {
    for (before, after) in [
        ("tools: [a]  # why\n# next", "tools: [z]  # why\n# next"),
        ("'tools' :\n- a # gone\n- b\n\n  # next\nx: y", "'tools' :\n- z\n\n  # next\nx: y"),
        ("tools: # why", "tools: [z] # why"),
        ("a: b\n# about c\nc: |+\n  d\n", "a: b\ntools: [z]\n# about c\nc: |+\n  d\n"),
        ("a: Use when: x\nb: [c] [d]", "a: Use when: x\ntools: [z]\nb: [c] [d]"),
        ("# top\na: 'it's'", "# top\ntools: [z]\na: 'it's'"),
        ("a: b\nc: For example:\n<example>", "a: b\ntools: [z]\nc: For example:\n<example>"),
        ("  a: b", "  a: b\n  tools: [z]"),
    ] {
        assert_eq!(edited(&file(before), &only(&["z"])), file(after));
    }
}

#[test]
fn a_new_line_follows_the_order_and_the_quotes_of_its_list() {
    for (before, after) in [
        ("- 'a/a'\n- 'b/a'\n- \"c\" # last", "- 'a/a'\n- 'b/a'\n- 'b/new'\n- \"c\" # last"),
        (
            "- c\n- \"b/a\" # ours\n# on a\n- a/a",
            "- c\n- \"b/a\" # ours\n- \"b/new\"\n# on a\n- a/a",
        ),
        ("  [\n    c,\n    a/a,\n    b/a\n  ]", "  [\n    c,\n    a/a,\n    b/new,\n    b/a\n  ]"),
    ] {
        let [before, after] = [before, after].map(|list| file(&format!("tools:\n{list}")));
        assert_eq!(edited(&before, &only(&["a/a", "b/a", "b/new", "c"])), after);
    }
}

#[test]
fn fences_and_line_endings_stay() {
    for (before, after) in [
        ("", "---\ntools: [z]\n---\n"),
        ("\u{feff}Body\r\n", "\u{feff}---\r\ntools: [z]\r\n---\r\nBody\r\n"),
        ("--- \n---\t", "--- \ntools: [z]\n---\t"),
        ("---\r\na: b\ntools:\r\n- a\n---", "---\r\na: b\ntools:\r\n- z\n---"),
    ] {
        assert_eq!(edited(before, &only(&["z"])), after);
    }
}

#[test]
fn all_tools_removes_the_key_and_no_comment() {
    for (before, after) in [
        ("a: b\n# one\ntools:\n  - a\n# two\nc: d", "a: b\n# one\n# two\nc: d"),
        ("tools: [a] # why\nc: d", "# why\nc: d"),
    ] {
        assert_eq!(edited(&file(before), &Tools::All), file(after));
    }
}

#[test]
fn a_removal_that_would_lengthen_a_block_scalar_is_refused() {
    let before = file("a: |\n  text\ntools: [a]\n  # comment");
    let patch = read(&before, List).unwrap().patch(&Tools::All);
    assert_eq!(patch.apply(before.as_bytes()).unwrap_err().line, Some(4));
}

#[test]
fn ids_are_quoted_only_where_needed() {
    let cases: [(Dialect, &[&str], &str); 8] = [
        (List, &["1p/get", "db/*", "io.x/y-z/a_b"], "[1p/get, db/*, io.x/y-z/a_b]"),
        (List, &["*", "1.10", "@x", "a: b", "on"], "['*', '1.10', '@x', 'a: b', 'on']"),
        (List, &["it's\t"], r#"["it's\u0009"]"#),
        (Words, &["Agent(a, b)", "Bash(git:*)", "Read"], "Agent(a, b), Bash(git:*), Read"),
        (Words, &["Read", "a b"], "[Read, a b]"),
        (Words, &["Bash(a", "Read"], "[Bash(a, Read]"),
        (Words, &["null"], "['null']"),
        (Words, &[], "[]"),
    ];
    for (dialect, ids, written) in cases {
        let after = edit(file("tools: x").as_bytes(), &only(ids), dialect);
        assert_eq!(String::from_utf8(after).unwrap(), file(&format!("tools: {written}")));
    }
}

#[test]
fn undo_keeps_later_edits() {
    for (before, tools, later, undone) in [
        (file("tools: a"), only(&["z"]), "x: y\ntools: [z] # c", "x: y\ntools: a # c"),
        (file("tools:\n- a # c"), only(&["z"]), "x: y\ntools:\n- z", "x: y\ntools:\n- a # c"),
        (file("tools: a\nc: d"), Tools::All, "x: y\nc: e", "x: y\ntools: a\nc: e"),
        (file("tools: a # why\nc: d"), Tools::All, "x: y", "x: y\ntools: a"),
        ("Body".into(), only(&["z"]), "tools: [z]\nx: y", "x: y"),
    ] {
        let undo = read(before, List).unwrap().patch(&tools).reversed();
        assert_eq!(
            String::from_utf8(undo.apply(file(later).as_bytes()).unwrap()).unwrap(),
            file(undone)
        );
    }
}

#[test]
fn a_changed_entry_is_a_conflict() {
    let patch = read(file("tools: [a]"), List).unwrap().patch(&only(&["z"]));
    for (later, line) in [("x: y\ntools: ['a']", Some(3)), ("x: y", None), ("tools: [a", Some(2))] {
        assert_eq!(patch.apply(file(later).as_bytes()).unwrap_err().line, line);
        assert!(!patch.is_applied(file(later).as_bytes()));
    }
}

#[test]
fn verify_sees_any_other_change() {
    for before in [file("a: b\ntools: [a] # c"), file("a: b\n# c"), "Body".into()] {
        let after = edited(&before, &only(&["z"]));
        let wrong = [after.replace("[z]", "[m]"), format!("{after}\n"), format!("\u{feff}{after}")];
        for wrong in wrong.into_iter().chain([after.replacen("---\n", "---\n# new\n", 1)]) {
            assert!(verify(before.as_bytes(), wrong.as_bytes(), &only(&["z"]), List).is_err());
        }
    }
}

#[test]
fn undecodable_bytes_survive() {
    let before = b"---\na: caf\xE9\ntools: # \xFF\n- a # \xE2\x82\n---\n\xC0";
    let after = b"---\na: caf\xE9\ntools: [z] # \xE2\x82\n---\n\xC0";
    assert_eq!(edit(before, &only(&["z"]), List), after);

    let with_lone_surrogate = |text: &str| -> Vec<u8> {
        let units = text.encode_utf16().map(|unit| if unit == 0x25 { 0xD800 } else { unit });
        units.flat_map(u16::to_le_bytes).chain([0]).collect()
    };
    let before = with_lone_surrogate("---\na: %\ntools: # %\n- a\n---\n%");
    let after = with_lone_surrogate("---\na: %\ntools: [z]\n---\n%");
    assert_eq!(edit(&before, &only(&["z"]), List), after);
}

#[test]
fn a_broken_entry_is_replaced_if_its_extent_is_certain() {
    for (before, after) in [
        ("tools: [\"a, \"b\"]\nmodel: m", "tools: [z]\nmodel: m"),
        ("tools: ['a', 'b]\nagents: ['x']", "tools: [z]\nagents: ['x']"),
        ("tools: [a, b  # why\nx: \"one\ntwo\"", "tools: [z]  # why\nx: \"one\ntwo\""),
        ("tools:\n  - 'a\n  - Bash(git commit: *)\n# next\nx: y", "tools: [z]\n# next\nx: y"),
        ("tools: [a] b", "tools: [z]"),
        ("name: x\ntools:[a]", "name: x\ntools: [z]"),
    ] {
        assert!(read(file(before), List).is_err(), "{before}");
        assert_eq!(edited(&file(before), &only(&["z"])), file(after));
    }
}

#[test]
fn a_broken_entry_of_doubtful_extent_is_left_alone() {
    for header in [
        "tools: [a,\nb",
        "tools: [a,\nb: c]",
        "tools: [a\n  model: m",
        "tools: [a] model: m",
        "tools: ['a\ntools: [b]",
        "description: \"open\ntools: [\"a]",
        "tools: &mine [a",
        "tools: {read: true}",
    ] {
        assert!(read_for_edit(file(header), List).is_err(), "{header}");
    }
}
