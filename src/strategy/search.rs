//! The default strategy: the tree search.

use super::forage::Forager;
use super::solo::Solo;
use super::{Budget, Decision, Planner, Strategy};
use crate::game::Position;
use crate::search::{Proof, Reputations, Searcher};

/// Searches against rivals, and plays for time when it has none.
pub struct Search {
    searcher: Searcher,
    reputations: Option<Reputations>,
    solo: Solo,
    forager: Forager,
}

impl Search {
    /// The strategy around a prepared searcher. With `reputations`, it remembers rivals by name.
    pub fn new(searcher: Searcher, reputations: Option<Reputations>) -> Self {
        Self { searcher, reputations, solo: Solo::default(), forager: Forager::default() }
    }
}

impl Strategy for Search {
    fn introduce(&mut self, id: &str, name: &str) {
        if let Some(reputations) = &self.reputations {
            self.searcher.introduce(id, name, reputations);
        }
    }

    fn decide(&mut self, position: &Position, you: usize, budget: &Budget) -> Decision {
        let planned = Planner::plan(position, you);
        let open = position.open_moves(you);
        if open.is_empty() {
            return Decision { value: Some(0.0), ..planned };
        }
        if position.snakes.len() == 1 {
            return self.solo.decide(position, planned, budget);
        }
        // A forced move needs no thought, but a glance keeps the tree and our beliefs going.
        let glance = Budget::nodes(1);
        let analysis =
            self.searcher.choose(position, you, if open.len() == 1 { &glance } else { budget });
        let ours = &analysis.forecasts[0];
        let foraging = self.forager.step(position, you, planned, ours);
        let assumes =
            analysis.proof.is_some_and(|proof| proof.assumes_no_new_food(&position.rules));
        let proviso = if assumes { " if no food spawns" } else { "" };
        let (direction, reason) = match analysis.proof {
            Some(Proof::Win(turns)) => {
                (ours.direction, format!("wins within {turns} turns{proviso}"))
            }
            _ if open.len() == 1 => (ours.direction, "the only open move".into()),
            Some(Proof::Loss(turns)) => (
                ours.direction,
                format!("lost within {turns} turns{proviso}; the fewest replies refute this"),
            ),
            None => foraging.unwrap_or_else(|| {
                (ours.direction, format!("searched up to {} turns ahead", analysis.depth))
            }),
        };
        Decision {
            // The crowd that has no seat can win too.
            value: Some(
                ours.win_chance * analysis.forecasts.len() as f32 / position.snakes.len() as f32,
            ),
            values: ours.moves.iter().map(|option| (option.direction, option.value)).collect(),
            positions: analysis.positions,
            beliefs: analysis.forecasts[1..]
                .iter()
                .map(|rival| (position.snakes[rival.snake].id.to_string(), rival.belief))
                .collect(),
            ..Decision::new(direction, reason)
        }
    }
}
