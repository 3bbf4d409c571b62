//! What the page's script is given. The page may be passed on, so all of it is redacted, but for
//! the places of the workspace and the store, without which no command would run.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::commands::Anywhere;
use super::findings;
use super::tables::Tables;
use crate::fleet::{AgentKey, Context, Stores};
use crate::machine::Redactor;
use crate::model::Delta;
use crate::ops::audit::{
    self, Answers, Audit, AuditedAgent, BUILT_IN, ENOUGH_LOGS, Filter, MendingStep, Reply,
};
use crate::render::{Audience, DoctorReport, Page, Redaction, View, delta, to_json};

pub fn of(audit: &Audit, doctor: &DoctorReport, context: &Context) -> Value {
    let fleets = &doctor.diagnosis.fleets;
    let redaction = Redaction::new(doctor, context, Audience::Public);
    let view = View { context, redaction, diff: false };
    let (redaction, redactor) = (&view.redaction, view.redaction.redactor());
    let answers = Answers::of(fleets.all());
    let agents: Vec<_> = audit.agents.iter().chain(&audit.undecided).collect();
    let held = agents.iter().flat_map(|it| it.held.iter().chain(&it.held_elsewhere));
    let mut tables = Tables::of(held.chain(answers.replies.values().flat_map(|it| &it.tools)));

    let by_store: Vec<_> = fleets.all().iter().map(|it| Anywhere::new(it.context())).collect();
    // `--store` would hide a project's store, whose commands do without it.
    let of_all = &by_store[by_store.len() - 1];
    let steps = audit::steps(fleets);
    let describe = |(at, agent): (usize, &&AuditedAgent)| {
        let mut fields = facts(agent, redaction);
        fields["may_match"] = json!(at >= audit.agents.len());
        fields["held"] = json!(tables.list(&agent.held));
        fields["held_elsewhere"] = json!(tables.list(&agent.held_elsewhere));
        fields["reply"] = reply(&answers.replies[&agent.key], &mut tables, redactor);
        fields["steps"] = commands(agent, &steps, &by_store[agent.store], redactor);
        fields
    };
    let described: Value = agents.iter().enumerate().map(describe).collect();
    let names = names(&answers, &mut tables, redactor);
    let prefixes = answers.prefixes.iter().filter(|(prefix, _)| is_public(prefix, redactor));
    let mut ask = context.verb("audit");
    if context.stores == Stores::Project {
        ask = ask.flag("--project");
    }
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "date": format!("{:.0}", jiff::Timestamp::now()),
        "workspace": redactor.secrets_only(&context.machine.portable(&context.machine.root)),
        "scope": scope(&audit.filter, redactor),
        "logs": audit.logs,
        "enough_logs": ENOUGH_LOGS,
        "built_in": BUILT_IN,
        "ask": redactor.secrets_only(&of_all.whole(&ask.to_string())),
        "quote": if cfg!(windows) { "''" } else { r"'\''" },
        "tools": tables.tools(redactor),
        "lists": tables.lists(),
        "names": names,
        "prefixes": prefixes.collect::<Vec<_>>(),
        "agents": described,
        "stages": findings::stages(doctor),
        "findings": findings::all(doctor, &agents, redaction, of_all),
        "doctor": to_json(&view),
    })
}

fn scope(Filter { tool, tier }: &Filter, redactor: &Redactor) -> String {
    let parts = [
        tool.as_ref().map(|tool| format!("only agents with {}", redactor.text(tool))),
        tier.map(|tier| format!("only agents at tier {tier} or higher")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn facts(agent: &AuditedAgent, redaction: &Redaction<'_>) -> Value {
    let redactor = redaction.redactor();
    let unused = agent.unused.as_ref().map(|unused| {
        let leaves: Vec<_> = unused.leaves.iter().map(|leaf| redactor.text(leaf)).collect();
        json!({"leaves": leaves, "logs": unused.logs})
    });
    let elsewhere = agent.elsewhere.iter().map(|(host, tier)| json!([host.title(), tier]));
    json!({
        "id": redactor.secrets_only(&agent.id),
        "path": agent.path.as_ref().map(|path| redaction.source(path)),
        "host": agent.host,
        "status": agent.status,
        "unknown": agent.is_unknown(),
        "unrestricted": agent.unrestricted,
        "tier": agent.reach.highest,
        "uncertain": agent.reach.is_uncertain(),
        "elsewhere": elsewhere.collect::<Value>(),
        "groups": agent.groups.iter().map(|group| redactor.text(group)).collect::<Value>(),
        "max_tier": agent.max_tier,
        "cause": agent.cause,
        "drift": drift(&agent.drift, redactor),
        "unused": unused,
    })
}

/// The lines that `check` prints, each as its sign, its label and the rest.
fn drift(delta: &Delta, redactor: &Redactor) -> Value {
    // Short enough that the redactor cuts no line.
    let mut page = Page::new(300, false);
    delta::by_server(&mut page, delta);
    let mut lines: Vec<[String; 3]> = Vec::new();
    for line in page.into_text().lines() {
        let (sign, rest) = line.trim_start().split_once(' ').unwrap_or_default();
        let (label, text) = rest.split_once("  ").unwrap_or(("", rest));
        match lines.last_mut() {
            Some([.., earlier]) if line.starts_with("   ") => {
                *earlier = format!("{earlier} {}", redactor.text(line));
            }
            _ => lines.push([sign, label, text].map(|it| redactor.text(it))),
        }
    }
    json!(lines)
}

fn reply(reply: &Reply, tables: &mut Tables<'_>, redactor: &Redactor) -> Value {
    let servers = |names: &[String]| names.iter().map(|it| redactor.text(it)).collect::<Value>();
    json!({
        "reader": reply.reader,
        "tools": tables.list(&reply.tools),
        "open": servers(&reply.open),
        "doubtful": servers(&reply.doubtful),
        "takes_any_server": reply.takes_any_server,
    })
}

fn commands(
    agent: &AuditedAgent,
    steps: &HashMap<AgentKey, Vec<MendingStep>>,
    anywhere: &Anywhere,
    redactor: &Redactor,
) -> Value {
    let mending = steps[&agent.key].iter().map(|step| (step.purpose, step.command.to_string()));
    let revoke = agent.unused.as_ref().and_then(|unused| unused.revoke.clone());
    let all = mending.chain(revoke.map(|it| ("To take away what it never called", it)));
    all.map(|(purpose, it)| json!([purpose, redactor.secrets_only(&anywhere.whole(&it))])).collect()
}

/// For each name the number of its list, or one for each reader if they differ.
fn names(answers: &Answers, tables: &mut Tables<'_>, redactor: &Redactor) -> Map<String, Value> {
    let mut names = Map::new();
    for (name, readings) in answers.names.iter().filter(|(name, _)| is_public(name, redactor)) {
        let lists: Vec<_> = readings.iter().map(|leaves| tables.list_of_leaves(leaves)).collect();
        let is_alike = lists.windows(2).all(|pair| pair[0] == pair[1]);
        names.insert(name.clone(), if is_alike { json!(lists.first()) } else { json!(lists) });
    }
    names
}

/// A name that holds a secret or a path is left out, and the page then says that it cannot tell.
fn is_public(name: &str, redactor: &Redactor) -> bool {
    redactor.text(name) == name
}
