//! The page's files and its JSON.

use super::Shared;
use super::shapes::{DetailView, GameView, ReviewView};
use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::middleware::Next;
use actix_web::{HttpResponse, web};
use serde::{Deserialize, Serialize};
use serde_json::json;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 11] = [
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/app.js", SCRIPT, include_str!("page/app.js")),
    ("/board.js", SCRIPT, include_str!("page/board.js")),
    ("/chart.js", SCRIPT, include_str!("page/chart.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/game.js", SCRIPT, include_str!("page/game.js")),
    ("/list.js", SCRIPT, include_str!("page/list.js")),
    ("/live.js", SCRIPT, include_str!("page/live.js")),
    ("/panels.js", SCRIPT, include_str!("page/panels.js")),
];

#[derive(Deserialize)]
struct Choice {
    game: String,
    #[serde(default)]
    frame: usize,
    #[serde(default)]
    snake: usize,
}

type Data = web::Data<Shared>;
type Query = web::Query<Choice>;

pub(super) fn add(config: &mut web::ServiceConfig) {
    for (path, kind, text) in FILES {
        config.route(
            path,
            web::get().to(move || async move { HttpResponse::Ok().content_type(kind).body(text) }),
        );
    }
    let games = |shared: Data| answer(move || shared.library.list());
    let game = |shared: Data, choice: Query| {
        answer(move || Ok(GameView::of(&shared.library.open(&choice.game)?.replay)))
    };
    let review = |shared: Data, choice: Query| {
        answer(move || ReviewView::of(&*shared.library.open(&choice.game)?, choice.snake))
    };
    let detail = |shared: Data, choice: Query| {
        answer(move || {
            DetailView::of(&*shared.library.open(&choice.game)?, choice.frame, choice.snake)
        })
    };
    let live =
        |shared: Data| answer(move || Ok(shared.live.as_ref().map(|live| live.0.lock().clone())));
    config
        .route("/api/games", web::get().to(games))
        .route("/api/game", web::get().to(game))
        .route("/api/review", web::get().to(review))
        .route("/api/detail", web::get().to(detail))
        .route("/api/live", web::get().to(live));
}

async fn answer<T: Serialize + Send + 'static>(
    work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> actix_web::Result<HttpResponse> {
    Ok(match web::block(work).await? {
        Ok(value) => HttpResponse::Ok().json(value),
        Err(error) => HttpResponse::NotFound().json(json!({ "error": format!("{error:#}") })),
    })
}

/// Another site could point its own name at 127.0.0.1 and read the games, so the name is checked.
pub(super) async fn local_only(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let host =
        request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !matches!(host.split(':').next(), Some("127.0.0.1" | "localhost")) {
        return Err(actix_web::error::ErrorForbidden("open the viewer as 127.0.0.1 or localhost"));
    }
    next.call(request).await
}
