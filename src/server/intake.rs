//! Lets a request in, or refuses it with JSON that names the cause.

use super::Shared;
use crate::protocol::{MAX_BODY_BYTES, ProtocolError};
use actix_web::http::{StatusCode, header};
use actix_web::{HttpRequest, HttpResponse, ResponseError, web};
use std::time::Duration;
use subtle::ConstantTimeEq;

/// Bodies above this, or of unknown size, need one of a few permits, which bounds their memory.
const LARGE_BODY_BYTES: usize = 32 << 10;
pub(super) const LARGE_BODIES_AT_ONCE: usize = 64;
const BODY_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
#[error("{1}")]
pub(super) struct Refusal(pub StatusCode, pub String);

impl ResponseError for Refusal {
    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.0);
        // The body may be unread, so the connection cannot carry another request.
        if self.0 != StatusCode::BAD_REQUEST {
            response.force_close();
        }
        response.json(serde_json::json!({ "error": self.1 }))
    }
}

impl From<ProtocolError> for Refusal {
    fn from(error: ProtocolError) -> Self {
        Self(StatusCode::BAD_REQUEST, error.to_string())
    }
}

pub(super) fn check_token(shared: &Shared, http: &HttpRequest) -> Result<(), Refusal> {
    let Some(token) = &shared.settings.token else { return Ok(()) };
    // A token pasted into a URL as it stands has its plus signs read as spaces.
    let query = http.query_string().replace('+', "%2B");
    let mut pairs = url::form_urlencoded::parse(query.as_bytes());
    if pairs.any(|(key, value)| key == "token" && value.as_bytes().ct_eq(token.as_bytes()).into()) {
        return Ok(());
    }
    Err(Refusal(StatusCode::UNAUTHORIZED, "the URL needs ?token= with this snake's token".into()))
}

/// The body, whatever its content type.
pub(super) async fn read_body(
    shared: &Shared,
    http: &HttpRequest,
    payload: web::Payload,
) -> Result<web::Bytes, Refusal> {
    let too_large = || {
        Refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is past the limit of {MAX_BODY_BYTES} bytes"),
        )
    };
    let length = http
        .headers()
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    let _permit = match length {
        Some(..=LARGE_BODY_BYTES) => None,
        Some(length) if length > MAX_BODY_BYTES => return Err(too_large()),
        _ => Some(shared.large_bodies.try_acquire().map_err(|_| {
            Refusal(
                StatusCode::TOO_MANY_REQUESTS,
                "too many large bodies are arriving at once".into(),
            )
        })?),
    };
    match tokio::time::timeout(BODY_TIMEOUT, payload.to_bytes_limited(MAX_BODY_BYTES)).await {
        Ok(Ok(Ok(body))) => Ok(body),
        Ok(Ok(Err(error))) => {
            Err(Refusal(StatusCode::BAD_REQUEST, format!("the body is incomplete: {error}")))
        }
        Ok(Err(_)) => Err(too_large()),
        Err(_) => Err(Refusal(
            StatusCode::REQUEST_TIMEOUT,
            format!("the body took more than {BODY_TIMEOUT:?} to arrive"),
        )),
    }
}
