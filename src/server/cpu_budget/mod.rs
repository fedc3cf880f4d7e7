//! The CPU that a shared host allows, kept as one balance over all games.

use crate::game::Position;
use crate::search::Effort;
use crate::strategy::{Account, Thinking};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The rest is left for what the host counts and we cannot see, such as the kernel's networking.
const OUR_PART: f64 = 0.96;
/// Seconds of income that the balance opens with, and holds at most. Fly's are 80 and 8,000.
const OPENING: f64 = 40.0;
const MOST_SAVED: f64 = 3600.0;
/// Threads waste some of their work, so more join only if a move of this many times the usual
/// effort would not fit in the turn.
const HEADROOM: f64 = 2.0;

/// Readings of the wall clock and of the whole process's CPU time, each from any fixed start.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    pub wall: Duration,
    pub cpu: Duration,
}

impl Reading {
    pub fn now() -> Self {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        Self { wall: START.elapsed(), cpu: cpu_time::ProcessTime::now().as_duration() }
    }
}

pub(super) struct CpuBudget {
    /// Seconds of CPU for each second.
    income: f64,
    account: Account,
    last: Reading,
}

impl CpuBudget {
    /// For a host that sustains this `share` of a core.
    pub fn new(share: f64, now: Reading) -> Self {
        let income = share * OUR_PART;
        Self { income, account: Account::new(income * OPENING, income * MOST_SAVED), last: now }
    }

    /// The seconds in hand, once all that has been earned and used is booked.
    pub fn balance(&mut self, now: Reading) -> f64 {
        let last = std::mem::replace(&mut self.last, now);
        let (passed, used) = (now.wall.saturating_sub(last.wall), now.cpu.saturating_sub(last.cpu));
        self.account.book(self.income * passed.as_secs_f64(), used.as_secs_f64());
        self.account.balance()
    }

    /// Narrows a move's `limits`, of which the time and threads are set, and adds its usual effort.
    pub fn grant(
        &mut self,
        now: Reading,
        position: &Position,
        limits: Thinking,
    ) -> (Thinking, Effort) {
        self.balance(now);
        let (allowance, longest) =
            (self.account.allowance(position), limits.time.unwrap_or_default());
        let wanted = (allowance.usual * HEADROOM / longest.as_secs_f64()).ceil() as usize;
        let threads = wanted.clamp(1, limits.threads.unwrap_or(1));
        let each = |seconds: f64| Duration::from_secs_f64(seconds / threads as f64);
        let time = Some(each(allowance.most).min(longest));
        (Thinking { time, threads: Some(threads), ..limits }, Effort::Time(each(allowance.usual)))
    }
}

#[cfg(test)]
mod tests;
