//! Best-first search over simultaneous moves.
//!
//! Expanding a node judges every joint move. Each node keeps a policy for each snake, which the
//! solver moves towards a smoothed equilibrium of that table; descents sample from the policies.

mod bench;
mod budget;
mod choice;
mod descent;
mod rivals;
mod searcher;
mod shelf;
mod solver;
mod tree;
mod tuning;

pub use bench::{Bench, Speed};
pub use budget::{Budget, Control};
pub use searcher::{Analysis, Forecast, MoveValue, Proof, Searcher};
pub use shelf::Shelf;
pub use tuning::Tuning;
