//! The territory fill in plain code, for any number of snakes. A test holds the vector fill to it.

use super::fill::{CHECKPOINTS, HORIZON};
use crate::game::{Cell, Occupancy, Position};

/// The first arrival at a cell in a race between snakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arrival {
    pub turn: u16,
    /// The longest of the snakes that arrive then.
    pub length: u16,
    /// That snake, unless another as long arrives with it.
    pub snake: Option<u8>,
}

/// Who of `runners` gets to each cell first. A snake may wait beside a body until it has gone, but
/// drops out if it has fewer cells than turns have passed. A tied cell leads nowhere.
/// Given the `colour` of all the heads, a wait lasts an even number of turns.
pub(crate) fn arrivals(
    position: &Position,
    occupancy: &Occupancy<'_>,
    runners: impl Iterator<Item = usize>,
    colour: Option<usize>,
) -> Vec<Option<Arrival>> {
    let grid = &position.grid;
    let mut arrivals = vec![None::<Arrival>; grid.area()];
    let mut won: Vec<Cell> = Vec::with_capacity(grid.area());
    for index in runners {
        let snake = &position.snakes[index];
        arrivals[snake.head().index()] =
            Some(Arrival { turn: 0, length: snake.body.len() as u16, snake: Some(index as u8) });
        won.push(snake.head());
    }
    let mut areas = [0; crate::game::MAX_SNAKES];
    let mut bids: Vec<(Cell, u8)> = Vec::with_capacity(grid.area());
    for turn in 1.. {
        for cell in won.drain(..) {
            let Some(snake) = arrivals[cell.index()].and_then(|arrival| arrival.snake) else {
                continue;
            };
            areas[usize::from(snake)] += usize::from(turn > 1);
            bids.extend(
                grid.neighbours(cell)
                    .filter(|next| arrivals[next.index()].is_none())
                    .map(|next| (next, snake)),
            );
        }
        let last = usize::from(turn) - 1;
        if last < HORIZON && CHECKPOINTS.contains(&last) {
            bids.retain(|&(_, snake)| areas[usize::from(snake)] >= last);
        }
        if bids.is_empty() {
            break;
        }
        bids.retain(|&(cell, snake)| {
            let off_colour = colour.is_some_and(|colour| (colour + last) % 2 == cell.index() % 2);
            if off_colour || !occupancy.is_clear(cell, turn) {
                return usize::from(turn) < HORIZON && occupancy.is_clear(cell, HORIZON as u16);
            }
            let ours = Arrival {
                turn,
                length: position.snakes[usize::from(snake)].body.len() as u16,
                snake: Some(snake),
            };
            match &mut arrivals[cell.index()] {
                slot @ None => {
                    *slot = Some(ours);
                    won.push(cell);
                }
                Some(first) if first.turn == turn && ours.length > first.length => *first = ours,
                Some(first)
                    if first.turn == turn && ours.length == first.length && ours != *first =>
                {
                    first.snake = None
                }
                Some(_) => {}
            }
            false
        });
    }
    arrivals
}

/// The snake that the evaluation gives each cell to, by [`Cell::index`].
pub fn territories(position: &Position) -> Vec<Option<usize>> {
    let colour = position.grid.shared_colour(position.snakes.iter().map(|snake| snake.head()));
    let arrivals = arrivals(position, &Occupancy::of(position), 0..position.snakes.len(), colour);
    let in_sight =
        |arrival: &Arrival| position.rules.constrictor || usize::from(arrival.turn) <= HORIZON;
    arrivals.into_iter().map(|arrival| arrival.filter(in_sight)?.snake.map(usize::from)).collect()
}
