//! Secrets that are known by their shape, or by the word before them.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{HIDDEN, then};

/// Words that mark a name as that of a secret.
const NAME: &str = "(?i-u:(?:api|access|private)[_ -]?key|secret|token|password|passwd|passphrase\
    |_pwd|credential|authorization)";
/// A value: in quotes, in the escaped quotes of JSON within JSON, or up to the next whitespace.
const VALUE: &str = r#""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\\".*?\\"|["']?[^\s"'`]+"#;
/// After a label, these words start a sentence rather than a secret.
const PROSE: &str = "a an the no not is are was has it its this that and or to in for of cannot \
    could must missing invalid expired required failed unknown expected token tokens header \
    authentication http";

/// The parts of a URL that may hold secrets, and the others.
pub struct Url<'a> {
    /// With its `://`.
    scheme: &'a str,
    pub credentials: &'a str,
    /// The host, the port and the path.
    pub address: &'a str,
    /// With the fragment.
    pub query: &'a str,
}

impl<'a> Url<'a> {
    /// Takes any text with `://`: a URL that is malformed holds its secrets all the same.
    pub fn split(text: &'a str) -> Option<Self> {
        let (scheme, rest) = text.split_at(text.find("://")? + 3);
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let host = authority.rsplit(['@', ']']).next().unwrap_or_default();
        // What seems a port but is no number is the start of a password that holds a slash.
        let is_cut_short = host.split_once(':').is_some_and(|(_, it)| it.parse::<u16>().is_err());
        let at = if is_cut_short { rest } else { authority }.rfind('@');
        let (credentials, rest) = at.map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]));
        let (address, query) = rest.split_once(['?', '#']).unwrap_or((rest, ""));
        Some(Self { scheme, credentials, address, query })
    }
}

/// Whether a variable, header or flag of this name is likely to hold a secret.
pub fn names_a_secret(name: &str) -> bool {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        compile(&format!("{NAME}|(?i-u:(?:^|[_-])(?:key|pat|pass|pw|auth|cookie|bearer|dsn)$)"))
    });
    NAMED.is_match(name)
}

pub fn without_colour(text: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| compile(r"\x1b\[[0-9;?]*[A-Za-z]"));
    if text.contains('\x1b') { COLOUR.replace_all(text, "") } else { text.into() }
}

pub fn without_tokens(text: &str) -> Cow<'_, str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        compile(
            r"(?x)
              (?-u:\b) (?:[sr]k-|[sr]k_live_|glpat-|xox[baprs]-) [A-Za-z0-9_-]{8,}
            | (?-u:\b) (?:gh[pousr]_|github_pat_) [A-Za-z0-9_]{8,}
            | (?:gh[pousr]_|github_pat_) [A-Za-z0-9]{20,} [A-Za-z0-9_]*
            | (?:AKIA|ASIA) [A-Z0-9]{12,}
            | eyJ [A-Za-z0-9_=-]{4,} \. [A-Za-z0-9_=-]{2,} \. [A-Za-z0-9_=-]*
            | -----BEGIN [A-Z\x20]* PRIVATE\x20KEY----- (?s:.*?) (?:-----END [A-Z\x20]* ----- | $)",
        )
    });
    TOKEN.replace_all(text, HIDDEN)
}

pub fn without_url_secrets(text: &str) -> Cow<'_, str> {
    // The second form is a request as servers log it: `POST /messages?session=1`.
    static URL: LazyLock<Regex> = LazyLock::new(|| {
        compile(r#"(://[^\s"<>`]*[^\s"<>`'.,;:)])|\?[A-Za-z0-9_.%-]+=[^\s"<>`]*"#)
    });
    if !text.contains("://") && !text.contains('?') {
        return text.into();
    }
    URL.replace_all(text, |found: &Captures<'_>| {
        let url = found.get(1).and_then(|url| Url::split(url.as_str()));
        url.map(|url| [url.scheme, url.address].concat()).unwrap_or_default()
    })
}

