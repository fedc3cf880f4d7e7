//! Counts one thread's work, and tells it when to stop.

use super::Budget;

/// Bitboard words filled between looks at the clock.
const WORK_PER_CHECK: u64 = 400;
/// After this many visits in a row that found nothing to expand, there is nothing left to learn.
const MOST_IDLE_VISITS: u32 = 20_000;

/// Why a thread stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Halt {
    Done,
    TreeFull,
}

#[derive(Clone)]
pub(super) struct Progress<'a> {
    pub positions: u64,
    pub deepest: u16,
    pub halt: Option<Halt>,
    budget: &'a Budget,
    /// 0 for the thread that owns the search; helpers leave when the budget no longer allows them.
    thread: usize,
    effort: u64,
    effort_per_check: u64,
    next_check: u64,
    idle_visits: u32,
}

impl<'a> Progress<'a> {
    /// For a board of so many bitboard `words`.
    pub fn new(budget: &'a Budget, thread: usize, words: usize) -> Self {
        let effort_per_check = WORK_PER_CHECK / words as u64;
        Self {
            positions: 0,
            deepest: 0,
            halt: None,
            budget,
            thread,
            effort: 0,
            effort_per_check,
            next_check: 0,
            idle_visits: 0,
        }
    }

    /// The first look comes late too, so even a search with no time sees a few turns ahead.
    pub fn resume(&mut self) {
        self.halt = None;
        self.next_check =
            (self.effort + self.effort_per_check).min(self.budget.nodes.unwrap_or(u64::MAX));
    }

    /// Counts new positions, or an idle visit if there are none.
    #[inline(always)]
    pub fn count(&mut self, positions: u64) {
        self.positions += positions;
        self.effort += positions.max(1);
        self.idle_visits = if positions == 0 { self.idle_visits + 1 } else { 0 };
        if self.effort >= self.next_check && self.halt.is_none() {
            self.check();
        }
    }

    /// About how much all the threads have done.
    pub fn everyones_effort(&self) -> u64 {
        self.effort * self.budget.control.threads() as u64
    }

    pub fn stop_everyone(&mut self) {
        self.budget.control.stop();
        self.halt = Some(Halt::Done);
    }

    fn check(&mut self) {
        if self.thread >= self.budget.control.threads()
            || self.idle_visits > MOST_IDLE_VISITS
            || self.budget.is_spent(self.everyones_effort())
        {
            self.halt = Some(Halt::Done);
        } else {
            self.resume();
        }
    }
}
