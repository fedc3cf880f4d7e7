//! Decides when a move is clear enough, so that thought goes where it can change the choice.

use super::solver::Solution;
use super::{Effort, Tuning};
use std::time::Instant;

/// The least and the most that a move gets, as multiples of the usual effort.
const LEAST_EFFORT: f32 = 0.06;
pub(crate) const MOST_EFFORT: f32 = 8.0;
/// The effort grows by this factor between looks at the root, and the doubt fades by that.
const GROWTH: f32 = 1.4;
const FADING: f32 = 0.84;
/// Even values that have not moved may be this far out.
const LEAST_DOUBT: f32 = 0.003;
/// The share of the board that bodies cover on an average turn.
const USUAL_CROWDING: f32 = 0.33;

#[derive(Clone)]
pub(super) struct Pacer {
    usual: Effort,
    began: Instant,
    /// The share of the board that bodies cover.
    crowding: f32,
    /// The root's visits that were kept from the last turn.
    inherited: u32,
    /// The multiple of the usual effort at which the root is next looked at.
    next_look: f32,
    /// The root's visits and our moves' values, at the last look.
    last: Option<(u32, [f32; 4])>,
    /// How far a value may move if the visits double, going by how far they have.
    doubt: f32,
}

impl Pacer {
    pub fn new(usual: Effort, crowding: f32, inherited: u32) -> Self {
        let (began, next_look) = (Instant::now(), LEAST_EFFORT / 2.0);
        Self { usual, began, crowding, inherited, next_look, last: None, doubt: 0.0 }
    }

    /// Whether, after `positions`, more thought would cost more than it is likely to gain. That is
    /// soon when the values are steady, or when the best leads by far more than they move.
    pub fn has_enough(
        &mut self,
        positions: u64,
        visits: u32,
        root: impl FnOnce() -> Solution,
        tuning: &Tuning,
    ) -> bool {
        let spent = match self.usual {
            Effort::Time(usual) => self.began.elapsed().div_duration_f32(usual),
            Effort::Nodes(usual) => positions as f32 / usual as f32,
        };
        if spent < self.next_look {
            return false;
        }
        self.next_look = spent * GROWTH;
        let mut values = our_values(&root());
        let Some((earlier_visits, earlier)) = self.last.replace((visits, values)) else {
            return false;
        };
        let moved = (0..4).map(|lane| (values[lane] - earlier[lane]).abs()).fold(0.0, f32::max);
        // A value wanders as the root of the growth.
        let growth = (visits as f32 / earlier_visits as f32 - 1.0).clamp(0.1, 1.0);
        self.doubt = (self.doubt * FADING).max(moved / growth.sqrt());

        values.sort_by(f32::total_cmp);
        let (lead, doubt) = (values[3] - values[2], self.doubt + LEAST_DOUBT);
        let clarity = 1.0 + lead / (doubt * tuning.clear_lead);
        let stage = 1.0 + tuning.endgame_effort * (self.crowding / USUAL_CROWDING - 1.0);
        let deserved = tuning.patience * stage * doubt / (clarity * clarity);
        let with_inherited =
            spent * visits as f32 / visits.saturating_sub(self.inherited).max(1) as f32;
        spent >= LEAST_EFFORT && with_inherited >= deserved
    }
}

fn our_values(root: &Solution) -> [f32; 4] {
    [0, 4, 8, 12].map(|lane| if root.policy[lane] > 0.0 { root.utility[lane] } else { 0.0 })
}
