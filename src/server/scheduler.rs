//! Shares the cores among the games that want to think, earliest deadline first.
//!
//! A fixed number of searches run at once, which bounds their memory and leaves time for the async
//! workers. A running search ends early enough that each move behind it gets an equal share.

use crate::search::Control;
use crate::strategy::{Budget, Decision, Thinking};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{oneshot, watch};
use tokio::time::{sleep_until, timeout_at};

/// A move that is due this much later than a running one has time enough afterwards.
const CAN_WAIT: Duration = Duration::from_secs(1);

/// Why the planner's move was sent instead.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr, strum::VariantNames,
)]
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
}

pub(super) struct Scheduler {
    threads: usize,
    queue: watch::Sender<Queue>,
}

/// A deadline, and the order of arrival to break ties.
type Priority = (Instant, u64);

#[derive(Default)]
struct Queue {
    slots: usize,
    running: usize,
    waiting: BTreeMap<Priority, oneshot::Sender<()>>,
    arrivals: u64,
}

impl Queue {
    fn fill_slots(&mut self) {
        while self.running < self.slots
            && let Some((_, start)) = self.waiting.pop_first()
        {
            self.running += 1;
            let _given_up = start.send(());
        }
    }

    /// How long a search that `began` may last, if it and those that wait are all to be on time.
    fn share_of_time(&self, began: Instant, due: Instant) -> Duration {
        let pressing = self.waiting.keys().take_while(|&&(theirs, _)| theirs < due + CAN_WAIT);
        let shares = pressing.zip(self.slots + 1..).map(|(&(theirs, _), sharers)| {
            (theirs.min(due) - began) * self.slots as u32 / sharers as u32
        });
        shares.min().unwrap_or(due - began)
    }
}

/// A place in the queue and then a slot, given up when dropped.
struct Job {
    queue: watch::Sender<Queue>,
    priority: Priority,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.queue.send_modify(|queue| {
            if queue.waiting.remove(&self.priority).is_none() {
                queue.running -= 1;
                queue.fill_slots();
            }
        });
    }
}

