//! Secrets that are known by their value.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::HIDDEN;

const SHORTEST: usize = 4;
/// A shorter secret counts only as a whole word: it could be part of any other by chance.
const DISTINCTIVE: usize = 7;
/// Common settings and placeholders, which are not treated as secrets.
const HARMLESS: &str = "true false null none auto info debug warn warning error trace default \
    test admin root user password secret token bearer basic localhost 127.0.0.1 application/json";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Clone)]
pub struct Values(Option<AhoCorasick>);

impl Values {
    pub fn new(secrets: impl IntoIterator<Item = String>) -> Self {
        let secrets: BTreeSet<String> = secrets.into_iter().collect();
        let forms = secrets.iter().flat_map(|secret| forms(secret.trim()));
        let forms: BTreeSet<String> = forms.filter(|form| !is_harmless(form)).collect();
        let build = || AhoCorasick::new(&forms).expect("configs are far below the 2 GiB it holds");
        Self((!forms.is_empty()).then(build))
    }

    pub fn hide<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let found = self.0.iter().flat_map(|finder| finder.find_overlapping_iter(text));
        let mut places: Vec<Range<usize>> =
            found.map(|found| found.range()).filter(|place| stands_out(text, place)).collect();
        if places.is_empty() {
            return text.into();
        }
        places.sort_by_key(|place| place.start);
        let (mut clean, mut done) = (String::new(), 0);
        for place in places {
            // Secrets that overlap are hidden as one.
            if place.start >= done {
                clean.extend([&text[done..place.start], HIDDEN]);
            }
            done = done.max(place.end);
        }
        (clean + &text[done..]).into()
    }
}

/// The ways in which a program may print `secret`: as it is, in JSON, in a URL, line by line.
fn forms(secret: &str) -> Vec<String> {
    let json = serde_json::Value::from(secret).to_string();
    let mut forms = vec![
        secret.to_owned(),
        json[1..json.len() - 1].to_owned(),
        utf8_percent_encode(secret, RESERVED).to_string(),
        percent_decode_str(secret).decode_utf8_lossy().into_owned(),
    ];
    let lines = secret.lines().map(str::trim).filter(|line| line.len() >= DISTINCTIVE);
    forms.extend(lines.map(str::to_owned));
    forms
}

fn is_harmless(value: &str) -> bool {
    value.len() < SHORTEST || HARMLESS.split(' ').any(|word| word.eq_ignore_ascii_case(value))
}

fn stands_out(text: &str, place: &Range<usize>) -> bool {
    place.len() >= DISTINCTIVE
        || !(text[..place.start].ends_with(char::is_alphanumeric)
            || text[place.end..].starts_with(char::is_alphanumeric))
}
