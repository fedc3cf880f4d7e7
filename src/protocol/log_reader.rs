//! Reads a game in any of the forms in which people save one.

use super::error::require;
use super::json::{for_each_record, or_default, parse};
use super::{
    Board, EngineGame, FORMAT_VERSION, Fault, Frame, Game, GameLog, Header, Notes, Outcome,
    ProtocolError, Reasoning, Request, WireSnake,
};
use crate::game::{Cause, Direction};
use crate::io::{decode, read_what_is_there, shown};
use anyhow::Context;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::path::Path;

impl GameLog {
    /// Reads a log file, gzipped or not; see [`GameLog::parse`].
    pub fn read(path: &Path, snake_name: &str) -> anyhow::Result<Self> {
        Self::parse(&read_what_is_there(path)?.0, snake_name)
            .with_context(|| format!("cannot open {}", shown(path)))
    }

    /// Reads a log, bare requests or a saved engine game. A file that was cut short opens up to its
    /// last whole turn. `snake_name` picks `you` in a 2016 request.
    pub fn parse(bytes: &[u8], snake_name: &str) -> Result<Self, ProtocolError> {
        let mut reader = LogReader::default();
        for_each_record(&decode(bytes), &mut |record| reader.add(record, snake_name))?;
        reader.finish()
    }
}

#[derive(Default)]
struct LogReader {
    header: Option<Header>,
    frames: Vec<Frame>,
    outcome: Option<Outcome>,
    engine_game: EngineGame,
}

/// A [`Frame`] in one pass, which `#[serde(flatten)]` cannot do.
#[derive(Deserialize)]
struct FrameLine {
    #[serde(default, deserialize_with = "or_default")]
    game: Game,
    #[serde(default)]
    turn: u32,
    board: Board,
    you: WireSnake,
    #[serde(default)]
    moves: BTreeMap<String, Direction>,
    #[serde(default)]
    deaths: BTreeMap<String, Cause>,
    #[serde(default)]
    late: Vec<String>,
    #[serde(default)]
    faults: BTreeMap<String, Fault>,
    #[serde(default)]
    decisions: BTreeMap<String, Reasoning>,
}

/// The keys that tell a log's other lines apart.
#[derive(Default, Deserialize)]
struct Keys<'a> {
    board: Option<IgnoredAny>,
    snakes: Option<IgnoredAny>,
    ruleset: Option<IgnoredAny>,
    #[serde(rename = "isDraw")]
    is_draw: Option<IgnoredAny>,
    /// Fixtures may keep the body under a key.
    #[serde(borrow, alias = "payload", alias = "state")]
    request: Option<&'a RawValue>,
}

impl LogReader {
    fn add(&mut self, record: &str, snake_name: &str) -> Result<(), ProtocolError> {
        if let Ok(FrameLine { game, turn, board, you, moves, deaths, late, faults, decisions }) =
            serde_json::from_str(record)
        {
            let notes = Notes { moves, deaths, late, faults, decisions };
            return self.add_frame(Request { game, turn, board, you }, notes);
        }
        let keys: Keys = serde_json::from_str(record).unwrap_or_default();
        let is_request = keys.board.is_some() || keys.snakes.is_some();
        if keys.is_draw.is_some() {
            self.outcome = Some(parse(record)?);
        } else if !is_request && keys.ruleset.is_some() {
            self.add_header(parse(record)?)?;
        } else if is_request || !self.engine_game.add(record)? {
            let body = keys.request.filter(|_| !is_request).map_or(record, RawValue::get);
            self.add_frame(Request::parse_text(body, snake_name)?.0, parse(body)?)?;
        }
        Ok(())
    }

    fn add_header(&mut self, header: Header) -> Result<(), ProtocolError> {
        require!(self.header.is_none(), "a second game starts here; keep one game to a file");
        require!(
            header.format_version <= FORMAT_VERSION,
            "this log has format version {}; upgrade Goldtail, which reads up to {FORMAT_VERSION}",
            header.format_version
        );
        self.header = Some(header);
        Ok(())
    }

    fn add_frame(&mut self, mut request: Request, notes: Notes) -> Result<(), ProtocolError> {
        let first = self.frames.first().filter(|_| self.header.is_none());
        require!(
            first.is_none_or(|first| first.request.game.id == request.game.id),
            "a second game starts here; keep one game to a file"
        );
        request.board.snakes.shrink_to_fit();
        self.frames.push(Frame { request, notes });
        Ok(())
    }

    fn finish(self) -> Result<GameLog, ProtocolError> {
        let Self { header, mut frames, outcome, engine_game } = self;
        if frames.is_empty() {
            return engine_game.into_log(None);
        }
        // An engine may send a turn again; the later copy is the one that was played.
        if !frames.is_sorted_by(|a, b| a.request.turn < b.request.turn) {
            frames.reverse();
            frames.sort_by_key(|frame| frame.request.turn);
            let clash = |[a, b]: &&[Frame; 2]| {
                let [a, b] = [&a.request, &b.request];
                header.is_none() && a.turn == b.turn && !same_snakes(&a.board, &b.board)
            };
            if let Some([first, _]) = frames.array_windows().find(clash) {
                return Err(ProtocolError(format!(
                    "there are two boards for turn {}; keep one game to a file",
                    first.request.turn
                )));
            }
            frames.dedup_by_key(|frame| frame.request.turn);
        }
        Ok(GameLog { header, frames, outcome })
    }
}

/// Whether these are one board, as `/start` and the first `/move` both send it.
fn same_snakes(a: &Board, b: &Board) -> bool {
    a.snakes.iter().map(|snake| &snake.body).eq(b.snakes.iter().map(|snake| &snake.body))
}
