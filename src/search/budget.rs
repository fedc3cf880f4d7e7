//! How long a strategy may think.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Lets another thread stop a decision, or take threads away from it.
#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    helpers: AtomicUsize,
}

impl Control {
    /// Asks for the decision now.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Sets how many threads may think, the caller's own included.
    pub fn allow_threads(&self, threads: usize) {
        self.helpers.store(threads.saturating_sub(1), Relaxed);
    }

    /// How many threads may think.
    pub fn threads(&self) -> usize {
        self.helpers.load(Relaxed) + 1
    }
}

/// An amount of thought.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effort {
    /// So much time.
    Time(Duration),
    /// So many positions.
    Nodes(u64),
}

/// The limits of one decision. Thinking ends at the first that is reached.
///
/// ```
/// use goldtail::search::Budget;
///
/// let budget = Budget::nodes(1000);
/// assert!(!budget.is_spent(999) && budget.is_spent(1000));
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    /// When the decision is due.
    pub deadline: Option<Instant>,
    /// The most positions to evaluate. With no deadline and one thread, play repeats bit for bit.
    pub nodes: Option<u64>,
    /// What an average move should take. If set, the search stops far sooner on a clear move, and
    /// goes on towards the limits on a critical one.
    pub usual: Option<Effort>,
    /// The stop flag and the thread allowance.
    pub control: Arc<Control>,
}

impl Budget {
    /// A budget of positions.
    pub fn nodes(nodes: u64) -> Self {
        Self { deadline: None, nodes: Some(nodes), usual: None, control: Arc::default() }
    }

    /// A budget of time, from now.
    pub fn time(time: Duration) -> Self {
        Self { deadline: Some(Instant::now() + time), nodes: None, ..Self::nodes(0) }
    }

    /// Whether thinking must end, after `nodes` positions.
    pub fn is_spent(&self, nodes: u64) -> bool {
        self.nodes.is_some_and(|limit| nodes >= limit)
            || self.control.stopped.load(Relaxed)
            || !self.has_time(Duration::ZERO)
    }

    /// Whether more than `time` is left.
    pub fn has_time(&self, time: Duration) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() + time < deadline)
    }
}
