//! The files that `envFile` names.

/// The variables in order. As in the hosts, a line that sets none is skipped, and `$` is text.
pub fn parse(text: &str) -> Vec<(String, String)> {
    let text = text.replace("\r\n", "\n");
    let (mut pairs, mut rest) = (Vec::new(), text.as_str());
    while !rest.is_empty() {
        let (line, below) = split_line(rest);
        let Some((name, start)) = name_in(line) else {
            rest = below;
            continue;
        };
        let (value, after) = match quoted(rest[start..].trim_start_matches([' ', '\t'])) {
            Some((value, after)) => (value, split_line(after).1),
            None => (without_comment(&line[start..]).trim().to_owned(), below),
        };
        pairs.push((name.to_owned(), value));
        rest = after;
    }
    pairs
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// The name that `line` sets, and where its value starts.
fn name_in(line: &str) -> Option<(&str, usize)> {
    let sign = line.find(['=', ':'])?;
    let name = line[..sign].trim();
    let name = name.strip_prefix("export ").unwrap_or(name).trim_start();
    let is_name = name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    (is_name && !name.is_empty()).then_some((name, sign + 1))
}

/// The value in quotes at the start of `text`, which may span lines, and what follows it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let quote = chars.next().filter(|c| "\"'`".contains(*c))?;
    let mut value = String::new();
    loop {
        match chars.next()? {
            c if c == quote => return Some((value, chars.as_str())),
            '\\' if quote == '"' => match chars.next()? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                '"' => value.push('"'),
                other => value.extend(['\\', other]),
            },
            c => value.push(c),
        }
    }
}

fn without_comment(value: &str) -> &str {
    let mut marks = value.match_indices('#').map(|(at, _)| &value[..at]);
    marks.find(|before| before.ends_with([' ', '\t'])).unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_write() {
        for (text, expected) in [
            ("# A=0\r\n\r\nexport A = 1 # why\r\nB=\r\njunk", &["A=1", "B="][..]),
            ("A=a#b=$C\nB: c:d", &["A=a#b=$C", "B=c:d"]),
            ("A=\"x\\n\\\" # y\" # z\nB='C:\\new'", &["A=x\n\" # y", "B=C:\\new"]),
            ("A=\"one\nB=two\"\nC='open\nD=é", &["A=one\nB=two", "C='open", "D=é"]),
        ] {
            let pairs = parse(text).into_iter().map(|(name, value)| format!("{name}={value}"));
            assert_eq!(pairs.collect::<Vec<_>>(), expected);
        }
    }
}
