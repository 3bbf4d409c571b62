use crate::model::Tier;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn parse(text: &str) -> Assignments {
    Assignments::parse(Source::new("assignments.yaml", text), Encoding::Utf8)
}

/// From words: `-a` is an exception, `+a` is kept, and `*` is unrestricted.
fn lists(words: &str) -> Lists {
    let mut lists = Lists::default();
    for word in words.split_whitespace() {
        match word.split_at(1) {
            ("*", _) => lists.unrestricted = true,
            ("-", name) => lists.except.push(name.into()),
            ("+", name) => lists.keep.push(name.into()),
            _ => lists.groups.push(word.into()),
        }
    }
    lists
}

fn record(path: &str, lists: Lists) -> Record {
    Record { address: Address::File(path.into()), id: None, host: None, lists }
}

fn set(words: &str) -> RecordEdit {
    RecordEdit::Set(0, lists(words))
}

fn capped(tier: Tier) -> RecordEdit {
    RecordEdit::Set(0, Lists { max_tier: Some(tier), ..Lists::default() })
}

fn add(words: &str) -> RecordEdit {
    RecordEdit::Add(record("n.md", lists(words)))
}

/// Checks each case with both line endings.
fn assert_edits(cases: &[(&str, RecordEdit, &str)]) {
    let mut wrong = Vec::new();
    for (before, edit, after) in cases {
        for newline in ["\n", "\r\n"].into_iter().filter(|it| before.contains('\n') || *it == "\n")
        {
            let edited = parse(&before.replace('\n', newline)).edited(std::slice::from_ref(edit));
            let text = edited.map(|file| file.source.text().to_owned()).map_err(|it| it.message);
            if text != Ok(after.replace('\n', newline)) {
                wrong.push(format!("{before:?} gave {text:?}, not {after:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn only_the_items_that_differ_change() {
    assert_edits(&[
        ("e: [ a,  b ]  # c\n", set("a b x"), "e: [ a,  b, x ]  # c\n"),
        ("e: [a, b, c]", set("b"), "e: [b]"),
        ("e: [a, b, c]", set("x a c"), "e: [x, a, c]"),
        ("e: ['a', \"b\"]", set("x y on"), "e: ['x', \"y\", 'on']"),
        ("e: [\"a\"]", set("a b"), "e: [\"a\", \"b\"]"),
        ("e: [a] # c\n", set(""), "e: [] # c\n"),
        ("e: [] # c\n", set("a"), "e: [a] # c\n"),
        ("e: [\n  a, # 1\n  b # 2\n]\n", set("a b c"), "e: [\n  a, # 1\n  b, # 2\n  c\n]\n"),
        ("e: [\n  a, # 1\n  b # 2\n]\n", set("a"), "e: [\n  a # 1\n]\n"),
        ("e: [\n  a, # 1\n  b,\n]\n", set("x b c"), "e: [\n  x, # 1\n  b,\n  c,\n]\n"),
        ("e:\n- a # 1\n# 2\n- b", set("x y b c"), "e:\n- x # 1\n- y\n# 2\n- b\n- c"),
        ("e:\n    -   a # 1\n    -   b\nf: []\n", set("b c"), "e:\n    -   b\n    -   c\nf: []\n"),
        ("e: # c\n  - a\nf: []\n", set(""), "e: [] # c\nf: []\n"),
    ]);
}

#[test]
fn keys_of_a_record_come_and_go() {
    let block = |rest: &str| &*format!("agents:\n- filepath: a\n{rest}").leak();
    assert_edits(&[
        (
            block("  groups: [a] # c\n"),
            set("a +j/*"),
            block("  groups: [a] # c\n  keep: ['j/*']\n"),
        ),
        (block("  groups: [a] # c\n"), set("*"), block("  unrestricted: true # c\n")),
        (block("  unrestricted: yes\n"), set(""), block("  groups: []\n")),
        (block("  keep: [a]\n  max_tier: read"), set(""), block("  groups: []\n")),
        (
            block("  keep: [a]\n  max_tier: read"),
            capped(Tier::Read),
            block("  groups: []\n  max_tier: read"),
        ),
        (block("  groups: []\n"), capped(Tier::Write), block("  groups: []\n  max_tier: write\n")),
        (block("  except:\n  - b\n  groups: [a]\n"), set("a"), block("  groups: [a]\n")),
        (
            "agents: [{filepath: a, keep: [b]}]",
            set("c +b"),
            "agents: [{filepath: a, keep: [b], groups: [c]}]",
        ),
    ]);
}

#[test]
fn records_come_and_go() {
    let flat = || RecordEdit::AddFlat("n".into(), vec!["a".into()]);
    assert_edits(&[
        ("", add("*"), "agents:\n  - filepath: n.md\n    unrestricted: true\n"),
        ("# c", add(""), "# c\nagents:\n  - filepath: n.md\n    groups: []"),
        (
            "agents: [] # c\n# d\n",
            add("a"),
            "agents: # c\n  - filepath: n.md\n    groups: [a]\n# d\n",
        ),
        (
            "agents:\ndiscover_dirs: []\n",
            add("+a"),
            "agents:\n  - filepath: n.md\n    keep: [a]\ndiscover_dirs: []\n",
        ),
        ("{agents: []}", add("a"), "{agents: [{filepath: n.md, groups: [a]}]}"),
        (
            "agents:\n- {filepath: a, keep: [b]}\n",
            add("a"),
            "agents:\n- {filepath: a, keep: [b]}\n- filepath: n.md\n  groups: [a]\n",
        ),
        (
            "agents:\n  - filepath: a\n    keep: [b] # c\n# d\n",
            RecordEdit::Remove(0),
            "agents: []\n# d\n",
        ),
        ("# c\ne: [a] # d\nf: [b]\n", RecordEdit::Remove(0), "# c\nf: [b]\n"),
        ("e:\n- b\n", flat(), "e:\n- b\nn: [a]\n"),
    ]);
}

#[test]
fn an_edit_never_leaks_through_an_anchor() {
    let flat = "e: &x [a]\nf: *x\n";
    let merged = "agents:\n- &x\n  filepath: a\n  keep: [b]\n- <<: *x\n  filepath: c\n";
    assert_edits(&[
        (flat, RecordEdit::Set(1, lists("a b")), "e: &x [a]\nf: [a, b]\n"),
        ("e: &x [a]\n", set("a b"), "e: &x [a, b]\n"),
        (merged, RecordEdit::Set(1, lists("d")), &format!("{merged}  groups: [d]\n  keep: []\n")),
    ]);
    for text in [flat, merged] {
        for edit in [set("z"), RecordEdit::Remove(0)] {
            let refusal = parse(text).edited(&[edit]).err().unwrap();
            assert!(refusal.message.contains("through an anchor"), "{}", refusal.message);
        }
    }
}

#[test]
fn a_flat_file_becomes_records_with_its_comments() {
    let heads = ["a.md", "{root}/b.md"].map(|path| record(path, Lists::default()));
    for (flat, records) in [
        (
            "# 1\na: &x [g] # 2\n\n# 3\nb:\n- h # 4\n",
            "# 1\nagents:\n  - filepath: a.md\n    groups: &x [g] # 2\n\n  # 3\n  - filepath: '{root}/b.md'\n    groups:\n    - h # 4\n",
        ),
        (
            "{a: [g], b: []}",
            "{agents: [{filepath: a.md, groups: [g]}, {filepath: '{root}/b.md', groups: []}]}",
        ),
    ] {
        assert_eq!(parse(flat).as_records(&heads).unwrap().source.text(), records);
    }
}

#[test]
fn a_large_fleet_is_added_and_edited_in_one_pass() {
    let edits: Vec<_> =
        (0..20_000).map(|n| RecordEdit::Add(record(&format!("{n}.md"), lists("a")))).collect();
    let file = parse(crate::store::template::ASSIGNMENTS).edited(&edits).unwrap();
    let edits: Vec<_> = (0..20_000).map(|n| RecordEdit::Set(n, lists("b +c"))).collect();
    assert_eq!(Lists::of(&file.edited(&edits).unwrap().agents[19_999]), lists("b +c"));
}

const LAYOUTS: [&str; 6] = [
    "# top\nagents:\n  - filepath: a\n    groups: [a, b, c] # x\n\n  - groups:\n      - a # x\n      - 'b'\n    keep: [c]\n    filepath: b\n",
    "# top\r\nagents:\r\n-   filepath: a\r\n    except: [\r\n      a, # x\r\n      b\r\n    ]\r\n    groups: []\r\n- {filepath: b, unrestricted: true}",
    "# top\n{\"agents\": [\n  {\"filepath\": \"a\", \"groups\": [\"a\", \"c\"]},\n  {\"filepath\": \"b\",\n   \"keep\": [\"b\"],},\n]}\n",
    "# top\n---\nagents:\n- keep: [a,\n    b, c, # x\n    d]\n  filepath: a\n- unrestricted: true\n  filepath: b\ndiscover_dirs: [d]\n...\n",
    "# top\n  agents:\n  - &r\n    filepath: a\n    groups: &g\n    - >-\n      a\n\n    - b\n  - filepath: b\n    keep:\n    - c",
    "# top\nagents: [{filepath: a, groups: [a , b ,c,]}, {groups: [\n  a\n  , b\n  ], filepath: b}]",
];

fn any_lists() -> impl Strategy<Value = Lists> {
    let name = prop_oneof![4 => "[a-d]", 1 => "[ -~]{0,3}[!-~][ -~]{0,40}", 1 => "x(?s:.){0,4}"];
    let names = || prop::collection::vec(name.clone(), 0..5);
    let restricted = (names(), names(), names()).prop_map(|(groups, except, keep)| Lists {
        groups,
        except,
        keep,
        ..Lists::default()
    });
    prop_oneof![5 => restricted, 1 => Just(lists("*"))]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        cases: 1000,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edit_of_any_layout_reads_back(
        layout in prop::sample::select(&LAYOUTS[..]),
        outcomes in prop::array::uniform2(prop::option::weighted(0.8, any_lists())),
        added in prop::collection::vec(any_lists(), 0..3),
    ) {
        let changes = outcomes.iter().cloned().enumerate();
        let changes = changes.map(|(at, lists)| lists.map_or(RecordEdit::Remove(at), |it| RecordEdit::Set(at, it)));
        let additions = added.iter().map(|lists| RecordEdit::Add(record("n: #", lists.clone())));
        let edited = parse(layout).edited(&changes.chain(additions).collect::<Vec<_>>());
        let edited = edited.map_err(|finding| TestCaseError::fail(finding.message))?;
        let meant: Vec<_> = outcomes.into_iter().flatten().chain(added).collect();
        prop_assert_eq!(edited.agents.iter().map(|it| Lists::of(it)).collect::<Vec<_>>(), meant);
        let text = edited.source.text();
        prop_assert!(text.starts_with("# top"));
        let line_ends = text.matches('\n').count();
        prop_assert_eq!(text.matches("\r\n").count(), if layout.contains('\r') { line_ends } else { 0 });
    }
}
