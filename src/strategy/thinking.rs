//! A player's standing limits, from which each move's budget is made.

use super::Budget;
use anyhow::{Context, Result};
use std::sync::Arc;
use std::time::{Duration, Instant};

const MOST_THINKING: Duration = Duration::from_secs(600);

/// How much a strategy may think. What a player leaves unset comes from the contest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Thinking {
    /// Time for each move.
    pub time: Option<Duration>,
    /// Positions for each move.
    pub nodes: Option<u64>,
    /// Threads for each move; one if unset.
    pub threads: Option<usize>,
    /// Whether the time or the positions are an income, which an arena game saves up for critical
    /// moves, rather than a cap.
    pub budgeted: bool,
}

impl Thinking {
    /// Reads a time in milliseconds, which may have a fraction.
    pub fn parse_time(ms: &str) -> Result<Duration> {
        let time =
            ms.trim().parse().ok().and_then(|ms: f64| Duration::try_from_secs_f64(ms / 1e3).ok());
        time.filter(|&time| time <= MOST_THINKING).with_context(|| {
            format!("expected milliseconds, from 0 to {}", MOST_THINKING.as_millis())
        })
    }

    /// A budget that starts now.
    pub fn budget(&self) -> Budget {
        let budget = Budget {
            deadline: self.time.map(|time| Instant::now() + time),
            nodes: self.nodes,
            usual: None,
            control: Arc::default(),
        };
        budget.control.allow_threads(self.threads.unwrap_or(1));
        budget
    }

    /// A player's own limit replaces both of the contest's, so that `nodes` alone stays repeatable.
    pub fn or(self, usual: Self) -> Self {
        let limits = if self.time.is_some() || self.nodes.is_some() { self } else { usual };
        Self { threads: self.threads.or(usual.threads), budgeted: self.budgeted, ..limits }
    }
}
