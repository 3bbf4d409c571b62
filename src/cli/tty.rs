//! Terminal interaction during a probe: prompts, opening a browser, and pasted lines.

use std::collections::BTreeMap;
use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::busy;
use crate::hosts::servers::{Console, Input, Server};
use crate::machine::Progress;
use crate::render;

pub struct Tty;

impl Progress for Tty {
    fn note(&self, message: &str) {
        busy::say(&render::clean(message));
    }
}

impl Console for Tty {
    fn ask(&self, server: &Server, id: &str, input: Option<&Input>) -> Option<String> {
        // Answers are cached per config file, since the same id in another file is another secret.
        static ANSWERS: Mutex<BTreeMap<(PathBuf, String), Option<String>>> =
            Mutex::new(BTreeMap::new());
        if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
            return None;
        }
        busy::stop();
        // The lock is held while asking, so that questions come one at a time.
        let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = answers.entry((server.path.clone(), id.to_owned()));
        answer.or_insert_with(|| prompt(&server.name, id, input).ok()).clone()
    }

    /// The address is on the screen too, so a browser that does not start is no failure.
    fn open_browser(&self, url: &str) {
        busy::stop();
        match env::var("BROWSER") {
            Ok(browser) if !browser.is_empty() => _ = open::with_detached(url, browser),
            _ if is_over_ssh() => {}
            _ => _ = open::that_detached(url),
        }
    }

    fn typed_line(&self) -> Option<String> {
        line_if_any()
    }
}

/// Typing is hidden, unless the config declares the input and not as a password.
fn prompt(server: &str, id: &str, input: Option<&Input>) -> dialoguer::Result<String> {
    let about = input.and_then(|input| input.description.as_deref()).unwrap_or(id);
    let question = render::clean(&format!("{server} needs {about}")).to_string();
    let default = input.and_then(|input| input.default.clone());
    let typed = match input {
        Some(Input { options, .. }) if !options.is_empty() => {
            let first = options.iter().position(|option| Some(option) == default.as_ref());
            let select = dialoguer::Select::new().with_prompt(question).default(first.unwrap_or(0));
            options[select.items(options.iter().map(|it| render::clean(it))).interact()?].clone()
        }
        Some(Input { is_password: false, .. }) => {
            let hint = default.iter().map(|default| format!(" [{}]", render::clean(default)));
            let question = question + &hint.collect::<String>();
            dialoguer::Input::new().with_prompt(question).allow_empty(true).interact_text()?
        }
        _ => dialoguer::Password::new()
            .with_prompt(question)
            .allow_empty_password(true)
            .interact()?,
    };
    Ok(default.filter(|_| typed.is_empty()).unwrap_or(typed))
}

fn is_over_ssh() -> bool {
    env::var_os("SSH_CONNECTION").is_some()
}

fn read_line() -> Option<String> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).ok().map(|_| line)
}

/// Polls, since a blocking read would swallow keys that are meant for the review.
#[cfg(unix)]
fn line_if_any() -> Option<String> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let ready = poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&Timespec::default()));
    if ready.is_ok_and(|ready| ready > 0) { read_line() } else { None }
}

/// There is no way to look without waiting, so a thread waits. It would take a line that is meant
/// for the review, and so runs only over SSH, where the address is nearly always pasted.
#[cfg(not(unix))]
fn line_if_any() -> Option<String> {
    use std::thread::{self, JoinHandle};
    static READER: Mutex<Option<JoinHandle<Option<String>>>> = Mutex::new(None);
    if !is_over_ssh() {
        return None;
    }
    let mut reader = READER.lock().unwrap_or_else(PoisonError::into_inner);
    reader.get_or_insert_with(|| thread::spawn(read_line));
    reader.take_if(|it| it.is_finished())?.join().ok()?
}
