//! `GET /` and `POST /start`, `/move` and `/end`, at the root and under each strategy's name.

use super::intake::{Refusal, check_token, read_body};
use super::{Looks, Shared, turn};
use crate::protocol::{Dialect, Outcome, Request};
use crate::strategy::Kind;
use actix_web::http::{Method, StatusCode};
use actix_web::{HttpRequest, HttpResponse, web};
use serde_json::json;
use std::time::Instant;
use strum::VariantNames;

#[derive(serde::Serialize)]
struct Info<'a> {
    apiversion: &'static str,
    version: &'static str,
    #[serde(flatten)]
    looks: &'a Looks,
}

pub(super) async fn route(
    shared: web::Data<Shared>,
    http: HttpRequest,
    payload: web::Payload,
) -> Result<HttpResponse, Refusal> {
    let arrived = Instant::now();
    let path = http.path().trim_start_matches('/');
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    let (kind, endpoint) =
        first.parse::<Kind>().map_or((shared.settings.strategy, path), |kind| (kind, rest));
    match (http.method(), endpoint) {
        (&Method::GET | &Method::HEAD, "") => {
            return Ok(HttpResponse::Ok().json(Info {
                apiversion: "1",
                version: env!("CARGO_PKG_VERSION"),
                looks: &shared.settings.looks,
            }));
        }
        (&Method::POST, "start" | "move" | "end") => check_token(&shared, &http)?,
        (_, "" | "start" | "move" | "end") => {
            return Err(Refusal(
                StatusCode::METHOD_NOT_ALLOWED,
                "use GET for /, and POST for /start, /move and /end".into(),
            ));
        }
        _ => {
            let names = Kind::VARIANTS.join(", ");
            return Err(Refusal(
                StatusCode::NOT_FOUND,
                format!(
                    "the routes are /, /start, /move and /end, also under the name of a strategy: {names}"
                ),
            ));
        }
    }
    let (request, dialect) =
        Request::parse(&read_body(&shared, &http, payload).await?, &shared.settings.snake_name)?;
    // In 2016 a dead snake is not listed at /end, so only there may the name be missing.
    if dialect == Dialect::Of2016 && request.you.body.is_empty() && endpoint != "end" {
        return Err(request.no_snake_called(&shared.settings.snake_name).into());
    }
    Ok(match endpoint {
        "move" => HttpResponse::Ok()
            .json(dialect.reply(turn::play(&shared, kind, request, arrived).await?)),
        "start" => {
            request.to_frame(&mut Default::default())?;
            shared.games.forget(shared.games.key(&request, kind));
            HttpResponse::Ok().json(if dialect == Dialect::Of2016 {
                json!({ "taunt": "" })
            } else {
                json!({})
            })
        }
        _ => {
            end(&shared, kind, request)?;
            HttpResponse::Ok().json(json!({}))
        }
    })
}

fn end(shared: &Shared, kind: Kind, mut request: Request) -> Result<(), Refusal> {
    let memory = shared.games.forget(shared.games.key(&request, kind)).unwrap_or_default();
    let position = request.to_frame(&mut memory.lock().corpses)?;
    request.board.snakes.retain(|snake| position.find(&snake.id).is_some());
    let outcome = Outcome::of(&request);
    let result = match position.find(&request.you.id) {
        Some(_) if !outcome.is_draw => "won",
        Some(_) => "drawn",
        None => "lost",
    };
    log::info!("game={:?} turn={} result={result}", request.game.id, request.turn);
    shared.metrics.count_result(position.mode(), result);
    if let Some(recorder) = &shared.recorder {
        recorder.end(request, outcome);
    }
    Ok(())
}
