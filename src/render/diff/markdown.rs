//! `diff` as the comment of a pull request. Whatever comes from a file stays inside a code span.

use super::{Line, causes, lines, remark, tally};
use crate::ops::diff::Diff;
use crate::render::{View, clean};

/// GitHub takes 65,536 characters in a comment.
const LONGEST: usize = 60_000;

pub fn to_markdown(diff: &Diff, View { redaction, .. }: &View<'_>) -> String {
    let code = |text: &str| span(&redaction.prose(text));
    let mut text = format!(
        "### Access of agents\n\nSince {} ({}): {}.\n",
        code(&diff.rev),
        diff.commit,
        tally(diff)
    );
    let mut blocks = Vec::new();
    for finding in &diff.findings {
        let place =
            finding.path.as_ref().map(|path| code(&redaction.shown(path))).unwrap_or_default();
        blocks.push(format!("\n> {place}: {}\n", code(&finding.message)));
    }
    for agent in &diff.agents {
        let (id, path) = (code(&agent.id), code(&redaction.shown(&agent.path)));
        let mut block = format!("\n#### {id}\n\n{}{path}\n\n", remark(agent).replace("  ", ": "));
        for (verb, changes) in [("**Gains**", &agent.added), ("Loses", &agent.removed)] {
            for Line { tier, guest, tools } in lines(changes) {
                let guest = guest.map(|it| format!(", in {it}")).unwrap_or_default();
                let tools: Vec<_> = tools.into_iter().map(code).collect();
                block += &format!("- {verb} ({tier}{guest}): {}\n", tools.join(", "));
            }
        }
        block.extend(
            causes(agent)
                .iter()
                .map(|it| format!("- Cause: {}\n", code(&it.message.replace('`', "")))),
        );
        blocks.push(block);
    }
    for (at, block) in blocks.iter().enumerate() {
        if text.len() + block.len() > LONGEST {
            return text
                + &format!(
                    "\n{} more are left out here. `agent-doctor diff` shows all.\n",
                    blocks.len() - at
                );
        }
        text += block;
    }
    text
}

/// A code span around `text`, fenced with more backticks than any run inside it.
fn span(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", clean(text))
}
