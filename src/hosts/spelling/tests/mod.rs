mod catalogues;
mod reading;
mod writing;

use std::sync::LazyLock;

use super::{ServerName, Speller};
use crate::hosts;
use crate::model::Set;

static SERVERS: LazyLock<Vec<ServerName>> = LazyLock::new(|| {
    let plain = ["db", "My Wiki", "io.github.x/y", "a__b", "Execute", "browser", "both"];
    let of_plugins =
        [("docs", "kit"), ("both", "kit"), ("both", "own"), ("twice", "kit"), ("twice", "box")];
    let of_plugins = of_plugins.map(|(key, plugin)| (key, Some(plugin)));
    (plain.map(|key| (key, None)).into_iter().chain(of_plugins))
        .map(|(key, plugin)| ServerName { plugin: plugin.map(Into::into), ..ServerName::of(key) })
        .collect()
});

fn speller(host: &str) -> Speller<'static> {
    Speller { host: hosts::by_name(host).unwrap(), servers: &SERVERS, own_plugin: None }
}

fn set<'a, T: Ord + From<&'a str>>(ids: &'a str) -> Set<T> {
    ids.split(", ").filter(|id| !id.is_empty()).collect()
}
