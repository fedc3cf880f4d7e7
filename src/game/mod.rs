//! The board, the rules and one turn of play.
//!
//! [`Position`] is what strategies see. It plays a turn by loading itself into the bitboard
//! engine, the same one that the search and the trainer step directly.

mod bits;
mod drawing;
mod grid;
mod hazards;
mod maps;
mod occupancy;
mod phases;
mod position;
mod rules;
mod seating;
mod setup;
mod spawn;
mod state;
mod turn;

pub(crate) use bits::{Bits, MOST_WORDS, ones, with_words};
pub use drawing::DrawingError;
pub use grid::{Cell, Direction, Directions, Grid, MAX_SIDE, Point};
pub use hazards::Hazards;
pub use maps::Map;
pub use occupancy::Occupancy;
pub(crate) use phases::{Outcomes, Phase};
pub use position::{Cause, Death, Position, Snake};
pub(crate) use rules::{COINS_TO_WIN, GOLD_EVERY};
pub use rules::{Era, MAX_HEALTH, MAX_SNAKES, Mode, Prize, Rules};
pub(crate) use seating::{SEATS, Seated, Seating};
pub use setup::SetupError;
pub(crate) use state::{MAX_PLY, State, World};

/// The random source of all seeded play. Its stream is the same on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;
