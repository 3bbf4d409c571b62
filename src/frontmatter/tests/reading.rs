use super::*;

#[test]
fn every_form_of_a_list_is_read() {
    for header in [
        "tools: [a, b]",
        "tools : ['a', \"\\x62\",] # why",
        "\"tools\":\t[b, a, a]",
        "tools: [\na, # it's ]\n'b',\n]\nmodel: m",
        "tools:\n  [\n    a,\n    # no\n    b\n  ]",
        "tools:\n[a, b]",
        "tools: # why\n  - a # first\n\n  # c\n  - 'b'",
        "tools:\n- a\n-\n-\n  b\nmodel: m",
        "tools:\n\t- a\n\t- b",
        "tools: a, b # c",
        "tools: 'a,b'",
        "tools: \"a,\n  b\"",
        "tools: a,\n  b",
        "tools: >-\n  a,\n  b\n # c",
        "tools: |\n  a, b\n",
        "  name: x\n  tools:\n  - a\n  - b",
        "description: Use when: it's [odd\ntools: [a, b]",
        "argument-hint: [x] [y]\ndescription: 'it's'\nstray\ntools: [a, b]",
        "tools: [a, b]\ndescription: 'never closed",
        "base: &base\n  tools: [c]\n<<: *base\ntools: [a, b]",
    ] {
        for dialect in [List, Words] {
            assert_eq!(
                read(file(header), dialect).unwrap().tools(),
                &only(&["a", "b"]),
                "{header}"
            );
        }
    }
}

#[test]
fn decoys_are_not_the_entry() {
    for header in [
        "# tools: [a]",
        "allowed-tools: a\ntoolsets: b\nTools: c",
        "mcp-servers:\n  db:\n    tools: ['*']",
        "mcp-servers: {\ntools: [a]\n}",
        "description: |\n  \"quote\n  ---\n  tools: [a]",
        "description: \"one\ntools: [a]\ntwo\"",
        "handoffs:\n  - prompt: 'one\ntools: [a]\n'",
    ] {
        assert_eq!(read(file(header), List).unwrap().tools(), &Tools::All, "{header}");
    }
}

#[test]
fn a_string_is_split_as_its_host_does() {
    let text = file("tools: Read Grep, Agent(a, b)");
    assert_eq!(read(&text, Words).unwrap().tools(), &only(&["Read", "Grep", "Agent(a, b)"]));
    assert_eq!(read(&text, List).unwrap().tools(), &only(&["Read Grep", "Agent(a", "b)"]));
}

#[test]
fn only_brackets_settle_on_no_tools() {
    for value in ["", " # none", " null", " ~", " ''", " []"] {
        let header = read(file(&format!("tools:{value}")), List).unwrap();
        assert_eq!(header.tools(), &only(&[]));
        assert_eq!(header.is_settled_on(&only(&[])), value == " []");
    }
}

#[test]
fn the_name_is_read() {
    for (header, name) in [
        ("name: 'It''s' # c", Some("It's")),
        ("name: Review: security", Some("Review: security")),
        ("name: >\n  Two\n  lines", Some("Two lines")),
        ("name:\nother:\n  name: x", None),
    ] {
        assert_eq!(read(file(header), List).unwrap().name().as_deref(), name);
    }
}

#[test]
fn doubt_is_refused_with_its_line() {
    let cases: &[(Vec<u8>, &str, usize)] = &[
        ("---\ntools: [a]\nBody\n".into(), "agent.unclosed_header", 1),
        ("\n \n---\ntools: [a]\n---\n".into(), "agent.misplaced_header", 3),
        ("---\rtools: [a]\r---\r".into(), "agent.misplaced_header", 1),
        (b"---\ntools: [caf\xE9]\n---\n".into(), "file.encoding", 2),
        (file("{tools: [a]}").into(), "agent.header_form", 2),
        (file("a: b\rtools: [a]").into(), "agent.header_form", 2),
        (file("tools: [a]\n'tools': [b]").into(), "agent.duplicate_tools", 3),
        (file("tools: [a, b\nmodel: m").into(), "agent.unclosed_value", 2),
        (file("tools:\n  - 'a").into(), "agent.unclosed_value", 3),
        (file("description: \"open\ntools: [\"a\"]").into(), "agent.unclosed_value", 2),
        (file("tools:\n  read: true").into(), "agent.tools_form", 3),
        (file("tools: {read: true}").into(), "agent.tools_form", 2),
        (file("tools:\n  - a: b").into(), "agent.tools_form", 3),
        (file("tools: [a, [b]]").into(), "agent.tools_form", 2),
        (file("tools: [a] b").into(), "agent.tools_form", 2),
        (file("tools: a,\nb").into(), "agent.tools_form", 3),
        (file("tools: &mine [a]").into(), "agent.tools_indirect", 2),
        (file("tools: [*mine]").into(), "agent.tools_indirect", 2),
        (file("? tools\n: [a]").into(), "agent.tools_indirect", 2),
        (file("a: &a\n  tools: [a]\n<<: *a").into(), "agent.tools_indirect", 4),
        (file("name: x\ntools:[a]").into(), "agent.tools_unspaced", 3),
    ];
    for (bytes, code, line) in cases {
        let text = String::from_utf8_lossy(bytes);
        let finding = read(bytes, List).expect_err(&text);
        assert_eq!((finding.code.id, finding.line), (*code, Some(*line)), "{text}");
    }
}

#[test]
fn ids_and_disallowed_tools_are_read_with_their_places() {
    let text = file("tools: Read, Agent(a, b) Re\ndisallowedTools: x\ndisallowedTools:\n- 'Bash'");
    let header = read(&text, Words).unwrap();
    let places: Vec<_> = header.ids().into_iter().map(|id| id.span).collect();
    assert_eq!(places, [11..15, 17..28, 29..31]);
    assert_eq!(
        header.names_under("disallowedTools").iter().map(|it| &**it).collect::<Vec<_>>(),
        ["Bash"]
    );
}

#[test]
fn mentions_are_found_outside_code() {
    for (body, expected) in [
        ("Use #tool:a/b. Or **#tool:c**, #tool:d/*", &[("a/b", 4), ("c", 4), ("d/*", 4)][..]),
        ("`#tool:a` ``x ` #tool:b`` #tool:c #tool:<name>", &[("c", 4)]),
        ("````md\n```\n#tool:a\n````\n~~~\n#tool:b\n~~~\r\n#tool:c", &[("c", 11)]),
        ("```#tool:a``` #tool:b", &[("b", 4)]),
    ] {
        let text = format!("---\ndescription: '#tool:header'\n---\n{body}\n");
        let utf16 = crate::syntax::Encoding::Utf16 { big_endian: false, bom: true };
        for bytes in [utf16.encode(&text), text.into_bytes()] {
            let found = crate::frontmatter::mentions(&bytes, &read(&bytes, List).unwrap());
            let found: Vec<_> = found.iter().map(|it| (it.tool.as_str(), it.line)).collect();
            assert_eq!(found, expected, "{body}");
        }
    }
}
