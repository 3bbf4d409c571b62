use super::*;

fn redactor(home: &str, root: &str, secrets: &[&str]) -> Redactor {
    let machine = Machine { home: home.into(), root: root.into(), ..Machine::default() };
    Redactor::new(&machine, secrets.iter().map(|secret| secret.to_string()))
}

/// `#` in what is expected stands for a hidden secret.
#[track_caller]
fn check(redactor: &Redactor, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(redactor.text(text), expected.replace('#', HIDDEN), "{text}");
    }
}

#[test]
fn configured_values_go_in_every_form() {
    let secrets = ["p@ss \"w\"", "abcdefgh", "efghijkl", "line one\nline two", "k3y5", "1", "true"];
    check(
        &redactor("/home/u", "/ws", &secrets),
        &[
            (r#"p@ss "w", p@ss \"w\", p%40ss%20%22w%22"#, "#, #, #"),
            ("xabcdefghijklx", "x#x"),
            ("got line two", "got #"),
            ("\x1b[31mk3y5\x1b[0m, not ak3y5", "#, not ak3y5"),
            ("1 is true", "1 is true"),
        ],
    );
}

#[test]
fn credentials_go_with_nothing_kept() {
    let tokens = ["sk-", "rk-", "ghp_", "ghs_", "github_pat_", "xoxb-", "AKIA", "eyJabcd.efg."];
    let redactor = redactor("/home/u", "/ws", &[]);
    for token in tokens {
        check(&redactor, &[(&format!("bad ({token}0123456789ABCDEF)"), "bad (#)")]);
    }
    check(
        &redactor,
        &[
            ("Authorization: Basic dTpw was sent", "Authorization: Basic # was sent"),
            ("sent bearer abc.def", "sent bearer #"),
            ("DB_PASSWORD=a,b;c x-api-key: k", "DB_PASSWORD=# x-api-key: #"),
            (r#"{"client_secret": "a \" b", "n": 1}"#, r#"{"client_secret": #, "n": 1}"#),
            (r#"{\"token\":\"a b\"}"#, r#"{\"token\":#}"#),
            ("run --access-token abc now", "run --access-token # now"),
            ("Set-Cookie: a=1; b=2\nnext", "Set-Cookie: # next"),
            (r"PATH=C:\Program Files\x;D:\y is short", "PATH=# is short"),
            ("see (https://u:p@h.test:8/a/b?k=v#f).", "see (https://h.test:8/a/b)."),
            ("postgres://u:p/w@db/app", "postgres://db/app"),
            ("POST /messages?session=1 failed", "POST /messages failed"),
            ("-----BEGIN RSA PRIVATE KEY-----\nMIIE", "#"),
        ],
    );
}

#[test]
fn paths_name_neither_the_machine_nor_its_user() {
    check(
        &redactor("/home/a b", "/home/a b/ws", &[]),
        &[
            ("/home/a b/ws/x.md:3: in `/home/a b/.claude`", "<workspace>/x.md:3: in `~/.claude`"),
            ("/home/a b/ws2 and /home/a b.", "~/ws2 and ~."),
            ("at f (file:///opt/corp/x.js:1:2)", "at f (<external>/x.js:1:2)"),
            ("cwd=/Library/Application Support/corp/x is gone", "cwd=<external>/x is gone"),
            (r"C:\Program Files (x86)\corp\x.exe, \\nas\corp\y", "<external>/x.exe, <external>/y"),
            ("-I/home/a b/include", "-I~/include"),
        ],
    );
    check(
        &redactor(r"C:\Users\u", r"D:\ws", &[]),
        &[(r#"D:\ws\a\b "C:\\Users\\u\\c" file:///C:/Users/u/d"#, r#"<workspace>/a/b "~/c" ~/d"#)],
    );
}

#[test]
fn ordinary_text_stays() {
    let redactor = redactor("/home/u", "/", &[]);
    for text in [
        "db/query, db/*, `/*`, io.github.x/y/tool, read / write, // a comment",
        "~/.claude/agents, ./a/b, ../a/b, {root}/a/b, <workspace>/a/b, **/a/b, /mcp",
        "did you mean `secrets/get_token`? See https://h.test:8/@scope/a",
        "authorization: the server wants a Bearer token for ${input:api-token}",
        "task-management-tools and highs_and_lows_of_it",
    ] {
        assert_eq!(redactor.text(text), text);
    }
}

#[test]
fn the_cut_comes_last() {
    let text = format!("{} very-long-secret-value", "é".repeat(395));
    let clean = redactor("/home/u", "/ws", &["very-long-secret-value"]).text(&text);
    assert!(clean.chars().count() == LONGEST && clean.ends_with(" [re…"), "{clean}");
}

#[test]
fn evident_secrets_go_and_examples_stay() {
    let redactor = redactor("/home/u", "/ws", &[]);
    for (text, expected) in [
        ("See postgres://app:s3/cret@db/prod.", "See postgres://app:#@db/prod."),
        ("Bash(curl -u me:hunter2 x:*)", "Bash(curl -u me:# x:*)"),
        ("Bash(PGPASSWORD=swordfish psql:*)", "Bash(PGPASSWORD=# psql:*)"),
        ("https://x.example/?key=a1b2c3d4&page=2", "https://x.example/?key=#&page=2"),
        ("Authorization: Bearer a1b2c3d4e5", "Authorization: Bearer #"),
        ("Bash(mysql -u me -pswordfish db)", "Bash(mysql -u me -p# db)"),
        ("Bash(sshpass -p swordfish ssh -p 22)", "Bash(sshpass -p # ssh -p 22)"),
        ("Opens app:swordfish@tcp(db:3306)/prod", "Opens app:#@tcp(db:3306)/prod"),
        ("Bash(mysql -p db), Bash(mkdir -pv x)", ""),
        ("postgres://user:password@host, redis://:${PW}@host", ""),
        ("http://localhost:3000/@scope/name", ""),
        ("The page token: base64, as in max_tokens=100000 or a token returned earlier", ""),
        ("Bash(git commit:*)", ""),
    ] {
        let expected = if expected.is_empty() { text } else { &expected.replace('#', HIDDEN) };
        assert_eq!(redactor.evident(text), expected);
    }
}
