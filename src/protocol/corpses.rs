//! Finds dead snakes that an engine still lists, unmarked and frozen where they fell.

use super::Request;
use crate::game::Point;

/// What one game's earlier turns prove about who is dead. A fresh one knows nothing.
#[derive(Clone, Debug, Default)]
pub struct Corpses {
    turn: u32,
    sightings: Vec<Sighting>,
}

#[derive(Clone, Debug)]
struct Sighting {
    id: u64,
    head: Option<Point>,
    /// A hash of body and health. A living snake can circle back to a body, but not to both.
    state: u64,
    dead: bool,
}

fn fingerprint(value: impl std::hash::Hash) -> u64 {
    ahash::RandomState::with_seeds(1, 2, 3, 4).hash_one(value)
}

impl Corpses {
    pub(super) fn observe(&mut self, request: &Request) {
        let earlier = std::mem::take(&mut self.sightings);
        let before = |id: &str| earlier.iter().find(|sighting| sighting.id == fingerprint(id));
        // A new turn number alone may be an edited file; some snake must really have moved on.
        let elapsed = request.turn.saturating_sub(self.turn) as usize;
        let moved_on = elapsed > 0
            && request.board.snakes.iter().any(|snake| {
                before(&snake.id).is_some_and(|was| {
                    was.head == snake.body.get(elapsed).copied()
                        && was.head != snake.body.first().copied()
                })
            });
        let sight = |snake: &super::WireSnake| {
            let state = fingerprint((&snake.body, snake.health));
            let dead =
                before(&snake.id).is_some_and(|was| was.state == state && (was.dead || moved_on));
            Sighting { id: fingerprint(&snake.id), head: snake.body.first().copied(), state, dead }
        };
        self.sightings = request.board.snakes.iter().map(sight).collect();
        self.turn = request.turn;
    }

    pub(super) fn contains(&self, id: &str) -> bool {
        self.sightings.iter().any(|sighting| sighting.dead && sighting.id == fingerprint(id))
    }
}
