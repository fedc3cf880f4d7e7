//! Shares the cores among the games that want to think.
//!
//! No more searches run than there are cores, so that the async workers are never starved. Each
//! gets its share of the time left, which falls as the queue grows; none waits past its deadline.

use crate::search::Control;
use crate::strategy::{Budget, Decision};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep_until, timeout_at};

/// Why the planner's move was sent instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Fallback {
    /// No core came free in time.
    Busy,
    /// The search overran.
    Late,
    /// The search panicked.
    Panic,
}

/// The times that bound one move.
#[derive(Clone, Copy)]
pub(super) struct Deadlines {
    /// Thinking ends here at the latest.
    pub think: Instant,
    /// The reply goes here, with or without the search.
    pub reply: Instant,
    /// The most thinking that the settings allow.
    pub cap: Duration,
}

pub(super) struct Crew {
    threads: usize,
    cores: Arc<Semaphore>,
    /// Moves that are running or waiting.
    demand: watch::Sender<usize>,
}

/// Counts one move in the demand, until it ends or its connection drops.
struct Claim<'a>(&'a Crew, Arc<Control>);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.1.stop();
        self.0.demand.send_modify(|demand| *demand -= 1);
    }
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        let threads = threads.max(1);
        Self { threads, cores: Arc::new(Semaphore::new(threads)), demand: watch::Sender::new(0) }
    }

    /// Runs `think` off the async workers, on a fair share of the cores.
    pub async fn run(
        &self,
        deadlines: Deadlines,
        think: impl FnOnce(&Budget) -> Decision + Send + 'static,
    ) -> Result<Decision, Fallback> {
        self.demand.send_modify(|demand| *demand += 1);
        let claim = Claim(self, Arc::default());
        let core = timeout_at(deadlines.think.into(), self.cores.clone().acquire_owned()).await;
        let began = Instant::now();
        let core = core.ok().filter(|_| began < deadlines.think).ok_or(Fallback::Busy)?;
        let mut changes = self.demand.subscribe();
        let share = || {
            let demand = (*self.demand.borrow()).max(1);
            claim.1.allow_threads(self.threads / demand);
            let time =
                (deadlines.think - began).mul_f32((self.threads as f32 / demand as f32).min(1.0));
            began + time.min(deadlines.cap)
        };
        let until = share();
        let budget = Budget { deadline: Some(until), nodes: None, control: claim.1.clone() };
        let mut search = actix_web::rt::task::spawn_blocking(move || (think(&budget), core).0);
        let mut cut_short = until;
        loop {
            tokio::select! {
                biased;
                decision = &mut search => return decision.map_err(|_| Fallback::Panic),
                () = sleep_until(deadlines.reply.into()) => return Err(Fallback::Late),
                () = sleep_until(cut_short.into()), if cut_short < until => {
                    claim.1.stop();
                    cut_short = until;
                }
                _ = changes.changed() => cut_short = share(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Direction;
    use std::sync::mpsc;

    fn within(ms: u64) -> Deadlines {
        let think = Instant::now() + Duration::from_millis(ms);
        Deadlines { think, reply: think + Duration::from_millis(ms), cap: Duration::MAX }
    }

    fn spin(budget: &Budget) -> Decision {
        while !budget.is_spent(0) {
            std::thread::sleep(Duration::from_millis(1));
        }
        Decision {
            positions: budget.control.threads() as u64,
            ..Decision::new(Direction::Left, "spun")
        }
    }

    fn block_on<T>(future: impl Future<Output = T>) -> T {
        actix_web::rt::System::new().block_on(future)
    }

    #[test]
    fn a_panic_falls_back_and_frees_the_core() {
        let crew = Crew::new(1);
        block_on(async {
            assert_eq!(
                crew.run(within(5000), |_| panic!("on purpose")).await,
                Err(Fallback::Panic)
            );
            assert!(crew.run(within(5000), |_| Decision::default()).await.is_ok());
        });
    }

    #[test]
    fn a_stuck_search_is_late_and_the_next_move_does_not_queue_past_its_deadline() {
        let crew = Crew::new(1);
        let (release, stuck) = mpsc::channel::<()>();
        block_on(async {
            assert_eq!(
                crew.run(within(100), move |_| stuck
                    .recv()
                    .map(|()| Decision::default())
                    .unwrap_or_default())
                    .await,
                Err(Fallback::Late)
            );
            assert_eq!(crew.run(within(20), spin).await, Err(Fallback::Busy));
            drop(release);
        });
    }

    #[test]
    fn a_lone_game_gets_every_thread_and_yields_when_another_arrives() {
        let crew = Crew::new(2);
        block_on(async {
            assert_eq!(crew.run(within(200), spin).await.unwrap().positions, 2);
            let (first, _) = tokio::join!(crew.run(within(200), spin), crew.run(within(400), spin));
            assert_eq!(first.unwrap().positions, 1);
        });
    }

    #[test]
    fn a_running_search_makes_way_for_one_that_waits() {
        let crew = Crew::new(1);
        let (first, second) = block_on(async {
            tokio::join!(crew.run(within(600), spin), crew.run(within(600), spin))
        });
        assert!(first.is_ok() && second.is_ok(), "{first:?} {second:?}");
    }
}