pub fn without_labelled_secrets(text: &str) -> Cow<'_, str> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        let key = format!(r#"{NAME}[A-Za-z0-9_-]*\\?["']?[ \t]*(?:=>|[:=])[ \t]*"#);
        let flag = format!("--[A-Za-z-]*{NAME} +");
        let scheme = "(?i-u:bearer|basic|token|digest|negotiate) +";
        compile(&format!(r"((?:{key}|{flag})(?:{scheme})?|(?i-u:\bbearer) +)({VALUE})"))
    });
    // These values may hold spaces. In `PATH`, a word after a space belongs to it if it has a
    // slash.
    static LIST: LazyLock<Regex> = LazyLock::new(|| {
        let cookies = r#"((?i-u:cookie)["']?[:=] *)("[^"\n]*"|[^\n]+)"#;
        let folders = r#"(PATH=|Path=)("[^"\n]*"|[^\s`]+(?: [^\s=]*[/\\][^\s`]*)*)"#;
        compile(&format!("{cookies}|{folders}"))
    });
    let hide = |found: &Captures<'_>| {
        let (whole, [label, value]) = found.extract();
        let word = value.trim_end_matches([',', '.', ';', ':']);
        let is_prose = PROSE.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        if is_prose && label.ends_with(' ') { whole.to_owned() } else { [label, HIDDEN].concat() }
    };
    then(LIST.replace_all(text, hide), |text| PAIR.replace_all(text, hide))
}

/// Passwords in URLs and in the flags of common clients, and labelled values that look random.
pub fn without_evident_secrets(text: &str) -> Cow<'_, str> {
    static LOGIN: LazyLock<Regex> = LazyLock::new(|| {
        let url = r#"(://[^\s:/@"'<>]*:)([^\s"'<>]+)(@)"#;
        let flag = r#"((?:^|\s)(?:-u|--user)[ =]["']?[^\s:]+:)([^\s"':)]+)()"#;
        let password = r#"((?i-u:passw(?:or)?d)=["']?)([^\s"':;&)]{6,})()"#;
        let client = r"(?:mysql|mariadb)\w*\s(?:[^|;&)]*\s)?-p|sshpass\s+-p\s*|redis-cli\s(?:[^|;&)]*\s)?-a\s+";
        let client = format!(r#"((?:{client})["']?)([^\s"':)]+)()"#);
        let go_dsn = r"([A-Za-z0-9_]+:)([^\s:@]+)(@(?:tcp|unix)\()";
        compile(&format!("{url}|{flag}|{password}|{client}|{go_dsn}"))
    });
    static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
        let label = format!(r#"(?:{NAME}[A-Za-z0-9_-]*|(?i-u:[?&]key|\bbearer))["']?[ =:]+["']?"#);
        compile(&format!(
            r"({label}(?:(?i-u:bearer|basic|token) +)?)([A-Za-z0-9+/_.~!@#%^=-]{{6,}})()"
        ))
    });
    let hide = |found: &Captures<'_>, is_secret: fn(&str) -> bool| {
        let (whole, [before, value, after]) = found.extract();
        if is_secret(value) { [before, HIDDEN, after].concat() } else { whole.to_owned() }
    };
    if !text.contains([':', '=', ' ']) {
        return text.into();
    }
    let clean = then(LOGIN.replace_all(text, |it: &Captures<'_>| hide(it, is_password)), |text| {
        LABELLED.replace_all(text, |it: &Captures<'_>| hide(it, looks_random))
    });
    if clean == text { text.into() } else { clean }
}

fn is_password(value: &str) -> bool {
    let is_port =
        value.split('/').next().is_some_and(|it| it.parse::<u16>().is_ok()) && value.contains('/');
    let is_placeholder = value.starts_with(['$', '{', '[', '*', '%', '<'])
        || ["pass", "password", "pw", "pwd", "secret", "token"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(value));
    !is_port && !is_placeholder
}

/// Whether letters and digits alternate as in a random token, unlike in `base64` or `v2-token`.
fn looks_random(value: &str) -> bool {
    let kinds: Vec<bool> =
        value.bytes().filter(u8::is_ascii_alphanumeric).map(|it| it.is_ascii_digit()).collect();
    let turns = kinds.windows(2).filter(|pair| pair[0] != pair[1]).count();
    turns >= 3 || (turns > 0 && kinds.len() == value.len() && value.len() >= 12)
}

pub(super) fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}
