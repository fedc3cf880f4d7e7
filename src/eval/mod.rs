//! What a position is worth: the territory fill, the features and the net.
//!
//! All children of one state are evaluated together, one to each vector lane.

mod evaluator;
mod extractor;
mod family;
mod features;
mod fill;
mod inputs;
mod net;
mod payoff;
mod simd;
mod territories;

pub use net::Net;
pub use territories::territories;
#[doc(hidden)]
pub use {family::Family, features::Feature, net::Shape, net::Widths, simd::levels};

pub(crate) use evaluator::{Evaluator, Logits};
pub(crate) use inputs::{SnakeInputs, inputs_of_turn};
pub(crate) use net::{HIDDEN_MAX, Layers, MOST_UNITS, ROW_MAX, SECOND_MAX, WEIGHT_MAX, Weights};
pub(crate) use payoff::{NO_CHANCE, Payoff, Values};
pub(crate) use simd::{exp, portable, vectorized, with_stack};
pub(crate) use territories::{Arrival, arrivals};
