//! The names of the tools that a tree of rows registers.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use super::scripts::Scripts;
use super::{TreeContext, programs};
use crate::hosts::dsh::{Gap, MCP_CLIENT, Row, Switch, Tree, is_core, package};

pub const SUBAGENT: &str = "@deepseek-ai/dsh-tool-subagent";

/// By plugin, after `@deepseek-ai/dsh-`. `report` and `run_code` are absent: no filter may name them.
const BUILT_IN: [(&str, &str); 21] = [
    ("plan-mode", "exit_plan_mode"),
    ("schedule", "schedule_create schedule_delete schedule_list"),
    ("tool-ask-user", "ask_user_question"),
    ("tool-bash", "bash"),
    ("tool-bash-persistent", "bash"),
    (
        "tool-cordis",
        "cordis_define cordis_inspect_list cordis_inspect_query cordis_inspect_self cordis_run \
         cordis_stop cordis_undefine",
    ),
    ("tool-fs", "edit read read_image write"),
    ("tool-fs-search", "glob grep"),
    ("tool-goal", "create_goal get_goal update_goal"),
    ("tool-jobs", "job_kill job_list job_output"),
    ("tool-pwsh", "pwsh"),
    ("tool-pwsh-persistent", "pwsh"),
    ("tool-ralph", "ralph"),
    ("tool-skill", "skill"),
    ("tool-str-replace-editor", "str_replace_editor"),
    ("tool-subagent", "subagent"),
    ("tool-subagent-control", "interrupt_agent send_message"),
    ("tool-subagent-control/list-agents", "list_agents"),
    ("tool-todo", "todo_write"),
    ("tool-web", "web_fetch web_search"),
    ("tool-workflow", "workflow"),
];

#[derive(Default)]
pub struct KnownTools {
    pub names: BTreeSet<String>,
    pub servers: BTreeSet<String>,
    /// The name of a tool, or of a server, comes from a `!!js` expression.
    computes_name: bool,
    computes_server: bool,
    /// Every row was seen, and its tools are known.
    pub is_complete: bool,
    /// The modules of plugins whose tools can only be found by searching their code.
    modules: Vec<PathBuf>,
    scripts: OnceCell<Scripts>,
}

impl KnownTools {
    pub fn of(context: &TreeContext) -> Self {
        let mut tools = Self::default();
        tools.add_tree(context.tree);
        let has_presets = context.tree.loading("@deepseek-ai/dsh-agent-presets").next().is_some();
        let is_open = context.is_preset || has_presets || context.tree.gap != Gap::None;
        if is_open {
            let names = BUILT_IN.iter().flat_map(|(_, names)| names.split(' '));
            tools.names.extend(names.chain(["subagent_fork"]).map(String::from));
        }
        // An agent has the tools of its preset and those of the profile.
        if context.is_preset {
            for profile in &context.home.profiles {
                tools.add_tree(&Tree::of_profile(context.home, profile));
            }
            if context.home.profiles.is_empty() {
                tools.add_tree(&Tree::of_profile(context.home, context.profile));
            }
            let bundles = context.home.profiles.iter().flat_map(|it| &it.bundles);
            let foreign = bundles.filter(|it| !is_core(&it.name));
            tools.modules.extend(foreign.filter_map(|it| it.package.module(".").ok()));
        } else if is_open {
            for preset in &context.home.presets {
                tools.add_tree(&Tree::of_preset(preset));
            }
        }
        let is_newer = context.home.installation.as_ref().is_some_and(programs::is_newer);
        let is_undescribed = |name: &str| {
            if is_core(name) {
                (is_newer && name.starts_with("@deepseek-ai/dsh-tool-"))
                    || !is_shipped(context, name)
            } else {
                name != "cordis:group"
            }
        };
        let mut rows =
            context.tree.loaded().filter(|row| row.name().is_none_or(is_undescribed)).peekable();
        tools.is_complete = !is_open && !is_newer && rows.peek().is_none();
        tools.modules.extend(rows.filter_map(|row| context.plugins.module(row)).map(PathBuf::from));
        tools
    }

    /// Whether there is such a tool, or may be. Of a server's tools only the prefix is known.
    pub fn may_have(&self, name: &str) -> bool {
        let is_mcp_tool = match name.strip_prefix("mcp__") {
            Some(rest) => {
                let mut tools =
                    self.servers.iter().filter_map(|it| rest.strip_prefix(it)?.strip_prefix("__"));
                self.computes_server || tools.any(|tool| !tool.is_empty())
            }
            None => false,
        };
        is_mcp_tool
            || self.computes_name
            || self.names.contains(name)
            || self.scripts.get_or_init(|| Scripts::read(self.modules.clone())).has_string(name)
    }

    fn add_tree(&mut self, tree: &Tree) {
        for row in tree.loaded() {
            let is_computed = |key| {
                row.get("config").is_some_and(|config| {
                    config.is_expression() || config.get(key).is_some_and(|it| it.is_expression())
                })
            };
            let text = |key| row.get("config")?.text(key).map(String::from);
            if row.name() == Some(MCP_CLIENT) {
                self.computes_server |= is_computed("serverName");
                self.servers.extend(text("serverName"));
            } else if let Some(name) = text("toolName") {
                self.names.insert(name);
            } else if let Some(names) = row.name().and_then(built_in) {
                self.computes_name |= row.name() == Some(SUBAGENT) && is_computed("toolName");
                self.names
                    .extend(names.split(' ').filter(|it| !is_withheld(row, it)).map(String::from));
            }
        }
    }
}

/// The row that would provide the tool `name`, were it not for its settings.
pub fn withholding_row<'a>(tree: &'a Tree, name: &str) -> Option<&'a Row<'a>> {
    tree.rows().find(|row| {
        let names = row.name().and_then(built_in).unwrap_or_default();
        names.split(' ').any(|it| it == name)
            && (row.switch == Switch::Off || is_withheld(row, name))
    })
}

/// Whether the installation includes `plugin`. Some official plugins are published separately.
fn is_shipped(context: &TreeContext, plugin: &str) -> bool {
    let installation = context.home.installation.as_ref();
    installation.is_some_and(|it| it.package(package::split(plugin).0).is_some())
}

fn built_in(plugin: &str) -> Option<&'static str> {
    let short = plugin.strip_prefix("@deepseek-ai/dsh-")?;
    BUILT_IN.iter().find(|(name, _)| *name == short).map(|(_, tools)| *tools)
}

/// The web tools have a switch each, such as `fetch: false`.
fn is_withheld(row: &Row, tool: &str) -> bool {
    let switch = tool.strip_prefix("web_").and_then(|key| row.setting(key));
    switch.is_some_and(|it| it.node.as_bool() == Some(false))
}
