//! As much of a shell's grammar as it takes to find what a command line starts.

/// A program and its arguments, without quotes and with variables unexpanded.
pub struct CommandLine {
    pub program: String,
    pub args: Vec<String>,
}

impl CommandLine {
    /// The first command of `line` that is more than assignments.
    pub fn parse(line: &str) -> Option<Self> {
        let mut chars = line.chars();
        while !chars.as_str().is_empty() {
            let mut words = next_command(&mut chars).into_iter().skip_while(|it| it.contains('='));
            if let Some(program) = words.next() {
                return Some(Self { program, args: words.collect() });
            }
        }
        None
    }

    /// The argument that an interpreter is told to run.
    pub fn script(&self) -> Option<&str> {
        const INTERPRETERS: [&str; 10] =
            ["bash", "sh", "zsh", "node", "bun", "python", "python3", "ruby", "perl", "pwsh"];
        const SUFFIXES: [&str; 9] = ["sh", "js", "mjs", "cjs", "ts", "py", "rb", "pl", "ps1"];
        let name = self.program.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
        let script = self.args.first().filter(|it| !it.starts_with('-'))?;
        let (_, suffix) = script.rsplit_once('.')?;
        (INTERPRETERS.contains(&name) && SUFFIXES.contains(&suffix)).then_some(script)
    }
}

/// The words up to the next operator. A substitution stays within its word.
fn next_command(chars: &mut std::str::Chars<'_>) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut quote, mut depth) = (None, 0_usize);
    while let Some(c) = chars.next() {
        match c {
            '\\' if !cfg!(windows) && quote != Some('\'') => word.extend(chars.next()),
            '`' if quote.is_none_or(|open| open == c) => {
                quote = quote.xor(Some(c));
                word.push(c);
            }
            _ if quote == Some(c) => quote = None,
            _ if quote.is_some() => word.push(c),
            '"' | '\'' => quote = Some(c),
            '(' | '{' if depth > 0 || word.ends_with(['$', '=']) => {
                depth += 1;
                word.push(c);
            }
            _ if depth > 0 => {
                depth -= usize::from(matches!(c, ')' | '}'));
                word.push(c);
            }
            '#' if word.is_empty() => {
                chars.find(|&c| c == '\n');
                break;
            }
            ';' | '&' | '|' | '\n' | '(' | ')' | '<' | '>' => break,
            _ if c.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_is_the_first_word_that_assigns_nothing() {
        for (line, program) in [
            ("A=1 B='x y' run --key z", Some("run")),
            ("A=$(echo a b) B=`echo c d` run", Some("run")),
            ("A=1; run|other", Some("run")),
            ("# note\nrun>out", Some("run")),
            (r#""$DIR"/my" "hook.sh arg"#, Some("$DIR/my hook.sh")),
            ("A='never closed run", None),
        ] {
            assert_eq!(CommandLine::parse(line).map(|it| it.program).as_deref(), program, "{line}");
        }
    }
}
