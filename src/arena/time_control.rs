//! Gives a strategy each move's budget: a cap, or a draw on an account as a server makes it.

use super::{Failure, Thinking};
use crate::game::Position;
use crate::protocol::Fault;
use crate::search::Effort;
use crate::strategy::{Account, Budget, Decision, Strategy};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

/// One snake's, for one game. Nothing carries over to the next, so that seeds repeat.
pub(super) struct TimeControl {
    pub thinking: Thinking,
    account: Option<Account>,
}

impl TimeControl {
    pub fn new(thinking: Thinking) -> Self {
        Self { thinking, account: None }
    }

    /// A strategy's decision, unless it panics or overruns its time by `timeout`.
    pub fn decide(
        &mut self,
        strategy: &mut dyn Strategy,
        position: &Position,
        you: usize,
        timeout: Duration,
    ) -> (Result<Decision, Failure>, Duration) {
        let (began, budget) = (Instant::now(), self.budget(position, timeout));
        let decision = catch_unwind(AssertUnwindSafe(|| strategy.decide(position, you, &budget)));
        let latency = began.elapsed();
        let Ok(decision) = decision else {
            return (Err(Failure::new(Fault::BadMove, "it panicked")), latency);
        };
        let (income, by_nodes) = (self.income(), self.thinking.nodes.is_some());
        if let Some(account) = &mut self.account {
            let spent = if by_nodes { decision.positions as f64 } else { latency.as_secs_f64() };
            account.book(income, spent);
        }
        if budget.deadline.is_some_and(|deadline| began + latency > deadline + timeout) {
            let late = Failure::new(Fault::Late, format_args!("after {} ms", latency.as_millis()));
            return (Err(late), latency);
        }
        (Ok(decision), latency)
    }

    /// Positions a turn if there is a limit on those, or else seconds.
    fn income(&self) -> f64 {
        let seconds = self.thinking.time.unwrap_or_default().as_secs_f64();
        self.thinking.nodes.map_or(seconds, |nodes| nodes as f64)
    }

    fn budget(&mut self, position: &Position, timeout: Duration) -> Budget {
        let (mut limits, income) = (self.thinking, self.income());
        if !limits.budgeted {
            return limits.budget();
        }
        let account = self.account.get_or_insert_with(|| Account::settled(income, position));
        let allowance = account.allowance(position);
        let usual = if limits.nodes.is_some() {
            limits.nodes = Some(allowance.most as u64);
            Effort::Nodes(allowance.usual as u64)
        } else {
            limits.time = Some(Duration::from_secs_f64(allowance.most).min(timeout));
            Effort::Time(Duration::from_secs_f64(allowance.usual))
        };
        Budget { usual: Some(usual), ..limits.budget() }
    }
}
