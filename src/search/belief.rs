//! What we believe of how a rival plays: a weight for each style, updated from every move it makes.

use super::Tuning;
use super::solver::Solution;
use crate::game::{Direction, Position, Seating};
use serde::{Deserialize, Serialize};

/// The chance that a rival plays in each style. The three add up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    /// It heads for food and loosely follows each move's best case, as if no one could stop it.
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

    /// The belief after a move with these `likelihoods`, which goes a `share` of the way to Bayes's.
    pub(super) fn after(self, likelihoods: Likelihoods, share: f32) -> Self {
        let posterior = std::array::from_fn(|style| self.weights()[style] * likelihoods[style]);
        self.blended(Self::of(posterior), share)
    }

    /// Moves a `share` of the way to `other`.
    pub(super) fn blended(self, other: Self, share: f32) -> Self {
        let (ours, theirs) = (self.weights(), other.weights());
        Self::of(std::array::from_fn(|style| ours[style] + (theirs[style] - ours[style]) * share))
    }

    /// The snake's odds of outlasting us from an even position. The net has learnt from equals,
    /// and without this would gamble away games that patience wins.
    fn skill(self, tuning: &Tuning) -> f32 {
        let chance = |skill: f32| skill / (1.0 + skill);
        let chance = self.careless * chance(tuning.careless_skill)
            + self.cautious * chance(tuning.cautious_skill)
            + self.equal * chance(1.0);
        chance / (1.0 - chance)
    }

    /// The skill that the tree plays with. Values found at two skills do not compare, so it moves
    /// in steps, and the tree is kept between them.
    pub(super) fn stepped_skill(self, tuning: &Tuning) -> f32 {
        let skill = self.skill(tuning);
        let steps = std::iter::successors(Some(1.0), |step| Some(step / tuning.skill_step));
        steps.take_while(|&step| step >= skill).last().unwrap_or(1.0)
    }

    /// The skill of a snake that goes for a draw, and so is not cautious.
    pub(super) fn skill_if_it_trades(self, tuning: &Tuning) -> f32 {
        Self::of([self.careless, 0.0, self.equal.max(f32::MIN_POSITIVE)]).skill(tuning)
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

/// The chance of one move under each style.
pub(super) type Likelihoods = [f32; 3];

/// Those of the move that `seat` has `played` in a solved turn. A rival sees other values than ours,
/// so a move's weight falls only as `1 / (1 + sharpness * loss)`, which fits real snakes better than
/// a softmax does.
pub(super) fn likelihoods(
    solution: &Solution,
    seat: usize,
    played: Direction,
    tuning: &Tuning,
) -> Likelihoods {
    let lanes =
        || (0..4).map(|direction| 4 * direction + seat).filter(|&lane| solution.policy[lane] > 0.0);
    let Some(chosen) = lanes().find(|&lane| lane / 4 == played as usize) else { return [1.0; 3] };
    let value = lanes().map(|lane| solution.policy[lane] * solution.expected[lane]).sum::<f32>();
    let magnification =
        (0.5 / (value - value * value).max(f32::MIN_POSITIVE).sqrt()).min(tuning.magnification);
    let [cautious, equal] = [&solution.worst, &solution.utility].map(|values| {
        let best = lanes().map(|lane| values[lane]).fold(0.0, f32::max);
        let loss = |lane: usize| (best - values[lane]) * magnification;
        let weight = |lane: usize| 1.0 / (1.0 + loss(lane) * tuning.evidence_sharpness);
        weight(chosen) / lanes().map(weight).sum::<f32>()
    });
    [solution.careless[chosen], cautious, equal]
}

/// A bit at `4 * move + seat` for each move that takes a seated snake nearer to its nearest food.
pub(super) fn feeding_lanes(position: &Position, seating: &Seating) -> u16 {
    let grid = &position.grid;
    let to_food = |cell| position.food.iter().map(|&food| grid.distance(cell, food)).min();
    let mut lanes = 0;
    for (seat, &snake) in seating.0.iter().enumerate().skip(1) {
        let head = position.snakes[snake].head();
        for direction in Direction::ALL {
            let nears =
                grid.neighbour(head, direction).is_some_and(|to| to_food(to) < to_food(head));
            lanes |= u16::from(nears) << (4 * direction as usize + seat);
        }
    }
    lanes
}
