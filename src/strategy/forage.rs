//! Where to be in a crowd while no food is ours. A large crowd eats faster than food spawns, so
//! the snakes that live are those nearest to where it lands.

use crate::eval::arrivals;
use crate::game::{Cell, Occupancy, Position};
use std::collections::BTreeMap;

/// Food is neglected once the rivals have wasted more than this many turns on the way to it.
const PATIENCE: u32 = 1;
/// A post is no nearer than this to a rival's head.
const ELBOW_ROOM: u32 = 3;
/// Travel costs a post one part in this many of its worth for each move.
const STAY: u32 = 30;
/// About this many posts and cells are compared, however large the board.
const SAMPLES: usize = 300;

#[derive(Default)]
pub(super) struct Forager {
    /// The turn by which a rival that wants each food will have eaten it.
    due: BTreeMap<Cell, u32>,
}

impl Forager {
    /// The nearest food that rivals neglect or, with none, the post nearest to the most cells.
    /// It needs to see every turn.
    pub fn target(&mut self, position: &Position, you: usize) -> Option<Cell> {
        let (grid, head) = (&position.grid, position.snakes[you].head());
        let rivals = position.rivals(you).map(|(index, _)| index);
        let arrivals = arrivals(position, &Occupancy::of(position), rivals, None);
        let out_of_reach = (grid.width() + grid.height()) as u32;
        let from_rivals =
            |cell: Cell| arrivals[cell.index()].map_or(out_of_reach, |first| first.turn.into());
        let arrival = |food| position.turn.saturating_add(from_rivals(food));
        let due = |&food: &Cell| {
            let fresh = arrival(food).saturating_add(PATIENCE);
            (food, self.due.get(&food).map_or(fresh, |&due| due.min(fresh)))
        };
        self.due = position.food.iter().map(due).collect();
        let neglected = position.food.iter().filter(|food| self.due[food] < arrival(**food));
        neglected.copied().min_by_key(|&food| grid.distance(head, food)).or_else(|| {
            let cells = grid.cells().step_by(grid.area().div_ceil(SAMPLES));
            let cells: Vec<_> = cells.map(|cell| (cell, from_rivals(cell))).collect();
            let worth = |&post: &Cell| {
                let ours = cells.iter().filter(|&&(cell, rival)| grid.distance(post, cell) < rival);
                ours.count() as u32 * STAY.saturating_sub(grid.distance(head, post))
            };
            let posts = cells.iter().filter(|&&(_, rival)| rival >= ELBOW_ROOM);
            let post = posts.map(|&(post, _)| post).max_by_key(worth)?;
            // A snake that coils round one cell walls itself in.
            (grid.distance(head, post) as usize > position.snakes[you].body.len() / 5)
                .then_some(post)
        })
    }
}
