//! Mistakes in the code of third-party plugins that stop a profile or its web interface.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::LazyLock;

use super::TreeContext;
use super::scripts::{Pattern, Scripts, pattern};
use crate::hosts::dsh::{Bundle, Gap, Package, Part, Row, Switch, is_core, package};
use crate::hosts::folder::with_extension;
use crate::model::Finding;
use crate::model::codes::dsh::{
    CLIENT_SERVICE, PROVIDER_CLASH, SERVICE_CLASH, SERVICE_NOT_INJECTED,
};

const HARNESS: &str = "DeepSeek Harness";
const OWN_PROVIDER: &str = "deepseek-official";
/// What the harness provides in the browser.
const OWN_SERVICES: &str = "chatFileMentions commandUi connection conversation conversationEvents \
    conversationViews cordisInspect dynamicCordisRunner inputTriggers layout locale \
    modelDirectories modules remote sessions settingsSchema settingsScope slots theme timer typert \
    uiRenderer workspaces";

static ADAPTERS: Pattern = LazyLock::new(|| pattern(r"registerAdapter\s*\(\s*\[([^\]]*)\]"));
static INJECTED: Pattern =
    LazyLock::new(|| pattern(r"(?-u:\b)inject\s*[=:(]\s*(\[[^\]]*\]|\{[^}]*\})"));
static NEEDED: Pattern = LazyLock::new(|| pattern(r"export\s+const\s+inject\s*=\s*\[([^\]]*)\]"));
/// `ctx.get` needs no injection, so it counts only where its result is used unchecked.
static SETTINGS: Pattern = LazyLock::new(|| {
    pattern(r#"(?-u:\b)(ctx\.(?:settings(?-u:\b)|get\(\s*["']settings["']\s*\)\.))"#)
});
static PROVIDED: Pattern = LazyLock::new(|| pattern(r#"\.provide\(\s*["']([^"'\n]+)["']"#));

/// The code that one package runs in the server.
struct Plugin<'a> {
    name: &'a str,
    rows: Vec<&'a Row<'a>>,
    scripts: Scripts,
}

pub fn check(context: &TreeContext) -> Vec<Finding> {
    let plugins = plugins(context);
    let mut findings = provider_clashes(context, &plugins);
    for plugin in &plugins {
        findings.extend(settings_not_injected(plugin));
        findings.extend(client_services(context, plugin));
    }
    findings.extend(service_clashes(context, &plugins));
    findings
}

/// The plugins that rows load, plus bundles without a row, which an unreadable layer may load.
fn plugins<'a>(context: &'a TreeContext) -> Vec<Plugin<'a>> {
    let mut by_owner: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in context.tree.rows() {
        let Some(name) = row.name().filter(|it| !is_core(it)) else { continue };
        let is_path = name.starts_with(['.', '/']) || name.contains(':');
        by_owner.entry(if is_path { name } else { package::split(name).0 }).or_default().push(row);
    }
    let mut plugins = Vec::new();
    for Bundle { name, package, .. } in &context.profile.bundles {
        if !is_core(name) && !by_owner.contains_key(&**name) {
            plugins.push(Plugin {
                name,
                rows: Vec::new(),
                scripts: Scripts::read(package.module(".")),
            });
        }
    }
    for (name, mut rows) in by_owner {
        rows.retain(|row| row.switch != Switch::Off);
        let modules = rows.iter().filter_map(|row| context.plugins.module(row));
        let scripts = Scripts::read(modules.map(PathBuf::from));
        if !rows.is_empty() {
            plugins.push(Plugin { name, rows, scripts });
        }
    }
    plugins
}

