use super::*;
use crate::store::shape::assert_findings;

fn parse(text: &str) -> Assignments {
    Assignments::parse(Source::new("assignments.yaml", text), Encoding::Utf8)
}

fn findings(text: &str) -> Vec<Finding> {
    let Assignments { findings, agents, .. } = parse(text);
    findings.into_iter().chain(agents.iter().flat_map(|agent| agent.findings.clone())).collect()
}

#[test]
fn tells_the_forms_apart() {
    for (text, form, agents) in [
        ("", Form::Records, 0),
        ("agents:\n", Form::Records, 0),
        ("agents: []\ndiscover_dirs:\n", Form::Records, 0),
        ("discover_dirs: [a]", Form::Records, 0),
        ("agents: [{filepath: a, groups: []}]", Form::Records, 1),
        ("agents: [~common]\neng: []", Form::Flat, 2),
        ("on: [no]\n1.10: [123]\nnull: []\nname: [a]", Form::Flat, 4),
    ] {
        let file = parse(text);
        assert_eq!(
            (file.form, file.agents.len(), findings(text)),
            (form, agents, vec![]),
            "{text}"
        );
    }
}

#[test]
fn reads_every_key_of_a_record() {
    let text = "\
discover_dirs: [~/team]
agents:
  - &base
    filepath: '{root}/a.md'
    groups: [~common, 1.10]
    except: [web/fetch]
    keep: ['jira/*']
    max_tier: write_safe
  - {<<: *base, filepath: b.md, id: other, host: claude}
  - {plugin: kit, name: eng, marketplace: shop, unrestricted: yes, groups: []}
";
    assert_eq!(findings(text), []);
    let file = parse(text);
    let [a, b, c] = &file.agents[..] else { panic!("{:?}", file.agents) };
    assert_eq!(words::join(&file.discover_dirs), "~/team");
    assert_eq!([a, b, c].map(|x| &text[x.target.span().clone()]), ["'{root}/a.md'", "b.md", "eng"]);
    assert_eq!(
        [&b.groups, &b.except, &b.keep].map(words::join),
        ["~common, 1.10", "web/fetch", "jira/*"]
    );
    assert_eq!((b.id.as_deref(), b.host.as_deref()), (Some("other"), Some("claude")));
    assert!(matches!(a.max_tier, Some((Tier::WriteSafe, _))));
    assert!(matches!(&c.target, Target::Plugin { marketplace: Some(m), .. } if m.text == "shop"));
    assert_eq!([a, b, c].map(|agent| agent.unrestricted), [false, false, true]);
}

#[test]
fn reports_faults_of_the_file() {
    assert_findings(
        findings,
        &[
            ("eng: ~common", &["1 store.bad_value … `eng: [~common]`"]),
            ("a: []\neng:\nb: []", &["2 store.bad_value … `eng: []`"]),
            ("eng: [a, ~, true, '', [b], c: d]", &["null", "boolean", "empty", "a list", "a map"]),
            ("eng: {groups: [a]}", &["must be a list, not a map"]),
            ("eng: [a]\neng: [b]", &["2 store.duplicate_key … line 1"]),
            ("'': [a]", &["no name"]),
            ("- filepath: a", &["under `agents:`"]),
            ("agnets:\n  - filepath: a", &["1 store.unknown_key … did you mean `agents`?"]),
            ("agents:\ndiscover_dir: [a]", &["2 … did you mean `discover_dirs`?"]),
            ("agents: []\neng: [a]", &["2 store.mixed_forms"]),
            ("agents:\n- {filepath: a, keep: [b]}\nexcept: [a]", &["3 … outside any record"]),
            ("agents:\n  filepath: a", &["with a dash"]),
            ("discover_dirs: ~/a", &["`discover_dirs: [~/a]`"]),
            ("agents: [{filepath: a, groups: []}, b, {}]", &["must be a record"; 2]),
        ],
    );
}

#[test]
fn reports_faults_of_a_record() {
    assert_findings(
        |fields| findings(&format!("agents: [{{{fields}}}]")),
        &[
            ("filepath: a, groups: ~common", &["`groups: [~common]`"]),
            ("filepath: a, groups: ", &["no value … `groups: []`"]),
            ("filepath: a", &["store.bad_record … which tools"]),
            ("filepath: a, unrestricted: no, except: [b]", &["which tools"]),
            ("filepath: a, grops: [b]", &["did you mean `groups`?"]),
            ("filpath: a, groups: []", &["did you mean `filepath`?"]),
            ("filepath: a, groups: [], groups: [b]", &["store.duplicate_key"]),
            (
                "filepath: a, unrestricted: true, groups: [b], except: [c]",
                &["`groups`", "`except`"],
            ),
            ("filepath: a, unrestricted: 'true'", &["without quotes"]),
            ("filepath: a, plugin: b, name: c, groups: []", &["keep either"]),
            ("plugin: b, groups: []", &["add `name:`"]),
            ("name: b, groups: 1", &["names no agent", "must be a list"]),
            (
                "filepath: '', id: [a], groups: []",
                &["`filepath` is empty", "`id` must be a string"],
            ),
            (r#"filepath: "C:\new\a.md", groups: []"#, &["single quotes"]),
            ("filepath: a, groups: [], max_tier: write-safe", &["did you mean `write_safe`?"]),
            ("filepath: a, groups: [], max_tier: ", &["read, write_safe, write, delete"]),
        ],
    );
}

#[test]
fn a_bad_record_keeps_its_findings_to_itself() {
    let file =
        parse("agents:\n- {filepath: a, groups: b}\n- {filepath: c, groups: [d]}\n- {groups: []}");
    let counts: Vec<_> = file.agents.iter().map(|agent| agent.findings.len()).collect();
    assert_eq!((counts, file.findings.len()), (vec![1, 0], 1));
}
