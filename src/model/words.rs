//! Small pieces of wording that messages share.

use std::borrow::Cow;
use std::fmt::Display;

/// "1 tool", "2 tools".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b, c".
pub fn join(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// "a, b and 3 more", naming at most `most`.
pub fn some_of(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let named = join(items.by_ref().take(most));
    match items.count() {
        0 => named,
        rest => format!("{named} and {rest} more"),
    }
}

/// The candidate that `word` is most likely a typo of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 200;
    let lower = word.to_lowercase();
    let own_letters = letters(word);
    let allowed = (word.chars().count() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|other| *other != word && other.len() <= LONGEST)
        .filter(|other| other.len().abs_diff(word.len()) <= allowed)
        // An edit brings in or takes out one kind of letter at most, which is far cheaper to count.
        .filter(|other| (letters(other) ^ own_letters).count_ones() as usize <= 2 * allowed)
        .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, other)| other)
}

/// A bit for each ASCII character that occurs in `word`. The two cases of a letter share one, as
/// do some other characters.
fn letters(word: &str) -> u32 {
    word.bytes().filter(u8::is_ascii).fold(0, |bits, byte| bits | 1 << (byte % 32))
}

/// `word` as one argument of a command that the user can paste into a shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        quoted_for_windows(word).into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// cmd.exe, PowerShell and Git Bash agree on double quotes, unless one of them would expand
/// something inside. Such a word is quoted for PowerShell.
fn quoted_for_windows(word: &str) -> String {
    // PowerShell takes typographic quotes for plain ones.
    let is_special = |c: char| "\"$`%!“”„".contains(c) || c.is_control();
    if !word.contains(is_special) && !word.ends_with('\\') && !word.contains(r"\\") {
        return format!("\"{word}\"");
    }
    let mut text = String::from('\'');
    for c in word.chars() {
        text.extend(std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 }));
    }
    text + "'"
}

/// `text` without case and punctuation, which hosts and servers change in a name.
pub fn squeeze(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `text` holds a pattern with free text, such as `Bash(git commit:*)`.
pub fn has_pattern(text: &str) -> bool {
    if memchr::memchr2(b'(', b'"', text.as_bytes()).is_none() {
        return false;
    }
    let in_rule =
        ["\": allow", "\": ask", "\": deny", "resource: \""].iter().any(|it| text.contains(it));
    in_rule || text.match_indices('(').any(|(at, _)| text[..at].ends_with(char::is_alphanumeric))
}

/// Whether `text` has the look of a whole map of rules, as in `permission: {edit: ask}`.
pub fn is_rules(text: &str) -> bool {
    text.starts_with("tools: ")
        || text.starts_with("permission: ")
        || text.starts_with("permissions: ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_swaps_and_case_but_not_strangers() {
        let groups = ["read_db", "write_db", "read_files"];
        assert_eq!(closest("read_bd", groups), Some("read_db"));
        assert_eq!(closest("READ_DB", groups), Some("read_db"));
        assert_eq!(closest("deploy", groups), None);
    }

    #[test]
    fn on_windows_a_word_is_quoted_for_all_shells_or_else_for_powershell() {
        for (word, quoted) in [
            ("kit:*", r#""kit:*""#),
            ("C:/Users/O'Brien/a & b", r#""C:/Users/O'Brien/a & b""#),
            ("it's $(x)", "'it''s $(x)'"),
            ("$a’; b", "'$a’’; b'"),
            (r"a b\", r"'a b\'"),
        ] {
            assert_eq!(quoted_for_windows(word), quoted);
        }
    }

    #[test]
    #[cfg(unix)]
    fn quotes_what_a_shell_would_interpret() {
        assert_eq!(shell_word("kit:eng"), "kit:eng");
        assert_eq!(shell_word("~common"), "'~common'");
        assert_eq!(shell_word("it's $(x)"), r"'it'\''s $(x)'");
    }
}
