//! `goldtail serve`

use super::terminal::one_of;
use anyhow::{Context, Result, ensure};
use clap::builder::{NonEmptyStringValueParser, RangedU64ValueParser};
use env_logger::{Env, Target};
use goldtail::eval::Net;
use goldtail::game::Prize;
use goldtail::server::{Looks, Server, Settings};
use goldtail::strategy::{Factory, Kind, Thinking};
use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, channel, sync_channel};
use std::time::Duration;

/// Lines that may wait for a slow reader of the log.
const LOG_BACKLOG: usize = 4096;
const MOST_DESCRIPTORS: u64 = 32_768;

/// Serve the snake. `/` plays --strategy, and `/NAME/` plays each strategy by name
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  goldtail serve --host 0.0.0.0 --cpu-share 0.0625\n  goldtail serve --record games --token s3cret\n  goldtail serve --strategy search,weights=mine.net,nodes=50000"
)]
pub struct Args {
    /// The address to listen on
    #[arg(long, env = "HOST", default_value_t = Settings::default().host)]
    host: String,
    /// The port to listen on
    #[arg(long, env = "PORT", default_value_t = Settings::default().port)]
    port: u16,
    /// The strategy at /, written as an arena player: search, planner, greedy, hunter, evolve, cautious or trickster, then any ,option=value
    #[arg(long, env = "GOLDTAIL_STRATEGY", value_name = "PLAYER", default_value = "search", value_parser = |spec: &str| Player::parse(spec).map_err(|error| format!("{error:#}")))]
    strategy: Player,
    /// Think no longer than this, even if the game's time-out allows it
    #[arg(long, env = "GOLDTAIL_THINK_MS", value_name = "MS", default_value = "2000", value_parser = Thinking::parse_time)]
    think_ms: Duration,
    /// The share of a core that a shared host sustains, such as 0.0625; moves then draw on one balance of CPU
    #[arg(long, env = "GOLDTAIL_CPU_SHARE", value_name = "CORES", value_parser = parse_cpu_share)]
    cpu_share: Option<f64>,
    /// Play for every place, or only for first [default: win in a tournament's games, else rating]
    #[arg(long, env = "GOLDTAIL_PLAY_FOR", value_name = "AIM", value_parser = one_of::<Prize>())]
    play_for: Option<Prize>,
    /// Cores to think on; games that run at once share them
    #[arg(long, env = "GOLDTAIL_THREADS", default_value_t = Settings::default().threads, value_parser = RangedU64ValueParser::<usize>::new().range(1..=512))]
    threads: usize,
    /// MiB for all search trees; past the default, each 24 let one more game think at once
    #[arg(long, env = "GOLDTAIL_TREE_MB", value_name = "MIB", default_value_t = (Settings::default().tree_bytes >> 20) as u16, value_parser = clap::value_parser!(u16).range(4..))]
    tree_mb: u16,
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

fn parse_cpu_share(text: &str) -> Result<f64> {
    let text = text.trim();
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let number: f64 =
        number.trim().parse().ok().context("expected a share such as 0.0625 or 6.25%")?;
    Ok(number / whole)
}

/// A built-in strategy with only such options as take effect in a server.
#[derive(Clone)]
struct Player {
    factory: Factory,
    own_weights: bool,
    remembers_rivals: bool,
}

impl Player {
    fn parse(spec: &str) -> Result<Self> {
        let factory: Factory = spec.parse()?;
        let options = spec.split(',').filter_map(|option| Some(option.split_once('=')?.0.trim()));
        for option in options.clone() {
            let kind = factory.kind;
            ensure!(
                option != "name",
                "serve has no use for the option name: engines name the snake"
            );
            ensure!(option != "budget", "serve takes its budget from --cpu-share");
            ensure!(
                kind.thinks() && (kind == Kind::Search || option != "threads"),
                "the option {option} has no effect on {kind}"
            );
        }
        let has = |wanted| options.clone().any(|option| option == wanted);
        // Unlike an arena's player, a server has no seeded games to repeat.
        let remembers_rivals = !has("memory") || factory.reputations.is_some();
        Ok(Self { factory, own_weights: has("weights"), remembers_rivals })
    }

    fn on_server(mut self, net: &Net, threads: usize) -> Result<Factory> {
        let wanted = self.factory.thinking.threads.unwrap_or(threads);
        ensure!(wanted <= threads, "the option threads={wanted} needs --threads {wanted} or more");
        if !self.own_weights {
            self.factory.net = net.clone();
        }
        Ok(self.factory)
    }
}

/// Standard error, written by another thread. If nobody reads it, lines are dropped and no move waits.
struct LogQueue(SyncSender<Option<Vec<u8>>>);

impl Write for LogQueue {
    fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
        let _dropped = self.0.try_send(Some(line.into()));
        Ok(line.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Starts logging, and returns a function that gives the last lines a moment to be written.
fn start_log() -> impl FnOnce() {
    let ((queue, lines), (finish, finished)) = (sync_channel(LOG_BACKLOG), channel());
    env_logger::Builder::from_env(Env::default().default_filter_or("warn,goldtail=info"))
        .format_target(false)
        .target(Target::Pipe(Box::new(LogQueue(queue.clone()))))
        .init();
    std::thread::spawn(move || {
        for line in lines.iter().map_while(|line| line) {
            let _reader_left = std::io::stderr().write_all(&line);
        }
        finish.send(())
    });
    move || _ = (queue.try_send(None), finished.recv_timeout(Duration::from_secs(1)))
}

pub fn run(args: Args) -> Result<()> {
    // By default the allocator keeps freed pages for seconds, which under load doubles the memory.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    let finish_log = start_log();
    // Idle connections must not use up the descriptors; the usual soft limit is only 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(MOST_DESCRIPTORS) {
        log::warn!("cannot raise the limit on open connections: {error}");
    }
    // 6.25 for 6.25% would otherwise spend a hundred times what the host allows.
    ensure!(
        args.cpu_share.is_none_or(|share| share <= args.threads as f64),
        "--cpu-share is more cores than --threads {}; write a sixteenth as 0.0625 or 6.25%",
        args.threads
    );
    let net = args.weights.as_deref().map_or_else(|| Ok(Net::shipped()), Net::load)?;
    let server = Server::bind(Settings {
        host: args.host,
        port: args.port,
        metrics_port: args.metrics_port,
        remember_rivals: args.strategy.remembers_rivals,
        prize: args.play_for,
        strategy: args.strategy.on_server(&net, args.threads)?,
        net,
        think: args.think_ms,
        cpu_share: args.cpu_share,
        threads: args.threads,
        tree_bytes: usize::from(args.tree_mb) << 20,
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
    let served = server.run();
    finish_log();
    served
}
