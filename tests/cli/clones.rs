//! VS Code pulls a plugin's clone, and our list must not stand in the way.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::world::{World, agent_text};

const NAME: &str = "agents/e n[g].agent.md";

struct Scene {
    world: World,
    origin: PathBuf,
    clone: PathBuf,
    file: PathBuf,
}

impl Scene {
    fn new(text: &str, clone_options: &[&str]) -> Self {
        let world = World::new();
        let (origin, plugins) =
            (world.base.join("origin"), world.home.join(".vscode/agent-plugins"));
        let clone = plugins.join("github.com/team/flow");
        let scene = Self { file: clone.join(NAME), world, origin, clone };
        let Self { world, origin, clone, .. } = &scene;
        world.put(origin.join("plugin.json"), r#"{"name": "flow"}"#);
        world.git_in(origin, &["init"]);
        scene.publish(text);
        let paths = [origin, clone].map(|path| path.to_str().unwrap());
        world.git_in(&world.base, &[&["clone"], clone_options, &paths].concat());
        let uri = format!("file:///{}", paths[1].replace('\\', "/").trim_start_matches('/'));
        let installed = json!({"installed": [{"pluginUri": uri, "name": "flow"}]});
        world.put(plugins.join("installed.json"), installed.to_string());
        scene
    }

    fn granted() -> Self {
        let scene = Self::new(&agent_text("eng", "tools: ['read/readFile']"), &[]);
        scene.world.run("grant eng web/fetch --write").ok();
        scene
    }

    fn publish(&self, text: &str) {
        self.world.put(self.origin.join(NAME), text);
        self.world.git_in(&self.origin, &["add", "."]);
        self.world.git_in(&self.origin, &["commit", "-m", "Release"]);
    }

    #[track_caller]
    fn update(&self, text: &str) {
        self.publish(text);
        self.world.git_in(&self.clone, &["pull", "--ff-only"]);
    }

    fn status(&self) -> String {
        self.world.git_in(&self.clone, &["status", "--porcelain"])
    }

    fn setup(&self) -> [Option<Vec<u8>>; 3] {
        ["config", "info/attributes", "agent-doctor.json"]
            .map(|name| fs::read(self.clone.join(".git").join(name)).ok())
    }
}

#[test]
fn the_new_version_arrives_with_our_list_and_offers_its_own() {
    let scene @ Scene { world, file, .. } = &Scene::granted();
    scene.update(&(agent_text("eng", "tools: [read/readFile, todo]") + "More.\n"));
    assert_eq!(
        world.read(file),
        agent_text("eng", "tools: [read/readFile, web/fetch]") + "More.\n"
    );
    world.run("check").ok().says("+ todo");
    world.run("accept --write").ok();
    assert_eq!(scene.status(), "");
    scene.update(&agent_text("eng", ""));
    assert_eq!(world.entry(file), "tools: [read/readFile, todo, web/fetch]");
}

#[test]
fn every_shape_of_file_can_be_pulled_over() {
    let block = "---\nname: eng\ntools:\n  - todo # why\n  - edit\nmodel: x\n---\nOne\n";
    let cases: [(&str, &[&str]); 5] = [
        (block, &[]),
        (block, &["-c", "core.autocrlf=true"]),
        (&block.replace('\n', "\r\n"), &[]),
        ("---\nname: eng\n---\nOne\n", &[]),
        ("One\n", &[]),
    ];
    for (text, options) in cases {
        let scene = Scene::new(text, options);
        scene.world.run("restrict flow:* web/fetch --write").ok();
        assert_eq!(scene.status(), "", "{text}");
        scene.update(&text.replace("One", "Two"));
        assert!(scene.world.read(&scene.file).contains("Two"));
        scene.world.run("check --strict").ok();
    }
}

#[test]
fn an_edit_of_the_prompt_is_not_hidden() {
    let scene = Scene::granted();
    scene.world.put(&scene.file, scene.world.read(&scene.file).replace("work", "walk"));
    assert_ne!(scene.status(), "");
}

#[test]
fn the_preview_shows_the_filter_and_undo_and_forget_remove_it() {
    let scene @ Scene { world, .. } = &Scene::new(&agent_text("eng", "tools: [todo]"), &[]);
    let bare = scene.setup();
    world.run("grant eng web/fetch").ok().says("gets a git filter").says("attributes");
    assert_eq!(scene.setup(), bare);
    world.run("grant eng web/fetch --write").ok();
    world.run("undo --write").ok().says("loses its git filter");
    assert_eq!((scene.setup(), scene.status()), (bare.clone(), String::new()));

    world.run("grant eng web/fetch --write").ok();
    world.run("forget eng --write").ok().says("clone.blocks_update").says("checkout --");
    assert_eq!(scene.setup(), bare);
    world.run("undo --write").ok().says("gets a git filter");
    scene.update(&agent_text("eng", "tools: [edit]"));
}

#[test]
fn doctor_finds_a_blocked_clone_and_names_the_command_that_mends_it() {
    let damages: [fn(&Scene); 4] = [
        |it| {
            ["info/attributes", "agent-doctor.json"]
                .iter()
                .for_each(|name| fs::remove_file(it.clone.join(".git").join(name)).unwrap())
        },
        |it| _ = it.world.git_in(&it.clone, &["config", "--remove-section", "filter.agent-doctor"]),
        |it| {
            for path in ["config", "agent-doctor.json"].map(|name| it.clone.join(".git").join(name))
            {
                it.world.put(&path, it.world.read(&path).replace("debug", "gone"));
            }
        },
        |it| {
            it.status();
            it.world.put(&it.file, agent_text("eng", "tools: [ read/readFile,  web/fetch ]"));
        },
    ];
    for damage in damages {
        let scene @ Scene { world, .. } = &Scene::granted();
        world.run("doctor").lacks("clone.blocks_update");
        damage(scene);
        world.run("check").ok().says("clone.blocks_update");
        world.run("doctor").says("agent-doctor assign 'flow:e n[g]' --write");
        world.run_args(&["assign", "flow:e n[g]", "--write"]).ok().says("plugin clone");
        world.run("check --strict").ok();
        scene.update(&agent_text("eng", "tools: [edit]"));
    }
}

#[test]
fn a_forgotten_or_uninstalled_agent_blocks_no_update_of_the_others() {
    let scene @ Scene { world, origin, clone, .. } = &Scene::granted();
    let publish = |prompt: &str| {
        world.put(
            origin.join("agents/other.agent.md"),
            agent_text("other", "tools: [todo]") + prompt,
        );
        scene.update(&(agent_text("eng", "tools: ['read/readFile']") + prompt));
    };
    publish("One.\n");
    world.run("grant other web/fetch --write").ok();
    world.run("forget other --write").ok().lacks("blocks_update");
    publish("Two.\n");
    assert_eq!(world.entry(clone.join("agents/other.agent.md")), "tools: [todo]");

    world.run("grant other web/fetch --write").ok();
    let hidden = format!(r#"{{"name": "flow", "agents": ["./{NAME}"]}}"#);
    world.put(origin.join("plugin.json"), hidden);
    publish("Three.\n");
    world.run("grant eng todo --write").ok();
    publish("Four.\n");
}
