//! Plays one game.

use super::controller::{Controller, SnakeRecord};
use super::{Entrant, Thinking};
use crate::game::{Death, Direction, Position, Random};
use crate::protocol::{Board, Game, Notes, Reasoning, Request, WireSnake};
use crate::strategy::Decision;
use anyhow::{Result, ensure};
use rand::{Rng, SeedableRng};
use std::path::Path;
use std::time::Duration;

/// The ladder's time-out.
pub(super) const USUAL_TIMEOUT: Duration = Duration::from_millis(500);

/// Plays one game on the calling thread, with `entrants[i]` as `start.snakes[i]`, while it
/// `goes_on`, and returns its last position. Snakes keep their ids. Each turn, `observe` sees the
/// position and the moves of its snakes. It fails if a server goes away.
pub(crate) fn play_game(
    start: Position,
    entrants: &[&Entrant],
    seed: u64,
    thinking: Thinking,
    goes_on: impl Fn(&Position) -> bool,
    mut observe: impl FnMut(&Position, &[Direction]),
) -> Result<Position> {
    ensure!(start.snakes.len() == entrants.len(), "each snake needs one player");
    let conditions = Conditions { thinking, timeout: USUAL_TIMEOUT, sequential: false, logs: None };
    let players = entrants.iter().map(|&entrant| (entrant, entrant.name.clone()));
    let id = format!("{}-{seed}", start.mode());
    let mut referee = Referee::start(id, start, players, Random::seed_from_u64(seed), &conditions)?;
    while !referee.position.is_over() && goes_on(&referee.position) {
        referee.collect_moves()?;
        observe(&referee.position, &referee.moves);
        referee.advance(None);
    }
    Ok(referee.finish()?.0)
}

/// How the players of a game are asked.
pub(super) struct Conditions<'a> {
    pub thinking: Thinking,
    pub timeout: Duration,
    pub sequential: bool,
    /// A folder for the output of started snakes.
    pub logs: Option<&'a Path>,
}

/// A game in progress. A turn is [`collect_moves`](Self::collect_moves), then
/// [`advance`](Self::advance).
pub(super) struct Referee<'a> {
    pub position: Position,
    /// The moves collected, in the order of the position's snakes.
    pub moves: Vec<Direction>,
    decisions: Vec<Option<Decision>>,
    game: Game,
    random: Random,
    /// In the order of the starting snakes.
    controllers: Vec<Controller<'a>>,
    sequential: bool,
}

impl<'a> Referee<'a> {
    /// Seats a named player for each snake, and sends `/start`.
    pub fn start(
        id: String,
        position: Position,
        players: impl Iterator<Item = (&'a Entrant, String)>,
        mut random: Random,
        conditions: &Conditions<'a>,
    ) -> Result<Self> {
        let seat = |(index, (entrant, name)): (usize, (&'a Entrant, String))| {
            let id = position.snakes[index].id.to_string();
            let wire = WireSnake { id, name, latency: "0".into(), ..WireSnake::default() };
            let heading = position.heading(index).unwrap_or_default();
            Controller::new(entrant, wire, heading, random.next_u64(), conditions)
        };
        let mut controllers: Vec<_> = players.enumerate().map(seat).collect::<Result<_>>()?;
        for seat in 0..controllers.len() {
            let WireSnake { id, name, .. } = controllers[seat].wire.clone();
            controllers.iter_mut().for_each(|controller| controller.introduce(&id, &name));
        }
        let referee = Self {
            controllers,
            game: Game::describing(&position, id, conditions.timeout.as_millis() as u32),
            position,
            random,
            moves: Vec::new(),
            decisions: Vec::new(),
            sequential: conditions.sequential,
        };
        referee.notify_all("start");
        Ok(referee)
    }

    /// The position as the engines send it.
    pub fn frame(&self) -> Request {
        let board = Board::describing(&self.position, |snake| {
            self.controllers[self.seat_of(&snake.id)].wire.clone()
        });
        let you = board.snakes.first().unwrap_or(&self.controllers[0].wire).clone();
        Request { game: self.game.clone(), turn: self.position.turn, board, you }
    }

    /// Asks every living snake. Servers think at once, as under the official engines, unless the
    /// game is sequential.
    pub fn collect_moves(&mut self) -> Result<()> {
        let has_server = living(&mut self.controllers).any(|controller| controller.is_remote());
        let mut frame = has_server.then(|| self.frame());
        if let Some(frame) = frame.as_mut().filter(|_| !self.sequential) {
            // This thread asks the first snake itself, as soon as the others are under way.
            living(&mut self.controllers).skip(1).for_each(|next| next.send_ahead(frame));
        }
        self.moves.clear();
        self.decisions.clear();
        for (you, controller) in living(&mut self.controllers).enumerate() {
            self.decisions.push(controller.ask(&self.position, you, frame.as_mut())?);
            self.moves.push(controller.direction);
        }
        Ok(())
    }

    /// Plays the moves that were collected, and writes what happened in `notes`.
    pub fn advance(&mut self, mut notes: Option<&mut Notes>) {
        if let Some(notes) = &mut notes {
            for (controller, decision) in living(&mut self.controllers).zip(&self.decisions) {
                let id = || controller.wire.id.clone();
                notes.moves.insert(id(), controller.direction);
                notes.decisions.extend(decision.as_ref().map(|made| (id(), Reasoning::of(made))));
                if let Some(fault) = controller.record.last_fault() {
                    notes.late.push(id());
                    notes.faults.insert(id(), fault);
                }
            }
        }
        for Death { snake, cause } in self.position.advance(&self.moves, &mut self.random) {
            let seat = self.seat_of(&snake.id);
            let controller = &mut self.controllers[seat];
            controller.wire = std::mem::take(&mut controller.wire).playing(&self.position, &snake);
            controller.record.death = Some(cause);
            if let Some(notes) = &mut notes {
                notes.deaths.insert(snake.id.to_string(), cause);
            }
        }
    }

    /// Sends `/end`, and returns the last position and each starting snake's record.
    pub fn finish(self) -> Result<(Position, Vec<SnakeRecord>)> {
        self.notify_all("end");
        let records = self.controllers.into_iter().map(Controller::finish);
        Ok((self.position, records.collect::<Result<_>>()?))
    }

    fn seat_of(&self, id: &str) -> usize {
        let seat = self.controllers.iter().position(|controller| controller.wire.id == id);
        seat.expect("every snake has a controller")
    }

    fn notify_all(&self, endpoint: &str) {
        if self.controllers.iter().any(Controller::is_remote) {
            let mut frame = self.frame();
            self.controllers.iter().for_each(|controller| controller.notify(endpoint, &mut frame));
        }
    }
}

/// The controllers of the position's snakes, in the same order.
fn living<'c, 'a>(
    controllers: &'c mut [Controller<'a>],
) -> impl Iterator<Item = &'c mut Controller<'a>> {
    controllers.iter_mut().filter(|controller| controller.record.death.is_none())
}
