//! The `sessions` stage: what the hosts' logs say about agents. Nothing in a log blocks a write.

mod evidence;
mod failures;
mod history;
mod names;
mod reading;

use std::collections::BTreeSet;

pub use evidence::{LogEvidence, Seen, Sighting};
pub use history::CallHistory;
pub use reading::LogBatch;

use super::{StageOutcome, WriteTarget};
use crate::fleet::{Agent, Context, Fleet};
use crate::hosts::{self, Coverage, Host};
use crate::model::{Finding, Leaf, State, Tools, codes, words};
use crate::sessions::{Extent, Log};

/// How many logs `doctor` reads, and how many bytes of each.
const MOST_LOGS: usize = 8;
const MOST_BYTES: u64 = 4 << 20;

/// The newest logs, for `doctor`.
pub(super) fn examine(context: &Context, fleet: &Fleet) -> StageOutcome {
    let mut logs = hosts::logs::newest(&context.machine, MOST_LOGS + 1);
    let has_older = logs.len() > MOST_LOGS;
    logs.truncate(MOST_LOGS);
    let is_large = |log: &Log| log.size > MOST_BYTES;
    let extent = |log| if is_large(log) { Extent::Bounded(MOST_BYTES) } else { Extent::Whole };
    let reading = LogBatch::of(fleet, logs.iter().map(|log| (&*log.path, extent(log))).collect());

    let state = or_unsupported(reading.state(), fleet.in_view());
    let mut findings = LogEvidence::of(context, fleet, reading.digests).findings(context);
    findings.extend(reading.failures.into_iter().map(Finding::demoted));
    let large = logs.iter().filter(|log| is_large(log)).count();
    findings.extend(partly_read(context, has_older, large));
    findings.extend(unread_hosts(fleet).filter(|_| state != State::Unsupported));
    StageOutcome { state, findings, ..StageOutcome::default() }
}

/// Warns of tools that a write takes from an agent which used them lately.
pub(super) fn before_write(
    context: &Context,
    fleet: &Fleet,
    targets: &[WriteTarget<'_>],
) -> StageOutcome {
    let agents = || targets.iter().map(|target| target.agent);
    let losers: Vec<_> = targets.iter().filter(|target| loses(target)).collect();
    if losers.is_empty() {
        let outcome =
            StageOutcome::over(hosts::logs::newest(&context.machine, 1).len(), Vec::new());
        return StageOutcome { state: or_unsupported(outcome.state, agents()), ..outcome };
    }
    let reading = LogBatch::recent(context, fleet);
    let state = or_unsupported(reading.state(), agents());
    let evidence = LogEvidence::of(context, fleet, reading.digests);
    let findings = losers.into_iter().filter_map(|target| in_use(context, &evidence, target));
    StageOutcome { state, findings: findings.collect(), ..StageOutcome::default() }
}

/// `Unsupported` if we read the logs of none of the agents' hosts, and else `state`.
fn or_unsupported<'a>(state: State, agents: impl Iterator<Item = &'a Agent>) -> State {
    let mut agents = agents.peekable();
    let is_unread = agents.peek().is_some() && agents.all(|agent| agent.host.logs().is_none());
    if is_unread { State::Unsupported } else { state }
}

/// A note for each host that has agents here, and whose logs we cannot read.
fn unread_hosts(fleet: &Fleet) -> impl Iterator<Item = Finding> {
    let is_unread =
        |host: &&&dyn Host| host.logs().is_none() && fleet.in_view().any(|it| it.host == **host);
    hosts::ALL.iter().filter(is_unread).map(|host| {
        let message = format!("the session logs of {} are not read", host.title());
        Finding::new(codes::evidence::UNSUPPORTED, message).named(host.id())
    })
}

fn loses(WriteTarget { agent, after, .. }: &WriteTarget<'_>) -> bool {
    match (agent.tools(), after) {
        (Some(Tools::Only(old)), Some(Tools::Only(new))) => {
            old != new && old.iter().any(|id| !new.contains(id))
        }
        (Some(Tools::All), Some(Tools::Only(_))) => true,
        _ => false,
    }
}

fn in_use(
    context: &Context,
    evidence: &LogEvidence<'_>,
    target: &WriteTarget<'_>,
) -> Option<Finding> {
    let WriteTarget { agent, after, .. } = target;
    let (fleet, mut usage) = (evidence.fleet, evidence.usage(agent));
    if usage.is_empty() {
        return None;
    }
    let before = fleet.own_access(agent);
    let after = Coverage::new(agent.speller(), after.as_ref()?);
    usage.retain_mut(|used| {
        used.leaves.retain(|leaf| before.permits(leaf));
        let ran = used.calls.count > used.calls.unavailable + used.calls.denied;
        ran && !used.leaves.is_empty() && !used.leaves.iter().any(|leaf| after.allows(leaf))
    });
    let newest = usage.first()?;
    let lost: BTreeSet<&Leaf> = usage.iter().flat_map(|used| &used.leaves).collect();
    let message = format!(
        "`{}` loses {}, which it used recently, in {}",
        agent.id,
        words::some_of(&lost, 8),
        context.machine.mention(newest.log),
    );
    let name = fleet.name_of(agent);
    let grant = context.command("grant", [&*name].into_iter().chain(lost.iter().map(|it| &***it)));
    let remedy = format!("if that is a mistake, `{grant}` previews giving it back");
    Some(agent.finding(codes::session::TOOL_IN_USE, message).with_remedy(remedy))
}

fn partly_read(context: &Context, has_older: bool, large: usize) -> Option<Finding> {
    let older = has_older.then(|| format!("only the newest {MOST_LOGS} session logs"));
    let large =
        (large > 0).then(|| format!("only the ends of {}", words::count(large, "large log")));
    let limits: Vec<String> = older.into_iter().chain(large).collect();
    let all = context.verb("doctor session").flag("--all");
    (!limits.is_empty()).then(|| {
        Finding::new(codes::evidence::PARTLY_READ, format!("read {}", limits.join(", and ")))
            .with_remedy(format!("`{all}` reads all of them"))
    })
}
