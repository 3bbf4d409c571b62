//! Replays `fixtures/offers`: small worlds, each with what a real host offered in it.
#![cfg(unix)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::world::World;

#[derive(Deserialize)]
struct Find {
    about: String,
    host: String,
    /// The tools that a run of this host cannot show.
    unseen: BTreeSet<String>,
    offers: Vec<Offer>,
    files: BTreeMap<String, File>,
    #[serde(default)]
    links: BTreeMap<String, String>,
    servers: BTreeMap<String, Vec<Value>>,
    folder: String,
    root: String,
    variables: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Offer {
    path: String,
    role: String,
    /// `None` if the host did not run the agent.
    tools: Option<BTreeSet<String>>,
}

#[derive(Deserialize)]
struct File {
    text: String,
    encoding: String,
    #[serde(default)]
    executable: bool,
}

#[test]
fn we_predict_what_the_real_hosts_offered() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/offers");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let find: Find = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let world = World::new();
        let report = find.predict(&world);
        for offer in &find.offers {
            let seen = |tools: &BTreeSet<String>| tools - &find.unseen;
            assert_eq!(
                predicted(&world, &report, offer).as_ref().map(seen),
                offer.tools.as_ref().map(seen),
                "{}: {} as {}. {}",
                path.display(),
                offer.path,
                offer.role,
                find.about
            );
        }
    }
}

impl Find {
    fn predict(&self, world: &World) -> Value {
        let filled = |text: &str| text.replace("@world@", world.base.to_str().unwrap());
        for (path, file) in &self.files {
            let path =
                world.put(world.base.join(path), encoded(&filled(&file.text), &file.encoding));
            if file.executable {
                fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
            }
        }
        for (path, target) in &self.links {
            let path = world.base.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            symlink(world.base.join(target), path).unwrap();
        }
        for (name, tools) in &self.servers {
            let entry = world.server(name, tools, "ok");
            let script = format!("#!/bin/sh\nexec {} {} ok\n", entry["command"], entry["args"][0]);
            let start = world.put(world.server_file(name, "start"), script);
            fs::set_permissions(start, fs::Permissions::from_mode(0o755)).unwrap();
        }
        let (folder, root) = (world.base.join(&self.folder), world.base.join(&self.root));
        fs::create_dir_all(&folder).unwrap();
        let mut command = world.command(&["access", "--unattended", "--live", "--json"]);
        command.args(["--host", &self.host, "--root"]).arg(root).current_dir(folder);
        command.envs(self.variables.iter().map(|(name, value)| (name, filled(value))));
        world.finish(command.output().unwrap()).json()
    }
}

fn encoded(text: &str, encoding: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        "utf-8" => text.into(),
        "utf-8-sig" => marked.into(),
        "utf-16" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        other => panic!("unknown encoding {other}"),
    }
}

fn predicted(world: &World, report: &Value, offer: &Offer) -> Option<BTreeSet<String>> {
    let path = world.base.join(&offer.path);
    let agent =
        report["agents"].as_array()?.iter().find(|it| it["path"] == path.to_str().unwrap())?;
    let view = agent["views"].as_array()?.iter().find(|it| it["role"] == *offer.role)?;
    let tools = view["tools"].as_array()?.iter();
    let offered = tools.filter(|it| it["known"] == true && it["usable"] == true);
    (view["loaded"] != false)
        .then(|| offered.map(|it| it["name"].as_str().unwrap().into()).collect())
}
