//! Tool ids in pasted text.
//!
//! Paths, URLs and prose also hold slashes, so a token is judged by its shape and position. An
//! ambiguous one counts if its server is known, or appears in an unambiguous id in the same text.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{LeafSet, ServerTool};

/// The `server/tool` ids in `text`, whatever its format.
pub fn leaves(text: &str, known_servers: &[&str]) -> LeafSet {
    let text = text.replace("\\/", "/").replace("\\_", "_").replace("**", "");
    let text = LINK_TARGET.replace_all(&text, "$1");
    let judged: Vec<_> = text
        .split(|c| SEPARATORS.contains(c))
        .flat_map(candidates)
        .map(|(leaf, position)| (leaf, judge(leaf, position)))
        .collect();
    let sure = judged.iter().filter(|(_, likelihood)| *likelihood == Likelihood::Tool);
    let servers = sure.map(|(leaf, _)| leaf.server).chain(known_servers.iter().copied());
    let servers: HashSet<String> = servers.map(str::to_lowercase).collect();
    let is_tool = |(leaf, likelihood): &(ServerTool, Likelihood)| {
        *likelihood != Likelihood::Other && servers.contains(&leaf.server.to_lowercase())
    };
    judged.into_iter().filter(is_tool).map(|(leaf, _)| leaf.leaf()).collect()
}

/// The words of `text` that look like a host's runtime name of a tool, each once.
pub fn runtime_names<'a>(text: &'a str, known_servers: &[&str]) -> Vec<&'a str> {
    let prefixes: Vec<_> =
        known_servers.iter().map(|server| server.replace(['.', '/', ' '], "-") + "-").collect();
    let mut seen = HashSet::new();
    let mut names = Vec::new();
    for cell in text.split(|c| SEPARATORS.contains(c)) {
        let words: Vec<&str> = cell.split_whitespace().collect();
        for (at, word) in words.iter().enumerate() {
            let name = unadorned(word);
            let name = name.strip_prefix("functions.").unwrap_or(name);
            // Prose has hyphens too: "a github-hosted runner".
            let is_tool = |tool| is_identifier(tool) || position_of(&words, at) == Position::Listed;
            let is_runtime_name = name.strip_prefix("mcp_").is_some_and(|rest| rest.contains('_'))
                || prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix)).any(is_tool);
            let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
            if is_runtime_name && is_plain && !known_servers.contains(&name) && seen.insert(name) {
                names.push(name);
            }
        }
    }
    names
}

/// The rest of a URL or a markdown link, which may hold separators.
static LINK_TARGET: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(://|\]\()[^\s"'`<>|\]]*"#).expect("the pattern is valid"));

const SEPARATORS: &str = "\r\n\t,;|\"'`()[]{}<>“”‘’—\u{feff}";

/// Words that prose pairs with a slash, one family a line.
const ALTERNATIVES: &[&str] = &[
    "and or either if when",
    "read write edit search find replace create update delete add remove execute",
    "yes no true false on off pass fail enable disable",
    "in out input output before after start stop",
    "he she they his her him them",
];
const FOLDERS: &str = "app apps assets bin build components config dist doc docs etc examples home \
    lib node_modules opt origin packages path pkg refs scripts src target test tests tmp usr var";
const EXTENSIONS: &str = "bat c cfg conf cpp cs css csv exe gif go h html ini ipynb java jpeg jpg js \
    json jsonc jsonl jsx kt lock log md mdx mjs pdf php png ps1 py rb rs sh sql svg swift toml ts \
    tsx txt vue xml yaml yml zip";
const MEDIA_TYPES: &str = "application audio font image message multipart text video";
const TOP_DOMAINS: &str = "ai app co com de dev edu gov io me net org uk";

#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// Quoted, marked with `#`, or an item of a list or table.
    Listed,
    Sentence,
}

#[derive(Clone, Copy, PartialEq)]
enum Likelihood {
    Tool,
    Doubtful,
    Other,
}

/// Whatever is spelled like a leaf in a stretch of text between separators.
fn candidates(cell: &str) -> Vec<(ServerTool<'_>, Position)> {
    let words: Vec<&str> = cell.split_whitespace().collect();
    let leaves = words.iter().enumerate().filter_map(|(at, word)| Some((at, leaf_in(word)?)));
    leaves.map(|(at, leaf)| (leaf, position_of(&words, at))).collect()
}

