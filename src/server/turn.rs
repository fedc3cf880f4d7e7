//! Answers one `/move`: the planner first, then the strategy while time lasts.

use super::Shared;
use super::cpu_budget::Reading;
use super::games::TrackedGame;
use super::metrics::MoveFigures;
use super::recorder::Reservation;
use super::scheduler::{Deadlines, Fallback};
use crate::game::{Direction, Position};
use crate::protocol::{ProtocolError, Request, WireSnake};
use crate::search::Effort;
use crate::strategy::{Budget, Decision, Kind, Planner, Thinking};
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A search may overrun into this share of the margin before the planner's move goes instead.
const GRACE: f32 = 0.25;
/// The ladder allows no longer name, and a request could hold a far longer one.
const NAME_CHARACTERS: usize = 64;

/// What a move needs of its request, which may be far larger.
pub(super) struct Turn {
    kind: Kind,
    game_id: String,
    game: Arc<Mutex<TrackedGame>>,
    task: Task,
    timeout: Duration,
    latency: Option<Duration>,
    planned: Decision,
    recording: Option<Reservation>,
}

/// What a strategy is asked.
struct Task {
    key: u64,
    position: Position,
    you: usize,
    /// The ids and names of the rivals that have one.
    rivals: Vec<(String, String)>,
}

impl Turn {
    /// Checks a request that was `bytes` long, and has the planner's move ready.
    pub fn new(
        shared: &Shared,
        kind: Kind,
        mut request: Request,
        bytes: usize,
    ) -> Result<Self, ProtocolError> {
        let key = shared.games.key(&request, kind);
        let game = shared.games.track(key);
        let (position, you) = request.to_move(&mut game.lock().corpses)?;
        game.lock().note_move(&position);
        let named = |snake: &&WireSnake| !snake.name.is_empty() && snake.id != request.you.id;
        let rivals = (request.board.snakes.iter().filter(named))
            .map(|snake| (snake.id.clone(), snake.name.chars().take(NAME_CHARACTERS).collect()))
            .collect();
        Ok(Self {
            kind,
            game_id: request.game.id.clone(),
            game,
            timeout: request.game.time_allowed(),
            latency: reported_latency(&request),
            planned: Planner::plan(&position, you),
            recording: shared.recorder.as_ref().and_then(|recorder| {
                request.board.snakes.retain(|snake| position.find(&snake.id).is_some());
                recorder.reserve(request, bytes)
            }),
            task: Task { key, position, you, rivals },
        })
    }

    pub async fn play(self, shared: &Arc<Shared>, arrived: Instant) -> Direction {
        let Self { kind, game_id, game, task, timeout, latency, planned, recording } = self;
        let turn = task.position.turn;
        let margin = game.lock().clock.margin(turn, timeout, latency);
        let think = arrived + (timeout - margin);
        let deadlines = Deadlines { think, reply: think + margin.mul_f32(GRACE) };
        let (limits, usual) = limits_of(shared, kind, &task.position, timeout - margin);
        let (decision, fallback) = if kind == Kind::Planner {
            (planned, None)
        } else {
            match decide(shared, kind, task, deadlines, (limits, usual)).await {
                Ok(decision) => (decision, None),
                Err(fallback) => {
                    let reason = format!("planner fallback ({fallback}): {}", planned.reason);
                    (Decision { reason, ..planned }, Some(fallback))
                }
            }
        };

        let used = arrived.elapsed();
        game.lock().clock.replied(turn, timeout - margin, used);
        shared.metrics.count_move(&MoveFigures {
            kind,
            used,
            margin,
            overran: used >= timeout,
            engine_timed_out: latency.is_some_and(|latency| latency >= timeout),
            fallback,
        });
        log::info!(
            "game={game_id:?} turn={turn} move={} reason={:?} value={} positions={} used={:.1}ms allowed={:.0}ms",
            decision.direction,
            decision.reason,
            decision.value.map_or("-".into(), |value| format!("{value:.3}")),
            decision.positions,
            used.as_secs_f64() * 1e3,
            limits.time.unwrap_or_default().as_secs_f64() * 1e3,
        );
        if let Some(recording) = recording {
            recording.record_move(&decision);
        }
        decision.direction
    }
}

/// What a move may take, if the turn allows it so much `time`; on a budget, also its usual effort.
fn limits_of(
    shared: &Shared,
    kind: Kind,
    position: &Position,
    time: Duration,
) -> (Thinking, Option<Effort>) {
    let own = shared.factory(kind).thinking;
    let limits = Thinking {
        time: Some(own.time.map_or(time, |own| own.min(time))),
        threads: own.threads.or(Some(shared.settings.threads.max(1))),
        ..own
    };
    let Some(budget) = &shared.cpu_budget else { return (limits, None) };
    let (limits, usual) = budget.lock().grant(Reading::now(), position, limits);
    (limits, Some(usual))
}

async fn decide(
    shared: &Arc<Shared>,
    kind: Kind,
    Task { key, position, you, rivals }: Task,
    deadlines: Deadlines,
    (limits, usual): (Thinking, Option<Effort>),
) -> Result<Decision, Fallback> {
    let think = {
        let shared = shared.clone();
        move |budget: &Budget| {
            let mut strategy = shared.games.take_strategy(key).unwrap_or_else(|| {
                let mut fresh = shared.factory(kind).build(position.turn.into());
                rivals.iter().for_each(|(id, name)| fresh.introduce(id, name));
                fresh
            });
            let decision = strategy.decide(&position, you, &Budget { usual, ..budget.clone() });
            shared.games.keep_strategy(key, strategy);
            decision
        }
    };
    if kind.thinks() {
        shared.scheduler.run(deadlines, limits, think).await
    } else {
        catch_unwind(AssertUnwindSafe(|| think(&Budget::nodes(1)))).map_err(|_| Fallback::Panic)
    }
}

/// The official CLI gives the real figure only in `board.snakes`.
fn reported_latency(request: &Request) -> Option<Duration> {
    let listed = request.board.snakes.iter().filter(|snake| snake.id == request.you.id);
    let latencies = listed.chain([&request.you]).filter_map(WireSnake::latency_ms);
    latencies.max().map(|ms| Duration::from_millis(ms.into()))
}
