//! `guard`: refuse a managed agent any tool outside its approval. It reads local state only.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::fleet::{Context, Fleet, Policy};
use crate::hosts::guard::{Call, Guard};
use crate::hosts::{self, Host, Scope};
use crate::machine::real;
use crate::model::Tools;
use crate::store::Layout;
use crate::store::assignments::EVERY_AGENT;
use crate::store::local::callers::{self, Found};
use crate::store::local::{Approval, Approvals, Callers};

pub enum Ruling {
    /// The host decides, as it would without us.
    Pass,
    Deny(&'static dyn Guard, String),
    /// The call could not be judged, for this reason.
    Unchecked(Option<&'static dyn Guard>, String),
}

/// `input` is the JSON that a host gives its hook. `only` names the host, if that is known.
pub fn judge(context: &Context, only: Option<&'static dyn Host>, input: &[u8]) -> Ruling {
    let text = crate::syntax::Encoding::of(input).decode(input).unwrap_or_default();
    let json = match text_fields(&text) {
        Ok(json) => json,
        Err(error) => return Ruling::Unchecked(None, format!("its input is not JSON: {error}")),
    };
    let calls = hosts::ALL
        .iter()
        .filter_map(|&host| Some((host, host.guard()?, host.guard()?.call(&json)?)));
    let Some((host, guard, Call { agent, tool })) = calls.into_iter().next() else {
        return Ruling::Unchecked(None, "its input names no tool".to_owned());
    };
    // Hosts also run each other's hooks, so each hook judges only the calls of its own host.
    let Some(name) = agent.filter(|_| only.is_none_or(|only| only == host)) else {
        return Ruling::Pass;
    };
    let folder = json["cwd"].as_str().map_or(&*context.machine.cwd, Path::new);
    let folder = &context.machine.respelled(folder.to_owned());
    // Until a person has applied a project's store here, it has no approvals and so no say.
    let project: Vec<_> =
        Layout::applied_above(&context.machine, folder).map(|it| context.on(&it)).collect();
    let mut approvals =
        project.iter().chain([context]).map(|it| approval_of(it, host, name, folder));
    let approval = match approvals.find_map(Result::transpose).transpose() {
        Ok(Some(approval)) => approval,
        Ok(None) => return Ruling::Pass,
        Err(cause) => return Ruling::Unchecked(Some(guard), cause),
    };
    if permits(host, guard, &approval, tool) || is_shadowed(context, host, name, folder, &approval)
    {
        return Ruling::Pass;
    }
    let id = approval.callers.as_ref().and_then(|it| it.id.as_deref()).unwrap_or(name);
    let grant = context.command("grant", [id, tool]).write();
    Ruling::Deny(
        guard,
        format!(
            "`{tool}` is not among the tools approved for `{id}`. The user can grant it with: {grant}"
        ),
    )
}

/// A tool's arguments are not parsed, since JavaScript writes some that a strict parser refuses.
fn text_fields(json: &str) -> serde_json::Result<Value> {
    let fields: HashMap<String, &RawValue> = serde_json::from_str(json)?;
    let as_text = |(key, raw): (String, &RawValue)| {
        Some((key, serde_json::from_str::<String>(raw.get()).ok()?))
    };
    Ok(fields.into_iter().filter_map(as_text).collect())
}

fn permits(host: &dyn Host, guard: &dyn Guard, approval: &Approval, tool: &str) -> bool {
    match (&approval.tools, approval.policy.as_ref().and_then(|policy| policy.max_tier)) {
        (Tools::Only(list), _) => guard.permits(list, tool),
        // A policy that is only a ceiling. Local state has no tier for a server's tool.
        (Tools::All, Some(ceiling)) => {
            let tier = host.catalogue().get(tool).and_then(|name| name.tier());
            tier.is_none_or(|tier| tier <= ceiling) || guard.permits(&Default::default(), tool)
        }
        (Tools::All, None) => true,
    }
}

/// The approval of the nearest project's agent, else of the user's, else of its plugin's policy.
fn approval_of(
    context: &Context,
    host: &'static dyn Host,
    name: &str,
    folder: &Path,
) -> Result<Option<Approval>, String> {
    let policy = name.split_once(':').map(|(plugin, _)| format!("{plugin}:{EVERY_AGENT}"));
    let names: Vec<&str> = [name].into_iter().chain(policy.as_deref()).collect();
    let rank = |approval: &Approval| {
        let Callers { names: own, project, id } = approval.callers.as_ref()?;
        own.get(host.id().name()).filter(|own| names.contains(&own.as_str()))?;
        let Some(project) = project else { return Some((id.is_some(), 0)) };
        let project = context.machine.absolute(Path::new(project));
        let is_inside = folder.starts_with(&project) || folder.starts_with(real(&project));
        is_inside.then(|| (true, project.components().count()))
    };
    // The index alone answers most calls.
    let fleet = LazyCell::new(|| Fleet::load(context));
    let Found { approvals, is_complete } = candidates(context, &fleet, host, &names)?;
    let ranked = approvals.into_iter().filter_map(|it| Some((rank(&it)?, it)));
    let best = ranked.max_by_key(|(rank, _)| *rank).map(|(_, approval)| approval);
    if best.is_none() && !is_complete && has_damaged_approval(&fleet, host, &names) {
        return Err(format!("cannot read what was approved for `{name}`"));
    }
    Ok(best)
}

fn candidates(
    context: &Context,
    fleet: &LazyCell<Fleet, impl FnOnce() -> Fleet>,
    host: &dyn Host,
    names: &[&str],
) -> Result<Found, String> {
    let layout = &context.layout;
    let unreadable = |error| format!("cannot read {}: {error}", context.machine.show(&layout.dir));
    if let Ok(Some(found)) = callers::find(layout, host.id().name(), names) {
        return Ok(found);
    }
    if !Approvals::exist(layout).map_err(unreadable)? {
        return Ok(Found { approvals: Vec::new(), is_complete: true });
    }
    // The index is damaged, or release 0.1.0 made none. The next change of an approval makes it.
    let snapshot = &fleet.snapshot;
    if let Some(fault) = &snapshot.approvals().fault {
        return Err(fault.message.clone());
    }
    let named =
        |agent| Some(Approval { callers: snapshot.callers(agent), ..snapshot.approval(agent)? });
    let of_policies = fleet.policies().filter_map(|it| it.approval());
    let approvals = fleet.agents.iter().filter_map(named).chain(of_policies).collect();
    Ok(Found { approvals, is_complete: !snapshot.approvals().has_damage() })
}

/// It looks at the agents and policies that `host` calls by one of `names`.
fn has_damaged_approval(fleet: &Fleet, host: &'static dyn Host, names: &[&str]) -> bool {
    let agents = fleet.agents.iter().filter(|agent| fleet.snapshot.has_damaged_approval(agent));
    let policies = fleet.policies().filter(Policy::has_damaged_approval).map(|it| it.pattern());
    agents.filter_map(|it| it.name_in(host)).chain(policies).any(|name| names.contains(&&*name))
}

/// Whether the host runs a project's unmanaged agent in place of the user's one with this `approval`.
fn is_shadowed(
    context: &Context,
    host: &dyn Host,
    name: &str,
    folder: &Path,
    approval: &Approval,
) -> bool {
    if approval.callers.as_ref().is_some_and(|it| it.project.is_some())
        || name.contains([':', '/', '\\'])
    {
        return false;
    }
    let folders = host.folders(&context.machine.at(folder));
    let has_agent = |(_, folder): &&(Scope, hosts::folder::Folder)| {
        [".md", ".agent.md"]
            .iter()
            .any(|suffix| folder.path.join(format!("{name}{suffix}")).is_file())
    };
    let is_users =
        |path: &Path| folders.iter().any(|(scope, it)| *scope == Scope::User && it.path == path);
    folders
        .iter()
        .find(has_agent)
        .is_some_and(|(scope, it)| *scope == Scope::Workspace && !is_users(&it.path))
}
