//! The address on this machine to which an authorization server sends the browser back.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use reqwest::Url;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::hosts::servers::Console;

const POLL: Duration = Duration::from_millis(50);
const MAX_REQUEST: u64 = 64 << 10;

pub struct Redirect {
    pub url: Url,
    listener: TcpListener,
}

impl Redirect {
    /// Listens on loopback alone. Port 0 stands for any that is free.
    pub async fn listen(mut url: Url) -> io::Result<Self> {
        let port = url.port_or_known_default().unwrap_or_default();
        let listener = match url.host_str() {
            Some("[::1]") => TcpListener::bind((Ipv6Addr::LOCALHOST, port)).await?,
            _ => TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?,
        };
        _ = url.set_port(Some(listener.local_addr()?.port()));
        Ok(Self { url, listener })
    }

    /// The first answer of the authorization server, whether the browser brings it or the user pastes it.
    pub async fn answer(&self, console: &dyn Console) -> Url {
        // A browser opens spare connections and sends nothing on them, so all are read at once.
        let mut visits = FuturesUnordered::new();
        let mut poll = tokio::time::interval(POLL);
        loop {
            tokio::select! {
                Ok((stream, _)) = self.listener.accept() => visits.push(self.visit(stream)),
                Some(Some(answer)) = visits.next() => return answer,
                _ = poll.tick() => {
                    let line = console.typed_line().unwrap_or_default();
                    match Url::parse(line.trim()).ok().filter(is_answer) {
                        Some(answer) => return answer,
                        None if line.trim().is_empty() => {}
                        None => console.note("That address has no `code`. Paste the one that the browser ends at."),
                    }
                }
            }
        }
    }

    async fn visit(&self, mut stream: TcpStream) -> Option<Url> {
        let mut lines = BufReader::new((&mut stream).take(MAX_REQUEST)).lines();
        let first = lines.next_line().await.ok()??;
        // Closing with headers unread would reset the connection.
        while lines.next_line().await.ok()?.is_some_and(|line| !line.is_empty()) {}
        let asked = self.url.join(first.split(' ').nth(1)?).ok();
        let answer = asked.filter(|url| url.path() == self.url.path() && is_answer(url));
        let (status, text) = match answer {
            Some(_) => {
                ("200 OK", "You can close this page. agent-doctor goes on in your terminal.")
            }
            None => ("404 Not Found", ""),
        };
        let head = format!("HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close");
        _ = stream.write_all(format!("{head}\r\n\r\n{text}").as_bytes()).await;
        answer
    }
}

fn is_answer(url: &Url) -> bool {
    parameter(url, "code").or_else(|| parameter(url, "error")).is_some()
}

pub fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}
