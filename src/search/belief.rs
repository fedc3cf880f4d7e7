//! What we believe of how a rival plays: a weight for each style, updated from every move it makes.

use super::Tuning;
use super::solver::Solution;
use crate::game::Direction;
use serde::{Deserialize, Serialize};

/// The chance that a rival plays in each style. The three add up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    /// It loosely follows the best case of each move, as if no one could stop it.
    pub careless: f32,
    /// It plays the move whose worst case is best, and so never gambles.
    pub cautious: f32,
    /// It plays as we do.
    pub equal: f32,
}

impl Belief {
    /// Certain that the snake plays as we do.
    pub const EQUAL: Self = Self { careless: 0.0, cautious: 0.0, equal: 1.0 };

    /// Certain that it never gambles.
    pub const CAUTIOUS: Self = Self { careless: 0.0, cautious: 1.0, equal: 0.0 };

    /// What we believe of a stranger.
    pub(super) fn prior(tuning: &Tuning) -> Self {
        let (careless, cautious) = (tuning.careless_prior, tuning.cautious_prior);
        Self::of([careless, cautious, (1.0 - careless - cautious).max(0.0)])
    }

    /// The belief after the snake in `seat` of a solved turn has `played` one of its moves.
    pub(super) fn after(
        self,
        solution: &Solution,
        seat: usize,
        played: Direction,
        tuning: &Tuning,
    ) -> Self {
        let likelihoods = likelihoods(solution, seat, played, tuning);
        let posterior =
            Self::of(std::array::from_fn(|style| self.weights()[style] * likelihoods[style]));
        // One game's moves are not independent, so each counts in part. And a rival may change its
        // ways, so old evidence fades.
        self.blended(posterior, tuning.trust).blended(Self::prior(tuning), tuning.forgetting)
    }

    /// How the snake is taken to play past the first turn. To count on its blunders there would be
    /// to play for hope.
    pub(super) fn in_later_turns(self, tuning: &Tuning) -> Self {
        let cautious = self.cautious * tuning.lasting_caution;
        Self { careless: 0.0, cautious, equal: 1.0 - cautious }
    }

    /// Moves a `share` of the way to `other`.
    pub(super) fn blended(self, other: Self, share: f32) -> Self {
        let (ours, theirs) = (self.weights(), other.weights());
        Self::of(std::array::from_fn(|style| ours[style] + (theirs[style] - ours[style]) * share))
    }

    /// The snake's odds of outlasting us from an even position. The net has learnt from equals,
    /// and without this would gamble away games that patience wins.
    pub(super) fn skill(self, tuning: &Tuning) -> f32 {
        let chance = |skill: f32| skill / (1.0 + skill);
        let chance = self.careless * chance(tuning.careless_skill)
            + self.cautious * chance(tuning.cautious_skill)
            + self.equal * chance(1.0);
        chance / (1.0 - chance)
    }

    fn weights(self) -> [f32; 3] {
        [self.careless, self.cautious, self.equal]
    }

    fn of(weights: [f32; 3]) -> Self {
        let total: f32 = weights.iter().sum();
        let [careless, cautious, equal] = weights.map(|weight| weight / total);
        Self { careless, cautious, equal }
    }
}

/// The chance of the `played` move under each style. A rival sees other values than ours, so a
/// move's weight falls only as `1 / (1 + sharpness * loss)`, which fits real snakes better than a
/// softmax does.
fn likelihoods(solution: &Solution, seat: usize, played: Direction, tuning: &Tuning) -> [f32; 3] {
    let lanes =
        || (0..4).map(|direction| 4 * direction + seat).filter(|&lane| solution.policy[lane] > 0.0);
    let value = lanes().map(|lane| solution.policy[lane] * solution.expected[lane]).sum::<f32>();
    let magnification =
        (0.5 / (value - value * value).max(f32::MIN_POSITIVE).sqrt()).min(tuning.magnification);
    let styles = [
        (&solution.best, tuning.careless_sharpness),
        (&solution.worst, tuning.evidence_sharpness),
        (&solution.utility, tuning.evidence_sharpness),
    ];
    styles.map(|(values, sharpness)| {
        let best = lanes().map(|lane| values[lane]).fold(0.0, f32::max);
        let weight = |lane: usize| 1.0 / (1.0 + (best - values[lane]) * magnification * sharpness);
        let chosen = lanes().find(|&lane| lane / 4 == played as usize);
        chosen.map_or(1.0, |lane| weight(lane) / lanes().map(weight).sum::<f32>())
    })
}
