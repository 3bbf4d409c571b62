//! The list that a plugin ships for an agent now, and the one that the user last accepted or
//! declined.

use std::path::Path;

use super::{Agent, Snapshot};
use crate::machine::read::Fingerprint;
use crate::model::Tools;
use crate::store::baseline::{Origin, Settled};
use crate::store::history;
use crate::store::local::{Install, Shipped};

impl Snapshot {
    /// The list that the installed version came with, though we may have written over it since.
    pub fn shipped(&self, agent: &Agent) -> Option<Shipped> {
        let install = install(agent)?;
        if let Some((_, cloned)) = self.cloned_file(agent) {
            return Some(Shipped { tools: cloned.upstream.tools().clone(), install });
        }
        let approval = self.approval(agent);
        let ours = approval.as_ref().map(|it| &it.tools).or(agent.saved());
        // A file without a header may be only half written.
        let file = agent.readable().filter(|file| file.header.exists() || ours.is_none());
        let listed = file.map(|file| file.header.tools());
        let last = approval.as_ref().and_then(|it| it.shipped.as_ref());
        let is_installed = match last {
            Some(last) if last.install == install => false,
            Some(last) if last.install.release != install.release => true,
            _ => listed != ours,
        };
        let tools = listed.filter(|_| is_installed).or(last.map(|last| &last.tools))?;
        Some(Shipped { tools: tools.clone(), install })
    }

    pub fn settled(&self, agent: &Agent) -> Option<Settled> {
        let Some(baseline) = agent.baseline.own() else {
            return self.shipped(agent).map(|shipped| Settled::on(shipped.tools));
        };
        if baseline.upstream.is_some() || agent.plugin.is_none() {
            return baseline.upstream.clone();
        }
        Some(match self.first_list(agent) {
            Some(tools) => Settled::on(tools.clone()),
            None => Settled { is_guess: true, ..Settled::on(baseline.tools.clone()) },
        })
    }

    fn first_list(&self, agent: &Agent) -> Option<&Tools> {
        let lists = self.first_lists.get_or_init(|| {
            let baselines = self.baselines.iter().filter(|baseline| {
                baseline.upstream.is_none()
                    && matches!(baseline.origin, Some(Origin::Plugin { .. }))
            });
            history::first_lists(&self.context.layout, baselines.map(|it| &it.name).collect())
        });
        lists.get(&agent.id)
    }
}

fn install(agent: &Agent) -> Option<Install> {
    let (plugin, file) = (agent.plugin.as_ref()?, agent.file.editable()?);
    let modified = |path: &Path| {
        let time = path.metadata().and_then(|metadata| metadata.modified()).ok()?;
        Some(time.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos())
    };
    let manifest = plugin.manifest.as_ref().and_then(|manifest| modified(&manifest.source.path));
    let release = (plugin.root.file_name()?.to_string_lossy(), &plugin.version, manifest);
    let surroundings = (modified(&plugin.registry), file.prompt);
    Some(Install {
        release: Fingerprint::of(&serde_json::to_vec(&release).ok()?),
        surroundings: Fingerprint::of(&serde_json::to_vec(&surroundings).ok()?),
    })
}
