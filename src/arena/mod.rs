//! Plays games between any mix of strategies, URLs and commands: matches, tournaments and tuning.

mod client;
mod contest;
mod controller;
mod entrant;
mod failure;
mod jobs;
mod launcher;
mod one_game;
mod player_report;
mod process;
mod referee;
mod remote;
mod repeats;
mod reply;
mod report;
mod settings;
mod start;
mod statistics;
mod time_control;
#[doc(hidden)]
pub mod tournament;
mod transport;
#[doc(hidden)]
pub mod tune;

pub use crate::strategy::Thinking;
pub use contest::{Contest, Event};
pub use entrant::{Entrant, Player};
pub use failure::Failure;
pub use player_report::{Latency, PlayerReport};
pub(crate) use referee::play_game;
pub use remote::Remote;
pub use report::Report;
pub use start::Start;
pub(crate) use start::opening;
pub use statistics::{Metric, Sprt, SprtVerdict};
