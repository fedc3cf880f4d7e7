//! Boards, fixtures, servers and mocks for the tests.

use goldtail::arena::{Contest, Thinking};
use goldtail::game::{Mode, Position};
use goldtail::server::{Server, Settings};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

pub fn drawn(drawing: &str) -> Position {
    drawn_in(Mode::Standard, drawing)
}

pub fn drawn_in(mode: Mode, drawing: &str) -> Position {
    Position::from_drawing(mode, drawing).unwrap()
}

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn fixture(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(path(&format!("fixtures/{name}.json"))).unwrap()).unwrap()
}

pub fn cases(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(path(&format!("fixtures/cases/{name}.jsonl"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A repeatable match.
pub fn contest(players: &[&str], games: u64) -> Contest {
    let entrants = players.iter().map(|player| player.parse().unwrap()).collect();
    Contest {
        games,
        thinking: Thinking { nodes: Some(500), ..Thinking::default() },
        ..Contest::new(entrants)
    }
}

/// Status and body.
pub fn call(url: &str, body: Option<&[u8]>) -> (u16, String) {
    let agent: ureq::Agent =
        ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
    let mut response =
        body.map_or_else(|| agent.get(url).call(), |body| agent.post(url).send(body)).unwrap();
    (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
}

/// A real server on loopback, stopped when dropped.
pub struct Snake {
    pub url: String,
    pub metrics_url: String,
    stop: Box<dyn Fn()>,
    thread: Option<JoinHandle<()>>,
}

impl Snake {
    pub fn start() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings {
            port: 0,
            metrics_port: Some(0),
            threads: 1,
            think: Duration::from_millis(50),
            ..Settings::default()
        };
        change(&mut settings);
        let server = Server::bind(settings).unwrap();
        Self {
            url: format!("http://{}", server.address()),
            metrics_url: format!("http://{}/metrics", server.metrics_address().unwrap()),
            stop: Box::new(server.stopper()),
            thread: Some(std::thread::spawn(|| server.run().unwrap())),
        }
    }

    pub fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        self.post_bytes(route, body.to_string().as_bytes())
    }

    pub fn post_bytes(&self, route: &str, body: &[u8]) -> (u16, Value) {
        let (status, text) = call(&format!("{}{route}", self.url), Some(body));
        (status, serde_json::from_str(&text).unwrap())
    }

    pub fn move_in(&self, route: &str, body: &Value) -> String {
        let (status, reply) = self.post(route, body);
        assert_eq!(status, 200, "{reply}");
        reply["move"].as_str().unwrap().into()
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(self.url.trim_start_matches("http://")).unwrap()
    }
}

impl Drop for Snake {
    fn drop(&mut self) {
        (self.stop)();
        self.thread.take().unwrap().join().unwrap();
    }
}

/// A raw HTTP server on loopback. `answer` gets the target, the body and the connection, which is
/// closed after it.
pub fn mock(answer: impl Fn(&str, Value, &mut TcpStream) + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, answer) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(answer));
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let answer = answer.clone();
            std::thread::spawn(move || {
                let mut reader = BufReader::new(&stream);
                let head: Vec<String> = reader
                    .by_ref()
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|line| !line.is_empty())
                    .collect();
                let length = head.iter().find_map(|line| {
                    line.to_lowercase().strip_prefix("content-length: ")?.parse().ok()
                });
                let mut body = vec![0; length.unwrap_or(0)];
                if let (Some(first), Ok(())) = (head.first(), reader.read_exact(&mut body)) {
                    answer(
                        first.split(' ').nth(1).unwrap(),
                        serde_json::from_slice(&body).unwrap_or_default(),
                        &mut stream,
                    );
                }
            });
        }
    });
    url
}

pub fn respond(stream: &mut TcpStream, status: u16, body: &str) {
    // The client may have given up already.
    let _ = write!(
        stream,
        "HTTP/1.1 {status} Status\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
}
