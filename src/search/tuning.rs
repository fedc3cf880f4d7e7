//! The search's tunable numbers.

use crate::game::Position;

/// Declares each tunable once, with its default and its range.
macro_rules! tunables {
    ($($(#[doc = $doc:literal])+ $name:ident = $default:literal in $range:expr;)+) => {
        /// Numbers that shape the search. An arena player takes each as an option, by name.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Tuning {
            $($(#[doc = $doc])+ pub $name: f32,)+
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        impl Tuning {
            /// Every tunable's name.
            pub const NAMES: &[&str] = &[$(stringify!($name)),+];

            /// The tunable called `name`, and the range that makes sense for it.
            pub fn by_name(&mut self, name: &str) -> Option<(&mut f32, std::ops::RangeInclusive<f32>)> {
                match name {
                    $(stringify!($name) => Some((&mut self.$name, $range)),)+
                    _ => None,
                }
            }
        }
    };
}

tunables! {
    /// How sharply a policy follows the values of its moves, in a new node.
    sharpness = 100.0 in 1.0..=2000.0;
    /// How much sharper it gets each time the node's visits double, as a share of the above.
    sharpening = 0.35 in 0.0..=10.0;
    /// The weight of the bonus for little-tried moves.
    exploration = 0.125 in 0.0..=2.0;
    /// How far a policy moves in one solver step, before that falls with the visits.
    pace = 0.7 in 0.01..=1.7;
    /// The least that it moves.
    least_pace = 0.04 in 0.001..=0.5;
    /// A descent stays below a child for this share of that child's visits, to save re-descending.
    stay = 0.125 in 0.0..=1.0;
    /// Solver steps in a new node.
    first_steps = 3.0 in 1.0..=16.0;
    /// Values near 0 or 1 are told apart up to this many times more finely than even ones.
    magnification = 8.0 in 1.0..=100.0;
    /// What dying together with a rival is worth to us, where beating it is worth 1.
    trade = 0.15 in 0.0..=0.5;
    /// The chance that a rival takes a cell that kills us, until this game shows otherwise.
    caution = 0.8 in 0.0..=1.0;
    /// How much of that chance the tree foresees too, as the rival's appetite for a trade.
    spite = 1.0 in 0.0..=1.0;
    /// How much stronger than our rivals we take ourselves to be, as a logit. The net learnt from
    /// equals, so without this it gambles away games that patience would win.
    confidence = 1.5 in 0.0..=5.0;
    /// How sharply rivals in a crowd follow their values, against our own 1. They have many moves
    /// that are much the same to them, and some of those trap us.
    predictability = 0.1 in 0.0..=1.0;
}

impl Tuning {
    /// These numbers without the opinions of rivals that do not hold for this search.
    pub(super) fn suited_to(self, position: &Position, partisan: bool) -> Self {
        // Constrictor is a short race for room, in which no lead comes back to the patient and
        // giving way to every threat gives up the board.
        if !partisan || position.rules.constrictor {
            Self { spite: 0.0, confidence: 0.0, predictability: 1.0, ..self }
        } else if position.snakes.len() == 2 {
            // In a duel the rival's best move is also our worst, so there is nothing to allow for.
            Self { predictability: 1.0, ..self }
        } else {
            self
        }
    }
}
