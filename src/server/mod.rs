//! The webhook: routes, the clock, per-game memory, recording and metrics.

mod body;
mod clock;
mod cpu_budget;
mod games;
mod metrics;
mod recorder;
mod refusal;
mod routes;
mod scheduler;
mod settings;
mod turn;

pub use settings::{Looks, Settings};

use crate::search::{MOST_TREE_BYTES, Reputations, TreePool};
use crate::strategy::{Factory, Kind};
use actix_web::middleware::NormalizePath;
use actix_web::{App, HttpServer, web};
use anyhow::{Context, Result, ensure};
use cpu_budget::{CpuBudget, Reading};
use parking_lot::Mutex;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;
use strum::VariantArray;
use tokio::sync::watch;

/// The ladders run up to four games at once, and each should keep its tree between turns.
const FEWEST_TREES: usize = 4;
/// Async workers only parse and plan, and each brings buffers and threads of its own.
const MOST_WORKERS: usize = 4;
/// Engines keep an idle connection for 90 s. If we closed it first, a move could be lost in the race.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
const SHUTDOWN_SECONDS: u64 = 10;
const MOST_CPU_SHARE: f64 = 512.0;

/// What all requests share.
struct Shared {
    settings: Settings,
    factories: Vec<Factory>,
    games: games::Games,
    scheduler: scheduler::Scheduler,
    cpu_budget: Option<Mutex<CpuBudget>>,
    bodies: body::BodyReader,
    refusals: refusal::RefusalLog,
    metrics: metrics::Metrics,
    recorder: Option<recorder::Recorder>,
}

impl Shared {
    fn new(settings: Settings) -> Result<Self> {
        ensure!(
            settings.cpu_share.is_none_or(|share| share > 0.0 && share <= MOST_CPU_SHARE),
            "the CPU share must be above 0 and at most {MOST_CPU_SHARE} cores"
        );
        // A search has no use for a larger tree, so more memory buys more searches at once.
        let trees = (settings.tree_bytes / MOST_TREE_BYTES).max(FEWEST_TREES);
        let pool = TreePool::within(settings.tree_bytes, trees);
        let factory = |&kind: &Kind| {
            let mut factory = if kind == settings.strategy.kind {
                settings.strategy.clone()
            } else {
                Factory::with_net(kind, settings.net.clone())
            };
            factory.thinking.time.get_or_insert(settings.think);
            factory.prize = factory.prize.or(settings.prize);
            factory.reputations = settings.remember_rivals.then(Reputations::default);
            factory.pool = pool.clone();
            factory
        };
        let metrics = metrics::Metrics::new();
        let record =
            |folder| recorder::Recorder::start(folder, settings.record_bytes, &metrics.recording);
        Ok(Self {
            factories: Kind::VARIANTS.iter().map(factory).collect(),
            games: games::Games::new(),
            scheduler: scheduler::Scheduler::new(settings.threads, trees),
            cpu_budget: settings
                .cpu_share
                .map(|share| Mutex::new(CpuBudget::new(share, Reading::now()))),
            bodies: body::BodyReader::new(),
            refusals: refusal::RefusalLog::default(),
            recorder: settings.record.as_deref().map(record).transpose()?,
            metrics,
            settings,
        })
    }

    fn factory(&self, kind: Kind) -> &Factory {
        &self.factories[kind as usize]
    }
}

/// A snake that is listening, and plays once it is [`run`](Self::run).
///
/// ```no_run
/// use goldtail::server::{Server, Settings};
///
/// let server = Server::bind(Settings::default())?;
/// println!("listening on {}", server.address());
/// server.run()?;
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Server {
    shared: Arc<Shared>,
    listener: TcpListener,
    metrics_listener: Option<TcpListener>,
    stop: watch::Sender<bool>,
}

impl Server {
    /// Opens the ports and the recording folder.
    pub fn bind(settings: Settings) -> Result<Self> {
        let listen = |port| {
            TcpListener::bind((settings.host.as_str(), port))
                .with_context(|| format!("cannot listen on {}:{port}", settings.host))
        };
        let (listener, metrics_listener) =
            (listen(settings.port)?, settings.metrics_port.map(listen).transpose()?);
        Ok(Self {
            shared: Arc::new(Shared::new(settings)?),
            listener,
            metrics_listener,
            stop: watch::Sender::new(false),
        })
    }

    /// Where the snake listens.
    pub fn address(&self) -> SocketAddr {
        self.listener.local_addr().expect("a bound socket has an address")
    }

    /// Where the metrics are served, if they are.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics_listener.as_ref()?.local_addr().ok()
    }

    /// A function that makes [`run`](Self::run) finish the moves in flight and return.
    pub fn stopper(&self) -> impl Fn() + Send + use<> {
        let stop = self.stop.clone();
        move || stop.send_modify(|stopped| *stopped = true)
    }

    /// Serves until stopped.
    pub fn run(self) -> Result<()> {
        let Self { shared, listener, metrics_listener, stop } = self;
        let stopped = || {
            let mut stop = stop.subscribe();
            async move { drop(stop.wait_for(|&stopped| stopped).await) }
        };
        let net = shared.factory(Kind::Search).net.clone();
        std::thread::spawn(move || net.warm_up());
        let data = web::Data::from(shared.clone());
        actix_web::rt::System::new().block_on(async {
            if let Some(listener) = metrics_listener {
                let data = data.clone();
                let app = move || {
                    App::new()
                        .app_data(data.clone())
                        .route("/metrics", web::get().to(metrics::serve))
                };
                actix_web::rt::spawn(
                    HttpServer::new(app)
                        .workers(1)
                        .shutdown_signal(stopped())
                        .listen(listener)?
                        .run(),
                );
            }
            let app = move || {
                App::new()
                    .app_data(data.clone())
                    .wrap(NormalizePath::trim())
                    .default_service(web::to(routes::route))
            };
            let server = HttpServer::new(app)
                .workers(shared.settings.threads.clamp(1, MOST_WORKERS))
                .tcp_nodelay(true)
                .client_request_timeout(IDLE_TIMEOUT)
                .keep_alive(IDLE_TIMEOUT);
            server
                .shutdown_timeout(SHUTDOWN_SECONDS)
                .shutdown_signal(stopped())
                .listen(listener)?
                .run()
                .await
        })?;
        shared.recorder.iter().for_each(recorder::Recorder::flush);
        Ok(())
    }
}
