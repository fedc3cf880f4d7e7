//! A reckless eater, like many ladder snakes.

use super::{Budget, Decision, Occupancy, Strategy};
use crate::game::{Direction, Position};

/// More than any distance, so that room always outranks food.
const FAR: f32 = 10_000.0;

/// Takes the nearest food, avoids pockets smaller than itself, and ignores head collisions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy;

impl Strategy for Greedy {
    fn decide(&mut self, position: &Position, you: usize, _: &Budget) -> Decision {
        let (us, occupancy) = (&position.snakes[you], Occupancy::of(position));
        let score = |direction: Direction| {
            let cell = position.grid.neighbour(us.head(), direction)?;
            let shortfall = us.body.len() - occupancy.room(cell, us.body.len());
            let food =
                occupancy.walk(cell).find(|(cell, _)| position.food.binary_search(cell).is_ok());
            Some((
                direction,
                -food.map_or(FAR - 1.0, |(_, turns)| turns.into()) - shortfall as f32 * FAR,
            ))
        };
        Decision::best_of(
            position.open_moves(you).iter().filter_map(score),
            "towards the nearest food",
        )
    }
}
