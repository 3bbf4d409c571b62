//! What went wrong in a session. A refused call comes with what would let it through.

use std::path::Path;

use super::evidence::{LogEvidence, Session};
use crate::fleet::{Agent, Context};
use crate::hosts::access::{Effect, Permit};
use crate::hosts::logs;
use crate::model::codes::session::{SERVER_FAILED, TOOL_DENIED, TOOL_FAILED, TOOL_UNAVAILABLE};
use crate::model::{Code, Finding, Leaf, ServerTool, Severity, words};
use crate::sessions::{Calls, Digest, ServerStatus};

impl<'a> LogEvidence<'a> {
    /// What is wrong with each log, and what was refused in it.
    pub fn findings(&self, context: &Context) -> Vec<Finding> {
        let mut findings = Vec::new();
        for session @ Session { digest, .. } in &self.sessions {
            findings.extend(digest.findings.iter().cloned().map(Finding::demoted));
            let refused = digest.calls.iter().filter(|calls| calls.unavailable > 0);
            findings.extend(refused.map(|calls| self.refusal(context, session, calls)));
            findings.extend(summed(digest, TOOL_DENIED, "were denied", |calls| calls.denied));
            findings.extend(summed(digest, TOOL_FAILED, "failed", |calls| {
                calls.failed.saturating_sub(calls.unavailable + calls.denied)
            }));
            findings.extend(failed_servers(digest));
        }
        findings
    }

    fn refusal(&self, context: &Context, session: &Session<'a>, calls: &Calls) -> Finding {
        let (agent, leaves) = (session.caller(calls), self.leaves(session, calls));
        let name = agent.map(|agent| &*agent.id).or(calls.agent.as_deref());
        let tool = match &leaves[..] {
            [leaf] if leaf.as_str() != calls.tool => format!("`{}` ({leaf})", calls.tool),
            _ => format!("`{}`", calls.tool),
        };
        let message = format!(
            "{} was refused {} of {tool}, which the host had not offered",
            name.map_or("the model".to_owned(), |name| format!("`{name}`")),
            words::count(calls.unavailable as usize, "call"),
        );
        let finding = Finding::new(TOOL_UNAVAILABLE, message)
            .named(name.unwrap_or(&calls.tool))
            .in_file(&session.digest.path);
        let finding = Finding { line: calls.line, ..finding };
        if logs::host_of(session.digest.format).is_none() {
            return finding.with_remedy(
                "if it should have the tool, check the `toolFilter` of the subagent, and that the \
                 row which provides the tool is on",
            );
        }
        match &leaves[..] {
            [leaf] => self.advise(context, session, agent, leaf, finding),
            [] => finding.with_remedy(
                "no known tool has this name: the model may have made it up, or its server is not \
                 configured here",
            ),
            several => {
                let why = context.command("why", [name.unwrap_or("AGENT"), "TOOL"]);
                let several = words::some_of(several, 8);
                finding.with_remedy(format!("it may be any of {several}; ask `{why}` about each"))
            }
        }
    }

    fn advise(
        &self,
        context: &Context,
        session: &Session<'_>,
        agent: Option<&Agent>,
        leaf: &Leaf,
        finding: Finding,
    ) -> Finding {
        let outage = session.server_of(leaf).and_then(outage).zip(ServerTool::parse(leaf));
        let outage = outage.map(|(state, ServerTool { server, .. })| {
            let probe = context.verb("doctor").flag("--live");
            format!("the server `{server}` {state} in that session; `{probe}` tries it now")
        });
        let Some(agent) = agent.filter(|it| it.readable().is_some()) else {
            let grant = context.command("grant", ["AGENT", leaf]);
            return finding.with_remedy(outage.unwrap_or_else(|| {
                format!(
                    "the log leads to no agent file here; if one ran, `{grant}` gives it the tool"
                )
            }));
        };
        let why = context.command("why", [&*self.fleet.name_of(agent), leaf]);
        let access = self.fleet.own_access(agent);
        if let Some(grant) = self.fleet.narrowest_grant(context, agent, leaf) {
            let besides = outage.map(|outage| format!("; besides, {outage}")).unwrap_or_default();
            finding.with_remedy(format!("if it should have the tool, run `{grant}`{besides}"))
        } else if let permit @ Permit::Rule(rule) = access.permit_of(leaf)
            && !permit.is_held()
        {
            let finding = finding.with_remedy(format!("{}; see `{why}`", rule.cause.message));
            if rule.effect == Effect::Replace {
                finding.with_severity(Severity::Info)
            } else {
                finding
            }
        } else if !access.permits(leaf) {
            finding.with_remedy(format!("its file does not give the tool; see `{why}`"))
        } else if let Some(outage) = outage {
            finding.with_remedy(format!("its file gives the tool, but {outage}"))
        } else if agent.path.as_ref().is_some_and(|file| is_newer(file, &session.digest.path)) {
            let remedy = "its file has changed since and gives the tool now; start a new session";
            finding.with_severity(Severity::Info).with_remedy(remedy)
        } else {
            let why = why.flag("--live");
            finding.with_remedy(format!(
                "its file gives the tool now, so the server or the host may lack it; see `{why}`"
            ))
        }
    }
}

/// One finding for all the tools of a log for which `count` is not zero.
fn summed(
    digest: &Digest,
    code: &'static Code,
    outcome: &str,
    count: impl Fn(&Calls) -> u64,
) -> Option<Finding> {
    let affected: Vec<&Calls> = digest.calls.iter().filter(|calls| count(calls) > 0).collect();
    let tools = affected.iter().map(|calls| format!("`{}` ({})", calls.tool, count(calls)));
    let finding = Finding::new(code, format!("calls {outcome}: {}", words::some_of(tools, 8)));
    Some(Finding { line: affected.first()?.line, ..finding.in_file(&digest.path) })
}

/// A server that is still starting when a log last mentions it may well have come up.
fn failed_servers(digest: &Digest) -> impl Iterator<Item = Finding> {
    let settled = digest.servers.iter().filter(|(_, status)| *status != ServerStatus::Pending);
    settled.filter_map(|(name, status)| {
        let message = format!("the server `{name}` {}", outage(*status)?);
        Some(Finding::new(SERVER_FAILED, message).named(name).in_file(&digest.path))
    })
}

fn outage(status: ServerStatus) -> Option<&'static str> {
    match status {
        ServerStatus::Failed => Some("had failed"),
        ServerStatus::NeedsAuth => Some("was waiting for a sign-in"),
        ServerStatus::Pending => Some("was still starting"),
        ServerStatus::Connected => None,
    }
}

fn is_newer(file: &Path, other: &Path) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    modified(file).zip(modified(other)).is_some_and(|(file, other)| file > other)
}
