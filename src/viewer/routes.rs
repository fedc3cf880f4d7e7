//! The page's JSON. Whatever searches is a POST, which a link or an image cannot make.

use super::games::Choice;
use super::library::NoSuchGame;
use super::shapes::GameView;
use super::{Shared, analysis, games, play, season, setup};
use crate::game::Mode;
use crate::protocol::{MAX_BODY_BYTES, Request};
use crate::strategy::Kind;
use actix_web::web::{self, Bytes, Json, Query, get, post};
use actix_web::{HttpResponse, rt};
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use strum::VariantNames;

type Data = web::Data<Shared>;

/// Sends a message, if there is one, and says whether the page is still listening.
pub(super) type Emit<'a> = &'a (dyn Fn(Option<Value>) -> bool + Sync);

pub(super) fn add(config: &mut web::ServiceConfig) {
    let about = |shared: Data| {
        let (live, season) = (shared.live.is_some(), shared.library.folder().is_some());
        answer(move || {
            Ok(
                json!({ "live": live, "season": season, "modes": Mode::VARIANTS, "strategies": Kind::VARIANTS }),
            )
        })
    };
    let list = |shared: Data| answer(move || shared.library.list());
    let live =
        |shared: Data| answer(move || Ok(shared.live.as_ref().map(|live| live.0.lock().clone())));
    let game = |shared: Data, choice: Query<Choice>| {
        answer(move || Ok(GameView::of(&shared.library.open(&choice.game)?.replay)))
    };
    let turn = |shared: Data, choice: Query<Choice>| answer(move || games::turn(&shared, &choice));
    let review = |shared: Data, choice: Json<Choice>| {
        stream(move |emit| games::review(&shared, &choice, emit))
    };
    let season = |shared: Data, filter: Json<_>| {
        stream(move |emit| season::report(&shared, &filter.0, emit))
    };
    let fixture =
        |shared: Data, source: Json<_>| answer(move || games::fixture(&shared, &source.0));
    let analyse = |shared: Data, request: Json<Request>| {
        stream(move |emit| analysis::analyse(&shared.reviewer, &request, emit))
    };
    let play =
        |shared: Data, asked: Json<_>| answer(move || play::play(&shared.reviewer, &asked.0));
    let start = |asked: Json<_>| answer(move || setup::start(&asked.0));
    let position = |text: Json<_>| answer(move || Ok(setup::read(&text.0)));
    config
        // A request grows when it is quoted as text.
        .app_data(web::JsonConfig::default().limit(2 * MAX_BODY_BYTES))
        .route("/api/about", get().to(about))
        .route("/api/games", get().to(list))
        .route("/api/live", get().to(live))
        .route("/api/game", get().to(game))
        .route("/api/turn", get().to(turn))
        .route("/api/review", post().to(review))
        .route("/api/season", post().to(season))
        .route("/api/fixture", post().to(fixture))
        .route("/api/analyse", post().to(analyse))
        .route("/api/play", post().to(play))
        .route("/api/start", post().to(start))
        .route("/api/position", post().to(position));
}

/// Answers with the JSON of `work`, or with its error as text.
pub(super) async fn answer<T: Serialize>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> actix_web::Result<HttpResponse> {
    // A large game takes a while to write, too, and that must not hold up other requests.
    Ok(match web::block(|| anyhow::Ok(serde_json::to_vec(&work()?)?)).await? {
        Ok(json) => HttpResponse::Ok().content_type("application/json").body(json),
        Err(error) if error.is::<NoSuchGame>() => HttpResponse::NotFound().body(error.to_string()),
        Err(error) => HttpResponse::BadRequest().body(format!("{error:#}")),
    })
}

/// Answers with a line of JSON for each message of `work`. An error is the last.
pub(super) async fn stream(
    work: impl FnOnce(Emit<'_>) -> Result<()> + Send + 'static,
) -> HttpResponse {
    let (sender, mut receiver) = tokio::sync::mpsc::unbounded_channel();
    rt::task::spawn_blocking(move || {
        let emit = |message: Option<Value>| match message {
            Some(message) => sender.send(Ok::<_, !>(Bytes::from(format!("{message}\n")))).is_ok(),
            None => !sender.is_closed(),
        };
        if let Err(error) = work(&emit) {
            emit(Some(json!({ "error": format!("{error:#}") })));
        }
    });
    let lines = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
    HttpResponse::Ok().content_type("application/x-ndjson").streaming(lines)
}
