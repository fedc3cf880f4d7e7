//! The default strategy: the tree search, with the planner for what lies beyond its sight.

use super::solo::Solo;
use super::{Budget, Decision, Planner, Step, Strategy};
use crate::eval::Family;
use crate::game::Position;
use crate::search::{Analysis, MoveValue, Proof, Searcher};

/// The territory fill sees little of a goal that is further off than this.
const SIGHT: u32 = 16;
/// How much value the search gives up to follow the planner there.
const INDIFFERENCE: f32 = 0.01;
/// The same, when food is scarce.
const HUNGRY_INDIFFERENCE: f32 = 0.15;
/// On a large board a meal can be this far off.
const HUNGRY_BELOW: u8 = 60;
/// No reply may take more than this share of the value of the planner's move.
const MOST_RISK: f32 = 0.4;

/// Searches against rivals, and plays for time when it has none.
pub struct Search {
    searcher: Searcher,
    solo: Solo,
}

impl Search {
    /// The strategy around a prepared searcher.
    pub fn new(searcher: Searcher) -> Self {
        Self { searcher, solo: Solo::default() }
    }
}

impl Strategy for Search {
    fn decide(&mut self, position: &Position, you: usize, budget: &Budget) -> Decision {
        let planned = Planner::plan(position, you);
        let open = position.open_moves(you);
        if open.is_empty() {
            return Decision { value: Some(0.0), ..planned };
        }
        if position.snakes.len() == 1 {
            return self.solo.decide(position, budget).unwrap_or(planned);
        }
        // A forced move needs no thought, but a glance keeps the tree and the rivals' records going.
        let glance = Budget::nodes(1);
        let analysis =
            self.searcher.choose(position, you, if open.len() == 1 { &glance } else { budget });
        let ours = &analysis.forecasts[0];
        let (direction, reason) = match analysis.proof {
            Some(Proof::Win(turns)) => (ours.direction, format!("wins within {turns} turns")),
            _ if open.len() == 1 => (ours.direction, "the only open move".into()),
            Some(Proof::Loss(turns)) => (
                ours.direction,
                format!("lost within {turns} turns; the fewest replies refute this"),
            ),
            None if planner_sees_further(position, you, &planned, &analysis) => {
                (planned.direction, planned.reason)
            }
            None => (ours.direction, format!("searched up to {} turns ahead", analysis.depth)),
        };
        Decision {
            value: Some(ours.win_chance),
            values: ours.moves.iter().map(|option| (option.direction, option.value)).collect(),
            positions: analysis.positions,
            ..Decision::new(direction, reason)
        }
    }
}

/// Whether the planner is on its way to a goal that the search cannot weigh, being too far off or
/// contested by a crowd, and the search has little against that.
fn planner_sees_further(
    position: &Position,
    you: usize,
    planned: &Decision,
    analysis: &Analysis,
) -> bool {
    let Some(plan) = planned.plan.as_ref().filter(|plan| plan.step == Step::Goal) else {
        return false;
    };
    let (us, ours) = (&position.snakes[you], &analysis.forecasts[0]);
    let crowded = analysis.forecasts.len() < position.snakes.len();
    let hungry = crowded || (Family::of(position) == Family::Large && us.health < HUNGRY_BELOW);
    let near = |&cell| position.grid.distance(us.head(), cell) <= SIGHT;
    let blind = !position.food.iter().chain(&position.gold).any(near);
    let allowance = if hungry { HUNGRY_INDIFFERENCE } else { INDIFFERENCE };
    let sound = |option: &MoveValue| {
        option.direction == planned.direction
            && option.value >= ours.value - allowance
            && option.worst >= option.value * (1.0 - MOST_RISK)
    };
    (hungry || blind) && ours.moves.iter().any(sound) && !plan.danger.contains(&plan.path[0])
}
