//! The differences as findings, each with its next step.

use super::{Altered, Hold, Reconciliation, References, ServerReport, Source, Succession};
use crate::fleet::{Context, Fleet};
use crate::mcp::renames::RenameKind;
use crate::model::codes::reconcile as codes;
use crate::model::{Finding, State, words};

pub fn of(context: &Context, report: &Reconciliation, references: &References) -> Vec<Finding> {
    let mut findings = Vec::new();
    for server in &report.servers {
        let gone = server.gone.iter().map(|tool| {
            references.place(tool, Finding::new(codes::GONE, format!("`{tool}` is gone")))
        });
        let renames =
            server.renames.iter().map(|it| references.place(&it.from, succession(context, it)));
        let changed =
            server.changed.iter().map(|it| references.place(&it.tool, altered(context, it)));
        let mentions = server.mentions.iter().map(|it| {
            let message = format!("the prompt of `{}` refers to `#tool:{}`", it.agent, it.mention);
            let finding = Finding::new(codes::STALE_MENTION, message);
            let finding = finding.in_file(&it.path).on_line(it.line);
            match &it.successor {
                Some(new) => finding.with_remedy(format!("write `#tool:{new}` there")),
                None => finding,
            }
        });
        let whole = unlisted(server, report.source).into_iter().chain(new(server));
        let all = whole.chain(gone).chain(renames).chain(changed).chain(mentions);
        findings.extend(all.map(|finding| finding.named(&server.name)));
    }
    findings.extend(report.left_out.iter().map(|name| {
        let message =
            format!("`{name}` is configured, but not in the store, so it was not started");
        let remedy = format!("run `{}`", context.command("onboard", [name]));
        Finding::new(codes::LEFT_OUT, message).named(name).with_remedy(remedy)
    }));
    findings
}

/// A suggested `rename` that starts no server goes by the recorded roster, which may lack the name.
pub fn unrecorded(fleet: &Fleet, server: &ServerReport, source: Source) -> Option<Finding> {
    let (name, roster) = (&server.name, fleet.store.rosters.get(&server.name)?);
    let waiting = server.renames.iter().filter(|it| it.hold.is_some() && it.in_use);
    let mut successors = waiting.filter_map(|it| it.to.server_tool());
    let lacking = successors.find(|leaf| roster.tool(leaf.tool).is_none())?.leaf();
    let remedy = match source {
        Source::Listed => "run this command with `--write` first, which records the roster",
        Source::Pasted => "add `--live` to the `rename`, or record a saved list with `--roster`",
    };
    let message = format!("`rename` refuses `{lacking}` while the recorded roster lacks it");
    Some(Finding::new(codes::NOT_FOLLOWED, message).named(name).with_remedy(remedy))
}

/// A server that failed has a finding of its own, with the cause.
fn unlisted(server: &ServerReport, source: Source) -> Option<Finding> {
    let name = &server.name;
    let (code, why) = match (server.state, source) {
        (State::Unavailable, _) => (codes::NOT_CONFIGURED, format!("no host here runs `{name}`")),
        (State::Unknown, Source::Pasted) => {
            (codes::NOT_LISTED, format!("the text shows no tool of `{name}`"))
        }
        (State::Unknown, _) => (codes::NOT_LISTED, format!("no roster of `{name}` was given")),
        _ => return None,
    };
    Some(Finding::new(code, format!("{why}, so it was not compared")))
}

fn new(server: &ServerReport) -> Option<Finding> {
    let message = format!("not in the store: {}", words::some_of(&server.new, 10));
    (!server.new.is_empty()).then(|| Finding::new(codes::NEW, message))
}

fn succession(context: &Context, succession: &Succession) -> Finding {
    let Succession { from, to, kind, hold, .. } = succession;
    let (code, verb) = match kind {
        RenameKind::Case => (codes::CASE, "is spelled"),
        RenameKind::Rename => (codes::RENAMED, "is now"),
        RenameKind::Merge => (codes::RENAMED, "is now part of"),
    };
    let Some(hold) = hold else { return Finding::new(code, format!("`{from}` {verb} `{to}`")) };
    let verb = if *hold == Hold::Unsure { "may now be" } else { verb };
    let message = format!("`{from}` {verb} `{to}`; not followed: {hold}");
    let remedy = match succession.command(context) {
        Some(command) => format!("if its holders should have `{to}`, run `{command}`"),
        None => "nothing needs to be done, since nothing names the old tool".to_owned(),
    };
    Finding::new(codes::NOT_FOLLOWED, message).with_remedy(remedy)
}

fn altered(context: &Context, altered: &Altered) -> Finding {
    let message = format!("`{}` {altered}", altered.tool);
    let (Some((given, now)), Some(leaf)) = (altered.rise, altered.tool.server_tool()) else {
        return Finding::new(codes::CHANGED, message);
    };
    let onboard = context.command("onboard", [leaf.server]);
    let onboard = onboard.option("--tier", &format!("{}={now}", leaf.tool)).write();
    Finding::new(codes::RISKIER, message)
        .with_remedy(format!("`{onboard}` moves it; with `={given}` it is approved as it is"))
}
