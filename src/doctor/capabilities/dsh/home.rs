//! The files that all profiles share: `.env`, settings, storages, and the links to the installation.

use std::collections::HashSet;
use std::path::Path;

use super::super::environment::files::is_read_only;
use crate::hosts::dsh::{Home, file, subfolders};
use crate::hosts::folder::with_extension;
use crate::hosts::servers::dotenv;
use crate::machine::Machine;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::Finding;
use crate::model::codes::dsh::RESERVED_VARIABLE;
use crate::model::codes::environment::{NOT_WRITABLE, WRONG_KIND};
use crate::syntax::Encoding;

/// What no `.env` may set, in any letter case.
const RESERVED: &str = "ALL_PROXY BASHOPTS BASH_ENV BROWSER CURL_CA_BUNDLE DEEPSEEK_BASE_URL \
    DEEPSEEK_SEARCH_BASE_URL EDITOR ENV GIT_ASKPASS GIT_CONFIG_COUNT GIT_CONFIG_GLOBAL \
    GIT_CONFIG_SYSTEM GIT_EDITOR GIT_EXTERNAL_DIFF GIT_PAGER GIT_SSH GIT_SSH_COMMAND HOME \
    HTTPS_PROXY HTTP_PROXY JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS LD_AUDIT LD_LIBRARY_PATH LD_PRELOAD \
    NODE_EXTRA_CA_CERTS NODE_OPTIONS NODE_PATH NODE_TLS_REJECT_UNAUTHORIZED NO_PROXY PAGER PATH \
    PERL5LIB PERL5OPT PYTHONHOME PYTHONPATH PYTHONSTARTUP REQUESTS_CA_BUNDLE RUBYLIB RUBYOPT SHELL \
    SHELLOPTS SSH_ASKPASS SSL_CERT_DIR SSL_CERT_FILE USERPROFILE VISUAL _JAVA_OPTIONS";
const RESERVED_PREFIXES: [&str; 4] = ["BASH_FUNC_", "DSH_", "DYLD_", "XDG_"];

pub fn check(machine: &Machine, home: &Home) -> Vec<Finding> {
    let at = |path: &str| home.folder.join(path);
    let mut findings = reserved_variables(&at(".env"));
    if !home.profiles.is_empty() {
        // The harness reads the workspace's `.env` only when it is started there.
        let of_workspace = reserved_variables(&machine.root.join(".env"));
        findings.extend(of_workspace.into_iter().map(Finding::demoted));
    }
    if at(".env").is_dir() {
        let message = "this is a folder, so DeepSeek Harness reads no variables from it";
        findings.push(Finding::new(WRONG_KIND, message).in_file(at(".env")));
    }
    for folder in ["profiles", "sessions", "storages"].map(at).iter().filter(|it| it.is_file()) {
        findings.push(Finding::new(WRONG_KIND, "this is a file, not a folder").in_file(folder));
    }
    findings.extend(file::settings(&at("settings.yaml")).err());
    findings.extend(with_extension(&at("storages"), "json").iter().filter_map(|it| storage(it)));
    // `KNOWN_RELEASE` does not read this file, so a fault in it is only a warning.
    findings.extend(storage(&at("config/workspace.json")).map(Finding::demoted));
    findings.extend(not_writable(home));
    findings.extend(folders_among_links(home));
    findings
}

fn reserved_variables(path: &Path) -> Vec<Finding> {
    let Ok(Some(source)) = file::source(path) else { return Vec::new() };
    let mut names: HashSet<_> =
        dotenv::parse(source.text()).into_iter().map(|(name, _)| name).collect();
    names.retain(|name| is_reserved(&name.to_ascii_uppercase()));
    let mut findings = Vec::new();
    for (line, number) in source.text().lines().zip(1..) {
        // Node.js takes only `=` for an assignment.
        let Some((name, _)) = line.split_once('=') else { continue };
        let name = name.trim().trim_start_matches("export ").trim_start();
        if names.contains(name) {
            let message = format!("DeepSeek Harness does not start while this file sets `{name}`");
            let finding = Finding::new(RESERVED_VARIABLE, message).named(name);
            findings.push(finding.in_file(path).on_line(number));
        }
    }
    findings
}

fn is_reserved(name: &str) -> bool {
    RESERVED.split(' ').any(|it| it == name)
        || RESERVED_PREFIXES.iter().any(|it| name.starts_with(it))
}

fn storage(path: &Path) -> Option<Finding> {
    let bytes = match read::bytes(path, Limit::DOCUMENT) {
        Ok(bytes) => bytes,
        // A cache may rightly outgrow our limit.
        Err(ReadError::Missing | ReadError::TooLarge(_)) => return None,
        Err(error) => return Some(error.finding(path)),
    };
    let remedy = "stop dsh, and repair the file or move it aside to start without its records";
    if let Some(fault) = file::json_fault(path, &String::from_utf8_lossy(&bytes)) {
        return Some(fault.with_remedy(remedy));
    }
    // Invalid UTF-8 only garbles the text for the harness, so it is a warning.
    let error = Encoding::Utf8.decode(&bytes).err()?;
    Some(ReadError::from(error).finding(path).demoted())
}

fn not_writable(home: &Home) -> Vec<Finding> {
    let mut written = vec![
        (home.folder.clone(), "save settings or sessions"),
        (home.folder.join("settings.yaml"), "be sure to save settings"),
    ];
    let roots = home.profiles.iter().map(|profile| profile.folder.join("cordis.yml"));
    written.extend(roots.map(|path| (path, "start, since it writes this file each time")));
    written.retain(|(path, _)| is_read_only(path));
    let findings = written.into_iter().map(|(path, what)| {
        let message = format!("it is read-only, so DeepSeek Harness cannot {what}");
        Finding::new(NOT_WRITABLE, message).in_file(path)
    });
    findings.collect()
}

/// The harness links its packages here at each start, and fails if a real folder is in the way.
fn folders_among_links(home: &Home) -> Vec<Finding> {
    let Some(installation) = &home.installation else { return Vec::new() };
    let mut folders = subfolders(&home.folder.join("profiles/node_modules/@deepseek-ai"));
    folders.retain(|folder| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        !folder.is_symlink() && installation.package(&format!("@deepseek-ai/{name}")).is_some()
    });
    let message = "DeepSeek Harness does not start: it keeps a link here, and this is a folder";
    let findings = folders.into_iter().map(|folder| {
        Finding::new(WRONG_KIND, message).in_file(folder).with_remedy("move the folder aside")
    });
    findings.collect()
}
