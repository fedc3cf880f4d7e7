//! Finds where a game was lost, and fetches ladder games to do it on.

mod import;
mod replay;
mod reviewer;
mod verdict;

pub use import::{Imported, LADDER_SITE, import};
pub use replay::{Participant, Replay, Turn};
pub use reviewer::{Assessment, Reviewer};
pub use verdict::{Ending, Loss, LossKind};
