//! The search's tunable numbers.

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
    sharpness = 135.0 in 1.0..=2000.0;
    /// How much sharper it gets each time the node's visits double, as a share of the above.
    sharpening = 0.35 in 0.0..=10.0;
    /// The weight of the bonus for little-tried moves.
    exploration = 0.035 in 0.0..=2.0;
    /// The same at the root of a search that must value every move, as for review and training.
    survey_exploration = 0.125 in 0.0..=2.0;
    /// The weight of the net's logit for a move, beside the move's value.
    prior = 2.4 in 0.0..=10.0;
    /// In a duel, the share of descents that follow the policy and ignore that bonus.
    duel_following = 0.45 in 0.0..=1.0;
    /// The same among three or more snakes.
    crowd_following = 0.05 in 0.0..=1.0;
    /// In a duel, the net's value of a position counts for this many visits beside the search's.
    guess_visits = 0.8 in 0.0..=100.0;
    /// How far a policy moves in one solver step, before that falls with the visits.
    pace = 0.62 in 0.01..=1.7;
    /// The least that it moves.
    least_pace = 0.04 in 0.001..=0.5;
    /// A descent stays below a child for this share of that child's visits, to save re-descending.
    stay = 0.08 in 0.0..=1.0;
    /// When the last food is eaten within this many turns, the search tries places for the next.
    food_reach = 0.0 in 0.0..=200.0;
    /// How many places it tries.
    food_samples = 4.0 in 1.0..=16.0;
    /// The share of new food that a snake would reach in time to close the way behind its tail.
    tail_risk = 0.7 in 0.0..=1.0;
    /// Solver steps in a new node.
    first_steps = 4.0 in 1.0..=16.0;
    /// Values near 0 or 1 are told apart up to this many times more finely than even ones.
    magnification = 11.0 in 1.0..=100.0;
    /// Among three or more snakes, the weight that each gives to a move's worst case.
    risk_aversion = 0.2 in 0.0..=1.0;
    /// Among three or more snakes, a rival farther from us than this is distant. It earns no bonus
    /// for little-tried moves, and after the turn at hand it plays only its likely moves.
    contact_range = 5.0 in 2.0..=100.0;
    /// Those are the moves whose logit in the net's policy is within this of the best.
    policy_margin = 1.4 in 0.0..=10.0;
    /// On a CPU budget: the multiple of the usual effort that a move gets, for each unit by which
    /// its values may yet move.
    patience = 130.0 in 1.0..=1000.0;
    /// A lead of this many times that doubt cuts the effort to a quarter.
    clear_lead = 4.0 in 0.1..=100.0;
    /// How far the effort follows the share of the board that bodies cover.
    endgame_effort = 1.0 in 0.0..=1.0;
    /// How far the search acts on its beliefs about rivals; 0 takes every rival for an equal.
    modelling = 1.0 in 0.0..=1.0;
    /// The chance that a stranger is careless.
    careless_prior = 0.1 in 0.001..=0.9;
    /// The chance that a stranger is simple.
    simple_prior = 0.21 in 0.001..=0.9;
    /// The chance that a stranger is cautious.
    cautious_prior = 0.34 in 0.001..=0.9;
    /// How sharply the styles that search are seen to follow our values of their moves.
    evidence_sharpness = 1000.0 in 1.0..=2000.0;
    /// The share of the way to the posterior that a belief goes with each move.
    trust = 0.9 in 0.0..=1.0;
    /// The same for each move of another rival.
    company = 0.4 in 0.0..=1.0;
    /// The share of the way back to the prior that a belief goes with each move.
    forgetting = 0.01 in 0.0..=0.5;
    /// A careless snake's odds of outlasting us from an even position.
    careless_skill = 0.01 in 0.001..=1.0;
    /// The same for a simple one.
    simple_skill = 0.01 in 0.001..=1.0;
    /// The same for a cautious one.
    cautious_skill = 0.7 in 0.001..=1.0;
    /// The share of random moves, after the turn at hand, of a rival that is surely careless.
    tremble = 0.4 in 0.0..=1.0;
    /// The factor between the odds that the tree can play with.
    skill_step = 2.0 in 1.05..=100.0;
}
