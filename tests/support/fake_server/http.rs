//! Streamable HTTP at `/mcp` and the legacy SSE transport at `/sse`, one request a connection.
//!
//! Headers are recorded in `FOLDER/headers`. If there is a `FOLDER/authorization`, a request needs
//! its text as that header. A `FOLDER/elsewhere` holds an address to which clients are sent on.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Mutex;
use std::{fs, process, thread};

use super::Server;

/// The stream on which the legacy transport sends its replies.
static EVENTS: Mutex<Option<TcpStream>> = Mutex::new(None);

struct Request {
    /// Such as `POST /mcp`.
    route: String,
    headers: HashMap<String, String>,
    body: Vec<u8>,
}

pub fn serve(server: &Server, path: &str) -> io::Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    println!("http://{}/{path}", listener.local_addr()?);
    thread::scope(|scope| {
        // The test holds our input open for as long as it lives.
        scope.spawn(|| {
            _ = io::copy(&mut io::stdin(), &mut io::sink());
            process::exit(0)
        });
        for stream in listener.incoming().flatten() {
            scope.spawn(|| handle(server, stream));
        }
    });
    Ok(())
}

fn handle(server: &Server, mut stream: TcpStream) -> io::Result<()> {
    let request = Request::read(&stream)?;
    for (name, value) in &request.headers {
        server.record("headers", &format!("{name}: {value}"))?;
    }
    server.misbehave();
    let origin = format!("http://{}", stream.local_addr()?);
    if let Some(reply) = super::oauth::answer(server, &origin, &request.route, &request.body)? {
        return respond(stream, "200 OK\r\nContent-Type: application/json", &reply.to_string());
    }
    let needed = fs::read_to_string(server.folder.join("authorization")).ok();
    if needed.is_some() && request.headers.get("authorization") != needed.as_ref() {
        return respond(stream, "401 Unauthorized\r\nWWW-Authenticate: Bearer", "");
    }
    let answer = || server.answer(&serde_json::from_slice(&request.body)?);
    let elsewhere = fs::read_to_string(server.folder.join("elsewhere")).ok();
    match request.route.as_str() {
        "POST /mcp" if let Some(address) = &elsewhere => {
            respond(stream, &format!("307 Temporary Redirect\r\nLocation: {address}"), "")
        }
        "POST /mcp" | "POST /mcp/" => match answer()? {
            Some(reply) => {
                respond(stream, "200 OK\r\nContent-Type: application/json", &reply.to_string())
            }
            None => respond(stream, "202 Accepted", ""),
        },
        "GET /sse" => {
            *EVENTS.lock().unwrap() = Some(stream.try_clone()?);
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")?;
            let endpoint = elsewhere.as_deref().unwrap_or("/messages?session=1");
            write!(stream, "event: endpoint\ndata: {endpoint}\n\n")
        }
        "POST /messages" => {
            if let (Some(reply), Some(events)) = (answer()?, &mut *EVENTS.lock().unwrap()) {
                write!(events, "event: message\ndata: {reply}\n\n")?;
            }
            respond(stream, "202 Accepted", "")
        }
        route if route.contains("/.well-known/") => respond(stream, "404 Not Found", ""),
        _ => respond(stream, "405 Method Not Allowed", ""),
    }
}

/// `head` is the status, and any headers.
fn respond(mut stream: TcpStream, head: &str, body: &str) -> io::Result<()> {
    let length = body.len();
    write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}")
}

impl Request {
    fn read(stream: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok);
        let first = lines.next().unwrap_or_default();
        let route = first.split([' ', '?']).take(2).collect::<Vec<_>>().join(" ");
        let header = |line: String| {
            line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()))
        };
        let headers: HashMap<_, _> = lines.map_while(header).collect();
        let length = headers.get("content-length").and_then(|length| length.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body)?;
        Ok(Self { route, headers, body })
    }
}