fn position_of(words: &[&str], at: usize) -> Position {
    let is_prose =
        |word: &&str| word.starts_with(char::is_alphabetic) && !word.contains(['/', ':']);
    let follows_prose = words[..at].last().is_some_and(is_prose);
    let opens_prose = !words[at].ends_with(':')
        && words.get(at + 1).is_some_and(|w| is_prose(w) && w.starts_with(char::is_lowercase));
    let is_marked = words[at].starts_with('#');
    if !is_marked && (follows_prose || opens_prose) { Position::Sentence } else { Position::Listed }
}

/// `word` without markers, emphasis and closing punctuation.
fn unadorned(word: &str) -> &str {
    let word = word.trim_end_matches(['.', ':', '!', '?', '…']).trim_start_matches(['#', '•']);
    let word = ["tool:", "tools:"].iter().find_map(|mark| word.strip_prefix(mark)).unwrap_or(word);
    let emphasized = |mark| word.strip_prefix(mark)?.strip_suffix(mark);
    ["**", "__", "_", "*"].into_iter().find_map(emphasized).unwrap_or(word)
}

fn leaf_in(word: &str) -> Option<ServerTool<'_>> {
    let word = unadorned(word);
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && part.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    ServerTool::parse(word).filter(|_| word.split('/').all(is_name))
}

fn judge(leaf: ServerTool, position: Position) -> Likelihood {
    let ServerTool { server, tool } = leaf;
    let is_idiom = server != tool
        && ALTERNATIVES.iter().any(|family| is_among(server, family) && is_among(tool, family));
    let is_file = tool.rsplit_once('.').is_some_and(|(_, end)| is_among(end, EXTENSIONS));
    let is_numeric = [server, tool].iter().any(|part| !part.contains(char::is_alphabetic));
    let is_item = position == Position::Listed && (!server.contains('/') || tool.contains('-'));
    if is_idiom || is_numeric || (is_file && position == Position::Sentence) {
        Likelihood::Other
    } else if is_file || resembles_something_else(leaf) {
        Likelihood::Doubtful
    } else if is_item || is_identifier(tool) || is_qualified(server) {
        Likelihood::Tool
    } else {
        Likelihood::Doubtful
    }
}

/// Whether this has the shape of a path, a web address, a media type or an abbreviation.
fn resembles_something_else(ServerTool { server, tool }: ServerTool) -> bool {
    let first = server.split('/').next().unwrap_or(server);
    let is_host = !is_reverse_domain(first)
        && first.rsplit_once('.').is_some_and(|(_, end)| is_among(end, TOP_DOMAINS));
    let is_path = is_among(first, FOLDERS) || server.matches('/').count() > 1;
    let is_media_type = is_among(server, MEDIA_TYPES) && !is_identifier(tool);
    let is_abbreviation = (server.len() == 1 && tool.len() == 1)
        || ![server, tool].iter().any(|part| part.contains(char::is_lowercase));
    is_host || is_path || is_media_type || is_abbreviation
}

/// `get_me`, `readFile`, `get.item` or `get-library-docs`: no word of a sentence.
fn is_identifier(tool: &str) -> bool {
    let has_hump = |pair: &[u8]| pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
    tool.starts_with(|c: char| c.is_lowercase() || c == '_')
        && (tool.contains(['_', '.'])
            || tool.matches('-').count() > 1
            || tool.as_bytes().windows(2).any(has_hump))
}

/// Whether the name can only be that of a server.
fn is_qualified(server: &str) -> bool {
    is_reverse_domain(server) || server.contains("-mcp") || server.contains("mcp-")
}

