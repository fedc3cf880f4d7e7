//! One entrant's place in one game.

use super::{Player, Remote, Thinking};
use crate::game::{Direction, Position};
use crate::protocol::{Request, WireSnake};
use crate::strategy::{Decision, Strategy};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

/// The longest shout that is passed on, as the official docs give it.
const SHOUT_CHARACTERS: usize = 256;

enum Mind<'a> {
    Local(Box<dyn Strategy>, Thinking),
    Remote(&'a Remote),
}

pub(super) struct Seat<'a> {
    /// The entrant's index in the contest.
    pub entrant: usize,
    /// The snake as others are told of it. Its body is kept up only at its death.
    pub wire: WireSnake,
    /// The last move played, which a late or broken reply repeats.
    pub direction: Direction,
    pub decision: Option<Decision>,
    pub was_late: bool,
    pub latencies: Vec<Duration>,
    mind: Mind<'a>,
}

impl<'a> Seat<'a> {
    pub fn new(
        entrant: usize,
        player: &'a Player,
        thinking: Thinking,
        seed: u64,
        wire: WireSnake,
        direction: Direction,
    ) -> Self {
        let mind = match player {
            Player::Local(build) => Mind::Local(build(seed), thinking),
            Player::Remote(remote) => Mind::Remote(remote),
        };
        Self {
            entrant,
            wire,
            direction,
            decision: None,
            was_late: false,
            latencies: Vec::new(),
            mind,
        }
    }

    pub fn is_remote(&self) -> bool {
        matches!(self.mind, Mind::Remote(_))
    }

    /// Sends `/start` or `/end`, whose replies do not matter.
    pub fn tell(&self, endpoint: &str, frame: &Request) {
        if let Mind::Remote(remote) = self.mind {
            remote.post(endpoint, &self.addressed(frame));
        }
    }

    /// Gets the move of the snake at `index`. A remote seat needs the `frame`.
    pub fn ask(
        &mut self,
        position: &Position,
        index: usize,
        frame: Option<&Request>,
        timeout: Duration,
    ) {
        let request = frame.filter(|_| self.is_remote()).map(|frame| self.addressed(frame));
        let began = Instant::now();
        let (answer, timed) = match &mut self.mind {
            Mind::Local(strategy, thinking) => {
                let decision = catch_unwind(AssertUnwindSafe(|| {
                    strategy.decide(position, index, &thinking.budget())
                }));
                // The clock has no say over a node budget, so that such games repeat exactly.
                self.decision = decision
                    .ok()
                    .filter(|_| thinking.time.is_none_or(|time| began.elapsed() <= time + timeout));
                (
                    self.decision.as_ref().map(|decision| (decision.direction, None)),
                    thinking.time.is_some(),
                )
            }
            Mind::Remote(remote) => (request.and_then(|request| remote.ask(&request)), true),
        };
        let latency = began.elapsed();
        self.latencies.push(latency);
        if timed {
            self.wire.latency = latency.as_millis().to_string();
        }
        self.was_late = answer.is_none();
        let (direction, shout) = answer.unwrap_or((self.direction, None));
        self.direction = direction;
        self.wire.shout =
            shout.map(|shout| shout.chars().take(SHOUT_CHARACTERS).collect()).unwrap_or_default();
    }

    fn addressed(&self, frame: &Request) -> Request {
        let you =
            frame.board.snakes.iter().find(|snake| snake.id == self.wire.id).unwrap_or(&self.wire);
        Request {
            game: frame.game.clone(),
            turn: frame.turn,
            board: frame.board.clone(),
            you: you.clone(),
        }
    }
}
