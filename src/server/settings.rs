//! How a server is set up.

use crate::eval::Net;
use crate::strategy::Kind;
use std::path::PathBuf;
use std::time::Duration;

/// What `GET /` says of the snake.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Looks {
    /// The owner's Battlesnake user name; left out if empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub author: String,
    /// As `#rrggbb`.
    pub color: String,
    /// A head style, or for the 2016 engine an image's URL.
    pub head: String,
    /// A tail style.
    pub tail: String,
}

impl Default for Looks {
    fn default() -> Self {
        Self {
            author: String::new(),
            color: "#e8b923".into(),
            head: "default".into(),
            tail: "default".into(),
        }
    }
}

/// A [`Server`](super::Server)'s settings.
#[derive(Clone)]
pub struct Settings {
    /// The address to listen on.
    pub host: String,
    /// The snake's port; 0 takes any free one.
    pub port: u16,
    /// A second port, for Prometheus.
    pub metrics_port: Option<u16>,
    /// The strategy at `/`.
    pub strategy: Kind,
    /// The weights.
    pub net: Net,
    /// The most time for a move, even if the game allows more.
    pub think: Duration,
    /// Cores to think on.
    pub threads: usize,
    /// What `GET /` says.
    pub looks: Looks,
    /// Our snake's name or id in the 2016 dialect.
    pub snake_name: String,
    /// If set, every `POST` must carry `?token=` with this value.
    pub token: Option<String>,
    /// A folder to record games in.
    pub record: Option<PathBuf>,
    /// Recording pauses while that folder holds this much.
    pub record_bytes: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            host: "127.0.0.1".into(),
            port: 8080,
            metrics_port: None,
            strategy: Kind::default(),
            net: Net::shipped(),
            think: Duration::from_secs(2),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            looks: Looks::default(),
            snake_name: "goldtail".into(),
            token: None,
            record: None,
            record_bytes: 500 << 20,
        }
    }
}
