use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::syntax::{Encoding, fuzz};

const FIELDS: &[&str] = &[
    "name: é 🩺\n",
    "description: Use when: x\n",
    "hint: [a] [b]\n",
    "text: |\n  tools: [decoy]\n  # text\n",
    "quoted: \"one\ntools: [decoy]\n\"\n",
    "servers:\n  db:\n    tools:\n    - '*'\n",
    "# comment\n",
    "\n",
];
const ENTRIES: &[&str] = &[
    "tools:",
    "tools: [a, 'b']",
    "tools: a, b",
    "tools: [\na, # c\n]",
    "\"tools\" :\n  - a\n\n  - b",
];
/// What opens a list with one tool a line, starts and ends an item, and closes the list.
const LAYOUTS: &[(&str, &str, &str, &str)] = &[
    ("tools:\n", "  - ", "", ""),
    ("tools: # c\n", "- ", "", ""),
    ("tools: [\n", "  ", ",", "]\n"),
    ("tools:\n  [\n", "    ", ",", "    # end\n  ] # c\n"),
];
const ENCODINGS: &[Encoding] = &[
    Encoding::Utf8,
    Encoding::Utf8Bom,
    Encoding::Utf16 { big_endian: true, bom: true },
    Encoding::Utf16 { big_endian: false, bom: false },
];
const SCRAPS: &[&str] = &[
    "tools:", "tools: ", "a: ", "name: ", "\n", "\n", "\n", "\r\n", "\n  ", " ", "\t", "- ", "[",
    "]", "{", "}", ",", "'", "\"", "\\", "#", "|", ">", "&", "*", ":", "é", "a", "---",
];

fn dialect() -> impl Strategy<Value = Dialect> {
    select(&[List, Words])
}

fn fields() -> impl Strategy<Value = String> {
    vec(select(FIELDS), 0..4).prop_map(|fields| fields.concat())
}