fn provider_clashes(context: &TreeContext, plugins: &[Plugin]) -> Vec<Finding> {
    let mut owners = HashMap::new();
    let is_unseen = context.tree.gap != Gap::None
        && context.profile.lists("@deepseek-ai/dsh-base")
        && !context.tree.rows().any(|row| row.id() == Some("llm-deepseek"));
    if is_unseen || context.tree.loading("@deepseek-ai/dsh-llm-deepseek").next().is_some() {
        owners.insert(OWN_PROVIDER, HARNESS);
    }
    let mut findings = Vec::new();
    for Plugin { name, scripts, .. } in plugins {
        for hit in scripts.strings(&ADAPTERS) {
            let owner = *owners.entry(hit.text).or_insert(name);
            if owner != *name {
                let message =
                    format!("{owner} and {name} both register the provider `{}`", hit.text);
                findings.push(hit.place(Finding::new(PROVIDER_CLASH, message).named(name)));
            }
        }
    }
    findings
}

fn settings_not_injected(Plugin { name, rows, scripts }: &Plugin) -> Option<Finding> {
    let hit = scripts.find(&SETTINGS).next()?;
    let names_it = |inject: Part| {
        inject.is_expression()
            || inject.node.get("settings").is_some()
            || inject.items().any(|it| it.node.as_str() == Some("settings"))
    };
    let is_word =
        |list: &str| list.split(|c: char| !c.is_alphanumeric()).any(|it| it == "settings");
    if scripts.find(&INJECTED).any(|it| is_word(it.text))
        || rows.iter().filter_map(|row| row.get("inject")).any(names_it)
    {
        return None;
    }
    let message = format!("`{name}` uses the service `settings`, and does not inject it");
    Some(hit.place(Finding::new(SERVICE_NOT_INJECTED, message).named(name)))
}

fn client_services(context: &TreeContext, Plugin { name, rows, scripts }: &Plugin) -> Vec<Finding> {
    let is_client_package =
        |name: &str| name.trim_start_matches("@deepseek-ai/").starts_with("dsh-client-");
    let mut findings = Vec::new();
    for hit in scripts.strings(&INJECTED).filter(|it| is_client_package(it.text)) {
        let message = format!("`{name}` waits for `{}`, which only the browser has", hit.text);
        let finding = hit.place(Finding::new(CLIENT_SERVICE, message).named(name));
        // Only a top-level `inject` of an enabled entry module blocks the start; others are
        // warnings.
        let is_entry = |row: &&Row| {
            row.switch == Switch::On && context.plugins.module(row) == Some(hit.path())
        };
        let stops_the_start = rows.iter().any(is_entry)
            && scripts.strings(&NEEDED).any(|it| it.text == hit.text && it.path() == hit.path());
        findings.push(if stops_the_start { finding } else { finding.demoted() });
    }
    findings
}

fn service_clashes(context: &TreeContext, plugins: &[Plugin]) -> Vec<Finding> {
    let mut owners: HashMap<_, _> =
        OWN_SERVICES.split(' ').map(|it| (it.to_owned(), HARNESS)).collect();
    // A plugin may stand in for a part of the interface that is switched off.
    let is_own_part = |row: &Row| match row.name() {
        Some(name) => name.starts_with("@deepseek-ai/dsh-client-"),
        None => row.id().is_some_and(|id| id.starts_with("ui-")),
    };
    if context.tree.rows().any(|row| row.switch == Switch::Off && is_own_part(row)) {
        owners.clear();
    }
    let mut findings = Vec::new();
    for &Plugin { name, .. } in plugins {
        let Some(folder) = package::find(&context.profile.folder, name) else { continue };
        let Ok(package) = Package::read(folder) else { continue };
        for hit in Scripts::read(browser_modules(&package)).find(&PROVIDED) {
            let owner = *owners.entry(hit.text.to_owned()).or_insert(name);
            if owner != name {
                let message =
                    format!("{owner} and {name} both provide `{}` in the browser", hit.text);
                findings.push(hit.place(Finding::new(SERVICE_CLASH, message).named(name)));
            }
        }
    }
    findings
}

fn browser_modules(package: &Package) -> Vec<PathBuf> {
    match package.module("./client") {
        Ok(module) => vec![module],
        Err(_) => with_extension(&package.file("client"), "js"),
    }
}
