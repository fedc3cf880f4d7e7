//! Fixtures: a request with the moves that count as right.

use super::error::{decode, parse};
use super::game_log::for_each_record;
use super::{ProtocolError, Request};
use crate::game::Direction;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// A request body with two more keys, so that curl can post the file as it is.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fixture {
    /// What the position shows.
    pub name: String,
    /// The moves that pass; empty if the file names none.
    pub allowed: Vec<Direction>,
    /// The request.
    #[serde(flatten)]
    pub request: Request,
}

#[derive(Deserialize)]
struct Labels<'a> {
    #[serde(default)]
    name: String,
    #[serde(default)]
    allowed: Vec<Direction>,
    /// Case lists keep the body under this key.
    #[serde(borrow)]
    request: Option<&'a RawValue>,
}

/// Reads the fixtures of one file. Requests that name no allowed move are left out.
pub fn read_fixtures(bytes: &[u8], snake_name: &str) -> Result<Vec<Fixture>, ProtocolError> {
    let mut fixtures = Vec::new();
    for_each_record(&decode(bytes), |record| {
        let Labels { name, allowed, request } = parse(record)?;
        if !allowed.is_empty() {
            let (request, _) =
                Request::parse_text(request.map_or(record, RawValue::get), snake_name)?;
            fixtures.push(Fixture { name, allowed, request });
        }
        Ok(())
    })?;
    Ok(fixtures)
}

impl Fixture {
    /// The fixture as indented JSON, with short lists kept on one line.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        let formatter = json_pretty_compact::PrettyCompactFormatter::new();
        self.serialize(&mut serde_json::Serializer::with_formatter(&mut json, formatter))
            .expect("fixtures hold only strings and numbers");
        String::from_utf8_lossy(&json).into_owned() + "\n"
    }
}