/// Stops a search that nobody waits for any more.
struct StopOnDrop(Arc<Control>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Scheduler {
    /// At most `searches` run at once, and divide the `threads` between them.
    pub fn new(threads: usize, searches: usize) -> Self {
        let slots = searches.min(threads).max(1);
        Self { threads, queue: watch::Sender::new(Queue { slots, ..Queue::default() }) }
    }

    /// Runs `think` off the async workers, on a fair share of the cores and within `limits`.
    pub async fn run(
        &self,
        deadlines: Deadlines,
        limits: Thinking,
        think: impl FnOnce(&Budget) -> Decision + Send + 'static,
    ) -> Result<Decision, Fallback> {
        let job = self.wait_for_slot(deadlines.think).await.ok_or(Fallback::Busy)?;
        let (began, control) = (Instant::now(), StopOnDrop(Arc::default()));
        let mut changes = self.queue.subscribe();
        let longest = (deadlines.think - began).min(limits.time.unwrap_or(Duration::MAX));
        let share = || {
            let queue = self.queue.borrow();
            let threads = self.threads / queue.running.max(1);
            control.0.allow_threads(threads.min(limits.threads.unwrap_or(threads)));
            began + queue.share_of_time(began, deadlines.think).min(longest)
        };
        let until = share();
        let budget = Budget {
            deadline: Some(until),
            nodes: limits.nodes,
            usual: None,
            control: control.0.clone(),
        };
        let mut search = actix_web::rt::task::spawn_blocking(move || (think(&budget), job).0);
        let mut cut_short = until;
        loop {
            tokio::select! {
                biased;
                decision = &mut search => return decision.map_err(|_| Fallback::Panic),
                () = sleep_until(deadlines.reply.into()) => return Err(Fallback::Late),
                () = sleep_until(cut_short.into()), if cut_short < until => {
                    control.0.stop();
                    cut_short = until;
                }
                _ = changes.changed() => cut_short = share(),
            }
        }
    }

    async fn wait_for_slot(&self, due: Instant) -> Option<Job> {
        let in_time = || (Instant::now() < due).then_some(());
        in_time()?;
        let (start, started) = oneshot::channel();
        let mut priority = (due, 0);
        self.queue.send_modify(|queue| {
            queue.arrivals += 1;
            priority.1 = queue.arrivals;
            queue.waiting.insert(priority, start);
            queue.fill_slots();
        });
        let job = Job { queue: self.queue.clone(), priority };
        timeout_at(due.into(), started).await.ok()?.ok()?;
        in_time().map(|()| job)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Direction;
    use std::sync::mpsc;

    impl Scheduler {
        async fn within(
            &self,
            ms: u64,
            think: impl FnOnce(&Budget) -> Decision + Send + 'static,
        ) -> Result<Decision, Fallback> {
            let due = Instant::now() + Duration::from_millis(ms);
            let deadlines = Deadlines { think: due, reply: due + Duration::from_millis(ms) };
            self.run(deadlines, Thinking::default(), think).await
        }
    }

    /// Waits out its budget, and reports its threads as positions.
    fn spin(budget: &Budget) -> Decision {
        while !budget.is_spent(0) {
            std::thread::sleep(Duration::from_millis(1));
        }
        threads(budget)
    }

    fn threads(budget: &Budget) -> Decision {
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
        let scheduler = Scheduler::new(1, 4);
        block_on(async {
            let panicked = scheduler.within(30_000, |_| panic!("on purpose")).await;
            assert_eq!(panicked, Err(Fallback::Panic));
            assert!(scheduler.within(30_000, threads).await.is_ok());
        });
    }

    #[test]
    fn a_stuck_search_is_late_and_the_next_move_does_not_queue_past_its_deadline() {
        let scheduler = Scheduler::new(1, 4);
        let (release, stuck) = mpsc::channel::<Decision>();
        block_on(async {
            let late = scheduler.within(200, move |_| stuck.recv().unwrap_or_default()).await;
            assert_eq!(late, Err(Fallback::Late));
            assert_eq!(scheduler.within(20, spin).await, Err(Fallback::Busy));
            drop(release);
        });
    }

    #[test]
    fn a_lone_game_gets_every_thread_and_yields_when_another_arrives() {
        let scheduler = Scheduler::new(32, 4);
        block_on(async {
            assert_eq!(scheduler.within(5000, threads).await.unwrap().positions, 32);
            let (first, _) = tokio::join!(scheduler.within(300, spin), scheduler.within(900, spin));
            assert_eq!(first.unwrap().positions, 16);
        });
    }

    #[test]
    fn the_move_that_is_due_first_runs_first() {
        let scheduler = Scheduler::new(8, 1);
        let (ran, order) = mpsc::channel();
        let note = |ms| {
            let ran = ran.clone();
            scheduler.within(ms, move |budget| (ran.send(ms), threads(budget)).1)
        };
        let _ = block_on(async {
            tokio::join!(scheduler.within(300, spin), note(60_000), note(20_000), note(40_000))
        });
        assert_eq!(order.try_iter().collect::<Vec<_>>(), [20_000, 40_000, 60_000]);
    }

    #[test]
    fn time_is_shared_up_to_the_earliest_deadline_and_not_with_moves_that_can_wait() {
        let began = Instant::now();
        let at = |ms| began + Duration::from_millis(ms);
        let share = |slots, due, others: &[u64]| {
            let waiting = others.iter().zip(0..).map(|(&ms, arrival)| (at(ms), arrival));
            let waiting = waiting.map(|priority| (priority, oneshot::channel().0)).collect();
            Queue { slots, waiting, ..Queue::default() }.share_of_time(began, at(due)).as_millis()
        };
        assert_eq!(share(1, 400, &[400, 400, 400]), 100);
        assert_eq!(share(2, 400, &[400, 400]), 200);
        assert_eq!(share(1, 9000, &[400, 9000]), 200);
        assert_eq!(share(1, 400, &[9000]), 400);
    }
}
