//! Gets one snake's moves, for one game.

use super::client::Client;
use super::referee::Conditions;
use super::remote::Connection;
use super::reply::Answer;
use super::time_control::TimeControl;
use super::{Entrant, Failure, Player};
use crate::game::{Cause, Direction, Position};
use crate::io::printable;
use crate::protocol::{Fault, Request, WireSnake};
use crate::strategy::{Decision, Strategy};
use anyhow::{Context, Result};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// How one snake fared in one game.
#[derive(Clone, Debug, Default)]
pub(super) struct SnakeRecord {
    pub death: Option<Cause>,
    /// One for each reply.
    pub latencies: Vec<Duration>,
    /// The failed replies, each with its index.
    pub failures: Vec<(u64, Failure)>,
    pub restarts: u64,
    /// The end of a started copy's output, if anything failed.
    pub output: Option<String>,
}

impl SnakeRecord {
    /// Rises with the place: the turns played, and one more for living through the last.
    pub fn lasted(&self) -> usize {
        self.latencies.len() + usize::from(self.death.is_none())
    }

    /// How the latest reply failed, if it did.
    pub fn last_fault(&self) -> Option<Fault> {
        let (reply, failure) = self.failures.last()?;
        (reply + 1 == self.latencies.len() as u64).then_some(failure.fault)
    }
}

enum MoveSource<'a> {
    Local(Box<dyn Strategy>, TimeControl),
    Remote(Box<Connection<'a>>, Option<RequestThread>),
}

/// A thread that waits on one server, so that several can think at once. It ends when dropped.
struct RequestThread {
    bodies: Sender<Vec<u8>>,
    answers: Receiver<(Answer, Duration)>,
    waiting: bool,
}

impl RequestThread {
    fn spawn(client: Client, timeout: Duration) -> Self {
        let ((bodies, inbox), (outbox, answers)) = (channel::<Vec<u8>>(), channel());
        std::thread::spawn(move || {
            inbox.iter().try_for_each(|body| outbox.send(timed(|| client.ask(&body, timeout))))
        });
        Self { bodies, answers, waiting: false }
    }
}

pub(super) struct Controller<'a> {
    /// The snake as others are told of it. Its body is kept up only at its death.
    pub wire: WireSnake,
    /// The last move played, which a late or broken reply repeats.
    pub direction: Direction,
    pub record: SnakeRecord,
    source: MoveSource<'a>,
    timeout: Duration,
}

impl<'a> Controller<'a> {
    pub fn new(
        entrant: &'a Entrant,
        mut wire: WireSnake,
        direction: Direction,
        seed: u64,
        conditions: &Conditions<'a>,
    ) -> Result<Self> {
        let source = match &entrant.player {
            Player::Local(build) => MoveSource::Local(
                build(seed),
                TimeControl::new(entrant.thinking.or(conditions.thinking)),
            ),
            Player::Remote(remote) => {
                let connection = remote.connect(conditions.logs).with_context(|| gone(&wire))?;
                wire.customizations = connection.looks();
                MoveSource::Remote(connection.into(), None)
            }
        };
        Ok(Self {
            wire,
            direction,
            record: SnakeRecord::default(),
            source,
            timeout: conditions.timeout,
        })
    }

    /// Tells a strategy the name of another snake.
    pub fn introduce(&mut self, id: &str, name: &str) {
        if let MoveSource::Local(strategy, _) = &mut self.source
            && id != self.wire.id
        {
            strategy.introduce(id, name);
        }
    }

    pub fn is_remote(&self) -> bool {
        matches!(self.source, MoveSource::Remote(..))
    }

    /// Sends a server `/start` or `/end`.
    pub fn notify(&self, endpoint: &str, frame: &mut Request) {
        if let MoveSource::Remote(connection, _) = &self.source {
            let body = addressed(frame, &self.wire, connection);
            connection.client().notify(endpoint, &body, self.timeout);
        }
    }

    /// Sets a server thinking, without waiting for it. [`ask`](Self::ask) must follow.
    pub fn send_ahead(&mut self, frame: &mut Request) {
        if let MoveSource::Remote(connection, thread) = &mut self.source {
            let spawn = || RequestThread::spawn(connection.client().clone(), self.timeout);
            let thread = thread.get_or_insert_with(spawn);
            thread.waiting = thread.bodies.send(addressed(frame, &self.wire, connection)).is_ok();
        }
    }

    /// Sets [`direction`](Self::direction) to the move of `position.snakes[you]`, and returns a
    /// strategy's reasons. A server needs the `frame`.
    pub fn ask(
        &mut self,
        position: &Position,
        you: usize,
        frame: Option<&mut Request>,
    ) -> Result<Option<Decision>> {
        match &mut self.source {
            MoveSource::Local(strategy, control) => {
                let (decision, latency) =
                    control.decide(&mut **strategy, position, you, self.timeout);
                let answer = decision.as_ref().map(|decision| (decision.direction, String::new()));
                self.take_answer(answer.map_err(Failure::clone), latency);
                Ok(decision.ok())
            }
            MoveSource::Remote(connection, thread) => {
                let frame = frame.expect("a game with a server has frames");
                let sent_ahead = thread.as_mut().and_then(|thread| {
                    std::mem::take(&mut thread.waiting).then(|| thread.answers.recv().ok())?
                });
                let (answer, latency) = sent_ahead.unwrap_or_else(|| {
                    let body = addressed(frame, &self.wire, connection);
                    timed(|| connection.client().ask(&body, self.timeout))
                });
                if connection.restart_if_dead(&answer).with_context(|| gone(&self.wire))? {
                    *thread = None;
                    self.notify("start", frame);
                }
                self.take_answer(answer, latency);
                Ok(None)
            }
        }
    }

    fn take_answer(&mut self, answer: Answer, latency: Duration) {
        // The clock has no say in a game on a node budget, so that it repeats exactly.
        if !matches!(self.source, MoveSource::Local(_, ref control) if control.thinking.time.is_none())
        {
            // As on the ladder, where 0 means "not measured".
            let lost = answer.as_ref().is_err_and(|failure| failure.fault == Fault::Connection);
            let reported = if lost { self.timeout } else { latency.min(self.timeout) };
            self.wire.latency = reported.as_millis().max(1).to_string();
        }
        match answer {
            Ok(answer) => (self.direction, self.wire.shout) = answer,
            Err(failure) => {
                self.record.failures.push((self.record.latencies.len() as u64, failure));
                self.wire.shout.clear();
            }
        }
        self.record.latencies.push(latency);
    }

    /// The game's record, unless the snake's server went away during it.
    pub fn finish(mut self) -> Result<SnakeRecord> {
        if let MoveSource::Remote(connection, _) = &self.source {
            if self.record.last_fault().is_some() {
                connection.greet().with_context(|| gone(&self.wire))?;
            }
            self.record.restarts = connection.restarts;
            let troubled = connection.restarts > 0 || !self.record.failures.is_empty();
            self.record.output = connection.output().filter(|_| troubled);
        }
        Ok(self.record)
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    (work(), began.elapsed())
}

fn gone(snake: &WireSnake) -> String {
    format!("\"{}\" stopped answering, so there is no result", printable(&snake.name))
}

/// The body that tells `to` of the frame.
fn addressed(frame: &mut Request, to: &WireSnake, connection: &Connection<'_>) -> Vec<u8> {
    frame.you = frame.board.snakes.iter().find(|snake| snake.id == to.id).unwrap_or(to).clone();
    connection.remote.dialect.body(frame)
}