fn is_reverse_domain(name: &str) -> bool {
    name.split_once('.').is_some_and(|(start, _)| is_among(start, TOP_DOMAINS))
        && !name.ends_with(".com")
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::syntax::fuzz;

    #[test]
    fn any_format_gives_the_same_ids() {
        for text in [
            "tools: ['db/query', 'web/fetch', 'todo', 'jira/*']",
            "tools:db/query,web/fetch",
            "\u{feff}db/query web/fetch",
            r#"{"tools":["db\/query","https://x/y","web/fetch"]}"#,
            "---\r\ntools:\r\n  - db/query\r\n  - web/fetch\r\n---\r\nRead docs/a.md and/or ask.",
            "* **db/query**: runs one\n1. _web/fetch_ - gets a page",
            "| tool | use |\n|db/query|client/server calls|\n| [web/fetch](guide/web) | N/A |",
            "Use #tool:db/query and then `web/fetch`.",
        ] {
            assert_eq!(leaves(text, &[]), LeafSet::from_iter(["db/query", "web/fetch"]), "{text}");
        }
    }

    #[test]
    fn runtime_names_are_told_from_prose() {
        for (text, expected) in [
            (
                "Use mcp_db_query, or **mcp__db__query**: mcp_db_query.",
                "mcp_db_query mcp__db__query",
            ),
            (
                "- db-query\n- `functions.mcp_db_drop`\nthen db-list_tables",
                "db-query mcp_db_drop db-list_tables",
            ),
            ("a db-backed app, web-fetch, mcp_servers, mcp_my_server.py, mcp__db__*", ""),
            ("db-admin, mcp_my_db/query", ""),
        ] {
            assert_eq!(runtime_names(text, &["db", "db-admin"]).join(" "), expected);
        }
    }

    #[test]
    fn odd_ids_are_kept() {
        for id in [
            "io.github.x/y/tool",
            "ms-python.python/getPythonEnvironmentInfo",
            "srv/get.item",
            "github/github-mcp-server/get_me",
            "upstash/context7/resolve-library-id",
            "image/create_image",
        ] {
            for text in [id.to_owned(), format!("It has {id}.")] {
                assert_eq!(leaves(&text, &[]), LeafSet::from_iter([id]), "{text}");
            }
        }
    }

    #[test]
    fn other_things_with_a_slash_are_not_ids() {
        let others = r"docs/readme.md ./a/b ../a/b /usr/bin ~/x/y C:\a/b C:/a/b src/lib/util
            src/my_module one/two/three .github/agents $HOME/bin https://x/y https://x/y,a/b_c
            github.com/o/r example.org/a_b 2024/01/02 1/2 24/7 application/json text/plain
            me@example.com/x_y @scope/package and/or read/write Yes/No N/A n/a TCP/IP db/* db/get_*
            */query notes/";
        for other in others.split_whitespace() {
            for text in [other.to_owned(), format!("`{other}`"), format!("See {other} too.")] {
                assert_eq!(leaves(&text, &["read", "db"]), LeafSet::default(), "{text}");
            }
        }
    }

    #[test]
    fn a_known_server_settles_a_doubt() {
        for (text, server, id) in [
            ("It can call db/query.", "DB", "db/query"),
            ("docs/search", "docs", "docs/search"),
            ("acme/tools/run", "acme/tools", "acme/tools/run"),
            ("text/translate", "text", "text/translate"),
            ("- srv/export.csv", "srv", "srv/export.csv"),
        ] {
            assert_eq!(leaves(text, &[]), LeafSet::default(), "{text}");
            assert_eq!(leaves(text, &[server]), LeafSet::from_iter([id]), "{text}");
        }
    }

    #[test]
    fn a_sure_id_vouches_for_its_server() {
        let found = leaves("I see db/list_tables and db/query on the client/server link", &[]);
        assert_eq!(found, LeafSet::from_iter(["db/list_tables", "db/query"]));
    }

    proptest! {
        #![proptest_config(fuzz::config())]

        #[test]
        fn damaged_text_gives_only_plain_ids(bytes in fuzz::mutated(vec![
            "tools: ['db/query', 'io.github.x/y/get.item']\n* **db/list_all**: see [it](a/b)".into(),
            "| #tool:db/query | and/or https://x/y |\n1. `functions.mcp_db_drop`, db-query.".into(),
        ])) {
            let text = String::from_utf8_lossy(&bytes);
            let is_plain = |id: &str| !id.contains(|c: char| c.is_control() || c.is_whitespace());
            for id in &leaves(&text, &["db"]) {
                prop_assert!(id.contains('/') && is_plain(id), "{id:?}");
            }
            prop_assert!(runtime_names(&text, &["db"]).into_iter().all(is_plain));
        }
    }
}
