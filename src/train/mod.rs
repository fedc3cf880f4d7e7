//! Self-play training: a fixed course of lessons, one for each family of games.

mod course;
mod gate;
mod learner;
mod lesson;
mod self_play;

pub use course::{Course, Round};
pub use lesson::Lesson;
