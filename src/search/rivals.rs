//! How reckless each rival has shown itself to be in this game.
//!
//! An equilibrium assumes that rivals fear a head-on trade as much as we do. Many ladder snakes
//! never look, so each rival starts as reckless, and earns trust only by giving way.

use crate::game::{Direction, Position};
use ahash::AHashMap;
use std::sync::Arc;

/// How many observed choices weigh as much as the starting assumption.
const PRIOR_CHOICES: f32 = 12.0;
/// One gamble undoes this many turns of giving way.
const GAMBLE_WEIGHT: f32 = 12.0;

#[derive(Clone, Copy, Default)]
struct Record {
    gave_way: f32,
    gambled: f32,
}

#[derive(Clone, Default)]
pub(super) struct Rivals(AHashMap<Arc<str>, Record>);

impl Rivals {
    /// Notes what each snake did when it had both a threatened move and a clear one.
    pub fn observe(&mut self, before: &Position, moves: &[Option<Direction>]) {
        for (index, (snake, taken)) in before.snakes.iter().zip(moves).enumerate() {
            let threatened = |direction| {
                let cell = before.grid.neighbour(snake.head(), direction);
                cell.is_some_and(|cell| before.threats(index, cell).next().is_some())
            };
            let Some(taken) = *taken else { continue };
            if !Direction::ALL.into_iter().any(threatened) {
                continue;
            }
            let open = before.open_moves(index);
            if open.iter().any(threatened) && !open.iter().all(threatened) {
                let record = self.0.entry(snake.id.clone()).or_default();
                *(if threatened(taken) { &mut record.gambled } else { &mut record.gave_way }) +=
                    1.0;
            }
        }
    }

    /// The chance that the snake takes a cell on which we would both die.
    pub fn recklessness(&self, id: &str, prior: f32) -> f32 {
        let record = self.0.get(id).copied().unwrap_or_default();
        let gambles = record.gambled * GAMBLE_WEIGHT;
        prior * (PRIOR_CHOICES + gambles) / (PRIOR_CHOICES + gambles + record.gave_way)
    }
}
