//! Positions that come from the page: new games, pasted text and the editor's work.

use super::shapes::GameView;
use crate::game::{Grid, MAX_HEALTH, Mode, Point, Position, Random};
use crate::protocol::{Board, Game, Request, WireSnake};
use crate::review::{Participant, Replay, diagram, parse_any};
use anyhow::Result;
use rand::SeedableRng;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const TIMEOUT_MS: u32 = 500;

#[derive(Deserialize)]
pub(super) struct NewGame {
    mode: Mode,
    snakes: usize,
    seed: u64,
}

/// A request, a log or a diagram.
#[derive(Deserialize)]
pub(super) struct Text {
    text: String,
}

/// As much as could be made of a text.
#[derive(Default, Serialize)]
pub(super) struct Setup {
    /// Why no game could have this position.
    problems: Vec<String>,
    request: Option<Request>,
    mode: Option<Mode>,
    game: Option<GameView>,
    /// The text that a link carries.
    diagram: Option<String>,
}

/// Turn 0, as the first snake is sent it.
pub(super) fn start(&NewGame { mode, snakes, seed }: &NewGame) -> Result<Request> {
    let side = mode.usual_side();
    let position = Position::start(mode, side, side, snakes, &mut Random::seed_from_u64(seed))?;
    let board = Board::describing(&position, |snake| WireSnake {
        name: Position::letter(position.find(&snake.id).unwrap_or_default()).into(),
        ..WireSnake::default()
    });
    let game = Game::describing(&position, "position".into(), TIMEOUT_MS);
    Ok(Request { game, turn: 0, you: board.snakes[0].clone(), board })
}

/// Of a log, the first turn is taken.
pub(super) fn read(Text { text }: &Text) -> Setup {
    let mut setup = Setup::default();
    if let Err(error) = setup.fill(text) {
        setup.problems.push(format!("{error:#}"));
    }
    setup
}

impl Setup {
    fn fill(&mut self, text: &str) -> Result<()> {
        let mut log = parse_any(text.as_bytes(), "")?;
        log.frames.truncate(1);
        let mut request = log.frames[0].request.clone();
        let Request { board, you, .. } = &mut request;
        if !you.body.is_empty() && board.snakes.iter().all(|snake| snake.id != you.id) {
            board.snakes.push(you.clone());
        }
        let mut bare = request.clone();
        bare.board.snakes.clear();
        let empty = bare.to_frame(&mut Default::default())?;
        self.problems = problems(&request.board, &empty.grid);
        self.mode = Some(empty.mode());
        self.request = Some(request);
        if self.problems.is_empty() {
            let replay = Replay::of(log)?;
            let you = replay.own_snake().or(replay.snakes.first());
            if let Some(fixture) = you.and_then(|you| replay.fixture(0, you, Vec::new())) {
                self.diagram = Some(diagram(&fixture.request, &replay.turns[0].position));
                self.game = Some(GameView::of(&replay));
            }
        }
        Ok(())
    }
}

/// The server plays what it can of any request. A person who sets one up wants to be told.
fn problems(board: &Board, grid: &Grid) -> Vec<String> {
    let mut problems = Vec::new();
    if board.snakes.is_empty() {
        problems.push("there is no snake".into());
    }
    let mut taken = HashMap::new();
    for (seat, snake) in board.snakes.iter().enumerate() {
        let name = Participant::from(snake).name;
        if board.snakes[..seat].iter().any(|other| other.id == snake.id) {
            problems.push(format!("{name} has the id of another snake"));
        }
        if !(1..=MAX_HEALTH.into()).contains(&snake.health) {
            problems.push(format!("{name} must have from 1 to {MAX_HEALTH} health"));
        }
        problems.extend(body_problem(&snake.body, grid).map(|it| format!("{name} {it}")));
        let mut cells = snake.body.clone();
        cells.dedup();
        let overlaps = cells.iter().filter_map(|at| Some((at, taken.insert((at.x, at.y), seat)?)));
        problems.extend(overlaps.collect::<Vec<_>>().first().map(|&(at, other)| {
            let other = if other == seat { "itself" } else { board.snakes[other].name_or_id() };
            format!("{name} overlaps {other} at {at}")
        }));
    }
    for (things, what) in [(&board.food, "food"), (&board.gold, "gold"), (&board.walls, "a wall")] {
        let covered = things.iter().find_map(|at| Some((at, *taken.get(&(at.x, at.y))?)));
        problems.extend(covered.map(|(at, seat)| {
            format!("{} lies on {what} at {at}", board.snakes[seat].name_or_id())
        }));
    }
    problems
}

fn body_problem(body: &[Point], grid: &Grid) -> Option<String> {
    let Some(&tail) = body.last() else { return Some("has no body".into()) };
    if let Some(outside) = body.iter().find(|&&point| grid.cell(point).is_none()) {
        return Some(format!("is off the board at {outside}"));
    }
    body.array_windows().find_map(|&[a, b]| match grid.distance(grid.cell(a)?, grid.cell(b)?) {
        0 if a != tail => Some(format!("is doubled at {a}, which is not its tail")),
        2.. => Some(format!("has a gap between {a} and {b}")),
        _ => None,
    })
}
