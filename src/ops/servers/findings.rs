//! The differences as findings, each with its next step.

use super::{
    ChangedTool, Choice, EvidenceKind, Fate, Obstacle, Reconciliation, References, ServerReport,
    Succession,
};
use crate::fleet::{Command, Context};
use crate::mcp::renames::RenameKind;
use crate::model::codes::onboard::{OUTGROWN, STILL_LISTED};
use crate::model::codes::reconcile as codes;
use crate::model::{Finding, Groups, LeafSet, State, Tier, words};

pub fn differences(
    context: &Context,
    report: &Reconciliation,
    references: &References,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for server in &report.servers {
        let gone = server.gone.without(&server.dropped().cloned().collect());
        let gone = gone.iter().map(|tool| {
            let finding =
                references.place(tool, Finding::new(codes::GONE, format!("`{tool}` is gone")));
            let drop = report.commands.settling(&server.name, [(tool, Fate::Drop)]).write();
            match report.source {
                EvidenceKind::Listed => {
                    finding.with_remedy(format!("`{drop}` takes it out of the store and the files"))
                }
                EvidenceKind::Pasted => finding,
            }
        });
        let renames = server.renames.iter().map(|it| {
            references.place(&it.from, succession(it, report.command_for(context, server, it)))
        });
        let changed =
            server.changed.iter().map(|it| references.place(&it.tool, altered(report, server, it)));
        let mentions = server.mentions.iter().map(|it| {
            let message = format!("the prompt of `{}` refers to `#tool:{}`", it.agent, it.mention);
            let finding = Finding::new(codes::STALE_MENTION, message);
            let finding = finding.in_file(&it.path).on_line(it.line);
            match &it.successor {
                Some(new) => finding.with_remedy(format!("write `#tool:{new}` there")),
                None => finding,
            }
        });
        let whole = unlisted(server, report).into_iter().chain(new(server, report));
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

/// The tools that have changed so that their group is too low for them.
pub fn outgrown(report: &Reconciliation) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (server, sorting) in report.sortings() {
        for tool in &sorting.tools {
            let Some(tier) = tool.outgrown else { continue };
            let message = format!(
                "`{}` has changed and now seems to be of tier {tier}, not {}",
                tool.leaf, tool.tier
            );
            let command =
                report.commands.placing(&server.name, [(&tool.leaf, Choice::Tier(tier))]).write();
            findings.push(
                Finding::new(OUTGROWN, message)
                    .named(&server.name)
                    .with_remedy(format!("`{command}` moves it")),
            );
        }
    }
    findings
}

/// The tools that the user has raised or left out, and that one of their own `groups` still gives.
pub fn still_listed(context: &Context, report: &Reconciliation, groups: &Groups) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (server, sorting) in report.sortings() {
        for tool in sorting.tools.iter().filter(|tool| tool.is_chosen) {
            let is_lower = |tier: Tier| tool.group.is_none() || tier < tool.tier;
            let mut lower = groups.assignable().filter(|group| group.tier().is_some_and(is_lower));
            let group = lower.find(|group| {
                groups.tools_of(&group.name).is_some_and(|it| it.contains(&tool.leaf))
            });
            findings.extend(group.map(|group| {
                let message = format!("`{}` still gives `{}`", group.name, tool.leaf);
                Finding::new(STILL_LISTED, message)
                    .named(&server.name)
                    .in_file(&context.layout.toolsets)
            }));
        }
    }
    findings
}

/// A server that failed has a finding of its own, with the cause.
fn unlisted(server: &ServerReport, report: &Reconciliation) -> Option<Finding> {
    let name = &server.name;
    let (code, why) = match (server.state, report.source) {
        _ if report.is_empty(server) => return None,
        (State::Unavailable, _) => (codes::NOT_CONFIGURED, format!("no host here runs `{name}`")),
        (State::Unknown, EvidenceKind::Pasted) => {
            (codes::NOT_LISTED, format!("the text shows no tool of `{name}`"))
        }
        (State::Unknown, _) => (codes::NOT_LISTED, format!("no roster of `{name}` was given")),
        _ => return None,
    };
    Some(Finding::new(code, format!("{why}, so it was not compared")))
}

fn new(server: &ServerReport, report: &Reconciliation) -> Option<Finding> {
    let sorted = server
        .sorting
        .iter()
        .flat_map(|it| &it.tools)
        .filter(|it| it.standing.is_edit() || it.is_chosen);
    let new = server.new.without(&sorted.map(|tool| tool.leaf.clone()).collect::<LeafSet>());
    if new.is_empty() {
        return None;
    }
    let finding =
        Finding::new(codes::NEW, format!("not in the store: {}", words::some_of(&new, 10)));
    let sort = report.commands.about(&server.name).flag("--yes");
    Some(match server.sorting {
        Some(_) => {
            finding.with_remedy(format!("`{sort}` previews sorting new tools into tiered groups"))
        }
        None => finding,
    })
}

fn succession(succession: &Succession, command: Option<Command>) -> Finding {
    let Succession { from, to, kind, obstacle, .. } = succession;
    let (code, verb) = match kind {
        RenameKind::Case => (codes::CASE, "is spelled"),
        RenameKind::Rename => (codes::RENAMED, "is now"),
        RenameKind::Merge => (codes::RENAMED, "is now part of"),
    };
    let Some(obstacle) = obstacle else {
        return Finding::new(code, format!("`{from}` {verb} `{to}`"));
    };
    let verb = if *obstacle == Obstacle::Unsure { "may now be" } else { verb };
    let message = format!("`{from}` {verb} `{to}`; not followed: {obstacle}");
    let remedy = match command {
        Some(command) => format!("if its holders should have `{to}`, run `{command}`"),
        None => "nothing needs to be done, since nothing names the old tool".to_owned(),
    };
    Finding::new(codes::NOT_FOLLOWED, message).with_remedy(remedy)
}

fn altered(report: &Reconciliation, server: &ServerReport, altered: &ChangedTool) -> Finding {
    let message = format!("`{}` {altered}", altered.tool);
    let Some(rise) = altered.rise else { return Finding::new(codes::CHANGED, message) };
    let command =
        report.commands.placing(&server.name, [(&altered.tool, Choice::Tier(rise.new))]).write();
    Finding::new(codes::RISKIER, message)
        .with_remedy(format!("`{command}` moves it; with `={}` it is approved as it is", rise.old))
}
