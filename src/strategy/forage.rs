//! Finds food that the search cannot see: among more snakes than it has seats for, or far across a
//! large board. A large crowd eats faster than food spawns, so the snakes that live are those
//! nearest to where it lands.

use super::{Decision, Step};
use crate::eval::arrivals;
use crate::game::{Cell, Direction, Occupancy, Position, SEATS};
use crate::search::{Forecast, MoveValue};
use std::collections::BTreeMap;

/// The territory fill sees little of food that is further off than this.
const SIGHT: u32 = 16;
/// A snake sets out for such food while it has this much health to spare.
const SPARE_HEALTH: u32 = 16;
/// How much of the search's value a step towards food may give up.
const MOST_COST: f32 = 0.15;
/// No reply may take more than this share of the step's value.
const MOST_RISK: f32 = 0.4;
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
    /// A step towards food or, in a crowd, a post, with its reason, if the search has little
    /// against it. It needs to see every turn.
    pub fn step(
        &mut self,
        position: &Position,
        you: usize,
        planned: Decision,
        searched: &Forecast,
    ) -> Option<(Direction, String)> {
        let crowded = position.snakes.len() > SEATS;
        if position.rules.constrictor || !(crowded || is_far_from_food(position, you)) {
            return None;
        }
        let target = crowded.then(|| self.target(position, you)).flatten();
        let (plan, grid) = (planned.plan?, &position.grid);
        let mut sound = searched.moves.iter().filter_map(|option| {
            let cell = grid.neighbour(position.snakes[you].head(), option.direction)?;
            let is_sound = option.value >= searched.value - MOST_COST
                && option.worst >= option.value * (1.0 - MOST_RISK)
                && !plan.danger.contains(&grid.point(cell));
            is_sound.then_some((option, cell))
        });
        if matches!(plan.step, Step::Goal | Step::Hunger) {
            let agreed = sound.any(|(option, _)| option.direction == planned.direction);
            return agreed.then_some((planned.direction, planned.reason));
        }
        let target = target?;
        let appeal = |&(option, cell): &(&MoveValue, Cell)| {
            option.value - grid.distance(cell, target) as f32
        };
        let (option, _) = sound.max_by(|a, b| appeal(a).total_cmp(&appeal(b)))?;
        Some((option.direction, format!("foraging towards {}", grid.point(target))))
    }

    /// The nearest food that rivals neglect or, with none, the post nearest to the most cells.
    fn target(&mut self, position: &Position, you: usize) -> Option<Cell> {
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

/// Whether all food is out of sight, and the health for the way there is running out.
fn is_far_from_food(position: &Position, you: usize) -> bool {
    let us = &position.snakes[you];
    let nearest = position.food.iter().map(|&food| position.grid.distance(us.head(), food)).min();
    nearest.is_some_and(|steps| steps > SIGHT && u32::from(us.health) <= steps + SPARE_HEALTH)
}
