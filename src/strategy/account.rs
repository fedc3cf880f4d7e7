//! A balance of thought, which time pays into and moves draw on.

use crate::game::Position;
use crate::search::MOST_EFFORT;

/// An average move takes one part in this many of the balance: about two games' worth of moves.
const MOVES_TO_LAST: f64 = 400.0;
/// A constrictor game is over in about 35 turns, so each counts for more.
const CONSTRICTOR_MOVES_TO_LAST: f64 = 100.0;

/// Seconds of CPU, or positions. A move gets a share of what is there, so spending settles at the
/// income whatever the games are like, and the balance never quite runs out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Account {
    balance: f64,
    most: f64,
}

/// What one move may take, in the account's unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub usual: f64,
    pub most: f64,
}

impl Account {
    /// It opens with a `balance`, and never holds more than `most`.
    pub fn new(balance: f64, most: f64) -> Self {
        Self { balance, most }
    }

    /// The account of a player that has long earned `income` a turn, in games like `position`.
    pub fn settled(income: f64, position: &Position) -> Self {
        Self::new(income * moves_to_last(position), f64::MAX)
    }

    pub fn balance(&self) -> f64 {
        self.balance
    }

    pub fn book(&mut self, earned: f64, spent: f64) {
        self.balance = (self.balance + earned - spent).clamp(0.0, self.most);
    }

    pub fn allowance(&self, position: &Position) -> Allowance {
        let usual = self.balance / moves_to_last(position);
        Allowance { usual, most: usual * f64::from(MOST_EFFORT) }
    }
}

fn moves_to_last(position: &Position) -> f64 {
    if position.rules.constrictor { CONSTRICTOR_MOVES_TO_LAST } else { MOVES_TO_LAST }
}
