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
        prop_assert_eq!(edit(&with(&broken), &only(&["z"]), List), with("tools: [z]"));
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
