//! What we believe of how a rival plays: a weight for each style, updated from every move it makes.

use super::Tuning;
use super::node::{ONE, Packed};
use crate::eval::Values;
use crate::game::SEATS;
use serde::{Deserialize, Serialize};

/// One thing for each style, in the order of [`Belief`]'s fields.
pub(super) type ByStyle<T> = [T; 4];

/// The chance that a rival plays in each style. They add up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    /// It heads for the nearest food, as if no one could stop it.
    pub careless: f32,
    /// It keeps away from heads that could kill it, but does not look ahead.
    #[serde(default)]
    pub simple: f32,
    /// It plays the move whose worst case is best, and so never gambles.
    pub cautious: f32,
    /// It plays as we do.
    pub equal: f32,
}

impl Belief {
    /// Certain that the snake plays as we do.
    pub const EQUAL: Self = Self { careless: 0.0, simple: 0.0, cautious: 0.0, equal: 1.0 };

    /// Certain that it never gambles.
    pub const CAUTIOUS: Self = Self { cautious: 1.0, equal: 0.0, ..Self::EQUAL };

    /// What we believe of a stranger.
    pub(super) fn prior(tuning: &Tuning) -> Self {
        let Tuning { careless_prior, simple_prior, cautious_prior, .. } = *tuning;
        let equal = (1.0 - careless_prior - simple_prior - cautious_prior).max(0.0);
        Self::of([careless_prior, simple_prior, cautious_prior, equal])
    }

    /// The belief after a move with these `likelihoods`, which goes a `share` of the way to Bayes's.
    pub(super) fn after(self, likelihoods: ByStyle<f32>, share: f32) -> Self {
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
            + self.simple * chance(tuning.simple_skill)
            + self.cautious * chance(tuning.cautious_skill)
            + self.equal * chance(1.0);
        chance / (1.0 - chance)
    }

    /// The belief once the snake has gone for a draw, as only the careless and equals do.
    fn if_it_trades(self) -> Self {
        Self::of([self.careless, 0.0, 0.0, self.equal.max(f32::MIN_POSITIVE)])
    }

    fn weights(self) -> ByStyle<f32> {
        [self.careless, self.simple, self.cautious, self.equal]
    }

    fn of(weights: ByStyle<f32>) -> Self {
        let total: f32 = weights.iter().sum();
        let [careless, simple, cautious, equal] = weights.map(|weight| weight / total);
        Self { careless, simple, cautious, equal }
    }
}

/// What beliefs do to the values in a tree. Values on two scales do not compare, so it moves in
/// steps, and a tree is kept between them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scale {
    /// By seat, the factor on its strength.
    pub skill: Values,
    /// By seat, the share of its later moves that are random. An equal would swerve from many
    /// a collision that a careless snake walks into.
    pub tremble: Values,
    /// What a drawn duel is worth later in the tree. To the rival it is an even position.
    pub draw: Packed,
}

impl Scale {
    pub fn of(beliefs: &[Belief; SEATS], tuning: &Tuning) -> Self {
        let stepped = |belief: Belief| {
            let skill = belief.skill(tuning);
            let steps = std::iter::successors(Some(1.0), |step| Some(step / tuning.skill_step));
            steps.take_while(|&step| step >= skill).last().unwrap_or(1.0)
        };
        let skill = beliefs.map(stepped);
        let carelessness = beliefs.map(|belief| (belief.careless * 3.0).floor().min(2.0) / 2.0);
        // To shun later draws with a stranger would give ground before we know it.
        let ours = if carelessness[1] == 1.0 { u16::MAX / 2 } else { share(skill[0], skill[1]) };
        Self {
            skill,
            tremble: carelessness.map(|carelessness| carelessness * tuning.tremble),
            draw: [ours, share(skill[1], skill[0]), 0, 0],
        }
    }

    /// A draw on the turn at hand, which needs no steps.
    pub fn draw_now(&self, rival: Belief, tuning: &Tuning) -> Packed {
        [share(rival.if_it_trades().skill(tuning), self.skill[1]), self.draw[1], 0, 0]
    }

    /// An even duel.
    pub fn even(&self) -> Packed {
        [share(self.skill[0], self.skill[1]), self.draw[1], 0, 0]
    }
}

fn share(own: f32, other: f32) -> u16 {
    (own / (own + other) * ONE) as u16
}
