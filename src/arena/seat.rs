//! One entrant's place in one game.

use super::{Player, Remote, Thinking};
use crate::game::{Direction, Position};
use crate::protocol::{Request, WireSnake};
use crate::strategy::{Decision, Strategy};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// The longest shout that is passed on, as the official docs give it.
const SHOUT_CHARACTERS: usize = 256;

/// A URL's move and shout, unless its reply was late or broken, and how long it took.
type Answer = (Option<(Direction, Option<String>)>, Duration);

enum Mind<'a> {
    Local(Box<dyn Strategy>, Thinking),
    Remote(&'a Remote, Option<Courier>),
}

/// A thread that waits on one URL, so that several can think at once. It ends with its seat.
struct Courier {
    requests: Sender<Request>,
    answers: Receiver<Answer>,
}

impl Courier {
    fn to(remote: Remote) -> Self {
        let ((requests, inbox), (outbox, answers)) = (channel(), channel());
        std::thread::spawn(move || {
            inbox.iter().try_for_each(|request| outbox.send(timed(|| remote.ask(&request))))
        });
        Self { requests, answers }
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    (work(), began.elapsed())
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
            Player::Remote(remote) => Mind::Remote(remote, None),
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
        matches!(self.mind, Mind::Remote(..))
    }

    /// Sends `/start` or `/end`, whose replies do not matter.
    pub fn tell(&self, endpoint: &str, frame: &Request) {
        if let Mind::Remote(remote, _) = self.mind {
            remote.post(endpoint, &addressed(frame, &self.wire));
        }
    }

    /// Sets a URL thinking, without waiting for it. [`ask`](Self::ask) must follow.
    pub fn send_ahead(&mut self, frame: &Request) {
        if let Mind::Remote(remote, courier) = &mut self.mind {
            let courier = courier.get_or_insert_with(|| Courier::to(remote.clone()));
            courier
                .requests
                .send(addressed(frame, &self.wire))
                .expect("a courier outlives its seat");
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
        let (answer, latency) = match &mut self.mind {
            Mind::Local(strategy, thinking) => {
                let decide =
                    AssertUnwindSafe(|| strategy.decide(position, index, &thinking.budget()));
                let (decision, latency) = timed(|| catch_unwind(decide).ok());
                self.decision =
                    decision.filter(|_| thinking.time.is_none_or(|time| latency <= time + timeout));
                (self.decision.as_ref().map(|decision| (decision.direction, None)), latency)
            }
            Mind::Remote(_, Some(courier)) => courier.answers.recv().unwrap_or_default(),
            Mind::Remote(remote, None) => timed(|| remote.ask(&addressed(frame?, &self.wire))),
        };
        self.latencies.push(latency);
        // The clock has no say in a game on a node budget, so that it repeats exactly.
        if !matches!(self.mind, Mind::Local(_, Thinking { time: None, .. })) {
            self.wire.latency = latency.as_millis().to_string();
        }
        self.was_late = answer.is_none();
        let (direction, shout) = answer.unwrap_or((self.direction, None));
        self.direction = direction;
        self.wire.shout =
            shout.map(|shout| shout.chars().take(SHOUT_CHARACTERS).collect()).unwrap_or_default();
    }
}

fn addressed(frame: &Request, to: &WireSnake) -> Request {
    let you = frame.board.snakes.iter().find(|snake| snake.id == to.id).unwrap_or(to);
    Request {
        game: frame.game.clone(),
        turn: frame.turn,
        board: frame.board.clone(),
        you: you.clone(),
    }
}
