//! The [`Strategy`] trait, and the snakes that come with Goldtail.

mod account;
mod decision;
mod evolve;
mod factory;
mod forage;
mod greedy;
mod hunter;
mod planner;
mod rollout;
mod search;
mod solo;
mod thinking;
mod wary;

pub use crate::game::Occupancy;
pub use crate::search::Budget;
pub(crate) use account::Account;
pub use decision::Decision;
use evolve::Evolve;
pub use factory::{Factory, Kind};
pub use greedy::Greedy;
pub use hunter::Hunter;
pub use planner::{Goal, GoalKind, Plan, Planner, Step, Verdict};
pub use search::Search;
pub use thinking::Thinking;
use wary::Wary;

use crate::game::Position;

/// A way to play. One instance plays one snake in one game, so it may remember; but a fresh
/// instance can be handed any turn.
///
/// ```
/// use goldtail::game::{Direction, Mode, Position};
/// use goldtail::strategy::{Budget, Decision, Strategy};
///
/// struct FirstOpen;
///
/// impl Strategy for FirstOpen {
///     fn decide(&mut self, position: &Position, you: usize, _: &Budget) -> Decision {
///         let direction = position.open_moves(you).iter().next().unwrap_or_default();
///         Decision::new(direction, "the first open move")
///     }
/// }
///
/// let position = Position::from_drawing(Mode::Standard, "> > A .")?;
/// assert_eq!(FirstOpen.decide(&position, 0, &Budget::nodes(1)).direction, Direction::Right);
/// # Ok::<(), goldtail::game::DrawingError>(())
/// ```
pub trait Strategy: Send {
    /// Chooses the move of `position.snakes[you]` within `budget`.
    fn decide(&mut self, position: &Position, you: usize, budget: &Budget) -> Decision;

    /// Tells the name of the snake with an id, before the first decision. Ids last one game.
    fn introduce(&mut self, _id: &str, _name: &str) {}
}
