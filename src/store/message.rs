//! The commit message, which people read in `git log` and `history` reads back.
//!
//! ```text
//! assign: eng, free, review
//!
//! eng, review:
//!   + db/list_tables, db/query
//!   - old/tool
//!
//! free:
//!   all tools -> a list
//!   + db/query
//!
//! Recorded-by: agent-doctor
//! ```

use std::borrow::Cow;

use foldhash::HashMap;

use crate::model::words::some_of;
use crate::model::{AgentId, Delta};
use crate::store::git::TrackedFiles;

const TRAILER: &str = "Recorded-by: agent-doctor";
const FROM_ALL: &str = "  all tools -> a list";
const ALL_TO_NONE: &str = "  all tools -> no tools";
const TO_ALL: &str = "  a list -> all tools";
const SAME: &str = "  same tools";
const ADDED: &str = "  + ";
const REMOVED: &str = "  - ";
const WIDTH: usize = 72;

pub fn for_hand_edits<'a>(
    names: impl Iterator<Item = &'a str>,
    committed: &TrackedFiles,
) -> String {
    if committed.is_empty() {
        return "Start the store's history\n".to_owned();
    }
    format!("hand edits: {}\n", some_of(names.map(quoted), 3))
}

pub fn compose<'a>(subject: &str, agents: impl Iterator<Item = (&'a AgentId, Delta)>) -> String {
    let mut alike: HashMap<Delta, Vec<&str>> = HashMap::default();
    for (id, delta) in agents {
        alike.entry(delta).or_default().push(id);
    }
    let mut alike: Vec<_> = alike.into_iter().collect();
    alike.sort_by(|(_, a), (_, b)| a.cmp(b));

    let mut text = subject.replace(char::is_control, " ") + "\n\n";
    for (delta, ids) in alike {
        text += &wrapped("", ids).join(",\n");
        text += ":\n";
        let mut lines: Vec<String> = headline(&delta).map(str::to_owned).into_iter().collect();
        lines.extend(wrapped(ADDED, delta.added.iter().map(|tool| tool.as_str())));
        lines.extend(wrapped(REMOVED, delta.removed.iter().map(|tool| tool.as_str())));
        text += &lines.join("\n");
        text += "\n\n";
    }
    text + TRAILER + "\n"
}

fn headline(delta: &Delta) -> Option<&'static str> {
    match delta {
        Delta { from_all: true, added, .. } if added.is_empty() => Some(ALL_TO_NONE),
        Delta { from_all: true, .. } => Some(FROM_ALL),
        Delta { to_all: true, .. } => Some(TO_ALL),
        _ => delta.is_empty().then_some(SAME),
    }
}

fn wrapped<'a>(prefix: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in names.into_iter().map(quoted) {
        match lines.last_mut() {
            Some(line) if line.len() + ", ".len() + name.len() < WIDTH => {
                line.extend([", ", &name])
            }
            _ => lines.push(format!("{prefix}{name}")),
        }
    }
    lines
}

/// A name as it stands, or as a JSON string if it could be misread or act on a terminal.
fn quoted(name: &str) -> Cow<'_, str> {
    if !name.is_empty() && !name.ends_with(':') && name.chars().all(is_plain) {
        return name.into();
    }
    let mut text = String::from('"');
    for c in name.chars() {
        match c {
            '"' | '\\' => text.extend(['\\', c]),
            _ if c.is_ascii_graphic() || c == ' ' || c.is_alphanumeric() => text.push(c),
            _ => {
                text.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")))
            }
        }
    }
    (text + "\"").into()
}

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || "-_./:*@+~%".contains(c)
}

/// What each agent gained and lost; `None` if the message is not one of ours.
pub fn parse(message: &str) -> Option<Vec<(AgentId, Delta)>> {
    let message = message.replace("\r\n", "\n");
    let (body, _) = message.split_once(&format!("\n\n{TRAILER}\n"))?;
    let mut agents = Vec::new();
    for paragraph in body.split("\n\n").skip(1) {
        let (mut ids, mut added, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        let mut delta = Delta::default();
        for line in paragraph.lines() {
            match (line, line.split_at_checked(ADDED.len())) {
                (FROM_ALL | ALL_TO_NONE, _) => delta.from_all = true,
                (TO_ALL, _) => delta.to_all = true,
                (SAME, _) => {}
                (_, Some((ADDED, tools))) => added.extend(names(tools)?),
                (_, Some((REMOVED, tools))) => removed.extend(names(tools)?),
                _ => ids.extend(names(line.strip_suffix([',', ':'])?)?),
            }
        }
        (delta.added, delta.removed) = (added.into_iter().collect(), removed.into_iter().collect());
        agents.extend(ids.iter().map(|id| (AgentId::from(id.as_str()), delta.clone())));
    }
    agents.sort_by(|(a, _), (b, _)| a.cmp(b));
    Some(agents)
}

fn names(mut line: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    loop {
        let end = if line.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(line).into_iter();
            names.push(strings.next()?.ok()?);
            strings.byte_offset()
        } else {
            let end = line.find(|c| !is_plain(c)).unwrap_or(line.len());
            names.push(line[..end].to_owned());
            end
        };
        match &line[end..] {
            "" => return Some(names),
            rest => line = rest.strip_prefix(", ")?,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::Tools;

    fn name() -> impl Strategy<Value = String> {
        prop_oneof!["[a-z/:]{0,30}", "[ a,:\"\\\\#+\n\r\u{1b}-]{0,5}", any::<String>()]
    }

    fn tools() -> impl Strategy<Value = Tools> {
        let listed = prop::collection::vec(name(), 0..6).prop_map(|ids| ids.into_iter().collect());
        prop::option::of(listed).prop_map(Tools::from)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn any_change_reads_back(
            subject in name(),
            agents in prop::collection::btree_map(name(), (tools(), tools()), 0..6),
        ) {
            let delta = |(id, (old, new)): (&String, &(_, _))| (id.as_str().into(), Delta::between(old, new));
            let agents: Vec<(AgentId, Delta)> = agents.iter().map(delta).collect();
            let text = compose(&subject, agents.iter().map(|(id, delta)| (id, delta.clone())));
            prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n'));
            prop_assert_eq!(parse(&text), Some(agents));
        }
    }

    #[test]
    fn other_messages_are_not_taken_for_ours() {
        let reworded = format!("assign: eng\n\nI changed my mind.\n\n{TRAILER}\n");
        for message in ["assign: eng\n\neng:\n  + a/b\n", &reworded] {
            assert_eq!(parse(message), None, "{message}");
        }
    }
}
