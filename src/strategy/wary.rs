//! Two strong sparring snakes, for testing what the search believes of its rivals.

use super::{Budget, Decision, Planner, Strategy};
use crate::game::{Direction, Position};
use crate::search::{Belief, MoveValue, Searcher};

/// A trickster gives way on so many turns that it could have struck on, and then strikes so often.
const FEINTS: u32 = 4;
const STRIKES: u32 = 2;

/// Searches on Goldtail's own evaluation, but plays the move whose worst case is best.
pub struct Wary {
    searcher: Searcher,
    /// For a trickster: the turns so far on which it could have met a rival's head.
    chances: Option<u32>,
}

impl Wary {
    /// A snake that never gambles, like most strong public ones.
    pub fn cautious(mut searcher: Searcher) -> Self {
        searcher.own_style = Belief::CAUTIOUS;
        Self { searcher, chances: None }
    }

    /// A snake that gives way until it is trusted to, and then goes for a head.
    pub fn trickster(searcher: Searcher) -> Self {
        Self { chances: Some(0), ..Self::cautious(searcher) }
    }
}

impl Strategy for Wary {
    fn decide(&mut self, position: &Position, you: usize, budget: &Budget) -> Decision {
        if position.snakes.len() < 2 || position.open_moves(you).is_empty() {
            return Planner::plan(position, you);
        }
        let analysis = self.searcher.assess(position, you, budget);
        let (moves, us) = (&analysis.forecasts[0].moves, &position.snakes[you]);
        let is_contested = |direction: Direction| {
            let cell = position.grid.neighbour(us.head(), direction);
            let mut threats =
                cell.into_iter().flat_map(|cell| position.threats(you, cell)).peekable();
            threats.peek().is_some()
                && threats.all(|rival| position.snakes[rival].body.len() == us.body.len())
        };
        let by_value = |one: &&MoveValue, other: &&MoveValue| one.value.total_cmp(&other.value);
        let mut strike =
            moves.iter().filter(|option| is_contested(option.direction)).max_by(by_value);
        match (&mut self.chances, strike) {
            (Some(chances), Some(_)) => {
                strike = strike.filter(|_| *chances % (FEINTS + STRIKES) >= FEINTS);
                *chances += 1;
            }
            _ => strike = None,
        }
        // A draw is a poor result to it, so that it gives way in a duel too.
        let worst = |option: &MoveValue| {
            if is_contested(option.direction) { option.worst / 2.0 } else { option.worst }
        };
        let safest = moves
            .iter()
            .max_by(|one, other| worst(one).total_cmp(&worst(other)).then(by_value(one, other)));
        let reason = if strike.is_some() { "striking" } else { "the best worst case" };
        let direction =
            strike.or(safest).map_or_else(Direction::default, |option| option.direction);
        let values = moves.iter().map(|option| (option.direction, worst(option))).collect();
        Decision { values, positions: analysis.positions, ..Decision::new(direction, reason) }
    }
}
