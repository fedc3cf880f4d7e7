//! Best-first search over simultaneous moves.
//!
//! Expanding a node evaluates every joint move. Each node keeps a policy for each snake, which the
//! solver moves towards a logit equilibrium of that table; descents sample from the policies.

mod analysis;
mod belief;
mod budget;
mod chance;
mod choice;
mod expansion;
mod habits;
mod line;
mod node;
mod pacing;
mod pool;
mod progress;
mod rivals;
mod run;
mod searcher;
mod solver;
#[cfg(test)]
mod tests;
mod tree;
mod tuning;
mod worker;

pub use analysis::{Analysis, Forecast, MoveValue, Proof};
pub use belief::Belief;
pub use budget::{Budget, Control, Effort};
pub use line::Replies;
pub(crate) use pacing::MOST_EFFORT;
pub(crate) use pool::MOST_TREE_BYTES;
pub use pool::TreePool;
pub use rivals::Reputations;
pub use searcher::Searcher;
pub use tuning::Tuning;

/// The checksum that `goldtail bench` prints. It changes with any change to play, and only then.
pub const SIGNATURE: &str = "b4ce86c7";

/// A short text that changes with the engine and its weights, for results that are kept.
pub fn engine_id() -> String {
    format!("{}-{SIGNATURE}", env!("CARGO_PKG_VERSION"))
}
