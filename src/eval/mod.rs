//! What a position is worth: the territory fill, its features and the value net.
//!
//! All children of one state are judged together, one to each vector lane.

mod brood;
mod evaluator;
mod family;
mod features;
mod fill;
mod lanes;
mod net;
mod points;
mod probe;
mod rollout;
mod scenery;
mod schedule;
mod seating;
mod table;

pub(crate) use evaluator::Evaluator;
pub use family::Family;
pub use features::Inputs;
pub(crate) use features::ROWS;
pub(crate) use lanes::{exp, with_stack};
pub use net::{Net, NetError};
pub(crate) use points::{
    PLACE_POINTS, Values, expected_points, full_marks, points_for_turn, win_chances,
};
pub use probe::{Probe, Stage};
pub use rollout::{Rollouts, inputs_after};
pub(crate) use seating::{SEATS, Seated, Seating};
pub(crate) use table::{HIDDEN, HIDDEN_MAX, Layers, SECOND, SECOND_MAX, Table, WEIGHT_MAX};
