//! A page for looking at games, served from the binary on loopback only.

mod library;
mod live;
mod routes;
mod shapes;

pub use live::Live;

use actix_web::middleware::{DefaultHeaders, from_fn};
use actix_web::{App, HttpServer, web};
use anyhow::{Context, Result};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

/// The page may load nothing but its own files.
const CONTENT_POLICY: &str = "default-src 'self'; frame-ancestors 'none'; base-uri 'none'";

struct Shared {
    library: library::Library,
    live: Option<Arc<Live>>,
}

/// A viewer that is listening, and answers once it is [`run`](Self::run).
pub struct Viewer {
    shared: Shared,
    listener: TcpListener,
}

impl Viewer {
    /// Shows the log or the folder of logs at `path`, and a `live` match. Port 0 takes a free one.
    pub fn bind(path: Option<&Path>, live: Option<Arc<Live>>, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
        Ok(Self { shared: Shared { library: library::Library::new(path), live }, listener })
    }

    /// The page's address.
    pub fn url(&self) -> String {
        format!("http://{}/", self.listener.local_addr().expect("a bound socket has an address"))
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<()> {
        let shared = web::Data::new(self.shared);
        let app = move || {
            let headers = DefaultHeaders::new()
                .add(("Content-Security-Policy", CONTENT_POLICY))
                .add(("X-Content-Type-Options", "nosniff"))
                .add(("Cache-Control", "no-store"));
            App::new()
                .app_data(shared.clone())
                .wrap(from_fn(routes::local_only))
                .wrap(headers)
                .configure(routes::add)
        };
        let serve = async {
            HttpServer::new(app)
                .workers(1)
                .tcp_nodelay(true)
                .disable_signals()
                .listen(self.listener)?
                .run()
                .await
        };
        Ok(actix_web::rt::System::new().block_on(serve)?)
    }
}
