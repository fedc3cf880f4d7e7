//! How a server is set up.

use crate::eval::Net;
use crate::game::Prize;
use crate::strategy::{Factory, Kind};
use std::path::PathBuf;
use std::time::Duration;

/// Each thread takes memory, so a host with more cores than this must be told to use them.
const MOST_USUAL_THREADS: usize = 64;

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
    /// The strategy at `/` and under its own name, with its own weights and limits.
    pub strategy: Factory,
    /// The weights of the other strategies.
    pub net: Net,
    /// The most time for a move, even if the game allows more, unless a strategy has its own.
    pub think: Duration,
    /// The share of a core that the host sustains. If set, all games draw on one balance of CPU.
    pub cpu_share: Option<f64>,
    /// What the search plays for, unless it has its own aim. Unset, each game decides.
    pub prize: Option<Prize>,
    /// Whether what it learns of a rival is kept for later games, by name.
    pub remember_rivals: bool,
    /// Cores to think on.
    pub threads: usize,
    /// Memory for all search trees together.
    pub tree_bytes: usize,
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
            strategy: Kind::default().into(),
            net: Net::shipped(),
            think: Duration::from_secs(2),
            cpu_share: None,
            prize: None,
            remember_rivals: true,
            threads: std::thread::available_parallelism()
                .map_or(1, usize::from)
                .min(MOST_USUAL_THREADS),
            tree_bytes: 96 << 20,
            looks: Looks::default(),
            snake_name: "goldtail".into(),
            token: None,
            record: None,
            record_bytes: 500 << 20,
        }
    }
}