proptest! {
    #![proptest_config(fuzz::config())]

    #[test]
    fn only_the_entry_changes(
        (above, entry, below) in (fields(), select(ENTRIES), fields()),
        (comment, body) in (select(&["", " ", " # c"]), "(\n[ -~\n]{0,20})?"),
        (newline, encoding) in (select(&["\n", "\r\n"]), select(ENCODINGS)),
        dialect in dialect(),
    ) {
        let with = |entry: &str| {
            let text = format!("---\n{above}{entry}{comment}\n{below}---{body}");
            encoding.encode(&text.replace('\n', newline))
        };
        prop_assert_eq!(edit(&with(entry), &only(&[]), dialect), with("tools: []"));
        let without = edit(&with(entry), &Tools::All, dialect);
        edit(&without, &only(&["a/b", "c"]), dialect);
    }

    #[test]
    fn a_list_that_lost_one_mark_is_mended_and_nothing_else_changes(
        (above, below) in (fields(), vec(select(&["model: 'm'\n", "agents: ['a']\n", "# c\n"]), 0..3)),
        entry in select(&["tools: ['a', 'b/c']", "tools: [\"a\", \"b\"]", "tools:\n  - 'a'\n  - 'b'"]),
        lost in any::<prop::sample::Index>(),
        (newline, encoding) in (select(&["\n", "\r\n"]), select(ENCODINGS)),
    ) {
        let marks: Vec<_> = entry.match_indices(['\'', '"', '[', ']', ',']).map(|(at, _)| at).collect();
        let mut broken = entry.to_owned();
        broken.remove(*lost.get(&marks));
        let with = |entry: &str| {
            let text = format!("---\n{above}{entry}\n{}---\nBody", below.concat());
            encoding.encode(&text.replace('\n', newline))
        };
        prop_assert_eq!(edit(&with(&broken), &only(&[]), List), with("tools: []"));
    }

    #[test]
    fn a_list_with_one_tool_a_line_changes_by_one_line(
        (above, below) in (fields(), fields()),
        (opening, prefix, comma, closing) in select(LAYOUTS),
        items in vec((select(&["", "'", "\""]), select(&["", " # c", "  "]), any::<bool>()), 2..6),
        names in Just(vec!["a/b", "a/c", "Read", "todo", "z/y", "d/*"]).prop_shuffle(),
        (granted, revoked) in ("[ -~]{0,3}[a-z]é", any::<prop::sample::Index>()),
        has_last_comma in any::<bool>(),
        (newline, encoding) in (select(&["\n", "\r\n"]), select(ENCODINGS)),
        dialect in dialect(),
    ) {
        let (mut entry, names) = (opening.to_owned(), &names[..items.len()]);
        for (at, (name, (quote, comment, has_note))) in names.iter().zip(&items).enumerate() {
            let is_last = at + 1 == names.len();
            let note = if *has_note && !is_last { "    # note\n" } else { "" };
            let comma = if is_last && !has_last_comma { "" } else { comma };
            entry += &format!("{note}{prefix}{quote}{name}{quote}{comma}{comment}\n");
        }
        let text = format!("---\n{above}{entry}{closing}{below}---\nBody").replace('\n', newline);
        let with = |ids: &[&str]| {
            encoding.decode(&edit(&encoding.encode(&text), &only(ids), dialect)).unwrap()
        };
        let has_one_more_line = |longer: &str, shorter: &str| {
            let lines: Vec<_> = longer.split_inclusive('\n').collect();
            (0..lines.len()).any(|at| [&lines[..at], &lines[at + 1..]].concat().concat() == shorter)
        };
        prop_assert!(has_one_more_line(&with(&[names, &[&granted]].concat()), &text));
        let mut left = names.to_vec();
        left.remove(revoked.index(names.len()));
        prop_assert!(has_one_more_line(&text, &with(&left)));
        let comments = |text: &str| text.matches("# note").count();
        prop_assert_eq!(comments(&with(&[names[0]])), comments(&text));
        prop_assert_eq!(comments(&with(&["new"])), comments(&text));
    }

    #[test]
    fn any_id_is_read_back_as_one(
        ids in vec("(?s).{1,6}|[ -~]{1,4}|[a(), :#]{1,5}", 1..4),
        dialect in dialect(),
    ) {
        edit(file("name: a").as_bytes(), &Tools::Only(ids.into_iter().collect()), dialect);
    }

    #[test]
    fn any_header_is_refused_or_edited_exactly(
        scraps in vec(select(SCRAPS), 0..14),
        tools in select(vec![Tools::All, only(&["a", "b"]), only(&["*", "it's"])]),
        dialect in dialect(),
    ) {
        let bytes = file(&scraps.concat()).into_bytes();
        let Ok(header) = read_for_edit(&bytes, dialect) else { return Ok(()) };
        prop_assert_ne!(header.name(), Some(String::new()));
        if header.patch(&tools).apply(&bytes).is_ok() {
            edit(&bytes, &tools, dialect);
        }
    }

    #[test]
    fn arbitrary_bytes_never_panic(
        start in select(&["", "---\n", "---\ntools: "]),
        noise in vec(any::<u8>(), 0..24),
        encoding in select(ENCODINGS),
    ) {
        let end = encoding.encode("\n---\n").split_off(encoding.bom().len());
        let bytes = [encoding.encode(start), noise, end].concat();
        let tools = only(&["a"]);
        if let Ok(Ok(after)) = read(&bytes, List).map(|it| it.patch(&tools).apply(&bytes)) {
            prop_assert_eq!(verify(&bytes, &after, &tools, List), Ok(()));
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_edited_exactly(
        bytes in fuzz::mutated(
            ENTRIES.iter().map(|entry| file(&format!("{}{entry}", FIELDS.concat()))).collect()
        ),
        dialect in dialect(),
    ) {
        let Ok(header) = read(&bytes, dialect) else { return Ok(()) };
        let tools = only(&["a", "b"]);
        if header.patch(&tools).apply(&bytes).is_ok() {
            edit(&bytes, &tools, dialect);
        }
    }
}
