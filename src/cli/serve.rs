//! `goldtail serve`

use super::terminal::one_of;
use anyhow::Result;
use clap::builder::{NonEmptyStringValueParser, RangedU64ValueParser};
use goldtail::arena::Thinking;
use goldtail::eval::Net;
use goldtail::server::{Looks, Server, Settings};
use goldtail::strategy::Kind;
use std::path::PathBuf;
use std::time::Duration;
use tracing_appender::non_blocking::NonBlockingBuilder;

/// Lines that may wait for a slow reader of the log.
const LOG_BACKLOG: usize = 4096;
const MOST_DESCRIPTORS: u64 = 32_768;

/// Serve the snake. `/` plays --strategy, and `/NAME/` plays each strategy by name
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  goldtail serve --host 0.0.0.0 --think-ms 40\n  goldtail serve --record games --token s3cret"
)]
pub struct Args {
    /// The address to listen on
    #[arg(long, env = "HOST", default_value_t = Settings::default().host)]
    host: String,
    /// The port to listen on
    #[arg(long, env = "PORT", default_value_t = Settings::default().port)]
    port: u16,
    /// The strategy at /
    #[arg(long, env = "GOLDTAIL_STRATEGY", default_value_t, value_parser = one_of::<Kind>())]
    strategy: Kind,
    /// Think no longer than this, even if the game's time-out allows it
    #[arg(long, env = "GOLDTAIL_THINK_MS", value_name = "MS", default_value = "2000", value_parser = Thinking::parse_time)]
    think_ms: Duration,
    /// Cores to think on; games that run at once share them
    #[arg(long, env = "GOLDTAIL_THREADS", default_value_t = Settings::default().threads, value_parser = RangedU64ValueParser::<usize>::new().range(1..=512))]
    threads: usize,
    /// Save each game in this folder
    #[arg(long, env = "GOLDTAIL_RECORD", value_name = "DIR")]
    record: Option<PathBuf>,
    /// Pause recording while the folder holds this many MiB
    #[arg(long, env = "GOLDTAIL_RECORD_MB", value_name = "MIB", default_value_t = (Settings::default().record_bytes >> 20) as u32)]
    record_mb: u32,
    /// Refuse every POST whose URL lacks ?token= with this value
    #[arg(long, env = "GOLDTAIL_TOKEN", hide_env_values = true, value_parser = NonEmptyStringValueParser::new())]
    token: Option<String>,
    /// Serve Prometheus metrics at /metrics on this port
    #[arg(long, env = "GOLDTAIL_METRICS_PORT", value_name = "PORT")]
    metrics_port: Option<u16>,
    /// Our snake's name or id, for the 2016 API, which has no `you`
    #[arg(long, env = "GOLDTAIL_SNAKE_NAME", default_value_t = Settings::default().snake_name)]
    snake_name: String,
    /// Play with weights from `goldtail train` instead of the built-in ones
    #[arg(long, env = "GOLDTAIL_WEIGHTS", value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Your Battlesnake user name
    #[arg(long, env = "GOLDTAIL_AUTHOR")]
    author: Option<String>,
    /// The snake's colour
    #[arg(long, env = "GOLDTAIL_COLOR", alias = "colour", default_value_t = Looks::default().color)]
    color: String,
    /// The snake's head style
    #[arg(long, env = "GOLDTAIL_HEAD", default_value_t = Looks::default().head)]
    head: String,
    /// The snake's tail style
    #[arg(long, env = "GOLDTAIL_TAIL", default_value_t = Looks::default().tail)]
    tail: String,
}

pub fn run(args: Args) -> Result<()> {
    // A log that nobody reads must not hold up a move, so lines are dropped instead.
    let (log, _flush_on_drop) =
        NonBlockingBuilder::default().buffered_lines_limit(LOG_BACKLOG).finish(std::io::stderr());
    let filter = env_logger::Env::default().default_filter_or("warn,goldtail=info");
    env_logger::Builder::from_env(filter)
        .format_target(false)
        .target(env_logger::Target::Pipe(Box::new(log)))
        .init();
    // Idle connections must not use up the descriptors; the usual soft limit is only 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(MOST_DESCRIPTORS) {
        log::warn!("cannot raise the limit on open connections: {error}");
    }
    let server = Server::bind(Settings {
        host: args.host,
        port: args.port,
        metrics_port: args.metrics_port,
        strategy: args.strategy,
        net: args.weights.as_deref().map_or_else(|| Ok(Net::shipped()), Net::load)?,
        think: args.think_ms,
        threads: args.threads,
        looks: Looks {
            author: args.author.unwrap_or_default(),
            color: args.color,
            head: args.head,
            tail: args.tail,
        },
        snake_name: args.snake_name,
        token: args.token,
        record: args.record,
        record_bytes: u64::from(args.record_mb) << 20,
    })?;
    ctrlc::set_handler(server.stopper())?;
    server.metrics_address().inspect(|address| log::info!("metrics at http://{address}/metrics"));
    log::info!("listening on http://{}", server.address());
    server.run()
}
